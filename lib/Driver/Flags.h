//===- Flags.h - The -time-phases flags -------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_FLAGS_H
#define PHASETIME_LIB_DRIVER_FLAGS_H

#include "phasetime/Driver/Settings.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace phasetime::detail {

/// One flag, whether it comes from the command line or from a string.
struct Flag {
  /// Without the leading dash.
  std::string Name;
  /// Null for a switch.
  const char *ValueName;
  const char *Help;
  /// Leaves the settings alone on an error, which says what is allowed.
  std::function<llvm::Error(Settings &, llvm::StringRef)> Apply;
};

std::vector<Flag> allFlags();

/// Applies the flags that llvm::cl has parsed, if they were registered.
llvm::Error applyCommandLine(Settings &Target);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_FLAGS_H
