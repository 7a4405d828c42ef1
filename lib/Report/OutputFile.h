//===- OutputFile.h - Files that appear whole or not at all -----*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_OUTPUTFILE_H
#define PHASETIME_LIB_REPORT_OUTPUTFILE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace phasetime::detail {

/// Makes \p Contents the contents of \p Path, through a hidden temporary file
/// beside it, so that readers see the old file or the new and a failure leaves
/// the old. A symbolic link is followed; an existing pipe or device is written
/// in place, and so is a descriptor such as /dev/stdout, whatever it leads to.
/// Installs no signal handler and raises no signal. Gives up on a named pipe
/// that nobody opens within a second, or that stays full for ten. An error
/// names the path and the cause.
llvm::Error writeFileAtomically(llvm::StringRef Path, llvm::StringRef Contents);

/// Writes all of \p Contents to the open descriptor \p FD, raising no signal.
std::error_code writeToDescriptor(int FD, llvm::StringRef Contents);

/// Writes and flushes \p Contents, raising no signal and leaving no error in
/// \p OS, whose destructor would end the process over one.
std::error_code writeToStream(llvm::raw_fd_ostream &OS,
                              llvm::StringRef Contents);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_OUTPUTFILE_H
