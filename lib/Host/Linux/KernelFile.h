//===- KernelFile.h - Reading /proc and /sys --------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_LINUX_KERNELFILE_H
#define PHASETIME_LIB_HOST_LINUX_KERNELFILE_H

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace phasetime::detail {

/// Reads at most \p Size bytes of a file into \p Buffer, with one read and no
/// allocation. Returns them without trailing space; empty if that fails.
std::string_view readShortFile(const char *Path, char *Buffer, size_t Size);

/// Returns a file's text, stopping once it has \p Limit bytes, or nothing with
/// the cause in errno.
std::optional<std::string> readKernelFile(const std::string &Path,
                                          size_t Limit = SIZE_MAX);

/// Removes from \p Text, and returns, what precedes the first \p Separator.
std::string_view takeUntil(std::string_view &Text, char Separator);

std::string_view trim(std::string_view Text);

/// Returns the decimal integer that \p Text starts with.
std::optional<int64_t> leadingInteger(std::string_view Text);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_LINUX_KERNELFILE_H
