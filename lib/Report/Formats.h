//===- Formats.h - The writer of each format --------------------*- C++ -*-===//
//
// A new format is a file that defines its writer, and a line in Formats.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_FORMATS_H
#define PHASETIME_LIB_REPORT_FORMATS_H

#include "Report/Text.h"
#include "phasetime/Report/Report.h"

#include <array>

namespace phasetime::detail {

using FormatWriter = void(const Profile &P, TextStream OS,
                          const ReportOptions &Options);

FormatWriter writeTable, writeTree, writeJSON, writeTrace, writeFolded,
    writePprof, writeOpenMetrics, writeCSV, writeMarkdown, writeHTML,
    writeSummary;

/// Writes what formatReport() returns, a little at a time.
FormatWriter streamReport;

struct FormatInfo {
  const char *Name;
  const char *Extension;
  /// Null for a format that this build lacks.
  FormatWriter *Write;
  /// Whether the times must stay as measured, even under SubtractOverhead.
  bool IsRaw = false;
};

/// Returns the formats, indexed by Format.
using FormatTable = std::array<FormatInfo, size_t(Format::Summary) + 1>;
const FormatTable &formats();

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_FORMATS_H
