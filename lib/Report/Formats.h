//===- Formats.h - The writer of each format --------------------*- C++ -*-===//
//
// A new format is a file that defines its writer, a value of Format, and a
// line in Formats.def.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_FORMATS_H
#define PHASETIME_LIB_REPORT_FORMATS_H

#include "Report/Text.h"
#include "phasetime/Report/Report.h"

namespace phasetime::detail {

using FormatWriter = void(const Profile &P, TextStream OS,
                          const ReportOptions &Options);

#define PHASETIME_FORMAT(Kind, ...) FormatWriter write##Kind;
#include "Report/Formats.def"

/// A line of Formats.def.
struct FormatInfo {
  Format Kind;
  const char *Name;
  /// The ending for its files, without the dot.
  const char *Extension;
  /// Null for a format that this build lacks.
  FormatWriter *Write;
  bool IsRaw, IsBinary;
};

/// JSON stands in for a format that this build lacks.
const FormatInfo &infoOfFormat(Format Kind);

/// Returns whether a report is to have the probes' cost taken out.
inline bool subtractsOverhead(const ReportOptions &Options) {
  return Options.SubtractOverhead && !infoOfFormat(Options.Kind).IsRaw;
}

/// Writes what formatReport() returns, a little at a time.
FormatWriter streamReport;

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_FORMATS_H
