//===- Shorten.h - Long names in little room --------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_SHORTEN_H
#define PHASETIME_LIB_REPORT_SHORTEN_H

#include <string>
#include <string_view>
#include <vector>

namespace phasetime::detail {

/// What stands for a part that was left out.
inline constexpr std::string_view Ellipsis = "...";

/// The least room that a name can be shortened to.
inline constexpr size_t MinShortWidth = 24;

/// Returns \p Names, each in at most \p Width bytes, which no terminal draws
/// wider than as many columns. A C++ name first loses its return type, and then
/// the namespaces and the contents of its argument lists, innermost first, and
/// a path its leading folders. A Java method first loses its package. A chain
/// of includes loses the folders of its files, and then its middle. Names that
/// would then read the same keep the place where they differ.
///
/// The names must be results of terminalSafe(), and \p Width at least
/// MinShortWidth. The time is quadratic in the number of names that do not fit.
std::vector<std::string> shortenApart(const std::vector<std::string> &Names,
                                      size_t Width);

/// Does the same for a name that stands alone.
std::string shorten(const std::string &Name, size_t Width);

/// Returns a name without the return type that a function template's has.
std::string_view dropReturnType(std::string_view Name);

/// Returns a chain of includes without the folders of its files.
std::string bareChain(std::string_view Chain);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_SHORTEN_H
