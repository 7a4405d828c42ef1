//===- DiffReport.cpp - A diff as a table, Markdown or JSON ---------------===//

#include "Compare/Diff/Diff.h"
#include "Compare/Grid.h"
#include "Compare/Output/Findings.h"
#include "llvm/ADT/STLExtras.h"

using namespace phasetime;
using namespace phasetime::compare;
using phasetime::detail::JSONWriter;
using phasetime::detail::plural;

namespace {
struct ListStyle {
  const char *Key;
  const char *Title;
  const char *NameTitle;
  /// The JSON key for DiffItem::Group.
  const char *GroupKey;
};
} // namespace

/// Indexed by ListKind.
static constexpr ListStyle ListStyles[NumListKinds] = {
    {"process", "The whole process", "Figure", ""},
    {"files", "Files that changed most", "File", ""},
    {"units", "Units that changed most", "Unit", ""},
    {"subjects", "Subjects that changed most", "Subject", "kind"},
    {"percentiles", "Percentiles that changed most", "Name", "percentile"},
    {"counters", "Counters that changed most", "Counter", "group"}};

/// Returns "ns", "bytes" or "count".
static std::string unitOf(ListKind Kind, const DiffItem &Item) {
  if (Kind == ListKind::Process && Item.Name == PeakMemoryName)
    return "bytes";
  return Kind == ListKind::Counters ? "count" : "ns";
}

static std::string describeAmount(std::optional<double> Value,
                                  llvm::StringRef Unit) {
  if (Value && Unit == "bytes")
    return phasetime::detail::formatBytes(roundToInteger(*Value));
  return Unit == "count" ? formatCount(Value) : formatTime(Value);
}

static std::string describeChange(DiffItem::Presence In,
                                  std::optional<double> Old,
                                  std::optional<double> New) {
  if (In != DiffItem::Both)
    return In == DiffItem::Added ? "new" : "vanished";
  if (!Old || !New)
    return NoFigure;
  return formatGrowth(*Old == *New ? 0 : *New / *Old - 1);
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

static const char *describeVerdict(const DiffRow &Row) {
  if (!Row.Growth)
    return NoFigure;
  if (!Row.Significant)
    return "~";
  return Row.Growth->Value > 0 ? "slower" : "faster";
}

/// Returns a row for the self times of \p Rows together.
static DiffRow sumRows(llvm::ArrayRef<DiffRow> Rows) {
  DiffRow Sum;
  Sum.Label = '(' + plural(Rows.size(), "more phase") + ')';
  for (const DiffRow &Row : Rows)
    for (std::optional<double> DiffRow::*Member :
         std::initializer_list<std::optional<double> DiffRow::*>{
             &DiffRow::Old, &DiffRow::New, &DiffRow::OldCount,
             &DiffRow::NewCount, &DiffRow::OldCpuNs, &DiffRow::NewCpuNs})
      if (Row.*Member && !Row.OldInclusive && !Row.NewInclusive)
        Sum.*Member = (Sum.*Member).value_or(0) + *(Row.*Member);
  return Sum;
}

static void drawPhases(const Diff &D, size_t MaxPhases,
                       phasetime::detail::Layout &Out) {
  bool HasEstimates = D.Total.Growth.has_value();
  bool HasCpu = D.Total.OldCpuNs && D.Total.NewCpuNs;
  std::vector<llvm::StringRef> Columns = {"Old", "New", "Change", "Count"};
  if (HasCpu)
    Columns.push_back("CPU Change");
  if (HasEstimates)
    Columns.insert(Columns.end(), {"Estimate", "Verdict"});
  Grid Table("Phase timing diff", Columns);
  Table.setSummary("Self time in " + plural(D.OldRuns, "old run") + " and " +
                   plural(D.NewRuns, "new run"));
  auto AddRow = [&](const DiffRow &Row) {
    std::vector<std::string> Cells = {formatTime(Row.Old), formatTime(Row.New),
                                      describeChange(Row.In, Row.Old, Row.New),
                                      describeCounts(Row)};
    if (HasCpu)
      Cells.push_back(describeChange(Row.In, Row.OldCpuNs, Row.NewCpuNs));
    if (HasEstimates)
      Cells.insert(Cells.end(),
                   {Row.Growth ? formatEstimate(*Row.Growth) : NoFigure,
                    describeVerdict(Row)});
    Table.addRow(std::move(Cells), Row.Label + describeKindOfTime(Row),
                 &Row == &D.Total);
  };
  llvm::ArrayRef<DiffRow> Rows = D.Phases;
  llvm::for_each(Rows.take_front(MaxPhases), AddRow);
  if (Rows.size() > MaxPhases)
    AddRow(sumRows(Rows.drop_front(MaxPhases)));
  AddRow(D.Total);
  Table.draw(Out);

  if (Rows.size() > MaxPhases)
    Out.note("The phases that changed least are summed; --phases=0 lists all.");
  if (size_t NumRenamed = llvm::count_if(
          Rows, [](const DiffRow &Row) { return Row.Former.has_value(); }))
    Out.note("Matched across a change of spelling or group: " +
             plural(NumRenamed, "phase") + '.');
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

static void drawLists(const Diff &D, phasetime::detail::Layout &Out) {
  for (size_t I = 0; I != NumListKinds; ++I) {
    if (D.Lists[I].empty())
      continue;
    Grid Table(ListStyles[I].Title, {"Old", "New", "Change"},
               ListStyles[I].NameTitle);
    for (const DiffItem &Item : D.Lists[I]) {
      std::string Unit = unitOf(ListKind(I), Item);
      Table.addRow({describeAmount(Item.Old, Unit),
                    describeAmount(Item.New, Unit),
                    describeChange(Item.In, Item.Old, Item.New)},
                   Item.Label);
    }
    Table.draw(Out);
  }
}

static void writePair(JSONWriter &J, const std::string &Suffix,
                      std::optional<double> Old, std::optional<double> New) {
  if (Old)
    J.key("old_" + Suffix).number(roundToInteger(*Old));
  if (New)
    J.key("new_" + Suffix).number(roundToInteger(*New));
}

static void writeChange(JSONWriter &J, const DiffItem &Item) {
  if (Item.Old > 0.0 && Item.New)
    writePercent(J, "change_percent", *Item.New / *Item.Old - 1);
}

static void writeName(JSONWriter &J, const DiffItem &Item,
                      llvm::StringRef GroupKey) {
  static constexpr const char *Presences[] = {"both", "new", "vanished"};
  J.key("name").string(Item.Name);
  J.optional(GroupKey, Item.Group);
  J.key("presence").string(Presences[Item.In]);
}

static void writeRow(JSONWriter &J, const DiffRow &Row) {
  writePair(J, "ns", Row.Old, Row.New);
  writePair(J, "count", Row.OldCount, Row.NewCount);
  writePair(J, "cpu_ns", Row.OldCpuNs, Row.NewCpuNs);
  writeChange(J, Row);
  if (!Row.Growth)
    return;
  writePercent(J, "estimate_percent", Row.Growth->Value);
  writePercent(J, "lower_percent", Row.Growth->Lower);
  writePercent(J, "upper_percent", Row.Growth->Upper);
  J.key("controlled").boolean(Row.Controlled);
  J.key("significant").boolean(Row.Significant);
}

static void writePhase(JSONWriter &J, const DiffRow &Row) {
  writeName(J, Row, "group");
  if (Row.Former) {
    J.key("old_name").string(Row.Former->first);
    J.optional("old_group", Row.Former->second);
  }
  J.mark("old_inclusive", Row.OldInclusive);
  J.mark("new_inclusive", Row.NewInclusive);
  writeRow(J, Row);
}

static void writeMembers(JSONWriter &J, const Diff &D) {
  J.key("format").string("phasetime-diff");
  J.key("version").number(1);
  J.key("old_runs").number(D.OldRuns);
  J.key("new_runs").number(D.NewRuns);

  J.key("warnings").array([&] {
    for (const std::string &Warning : D.Warnings)
      J.string(Warning);
  });
  J.key("total").object([&] { writeRow(J, D.Total); });
  J.key("phases").objects(D.Phases,
                          [&](const DiffRow &Row) { writePhase(J, Row); });
  for (size_t I = 0; I != NumListKinds; ++I)
    if (!D.Lists[I].empty() || ListKind(I) == ListKind::Units)
      J.key(ListStyles[I].Key).objects(D.Lists[I], [&](const DiffItem &Item) {
        writeName(J, Item, ListStyles[I].GroupKey);
        writePair(J, unitOf(ListKind(I), Item), Item.Old, Item.New);
        writeChange(J, Item);
      });
}

void compare::writeDiff(const Diff &D, DiffFormat Format, size_t MaxPhases,
                        llvm::raw_ostream &OS) {
  switch (Format) {
  case DiffFormat::Table: {
    phasetime::detail::TextLayout Out(OS, TimeUnit::Seconds);
    drawPhases(D, MaxPhases, Out);
    drawLists(D, Out);
    return;
  }
  case DiffFormat::Markdown: {
    phasetime::detail::MarkdownLayout Out(OS, TimeUnit::Seconds);
    drawPhases(D, MaxPhases, Out);
    // The readers of a pull request do not see standard error.
    for (const std::string &Warning : D.Warnings)
      Out.note("Warning: " + Warning + '.');
    drawLists(D, Out);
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
