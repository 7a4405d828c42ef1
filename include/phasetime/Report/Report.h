//===- Report.h - Writing a profile -----------------------------*- C++ -*-===//
//
//   writeReport(snapshot(), llvm::errs());
//   std::string Table = formatReport(snapshot());
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_REPORT_REPORT_H
#define PHASETIME_REPORT_REPORT_H

#include "phasetime/Profile/Profile.h"
#include "phasetime/Report/ReportOptions.h"

#ifndef PHASETIME_WITHOUT_LLVM
namespace llvm {
class raw_ostream; // NOLINT(readability-identifier-naming)
} // namespace llvm
#endif

namespace phasetime {

/// Returns a report of \p P. The bytes depend on the arguments alone. The
/// two-file build has the table, tree, summary and JSON formats, and returns
/// JSON in place of the others.
std::string formatReport(const Profile &P, const ReportOptions &Options = {});

#ifndef PHASETIME_WITHOUT_LLVM
/// Writes formatReport(P, Options) to \p OS, in one piece unless it is HTML.
void writeReport(const Profile &P, llvm::raw_ostream &OS,
                 const ReportOptions &Options = {});
#endif

} // namespace phasetime

#endif // PHASETIME_REPORT_REPORT_H
