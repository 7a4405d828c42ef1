//===- Table.cpp - The table ----------------------------------------------===//

#include "Profile/Fields.h"
#include "Report/Formats.h"
#include "Report/Text.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;

void phasetime::detail::writeTable(const Profile &P, raw_ostream &OS,
                                   const ReportOptions &) {
  auto Time = [&](Figure Ns) {
    if (!Ns)
      OS << "        -----     ";
    else
      OS << format("  %7.4f (%5.1f%%)", *Ns / 1e9, percentOf(*Ns, P.TotalNs));
  };
  auto Number = [&](Figure N, unsigned Width) {
    OS << right_justify(N ? NumberText(*N).str() : "-----", Width);
  };
  writeBanner(OS, "Phase timing report");
  OS << format("  Total Execution Time: %.4f seconds", P.TotalNs / 1e9);
  if (P.ElapsedNs)
    OS << format(" (%.4f wall clock)", *P.ElapsedNs / 1e9);
  OS << "\n\n   ---Self Time---   ---Inclusive---   --Count--   --Recursive--"
        "  --- Name ---\n";
  std::vector<PhaseTotals> Rows = P.Phases;
  std::stable_sort(Rows.begin(), Rows.end(),
                   [](auto &A, auto &B) { return A.SelfNs > B.SelfNs; });
  Figures Total;
  for (const PhaseTotals &Row : Rows) {
    Time(Row.SelfNs);
    Time(Row.InclusiveNs);
    Number(Row.Count, 12);
    Number(Row.RecursiveCount, 16);
    OS << "  " << terminalSafe(Row.Name) << '\n';
    accumulate(Total, Row);
  }
  Time(P.TotalNs);
  Number(Total.Count, 30);
  Number(Total.RecursiveCount, 16);
  OS << "  Total\n";
}
