//===- Shell.h - The syntax in a shell's command ----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_SHELL_H
#define PHASETIME_LIB_PROFILE_SHELL_H

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace phasetime::detail {

inline constexpr std::string_view ShellBlanks = " \t\r\n";

/// Splits \p Text as a shell would, but expands nothing. Without \p HasEscapes,
/// a backslash is itself.
std::vector<std::string>
splitIntoWords(std::string_view Text, std::string_view Separators = ShellBlanks,
               bool HasEscapes = true);

/// Steps through the characters that a POSIX shell may take for syntax. It
/// skips those that are quoted or escaped, and those that open or close a
/// quotation or an expansion.
class ShellScanner {
public:
  explicit ShellScanner(std::string_view Text) : Text(Text) {}

  /// Moves to the next such character, and returns false if there is none.
  bool next() {
    while (Next != Text.size()) {
      const char C = Text[Next++];
      const char Closer = Closers.empty() ? '\0' : Closers.back();
      Before = std::exchange(Current, C);
      if (Closer && C == Closer)
        Closers.pop_back();
      else if (Closer == '\'')
        continue;
      else if (C == '\\' && Next == Text.size())
        Closers += C;
      else if (C == '\\')
        ++Next;
      else if (C == '"' || C == '`' || (C == '\'' && Closer != '"'))
        Closers += C;
      else if (C == '(' && (Before == '$' || Closer == ')'))
        Closers += ')';
      else if (C == '{' && Before == '$')
        Closers += '}';
      else if (Closer != '"')
        return true;
    }
    return false;
  }

  size_t position() const { return Next - 1; }
  /// Moves to just before \p Position.
  void skipTo(size_t Position) { Next = Position; }
  bool beginsComment() const {
    return Current == '#' &&
           std::string_view(" \t\n<>;&|(").find(Before) != Text.npos;
  }
  /// Returns whether the character ends a command, as that in "2>&1" does not.
  bool endsCommand() const {
    return Current == '&' ? Before != '<' && Before != '>'
                          : Current == ';' || Current == '|' || Current == '\n';
  }

  /// The character, and the one before it. One that was escaped counts as its
  /// backslash.
  char Current = ' ', Before = ' ';
  /// What closes each quotation or expansion that is open, innermost last. A
  /// backslash at the end of the text stands for itself.
  std::string Closers;

private:
  std::string_view Text;
  size_t Next = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_SHELL_H
