//===- Report.cpp - Writing a profile -------------------------------------===//

#include "phasetime/Report/Report.h"
#include "llvm/Support/raw_ostream.h"

void phasetime::writeReport(const Profile &P, llvm::raw_ostream &OS,
                            const ReportOptions &Options) {
  // OS may be unbuffered, as llvm::errs() is. One write is faster than one a
  // cell, and keeps the reports of a parallel build apart.
  OS << formatReport(P, Options);
}
