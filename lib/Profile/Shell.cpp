//===- Shell.cpp - The syntax in a shell's command ------------------------===//

#include "Profile/Shell.h"

#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

static bool isAmong(char C, std::string_view Set) {
  return Set.find(C) != Set.npos;
}

ShellScanner::Role ShellScanner::step() {
  const char C = Text[Next++];
  if (std::exchange(EscapesNext, false))
    return C == '\n' ? Escape : Literal;
  Before = std::exchange(Current, C);
  const char Closer = Closers.empty() ? '\0' : Closers.back();
  const bool IsInQuotes = Closer == '"';
  const bool IsQuote = C == '"' || (C == '\'' && !IsInQuotes);
  if (Closer && C == Closer) {
    Closers.pop_back();
    NumQuotes -= IsQuote;
    return IsQuote ? Quote : Literal;
  }
  if (Closer == '\'')
    return Literal;
  if (C == '\\' && Has >= ShellSyntax::Escapes) {
    EscapesNext = true;
    return atEnd() || (IsInQuotes && !isAmong(Text[Next], "\"\\$`\n")) ? Literal
                                                                       : Escape;
  }
  const bool MayExpand = Has == ShellSyntax::Expansions;
  if (IsQuote || (MayExpand && C == '`'))
    Closers += C;
  else if (MayExpand && C == '(' && (Before == '$' || Closer == ')'))
    Closers += ')';
  else if (MayExpand && C == '{' && Before == '$')
    Closers += '}';
  else if (!IsInQuotes)
    return Bare;
  NumQuotes += IsQuote;
  return IsQuote ? Quote : Literal;
}

bool ShellScanner::nextBare() {
  while (!atEnd())
    if (step() == Bare)
      return true;
  return false;
}

bool ShellScanner::beginsComment() const {
  return Current == '#' && isAmong(Before, " \t\n<>;&|(");
}

bool ShellScanner::endsCommand() const {
  return Current == '&' ? !isAmong(Before, "<>") : isAmong(Current, ";|\n");
}

std::vector<std::string> detail::splitIntoWords(std::string_view Text,
                                                std::string_view Separators,
                                                ShellSyntax Has) {
  std::vector<std::string> Words;
  bool InWord = false;
  for (ShellScanner S(Text, Has); !S.atEnd();) {
    const ShellScanner::Role Is = S.step();
    if (Is == ShellScanner::Bare && !S.NumQuotes &&
        isAmong(S.Current, Separators)) {
      InWord = false;
    } else if (Is != ShellScanner::Escape) {
      if (!std::exchange(InWord, true))
        Words.emplace_back();
      if (Is != ShellScanner::Quote)
        Words.back() += Text[S.position()];
    }
  }
  return Words;
}

std::string detail::singleQuoted(std::string_view Word) {
  std::string Quoted = "'";
  for (char C : Word)
    Quoted.append(C == '\'' ? "'\\'" : "") += C;
  return Quoted + '\'';
}
