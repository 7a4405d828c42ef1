//===- Destination.h - Where reports go -------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_DESTINATION_H
#define PHASETIME_LIB_DRIVER_DESTINATION_H

#include "Driver/OutputPath.h"
#include "phasetime/Driver/Settings.h"

namespace phasetime::detail {

/// The place that one recording writes its reports to.
class Destination {
public:
  /// A relative Settings::Output starts from \p Base.
  Destination(const Settings &Chosen, const std::string &Base);

  /// Makes a report, which replaces the file or is appended to the stream,
  /// unless \p IsWanted says no by then. Returns what went wrong, if anything
  /// did that can be told on standard error.
  std::string write(const Profile &P, const ReportOptions &Options,
                    const std::function<bool()> &IsWanted) const;

private:
  std::optional<OutputPath> File;
  bool IsStandardOutput;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_DESTINATION_H
