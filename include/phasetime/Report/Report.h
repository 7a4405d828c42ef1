//===- Report.h - Writing a profile -----------------------------*- C++ -*-===//
//
//   writeReport(snapshot(), llvm::errs());
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_REPORT_REPORT_H
#define PHASETIME_REPORT_REPORT_H

#include "phasetime/Profile/Profile.h"
#include "phasetime/Report/ReportOptions.h"

namespace llvm {
class raw_ostream; // NOLINT(readability-identifier-naming)
} // namespace llvm

namespace phasetime {

/// Writes \p P to \p OS. The bytes depend on the arguments alone.
void writeReport(const Profile &P, llvm::raw_ostream &OS,
                 const ReportOptions &Options = {});

} // namespace phasetime

#endif // PHASETIME_REPORT_REPORT_H
