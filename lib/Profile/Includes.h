//===- Includes.h - #include directives as subjects -------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_INCLUDES_H
#define PHASETIME_LIB_PROFILE_INCLUDES_H

namespace phasetime::detail {

/// A subject of this kind has the time of a header, where one file included it.
/// Its name is that file, IncludeArrow and the header: "a.cpp -> /src/a.h".
inline constexpr const char *IncludeKind = "include";
inline constexpr const char *IncludeArrow = " -> ";

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_INCLUDES_H
