//===- PhaseTimeTable.cpp - Our table and tree reports --------------------===//
//
//                          ... Phase timing report ...
//   ===-------------------------------------------------------------------===
//     Total Execution Time: 0.0100 seconds (0.0100 wall clock)
//
//      ---Self Time---   ---Inclusive---   --Count--  ...  --- Name ---
//      0.0020 ( 20.0%)   0.0100 (100.0%)           2  ...  load
//      0.0100 (100.0%)                             6  ...  Total
//
// The tables that follow this one are rounded summaries, and are passed over.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats/PhaseTimeTable.h"
#include "Import/TableScanner.h"
#include "Profile/Filter.h"
#include "Profile/TableWords.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

bool OwnRow::isTotal() const { return IsSum && skipBlanks(Rest) == TotalName; }

bool OwnColumns::readHeading(StringRef Line) {
  auto Add = [&](StringRef Title, Figure OwnRow::*Member, bool IsTime) {
    bool IsThere = Line.contains(("-" + Title + "-").str());
    if (IsThere)
      Columns.push_back({Member, IsTime});
    return IsThere;
  };
  for (const PhaseColumn &C : PhaseColumns)
    if (!Add(C.Title, C.Member, C.IsTime) && C.Member == &Figures::SelfNs)
      return false;
  for (const MetricField &M : MetricFields)
    if (Add(M.Column, M.Member, M.isTime()))
      Metrics.insert(M.Id);
  if (Add(InclusiveMemoryTitle, &OwnRow::InclusiveMemoryBytes,
          /*IsTime=*/false))
    Metrics.insert(Metric::Memory);
  return true;
}

/// Takes a cell off \p Text, and returns whether there was one.
static bool consumeFigure(StringRef &Text, bool IsTime, int64_t NsPerUnit,
                          Figure &Value) {
  if (consumeWord(Text, UnknownMark))
    return true;
  if (!IsTime) {
    Text = skipBlanks(Text);
    return !Text.consumeInteger(10, Value.emplace());
  }
  std::optional<importer::TimeAndShare> Time = consumeCell(Text, NsPerUnit);
  if (!Time || Time->Ns < 0)
    return false;
  Value = Time->Ns;
  return true;
}

std::optional<OwnRow> OwnColumns::parseCells(StringRef Text, int64_t NsPerUnit,
                                             bool IsSum) const {
  OwnRow R;
  R.IsSum = IsSum;
  for (auto [Member, IsTime] : Columns) {
    if (IsSum && (Member == &OwnRow::InclusiveNs ||
                  Member == &OwnRow::InclusiveMemoryBytes))
      continue;
    const char *Start = R.Counts.empty() ? Text.begin() : R.Counts.begin();
    if (!consumeFigure(Text, IsTime, NsPerUnit, R.*Member))
      return std::nullopt;
    if (Member == &OwnRow::Count || Member == &OwnRow::RecursiveCount)
      R.Counts = StringRef(Start, Text.begin() - Start);
  }
  if (empty() || !indentOf(Text))
    return std::nullopt;
  R.Rest = Text;
  return R;
}

std::optional<OwnRow> OwnColumns::parseRow(StringRef Line,
                                           int64_t NsPerUnit) const {
  std::optional<OwnRow> R = parseCells(Line, NsPerUnit, /*IsSum=*/false);
  return R ? R : parseCells(Line, NsPerUnit, /*IsSum=*/true);
}

StringRef importer::titleInBanner(StringRef Line) {
  StringRef Title = skipBlanks(Line);
  return Title.consume_front("... ") && Title.consume_back(" ...") ? Title : "";
}

std::pair<StringRef, StringRef> importer::splitNote(StringRef Line) {
  auto [Label, Text] = skipBlanks(Line).split(": ");
  if (Text.empty() || Label.contains(' '))
    return {};
  return {Label, Text};
}

/// Reads the notes that \p Text begins with.
static void readNotes(StringRef Text, Profile &P) {
  for (;;) {
    auto [Word, Note] = splitNote(takeLineFrom(Text));
    if (Note.empty())
      return;
    P.Origin.Partial |= Word == PartialLabel;
    P.Origin.CountsAreLowerBounds |= Word == CountsLabel;
    P.Origin.NestingLost |= Word == NestingLabel;
    for (StringRef Part; Word == MisuseLabel && !Note.empty();) {
      std::tie(Part, Note) = Note.split(',');
      for (const MisuseField &F : MisuseFields)
        if (Part.contains(F.Noun))
          skipBlanks(Part).consumeInteger(10, P.Misuse.*F.Member);
    }
  }
}

namespace {
class OwnTable final : public ScannedTable {
public:
  explicit OwnTable(bool IsTree) : IsTree(IsTree) {}

  LineRole add(StringRef Line, const Input &) override {
    if (Columns.empty() && readHeading(Line))
      return LineRole::Row;
    if (std::optional<OwnRow> R = Columns.parseRow(Line, NsPerUnit);
        R && !containsCell(R->Rest)) {
      if (R->isTotal()) {
        TotalNs = R->SelfNs.value_or(0);
        return LineRole::LastRow;
      }
      if (Path.size() <= MaxTreeDepth) {
        addRow(*R, widthOfBlanks(Line, R->Rest));
        return LineRole::Row;
      }
    }
    if (isRule(Line) || Line.contains("--- Name ---"))
      return LineRole::OtherTable;
    return containsCell(Line) ? LineRole::Garbled : LineRole::Interruption;
  }

  void finish(Input &In) override {
    if (IsEnded)
      readNotes(In.rest(), P);
    P.Origin.Metrics = Columns.metrics();
    P.Phases = std::move(Phases).take();
    P.Tree = std::move(Tree).take();
    if (IsTree)
      derivePhaseTotals(P);
    if (HasGap || P.Origin.NestingLost)
      P.Tree.clear();
    P.TotalNs = TotalNs.value_or(std::max(StatedNs, leastTotalNs(P.Phases)));
    P.Origin.Sources.insert(source::PhaseTimeTable);
    canonicalize(P);
    In.addReport(std::move(P), text());
  }

private:
  bool readHeading(StringRef Line) {
    if (consumeWord(Line, TotalCaption)) {
      // Seconds come first, since the other names end in theirs.
      for (const TimeUnitInfo &Unit : TimeUnits)
        if (Line.contains(Unit.Name))
          NsPerUnit = int64_t(Unit.Ns);
      StatedNs =
          std::max<int64_t>(consumeDecimal(Line, NsPerUnit).value_or(0), 0);
      Line = Line.split('(').second;
      if (auto Ns = consumeDecimal(Line, NsPerUnit); Ns && *Ns >= 0)
        P.ElapsedNs = *Ns;
      return true;
    }
    return Columns.readHeading(Line) || isRule(Line);
  }

  /// \p Indent is the width of the blanks before the row's name.
  void addRow(OwnRow R, size_t Indent) {
    StringRef Name = skipBlanks(R.Rest);
    if (!IsTree) {
      PhaseTotals &Phase = Phases[Phases.intern(Name)];
      addInto(Phase, R);
      addInto(Phase.InclusiveMemoryBytes, R.InclusiveMemoryBytes);
      return;
    }

    P.Origin.NestingLost |= Indent == 1;
    // The time in this row belongs to phases that the tree does not name.
    P.Origin.Partial |= Name == DeeperName;
    size_t Depth = (std::max<size_t>(Indent, 2) - 2) / 2;
    // Deep rows give their level as a number.
    StringRef Rest = Name;
    if (size_t Level; Rest.consume_front("[") &&
                      !Rest.consumeInteger(10, Level) &&
                      Rest.consume_front("] ") && Depth && Level > Depth) {
      Name = Rest;
      Depth = Level;
    }
    if (Name.consume_back(OpenMark))
      R.OpenCount = 1;
    bool Recursive = Name.consume_back(RecursiveMark);
    Path.resize(std::min(Depth, Path.size()));
    Path.push_back(Tree.child(Path.empty() ? TreeNode::NoParent : Path.back(),
                              Phases.intern(Name), Recursive));
    addInto(Tree[Path.back()], R);
  }

  bool IsTree;
  Figure TotalNs;
  int64_t NsPerUnit = NsPerSecond;
  uint64_t StatedNs = 0;
  OwnColumns Columns;
  Profile P;
  PhaseTable Phases;
  TreeBuilder Tree;
  /// The last row's node, and those above it.
  std::vector<uint32_t> Path;
};

class OwnTableReader final : public TableScanner {
public:
  OwnTableReader() : TableScanner("a PhaseTime table, before its Total row") {}

  std::unique_ptr<ScannedTable> openAtTop(StringRef Line, Input &) override {
    StringRef Title = titleInBanner(Line);
    bool IsTree = Title == PhaseTreeTitle;
    if (!IsTree && Title != PhaseTableTitle)
      return nullptr;
    InSummaries = true;
    return std::make_unique<OwnTable>(IsTree);
  }

  bool readBetween(StringRef Line, Input &) override {
    InSummaries = InSummaries && !Line.contains("-Wall Time-");
    return InSummaries && consumeCell(Line, 1);
  }

private:
  bool InSummaries = false;
};
} // namespace

std::unique_ptr<TextReader> importer::createPhaseTimeTableReader() {
  return std::make_unique<OwnTableReader>();
}
