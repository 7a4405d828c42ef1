//===- TemplateName.h - The template of an instantiation --------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_TEMPLATENAME_H
#define PHASETIME_LIB_PROFILE_TEMPLATENAME_H

#include <string>
#include <string_view>

namespace phasetime::detail {

/// Stands for the type in the name of a conversion operator.
inline constexpr const char *AnyConversion = "(conversion)";

/// Returns the name that \p Instance, as clang prints it, shares with all the
/// instances of its template and of that template's overloads:
/// "std::vector::push_back" for "std::vector<int>::push_back".
std::string templateNameOf(std::string_view Instance);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_TEMPLATENAME_H
