//===- Tabular.cpp - The table, tree and Markdown formats -----------------===//

#include "Profile/Fields.h"
#include "Profile/TableWords.h"
#include "Report/Formats.h"
#include "Report/Shorten.h"
#include "Report/Tables/Sections.h"
#include "Report/Tables/TextTable.h"

#ifndef PHASETIME_WITHOUT_LLVM
#include "Report/Tables/MarkdownTable.h"
#endif

using namespace phasetime;
using namespace phasetime::detail;

/// Writes the counters as llvm::PrintStatistics writes its own.
static void writeStatistics(const Profile &P, TextStream OS, size_t Width) {
  auto Owner = [](const CounterValue &C) {
    return terminalSafe(C.Group.empty() ? C.Name : C.Group);
  };
  // One huge name must not pad every other row.
  constexpr size_t MaxOwnerWidth = 60;
  size_t ValueWidth = 0, OwnerWidth = 0;
  for (const CounterValue &C : P.Counters) {
    ValueWidth = std::max(ValueWidth, NumberText(C.Value).str().size());
    OwnerWidth = std::clamp(Owner(C).size(), OwnerWidth, MaxOwnerWidth);
  }

  writeBanner(OS << '\n', StatisticsTitle);
  OS << '\n';
  for (const CounterValue &C : P.Counters) {
    NumberText Value(C.Value);
    std::string Name = Owner(C);
    Name.resize(std::max(Name.size(), OwnerWidth), ' ');
    std::string Line(ValueWidth - Value.str().size(), ' ');
    TextStream(Line) << Value << ' ' << Name << " - ";
    Line += terminalSafe(C.Description.empty() ? C.Name : C.Description);
    OS << (Width ? shorten(Line, Width) : Line) << '\n';
  }
  OS << '\n';
}

static std::vector<Table>
reportTables(const Profile &P, const ReportOptions &Options, bool AsTree) {
  std::vector<Table> Tables;
  forEachTable(P, Options, AsTree,
               [&](Table T) { Tables.push_back(std::move(T)); });
  return Tables;
}

static void writeText(const Profile &P, TextStream OS,
                      const ReportOptions &Options, bool AsTree) {
  TextStyle Style;
  Style.Unit = Options.Unit;
  Style.Width = Options.Width;
  Style.HasFixedWidths = isReproducible(P.Origin) && !Options.Width;
  writeTextTables(OS, reportTables(P, Options, AsTree), Style);
  if (!P.Counters.empty())
    writeStatistics(P, OS, Options.Width);
}

void detail::writeTable(const Profile &P, TextStream OS,
                        const ReportOptions &Options) {
  writeText(P, OS, Options, /*AsTree=*/false);
}

void detail::writeTree(const Profile &P, TextStream OS,
                       const ReportOptions &Options) {
  writeText(P, OS, Options, /*AsTree=*/true);
}

#ifndef PHASETIME_WITHOUT_LLVM
void detail::writeMarkdown(const Profile &P, TextStream OS,
                           const ReportOptions &Options) {
  std::vector<Table> Tables = reportTables(P, Options, /*AsTree=*/false);
  Tables.push_back(counterTable(P));
  writeMarkdownTables(OS, Tables, {Options.Unit});
}
#endif
