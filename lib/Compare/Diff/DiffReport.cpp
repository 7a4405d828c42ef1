//===- DiffReport.cpp - A diff as a table, Markdown or JSON ---------------===//

#include "Compare/Diff/Diff.h"
#include "Compare/Output/Verdict.h"
#include "Profile/TableWords.h"
#include "Report/Rows.h"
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
                      std::optional<double> Amounts::*Member) {
  std::optional<double> Old = Item.Old.*Member, New = Item.New.*Member;
  if (Item.In != DiffItem::Both)
    T.text(Column, Item.In == DiffItem::Added ? "new" : "vanished");
  else if (!Old || !New)
    T.growth(Column, std::nullopt);
  else
    T.growth(Column, *Old == *New ? 0 : *New / *Old - 1);
}

static void addItem(Table &T, std::string Label, const DiffItem &Item,
                    llvm::StringRef Unit) {
  const Amounts &Old = Item.Old, &New = Item.New;
  if (Old.IsInclusive || New.IsInclusive)
    Label += !New.IsInclusive   ? " (old is inclusive)"
             : !Old.IsInclusive ? " (new is inclusive)"
                                : " (inclusive)";
  T.addRow(Label);
  addAmount(T, "Old", Old.Value, Unit).lowerBoundIf(Old.IsLowerBound);
  addAmount(T, "New", New.Value, Unit).lowerBoundIf(New.IsLowerBound);
  addChange(T, "Change", Item, &Amounts::Value);

  auto Describe = [](const Amounts &A) {
    return A.Count ? (A.CountIsLowerBound ? LowerBoundMark : "") +
                         std::to_string(roundToInteger(*A.Count))
                   : UnknownMark;
  };
  if (Old.Count == New.Count)
    addAmount(T, "Count", Old.Count, "count")
        .lowerBoundIf(Old.CountIsLowerBound || New.CountIsLowerBound);
  else
    T.text("Count", Describe(Old) + " to " + Describe(New));
}

/// Returns a row for the self times of \p Rows together.
static DiffItem sumRows(llvm::ArrayRef<DiffItem> Rows) {
  DiffItem Sum;
  Sum.Label = '(' + plural(Rows.size(), "more phase") + ')';
  auto Add = [](Amounts &To, const Amounts &From) {
    for (auto Member : {&Amounts::Value, &Amounts::Count, &Amounts::CpuNs})
      if (From.*Member)
        To.*Member = (To.*Member).value_or(0) + *(From.*Member);
    To.CountIsLowerBound |= From.CountIsLowerBound;
  };
  for (const DiffItem &Row : Rows)
    if (!Row.Old.IsInclusive && !Row.New.IsInclusive) {
      Add(Sum.Old, Row.Old);
      Add(Sum.New, Row.New);
    }
  return Sum;
}

static Table phaseTable(const Diff &D, size_t MaxPhases) {
  Table T("Phase timing diff");
  T.Caption = "Self time in " + plural(D.OldRuns, "old run") + " and " +
              plural(D.NewRuns, "new run");
  llvm::ArrayRef<DiffItem> All = D.Phases;
  std::vector<DiffItem> Rows = All.take_front(MaxPhases);
  if (All.size() > MaxPhases) {
    Rows.push_back(sumRows(All.drop_front(MaxPhases)));
    T.Notes.emplace_back(
        "The phases that changed least are summed; --phases=0 lists all.");
  }
  Rows.push_back(D.Total);
  for (const DiffItem &Row : Rows) {
    addItem(T, Row.Label, Row, "ns");
    if (D.Total.Old.CpuNs && D.Total.New.CpuNs)
      addChange(T, "CPU Change", Row, &Amounts::CpuNs);
    if (Row.Growth)
      T.text("Estimate", formatEstimate(*Row.Growth))
          .text("Verdict", !Row.Significant        ? "~"
                           : Row.Growth->Value > 0 ? "slower"
                                                   : "faster");
    else if (D.Total.Growth)
      T.growth("Estimate", std::nullopt).growth("Verdict", std::nullopt);
  }
  T.Rows.back().IsTotal = true;

  if (size_t NumRenamed = llvm::count_if(
          All, [](const DiffItem &Row) { return Row.Former.has_value(); }))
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
  Table T(Style.Title, Style.NameTitle);
  for (const DiffItem &Item : Items) {
    std::string Label = Item.shownName();
    if (Kind == ListKind::Counters)
      Label = Item.Label;
    else if (!Item.Group.empty())
      Label += " (" + Item.Group + ')';
    addItem(T, Label, Item, unitOf(Kind, Item));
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

static void writeAmounts(JSONWriter &J, const DiffItem &Item,
                         const std::string &Unit) {
  J.mark("old_inclusive", Item.Old.IsInclusive);
  J.mark("new_inclusive", Item.New.IsInclusive);
  auto WritePair = [&](const std::string &Suffix, auto Member) {
    if (Item.Old.*Member)
      J.key("old_" + Suffix).number(roundToInteger(*(Item.Old.*Member)));
    if (Item.New.*Member)
      J.key("new_" + Suffix).number(roundToInteger(*(Item.New.*Member)));
  };
  WritePair(Unit, &Amounts::Value);
  WritePair("count", &Amounts::Count);
  WritePair("cpu_ns", &Amounts::CpuNs);
  J.mark("old_lower_bound",
         Item.Old.IsLowerBound || Item.Old.CountIsLowerBound);
  J.mark("new_lower_bound",
         Item.New.IsLowerBound || Item.New.CountIsLowerBound);
  if (Item.Old.Value > 0.0 && Item.New.Value)
    writePercent(J, "change_percent", *Item.New.Value / *Item.Old.Value - 1);
  if (!Item.Growth)
    return;
  writeEstimate(J, *Item.Growth);
  J.key("controlled").boolean(Item.Controlled);
  J.key("significant").boolean(Item.Significant);
}

static void writeItem(JSONWriter &J, const DiffItem &Item,
                      llvm::StringRef GroupKey, const std::string &Unit) {
  static constexpr const char *Presences[] = {"both", "new", "vanished"};
  J.key("name").string(Item.Name);
  J.optional(GroupKey, Item.Group);
  J.optional("file", Item.File);
  J.key("presence").string(Presences[Item.In]);
  if (Item.Former) {
    J.key("old_name").string(Item.Former->first);
    J.optional("old_group", Item.Former->second);
  }
  writeAmounts(J, Item, Unit);
}

static void writeList(JSONWriter &J, ListKind Kind, const ListStyle &Style,
                      const std::vector<DiffItem> &Items) {
  if (!Items.empty() || Kind == ListKind::Units)
    J.key(Style.Key).objects(Items, [&](const DiffItem &Item) {
      writeItem(J, Item, Style.GroupKey, unitOf(Kind, Item));
    });
}

static void writeMembers(JSONWriter &J, const Diff &D) {
  J.key("old_runs").number(D.OldRuns);
  J.key("new_runs").number(D.NewRuns);

  J.key("warnings").array([&] {
    for (const std::string &Warning : D.Warnings)
      J.string(Warning);
  });
  J.key("total").object([&] { writeAmounts(J, D.Total, "ns"); });
  J.key("phases").objects(
      D.Phases, [&](const DiffItem &Row) { writeItem(J, Row, "group", "ns"); });
  for (size_t I = 0; I != NumListKinds; ++I)
    writeList(J, ListKind(I), ListStyles[I], D.Lists[I]);
  writeList(J, ListKind::Subjects, CountsStyle, D.Counts);
  writeList(J, ListKind::Files, UnmatchedStyle, D.UnmatchedFiles);
}

void compare::writeDiff(const Diff &D, DiffFormat Format, size_t MaxPhases,
                        size_t MaxItems, llvm::raw_ostream &OS) {
  if (Format == DiffFormat::JSON)
    return writeDocument(OS, "diff",
                         [&](JSONWriter &J) { writeMembers(J, D); });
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
  for (Table &T : Tables)
    T.ResolutionNs = D.ResolutionNs;
  if (Format == DiffFormat::Markdown)
    writeMarkdownTables(OS, Tables);
  else
    writeSnugTables(std::move(Tables), OS);
}
