//===- Report.cpp - Writing a profile -------------------------------------===//

#include "phasetime/Report/Report.h"
#include "Report/Formats.h"
#include "llvm/Support/raw_ostream.h"

void phasetime::writeReport(const Profile &P, llvm::raw_ostream &OS,
                            const ReportOptions &Options) {
  // A page can be huge, and shares its file with no other report.
  if (Options.Kind == Format::HTML)
    return detail::streamReport(P, OS, Options);
  // OS may be unbuffered, as llvm::errs() is. One write is faster than one a
  // cell, and keeps the reports of a parallel build apart.
  OS << formatReport(P, Options);
}
