//===- Shell.h - The syntax in a shell's command ----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_SHELL_H
#define PHASETIME_LIB_PROFILE_SHELL_H

#include <string>
#include <string_view>
#include <vector>

namespace phasetime::detail {

/// How much of a shell's syntax a text has. Each has all that is before it.
enum class ShellSyntax { Quotes, Escapes, Expansions };

/// Follows the quotations and expansions in the text of a POSIX shell.
class ShellScanner {
public:
  explicit ShellScanner(std::string_view Text,
                        ShellSyntax Has = ShellSyntax::Expansions)
      : Text(Text), Has(Has) {}

  enum Role {
    /// The shell may take it for a blank, an operator or a comment.
    Bare,
    /// It is quoted or escaped, or it opens or closes an expansion.
    Literal,
    /// It opens or closes a quotation.
    Quote,
    /// It escapes the next, or is the line end that one escapes.
    Escape
  };

  bool atEnd() const { return Next == Text.size(); }
  /// Moves to the next character.
  Role step();
  /// Moves to the next that is Bare, and returns false if there is none.
  bool nextBare();
  /// Moves to just before \p Position.
  void skipTo(size_t Position) { Next = Position; }

  size_t position() const { return Next - 1; }
  /// These tell of a Bare character. The '&' in "2>&1" ends no command.
  bool beginsComment() const;
  bool endsCommand() const;

  /// The character, and the one before it. One that was escaped counts as its
  /// backslash.
  char Current = ' ', Before = ' ';
  bool EscapesNext = false;
  /// What closes each quotation or expansion that is open, innermost last.
  std::string Closers;
  /// How many of those are quotations.
  size_t NumQuotes = 0;

private:
  std::string_view Text;
  ShellSyntax Has;
  size_t Next = 0;
};

inline constexpr std::string_view ShellBlanks = " \t\r\n";

/// Splits \p Text as a shell would, but expands nothing.
std::vector<std::string>
splitIntoWords(std::string_view Text, std::string_view Separators = ShellBlanks,
               ShellSyntax Has = ShellSyntax::Expansions);

/// Returns \p Word in single quotes.
std::string singleQuoted(std::string_view Word);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_SHELL_H
