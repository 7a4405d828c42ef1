//===- TemplateName.h - The template of an instantiation --------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_TEMPLATENAME_H
#define PHASETIME_LIB_PROFILE_TEMPLATENAME_H

#include <string>
#include <string_view>

namespace phasetime::detail {

/// Returns \p Name, as clang prints it, without its template arguments:
/// "std::vector::push_back" for "std::vector<int>::push_back".
std::string dropTemplateArguments(std::string_view Name);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_TEMPLATENAME_H
