//===- Formats.h - The writer of each format --------------------*- C++ -*-===//
//
// A new format is a file that defines its writer, and a line in Report.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_FORMATS_H
#define PHASETIME_LIB_REPORT_FORMATS_H

#include "phasetime/Report/Report.h"
#include "llvm/ADT/ArrayRef.h"

namespace phasetime::detail {

using FormatWriter = void(const Profile &P, llvm::raw_ostream &OS,
                          const ReportOptions &Options);

FormatWriter writeTable, writeTree, writeJSON, writeTrace, writeFolded,
    writePprof, writeOpenMetrics, writeCSV, writeMarkdown, writeHTML;

struct FormatInfo {
  const char *Name;
  const char *Extension;
  FormatWriter *Write;
  /// Whether the times must stay as measured, even under SubtractOverhead.
  bool IsRaw = false;
};

/// Returns the formats, indexed by Format.
llvm::ArrayRef<FormatInfo> formats();

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_FORMATS_H
