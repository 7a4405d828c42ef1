//===- TemplateName.h - The template of an instantiation --------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_TEMPLATENAME_H
#define PHASETIME_LIB_PROFILE_TEMPLATENAME_H

#include <string>
#include <string_view>

namespace phasetime::detail {

inline bool isWordByte(char C) {
  return (C >= 'a' && C <= 'z') || (C >= 'A' && C <= 'Z') ||
         (C >= '0' && C <= '9') || C == '_' || (C & 0x80);
}

/// Returns whether the '>' that \p Text ends in is part of an operator.
inline bool endsInOperator(std::string_view Text) {
  for (std::string_view End :
       {"->", "operator>", "operator>>", "operator<=>"}) {
    size_t Start = Text.size() - End.size();
    // The name of a class may end in that word.
    if (Text.size() >= End.size() && Text.substr(Start) == End &&
        (End == "->" || !Start || !isWordByte(Text[Start - 1])))
      return true;
  }
  return false;
}

/// Stands for the type in the name of a conversion operator.
inline constexpr const char *AnyConversion = "(conversion)";

/// Returns the name that \p Instance, as clang prints it, shares with all the
/// instances of its template and of that template's overloads:
/// "std::vector::push_back" for "std::vector<int>::push_back".
std::string templateNameOf(std::string_view Instance);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_TEMPLATENAME_H
