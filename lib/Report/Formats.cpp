//===- Formats.cpp - The table of formats ---------------------------------===//

#include "Report/Formats.h"
#include "Report/CallTrees.h"

using namespace phasetime;
using namespace phasetime::detail;

#ifdef PHASETIME_WITHOUT_LLVM
#define PHASETIME_IF_FULL_BUILD(Writer) nullptr
#else
#define PHASETIME_IF_FULL_BUILD(Writer) Writer
#endif

const FormatTable &detail::formats() {
  static constexpr FormatTable Formats = {{
      {"table", "txt", writeTable},
      {"tree", "txt", writeTree},
      {"json", "json", writeJSON, /*IsRaw=*/true},
      {"trace", "trace.json", PHASETIME_IF_FULL_BUILD(writeTrace)},
      {"folded", "folded", PHASETIME_IF_FULL_BUILD(writeFolded)},
      {"pprof", "pb.gz", PHASETIME_IF_FULL_BUILD(writePprof)},
      {"openmetrics", "prom", PHASETIME_IF_FULL_BUILD(writeOpenMetrics),
       /*IsRaw=*/true},
      {"csv", "csv", PHASETIME_IF_FULL_BUILD(writeCSV)},
      {"markdown", "md", PHASETIME_IF_FULL_BUILD(writeMarkdown)},
      {"html", "html", PHASETIME_IF_FULL_BUILD(writeHTML)},
      {"summary", "txt", writeSummary},
  }};
  return Formats;
}

void detail::streamReport(const Profile &P, TextStream OS,
                          const ReportOptions &Options) {
  Format Kind =
      formats()[size_t(Options.Kind)].Write ? Options.Kind : Format::JSON;
  const FormatInfo &Info = formats()[size_t(Kind)];
  if (!Options.SubtractOverhead || !P.OverheadNs || Info.IsRaw)
    return Info.Write(P, OS, Options);
  Profile Corrected = P;
  subtractOverhead(Corrected);
  Info.Write(Corrected, OS, Options);
}

std::string phasetime::formatReport(const Profile &P,
                                    const ReportOptions &Options) {
  std::string Text;
  streamReport(P, Text, Options);
  return Text;
}
