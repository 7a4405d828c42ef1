//===- CSV.cpp - The phases, for a spreadsheet ----------------------------===//

#include "Profile/Fields.h"
#include "Profile/TableWords.h"
#include "Report/Formats.h"
#include "Report/Rows.h"
#include "Report/Text.h"
#include "llvm/ADT/StringRef.h"

using namespace phasetime;
using namespace phasetime::detail;
using llvm::StringRef;

static void writeText(TextStream OS, StringRef Name) {
  std::string Text = terminalSafe(Name);
  // An apostrophe keeps a spreadsheet from running a name as a formula.
  if (StringRef(Text).ltrim(' ').find_first_of("=+-@") == 0)
    Text.insert(0, "'");
  if (Text.find_first_of("\",;") == std::string::npos) {
    OS << Text;
    return;
  }
  OS << '"';
  for (char C : Text)
    OS << (C == '"' ? "\"" : "") << C;
  OS << '"';
}

static void writeRow(TextStream OS, const PhaseTotals &Phase) {
  writeText(OS, Phase.Name);
  writeText(OS << ',', Phase.Group);
  for (const FigureField &F : FigureFields) {
    OS << ',';
    if (const Figure &Value = Phase.*F.Member)
      OS << *Value;
  }
  for (const Percentile &Column : Percentiles) {
    OS << ',';
    if (Phase.Latency && Phase.Latency->Count)
      OS << Phase.Latency->percentile(Column.Percent);
  }
  OS << '\n';
}

void detail::writeCSV(const Profile &P, TextStream OS,
                      const ReportOptions &Options) {
  OS << "name,group";
  for (const FigureField &F : FigureFields)
    OS << ',' << F.Key;
  for (const Percentile &Column : Percentiles)
    OS << ',' << Column.Key;
  OS << '\n';

  PhaseRows Rows(P, Options);
  for (PhaseIndex I : Rows.Shown)
    writeRow(OS, P.Phases[I]);
  if (Rows.NumFolded)
    writeRow(OS, {Rows.Folded, foldedName(Rows.NumFolded)});
}
