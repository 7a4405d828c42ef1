//===- Options.h - Report options as text -----------------------*- C++ -*-===//
//
// The -time-phases flags and the phasetime tool share these, so that
// -time-phases-sort=count and --sort=count cannot drift apart.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_OPTIONS_H
#define PHASETIME_LIB_REPORT_OPTIONS_H

#include "phasetime/Report/ReportOptions.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace phasetime::detail {

/// An option that sets part of a \p T.
template <typename T> struct OptionSpec {
  /// Without any prefix: "sort".
  const char *Name;
  /// A placeholder for help texts, or null for a switch, whose value is
  /// optional and parsed by parseSwitch().
  const char *ValueName;
  const char *Help;
  /// Leaves the target alone on an error, which says what is allowed.
  llvm::Error (*Apply)(T &Target, llvm::StringRef Value);
};

/// Returns format, sort, unit, fold, slowest, threads and subtract-overhead.
llvm::ArrayRef<OptionSpec<ReportOptions>> reportOptionSpecs();

/// Returns the position of \p Value in \p Choices, or an error that lists them.
llvm::Expected<size_t> parseChoice(llvm::StringRef Value,
                                   llvm::ArrayRef<const char *> Choices);

/// Parses "true", "1" or nothing; or "false" or "0".
llvm::Expected<bool> parseSwitch(llvm::StringRef Value);

/// Parses a number with a unit, such as "1.5ms", into nanoseconds.
llvm::Expected<uint64_t> parseDuration(llvm::StringRef Value);

/// Parses "5%" or "5" into 5.0.
llvm::Expected<double> parsePercent(llvm::StringRef Value);

/// Returns the ending for files of a format, without the dot.
llvm::StringRef fileExtension(Format Kind);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_OPTIONS_H
