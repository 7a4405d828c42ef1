//===- Flags.h - The -time-phases flags -------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_FLAGS_H
#define PHASETIME_LIB_DRIVER_FLAGS_H

#include "Report/OptionSpec.h"
#include "phasetime/Driver/Settings.h"

namespace phasetime::detail {

/// One flag, whether it comes from the command line or from a string.
struct Flag {
  /// Without the leading dash.
  std::string Name;
  /// Null for a switch.
  const char *ValueName;
  const char *Help;
  /// Leaves the settings alone if the value is bad.
  std::function<BadValue(Settings &, std::string_view)> Apply;
};

std::vector<Flag> allFlags();

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_FLAGS_H
