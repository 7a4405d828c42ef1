//===- ReportOptions.h - How a profile is presented -------------*- C++ -*-===//
//
//   ReportOptions Options;
//   Options.Kind = Format::Tree;
//   Options.FoldPercent = 1;
//   writeReport(snapshot(), llvm::errs(), Options);
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_REPORT_REPORTOPTIONS_H
#define PHASETIME_REPORT_REPORTOPTIONS_H

#include <string_view>

namespace phasetime {

/// The kinds of report.
enum class Format {
  Table,
  Tree,
  JSON,
  /// A Chrome trace of the timeline or, without one, of the call tree.
  Trace,
  Folded,
  Pprof,
  OpenMetrics,
  CSV,
  Markdown,
  HTML,
  /// The main findings, on one screen.
  Summary
};

/// The order of rows: greatest first, and ties by name.
enum class SortKey { Self, Inclusive, Count, Name };

/// The unit that tables show times in.
enum class TimeUnit { Seconds, Milliseconds, Microseconds, Nanoseconds };

/// How a profile is presented. JSON always holds the whole profile.
struct ReportOptions {
  Format Kind = Format::Table;
  SortKey Sort = SortKey::Self;
  TimeUnit Unit = TimeUnit::Seconds;
  /// Rows below this percentage of the total become one row.
  double FoldPercent = 0;
  /// How many of the slowest units, subjects and inputs to list.
  unsigned NumSlowest = 10;
  /// Whether to add a table of threads. Metric::Cpu adds it too.
  bool ShowThreads = false;
  /// Whether to take the probes' estimated cost out of the times.
  bool SubtractOverhead = false;
  /// Whether to list all of each phase's slowest units, not only the first.
  /// Under the step clock or a manual one, that table and the table of repeated
  /// units appear only with this.
  bool ShowUnitDetails = false;
  /// Whether the summary may use a terminal's colours.
  bool Color = false;
  /// The files that the profile was read from, as a shell would take them, for
  /// a report to name. The text must outlive these options.
  std::string_view Source;
  /// Unless 0, the table and the tree fit in this many columns, at least 80.
  unsigned Width = 0;
};

} // namespace phasetime

#endif // PHASETIME_REPORT_REPORTOPTIONS_H
