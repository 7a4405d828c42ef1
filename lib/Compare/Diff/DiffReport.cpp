//===- DiffReport.cpp - A diff as a table, Markdown or JSON ---------------===//

#include "Compare/Diff/Diff.h"
#include "Compare/Grid.h"
#include "Report/JSONWriter.h"

using namespace phasetime;
using namespace phasetime::compare;
using detail::JSONWriter;
using detail::plural;

static std::string describeTimeChange(const DiffRow &Row) {
  if (Row.In != DiffRow::Both)
    return Row.In == DiffRow::Added ? "new" : "vanished";
  if (!Row.OldNs || !Row.NewNs)
    return NoFigure;
  if (*Row.OldNs == *Row.NewNs)
    return formatGrowth(0);
  return formatGrowth(*Row.NewNs / *Row.OldNs - 1);
}

static const char *describeKindOfTime(const DiffRow &Row) {
  if (Row.OldInclusive == Row.NewInclusive)
    return Row.OldInclusive ? " (inclusive)" : "";
  return Row.OldInclusive ? " (old is inclusive)" : " (new is inclusive)";
}

static std::string describeCounts(const DiffRow &Row) {
  if (Row.OldCount == Row.NewCount)
    return formatCount(Row.OldCount);
  return formatCount(Row.OldCount) + " to " + formatCount(Row.NewCount);
}

static std::string describeEstimate(const DiffRow &Row) {
  if (!Row.Growth)
    return NoFigure;
  return formatGrowth(Row.Growth->Value) + ' ' + formatBounds(*Row.Growth);
}

static const char *describeVerdict(const DiffRow &Row) {
  if (!Row.Growth)
    return NoFigure;
  if (!Row.Significant)
    return "~";
  return Row.Growth->Value > 0 ? "slower" : "faster";
}

static void drawPhases(const Diff &D, detail::Layout &Out) {
  bool HasEstimates = D.Total.Growth.has_value();
  std::vector<llvm::StringRef> Columns = {"Old", "New", "Change", "Count"};
  if (HasEstimates)
    Columns.insert(Columns.end(), {"Estimate", "Verdict"});
  Grid Table("Phase timing diff", Columns);
  Table.setSummary("Self time in " + plural(D.OldRuns, "old run") + " and " +
                   plural(D.NewRuns, "new run"));
  auto AddRow = [&](const DiffRow &Row) {
    std::vector<std::string> Cells = {
        formatTime(Row.OldNs), formatTime(Row.NewNs), describeTimeChange(Row),
        describeCounts(Row)};
    if (HasEstimates)
      Cells.insert(Cells.end(), {describeEstimate(Row), describeVerdict(Row)});
    Table.addRow(std::move(Cells), Row.Label + describeKindOfTime(Row),
                 &Row == &D.Total);
  };
  for (const DiffRow &Row : D.Phases)
    AddRow(Row);
  AddRow(D.Total);
  Table.draw(Out);

  if (!HasEstimates)
    return Out.note("One run cannot tell a change in time from noise.");
  Out.note("Old, New and Change are from medians. Estimate takes the "
           "machine's speed out,");
  Out.note("with 95% confidence for all phases at once; ~ is within the "
           "noise.");
  if (D.OldRuns != D.NewRuns)
    Out.note("Estimates use the first " +
             plural(std::min(D.OldRuns, D.NewRuns), "run") + " of each side.");
}

static void drawUnits(const Diff &D, detail::Layout &Out) {
  if (D.Units.empty())
    return;
  Grid Table("Units that changed most", {"Old", "New", "Change"}, "Unit");
  for (const DiffRow &Row : D.Units)
    Table.addRow(
        {formatTime(Row.OldNs), formatTime(Row.NewNs), describeTimeChange(Row)},
        Row.Label);
  Table.draw(Out);
}

static void writeRow(JSONWriter &J, const DiffRow &Row) {
  for (auto [Key, Value] :
       {std::pair("old_ns", Row.OldNs), std::pair("new_ns", Row.NewNs),
        std::pair("old_count", Row.OldCount),
        std::pair("new_count", Row.NewCount)})
    if (Value)
      J.key(Key).number(roundToInteger(*Value));
  auto WritePercent = [&](llvm::StringRef Key, double Fraction) {
    J.key(Key).number(detail::NumberText(100 * std::min(Fraction, 1e20), 3));
  };
  if (Row.OldNs > 0.0 && Row.NewNs)
    WritePercent("change_percent", *Row.NewNs / *Row.OldNs - 1);
  if (!Row.Growth)
    return;
  WritePercent("estimate_percent", Row.Growth->Value);
  WritePercent("lower_percent", Row.Growth->Lower);
  WritePercent("upper_percent", Row.Growth->Upper);
  J.key("controlled").boolean(Row.Controlled);
  J.key("significant").boolean(Row.Significant);
}

static void writeMembers(JSONWriter &J, const Diff &D) {
  auto WriteNamedRow = [&](const DiffRow &Row) {
    static constexpr const char *Presences[] = {"both", "new", "vanished"};
    J.key("name").string(Row.Name);
    J.optional("group", Row.Group);
    J.key("presence").string(Presences[Row.In]);
    if (Row.OldInclusive)
      J.key("old_inclusive").boolean(true);
    if (Row.NewInclusive)
      J.key("new_inclusive").boolean(true);
    writeRow(J, Row);
  };
  J.key("format").string("phasetime-diff");
  J.key("version").number(1);
  J.key("old_runs").number(D.OldRuns);
  J.key("new_runs").number(D.NewRuns);

  J.key("warnings").array([&] {
    for (const std::string &Warning : D.Warnings)
      J.string(Warning);
  });
  J.key("total").object([&] { writeRow(J, D.Total); });
  J.key("phases").objects(D.Phases, WriteNamedRow);
  J.key("units").objects(D.Units, WriteNamedRow);
}

void compare::writeDiff(const Diff &D, DiffFormat Format,
                        llvm::raw_ostream &OS) {
  switch (Format) {
  case DiffFormat::Table: {
    detail::TextLayout Out(OS, TimeUnit::Seconds);
    drawPhases(D, Out);
    drawUnits(D, Out);
    return;
  }
  case DiffFormat::Markdown: {
    detail::MarkdownLayout Out(OS, TimeUnit::Seconds);
    drawPhases(D, Out);
    // The readers of a pull request do not see standard error.
    for (const std::string &Warning : D.Warnings)
      Out.note("Warning: " + Warning + '.');
    drawUnits(D, Out);
    return;
  }
  case DiffFormat::JSON: {
    JSONWriter J(OS);
    J.object([&] { writeMembers(J, D); }, JSONWriter::Lines);
    OS << '\n';
    return;
  }
  }
}
