//===- Shell.cpp - The syntax in a shell's command ------------------------===//

#include "Profile/Shell.h"

std::vector<std::string> phasetime::detail::splitIntoWords(
    std::string_view Text, std::string_view Separators, bool HasEscapes) {
  constexpr std::string_view InQuotes = "\"\\$`";
  std::vector<std::string> Words;
  char Quote = 0;
  bool InWord = false;
  for (size_t I = 0; I != Text.size(); ++I) {
    char C = Text[I];
    bool Escapes =
        HasEscapes && C == '\\' && Quote != '\'' && I + 1 != Text.size();
    if (Escapes && Text[I + 1] == '\n') {
      ++I;
      continue;
    }
    bool WasInWord =
        std::exchange(InWord, Quote || Separators.find(C) == Text.npos);
    if (!InWord)
      continue;
    if (!WasInWord)
      Words.emplace_back();
    if (Escapes && (!Quote || InQuotes.find(Text[I + 1]) != Text.npos))
      Words.back() += Text[++I];
    else if (Quote ? C == Quote : C == '"' || C == '\'')
      Quote = Quote ? '\0' : C;
    else
      Words.back() += C;
  }
  return Words;
}
