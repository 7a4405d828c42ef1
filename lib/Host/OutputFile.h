//===- OutputFile.h - Files that appear whole or not at all -----*- C++ -*-===//
//
// Nothing here installs a signal handler, raises a signal or ends the process.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_HOST_OUTPUTFILE_H
#define PHASETIME_LIB_HOST_OUTPUTFILE_H

#include <string>
#include <string_view>
#include <system_error>

namespace phasetime::detail {

#ifdef _WIN32
inline constexpr std::string_view PathSeparators = "/\\";
#else
inline constexpr std::string_view PathSeparators = "/";
#endif

/// Returns the working directory with a separator at its end; empty if unknown.
std::string workingDirectory();
bool isAbsolutePath(std::string_view Path);

/// What a path leads to. A stream is a pipe, a device or an open descriptor.
enum class FileKind { Missing, Regular, Directory, Stream };
FileKind kindOfFile(const std::string &Path);

/// Ignores failure, which a write into the directory will report.
void makeDirectory(const std::string &Path);

inline constexpr int StandardOutput = 1, StandardError = 2;

/// Makes \p Contents the contents of \p Path, through a hidden temporary file
/// beside it, so that readers see the old file or the new and a failure leaves
/// the old. A symbolic link is followed; an existing pipe or device is written
/// in place, and so is a descriptor such as /dev/stdout, whatever it leads to.
/// So is a file that cannot be replaced by one with the same owner, such as a
/// mount point. Gives up on a named pipe that nobody opens within a second.
std::error_code replaceFile(const std::string &Path, std::string_view Contents);

/// Writes all of \p Contents to the open descriptor \p FD, and leaves there the
/// part that a failure kept back. Gives up on a descriptor that does not block,
/// if it stays full for ten seconds.
std::error_code writeAndConsume(int FD, std::string_view &Contents);
inline std::error_code writeToDescriptor(int FD, std::string_view Contents) {
  return writeAndConsume(FD, Contents);
}

/// Sets \p FD to a new descriptor for \p Path, which it creates or empties.
/// Treats pipes and descriptors as replaceFile() does.
std::error_code openForWriting(const std::string &Path, int &FD);
std::error_code closeDescriptor(int FD);

/// Returns whether \p FD leads to a terminal that may take colours.
bool isTerminal(int FD);

/// Writes out what the host has put in C's stdout, unless another thread is
/// using that.
void flushStandardOutput();

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_OUTPUTFILE_H
