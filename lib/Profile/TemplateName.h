//===- TemplateName.h - The template of an instantiation --------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_TEMPLATENAME_H
#define PHASETIME_LIB_PROFILE_TEMPLATENAME_H

#include <string>
#include <string_view>

namespace phasetime::detail {

/// Returns whether the '>' that \p Text ends in is part of an operator.
inline bool endsInOperator(std::string_view Text) {
  for (std::string_view End : {"->", "operator>", "operator>>", "operator<=>"})
    if (Text.size() >= End.size() &&
        Text.substr(Text.size() - End.size()) == End)
      return true;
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
