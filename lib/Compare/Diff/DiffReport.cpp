//===- DiffReport.cpp - A diff as a table, Markdown or JSON ---------------===//

#include "Compare/Diff/Diff.h"
#include "Compare/Output/Verdict.h"
#include "Compare/Stats/PhaseNames.h"
#include "Report/Tables/MarkdownTable.h"
#include "llvm/ADT/STLExtras.h"

using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::detail;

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
static constexpr ListStyle CountsStyle = {
    "counts", "More subjects whose counts changed", "Subject", "kind"};
static constexpr ListStyle UnmatchedStyle = {
    "unmatched_files", "Files that only one build has", "File", ""};

/// Returns "ns", "bytes" or "count".
static std::string unitOf(ListKind Kind, const DiffItem &Item) {
  if (Kind == ListKind::Process && Item.Name == PeakMemoryName)
    return "bytes";
  return Kind == ListKind::Counters ? "count" : "ns";
}

static void addChange(Table &T, std::string_view Column, const DiffItem &Item,
                      std::optional<double> Old, std::optional<double> New) {
  if (Item.In != DiffItem::Both)
    T.text(Column, Item.In == DiffItem::Added ? "new" : "vanished");
  else if (!Old || !New)
    T.growth(Column, std::nullopt);
  else
    T.growth(Column, *Old == *New ? 0 : *New / *Old - 1);
}

static void addAmounts(Table &T, const DiffItem &Item, llvm::StringRef Unit) {
  auto Add = Unit == "ns"      ? &Table::duration
             : Unit == "bytes" ? &Table::bytes
                               : &Table::number;
  (T.*Add)("Old", roundToFigure(Item.Old)).lowerBoundIf(Item.OldIsLowerBound);
  (T.*Add)("New", roundToFigure(Item.New)).lowerBoundIf(Item.NewIsLowerBound);
  addChange(T, "Change", Item, Item.Old, Item.New);
}

static void addCounts(Table &T, const DiffItem &Item) {
  if (Item.OldCount == Item.NewCount) {
    T.number("Count", roundToFigure(Item.OldCount))
        .lowerBoundIf(Item.OldIsLowerBound || Item.NewIsLowerBound);
    return;
  }
  auto Describe = [](std::optional<double> Count, bool IsLowerBound) {
    return Count ? (IsLowerBound ? ">=" : "") +
                       std::to_string(roundToInteger(*Count))
                 : "-----";
  };
  T.text("Count", Describe(Item.OldCount, Item.OldIsLowerBound) + " to " +
                      Describe(Item.NewCount, Item.NewIsLowerBound));
}

static const char *describeKindOfTime(const DiffRow &Row) {
  if (Row.OldInclusive == Row.NewInclusive)
    return Row.OldInclusive ? " (inclusive)" : "";
  return Row.OldInclusive ? " (old is inclusive)" : " (new is inclusive)";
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

static void addEstimate(Table &T, const DiffRow &Row) {
  if (!Row.Growth) {
    T.growth("Estimate", std::nullopt).growth("Verdict", std::nullopt);
    return;
  }
  T.text("Estimate", formatEstimate(*Row.Growth));
  T.text("Verdict", !Row.Significant        ? "~"
                    : Row.Growth->Value > 0 ? "slower"
                                            : "faster");
}

static Table phaseTable(const Diff &D, size_t MaxPhases) {
  Table T("Phase timing diff");
  T.Caption = "Self time in " + plural(D.OldRuns, "old run") + " and " +
              plural(D.NewRuns, "new run");
  llvm::ArrayRef<DiffRow> All = D.Phases;
  std::vector<DiffRow> Rows = All.take_front(MaxPhases);
  if (All.size() > MaxPhases) {
    Rows.push_back(sumRows(All.drop_front(MaxPhases)));
    T.Notes.emplace_back(
        "The phases that changed least are summed; --phases=0 lists all.");
  }
  Rows.push_back(D.Total);
  for (const DiffRow &Row : Rows) {
    addAmounts(T.addRow(Row.Label + describeKindOfTime(Row)), Row, "ns");
    addCounts(T, Row);
    if (D.Total.OldCpuNs && D.Total.NewCpuNs)
      addChange(T, "CPU Change", Row, Row.OldCpuNs, Row.NewCpuNs);
    if (D.Total.Growth)
      addEstimate(T, Row);
  }
  T.Rows.back().IsTotal = true;

  if (size_t NumRenamed = llvm::count_if(
          All, [](const DiffRow &Row) { return Row.Former.has_value(); }))
    T.Notes.push_back("Matched across a change of spelling or group: " +
                      plural(NumRenamed, "phase") + '.');
  if (!D.UnmatchedFiles.empty())
    T.Notes.push_back("The total leaves out " +
                      plural(D.UnmatchedFiles.size(), "file") +
                      " that only one build has.");
  if (!D.Total.Growth) {
    T.Notes.emplace_back("One run cannot tell a change in time from noise.");
    return T;
  }
  T.Notes.insert(T.Notes.end(),
                 {"Old, New and Change are from medians. Estimate takes the "
                  "machine's speed out,",
                  "with 95% confidence for all phases at once; ~ is within the "
                  "noise."});
  if (D.OldRuns != D.NewRuns)
    T.Notes.push_back("Estimates use the first " +
                      plural(std::min(D.OldRuns, D.NewRuns), "run") +
                      " of each side.");
  return T;
}

static Table listTable(ListKind Kind, const ListStyle &Style,
                       llvm::ArrayRef<DiffItem> Items) {
  std::set<PhaseKey> Keys;
  for (const DiffItem &Item : Items)
    Keys.insert({Item.Name, Item.Group});
  Table T(Style.Title, Style.NameTitle);
  for (const DiffItem &Item : Items) {
    std::string Label = demangled(Item.Name);
    if (!Item.File.empty())
      Label += " [" + Item.File + ']';
    if (Kind == ListKind::Counters)
      Label = phaseLabel({Item.Name, Item.Group}, Keys);
    else if (!Item.Group.empty())
      Label += " (" + Item.Group + ')';
    addAmounts(T.addRow(Label), Item, unitOf(Kind, Item));
    if (Kind == ListKind::Subjects)
      addCounts(T, Item);
  }
  T.dropIfUnknown("Count");
  return T;
}

static Table unmatchedTable(llvm::ArrayRef<DiffItem> Files, size_t MaxItems) {
  Table T =
      listTable(ListKind::Files, UnmatchedStyle, Files.take_front(MaxItems));
  for (auto [In, Side] : {std::pair(DiffItem::Vanished, "old"),
                          std::pair(DiffItem::Added, "new")}) {
    uint64_t Count = 0, Ns = 0;
    for (const DiffItem &File : Files)
      if (File.In == In) {
        ++Count;
        Ns += roundToInteger(File.LeastChange);
      }
    if (Count)
      T.Notes.push_back(std::string("Only in the ") + Side +
                        " build: " + plural(Count, "file") + ", " +
                        formatDuration(Ns) + '.');
  }
  return T;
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
  J.optional("file", Item.File);
  J.key("presence").string(Presences[Item.In]);
}

static void writeRow(JSONWriter &J, const DiffRow &Row) {
  writePair(J, "ns", Row.Old, Row.New);
  writePair(J, "count", Row.OldCount, Row.NewCount);
  writePair(J, "cpu_ns", Row.OldCpuNs, Row.NewCpuNs);
  writeChange(J, Row);
  if (!Row.Growth)
    return;
  writeEstimate(J, *Row.Growth);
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

static void writeList(JSONWriter &J, ListKind Kind, const ListStyle &Style,
                      const std::vector<DiffItem> &Items) {
  if (Items.empty() && Kind != ListKind::Units)
    return;
  J.key(Style.Key).objects(Items, [&](const DiffItem &Item) {
    writeName(J, Item, Style.GroupKey);
    writePair(J, unitOf(Kind, Item), Item.Old, Item.New);
    writePair(J, "count", Item.OldCount, Item.NewCount);
    J.mark("old_lower_bound", Item.OldIsLowerBound);
    J.mark("new_lower_bound", Item.NewIsLowerBound);
    writeChange(J, Item);
  });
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
    writeList(J, ListKind(I), ListStyles[I], D.Lists[I]);
  writeList(J, ListKind::Subjects, CountsStyle, D.Counts);
  writeList(J, ListKind::Files, UnmatchedStyle, D.UnmatchedFiles);
}

void compare::writeDiff(const Diff &D, DiffFormat Format, size_t MaxPhases,
                        size_t MaxItems, llvm::raw_ostream &OS) {
  if (Format == DiffFormat::JSON) {
    JSONWriter J(OS);
    J.object([&] { writeMembers(J, D); }, JSONWriter::Lines);
    OS << '\n';
    return;
  }
  std::vector<Table> Tables = {phaseTable(D, MaxPhases)};
  // The readers of a pull request do not see standard error.
  if (Format == DiffFormat::Markdown)
    for (const std::string &Warning : D.Warnings)
      Tables.back().Notes.push_back("Warning: " + Warning + '.');
  for (size_t I = 0; I != NumListKinds; ++I) {
    auto Kind = ListKind(I);
    Tables.push_back(listTable(Kind, ListStyles[I], D.Lists[I]));
    if (Kind == ListKind::Files)
      Tables.push_back(unmatchedTable(D.UnmatchedFiles, MaxItems));
    if (Kind == ListKind::Subjects)
      Tables.push_back(listTable(Kind, CountsStyle, D.Counts));
  }
  if (Format == DiffFormat::Markdown)
    writeMarkdownTables(OS, Tables);
  else
    writeSnugTables(std::move(Tables), OS);
}
