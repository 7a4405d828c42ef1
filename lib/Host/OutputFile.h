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

inline constexpr int StandardOutput = 1, StandardError = 2;

/// Makes \p Contents the contents of \p Path, through a hidden temporary file
/// beside it, so that readers see the old file or the new and a failure leaves
/// the old. A symbolic link is followed; an existing pipe or device is written
/// in place, and so is a descriptor such as /dev/stdout, whatever it leads to.
/// Gives up on a named pipe that nobody opens within a second.
std::error_code replaceFile(const std::string &Path, std::string_view Contents);

/// Writes all of \p Contents to the open descriptor \p FD. Gives up on one that
/// does not block, if it stays full for ten seconds.
std::error_code writeToDescriptor(int FD, std::string_view Contents);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_OUTPUTFILE_H
