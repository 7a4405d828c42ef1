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

/// Reads from the end, since only that tells "operator<" with its arguments
/// from "operator<<".
std::string phasetime::detail::dropTemplateArguments(std::string_view Name) {
  std::string Kept;
  size_t NumLists = 0, NumParentheses = 0;
  for (std::string_view Rest = Name; !Rest.empty(); Rest.remove_suffix(1)) {
    char C = Rest.back();
    if (NumParentheses || (NumLists && C == ')')) {
      NumParentheses += C == ')';
      NumParentheses -= C == '(';
    } else if (C == '>' && !endsInOperator(Rest)) {
      ++NumLists;
    } else if (NumLists) {
      NumLists -= C == '<';
    } else {
      Kept += C;
    }
  }
  return NumLists ? std::string(Name) : std::string(Kept.rbegin(), Kept.rend());
}
