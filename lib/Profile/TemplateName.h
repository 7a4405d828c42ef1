//===- TemplateName.h - The template of an instantiation --------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_TEMPLATENAME_H
#define PHASETIME_LIB_PROFILE_TEMPLATENAME_H

#include <string>
#include <string_view>
#include <vector>

namespace phasetime::detail {

inline bool isWordByte(char C) {
  return (C >= 'a' && C <= 'z') || (C >= 'A' && C <= 'Z') ||
         (C >= '0' && C <= '9') || C == '_' || (C & 0x80);
}

/// Returns, for each position in \p Name, that of the bracket which closes a
/// list of parameters or template arguments that opens there, or else 0.
std::vector<size_t> findListEnds(std::string_view Name);

/// Stands for the type in the name of a conversion operator.
inline constexpr const char *AnyConversion = "(conversion)";

/// Returns the name that \p Instance, as clang prints it, shares with all the
/// instances of its template and of that template's overloads:
/// "std::vector::push_back" for "std::vector<int>::push_back".
std::string templateNameOf(std::string_view Instance);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_TEMPLATENAME_H
