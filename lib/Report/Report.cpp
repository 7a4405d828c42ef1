//===- Report.cpp - Writing a profile -------------------------------------===//

#include "Report/Formats.h"
#include "Report/Overhead.h"
#include "llvm/Support/raw_ostream.h"

using namespace phasetime;
using namespace phasetime::detail;

static constexpr FormatInfo Formats[] = {
    {"table", "txt", writeTable},
    {"tree", "txt", writeTree},
    {"json", "json", writeJSON, /*IsRaw=*/true},
    {"trace", "trace.json", writeTrace},
    {"folded", "folded", writeFolded},
    {"pprof", "pb.gz", writePprof},
    {"openmetrics", "prom", writeOpenMetrics, /*IsRaw=*/true},
    {"csv", "csv", writeCSV},
    {"markdown", "md", writeMarkdown},
    {"html", "html", writeHTML},
};

llvm::ArrayRef<FormatInfo> detail::formats() { return Formats; }

void phasetime::writeReport(const Profile &P, llvm::raw_ostream &OS,
                            const ReportOptions &Options) {
  const FormatInfo &Info = Formats[size_t(Options.Kind)];
  // OS may be unbuffered, as llvm::errs() is. One write is faster than one a
  // cell, and keeps the reports of a parallel build apart.
  llvm::buffer_ostream Buffer(OS);
  if (!Options.SubtractOverhead || !P.OverheadNs || Info.IsRaw)
    return Info.Write(P, Buffer, Options);
  Profile Corrected = P;
  subtractOverhead(Corrected);
  Info.Write(Corrected, Buffer, Options);
}
