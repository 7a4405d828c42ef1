//===- TemplateName.cpp - The template of an instantiation ----------------===//

#include "Profile/TemplateName.h"

/// Returns whether the '>' that \p Text ends in is part of an operator.
static bool endsInOperator(std::string_view Text) {
  for (std::string_view End : {"->", "operator>", "operator>>", "operator<=>"})
    if (Text.size() >= End.size() &&
        Text.substr(Text.size() - End.size()) == End)
      return true;
  return false;
}

/// The name is read from the end, since only that tells "operator<" with its
/// arguments from "operator<<".
std::string phasetime::detail::dropTemplateArguments(std::string_view Name) {
  std::string Kept;
  // Outside all lists, the text from the position up to here is to be kept.
  size_t End = Name.size(), NumLists = 0, NumParentheses = 0;
  for (size_t I = Name.size(); I--;) {
    // Letters, which are most of a name, come after all four brackets.
    char C = Name[I];
    if (C > '>')
      continue;
    if (NumParentheses || (NumLists && C == ')')) {
      NumParentheses += C == ')';
      NumParentheses -= C == '(';
    } else if (C == '>' && !endsInOperator(Name.substr(0, I + 1))) {
      if (!NumLists++)
        Kept.insert(0, Name.substr(I + 1, End - I - 1));
    } else if (C == '<' && NumLists) {
      --NumLists;
      End = I;
    }
  }
  return NumLists ? std::string(Name) : Kept.insert(0, Name.substr(0, End));
}
