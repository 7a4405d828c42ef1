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

#include "Import/TableScanner.h"
#include "Profile/Filter.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

namespace {
struct Row : Figures {
  Figure InclusiveMemoryBytes;
  StringRef Name;
  size_t Depth = 0;
  bool IsCollapsed = false;
};

struct Column {
  Figure Row::*Member;
  bool IsTime;
  /// Such a column is blank in a row that sums others.
  bool IsInclusive;
};
} // namespace

/// Reads the notes that \p Text begins with. Each begins with a word and a
/// colon.
static void readNotes(StringRef Text, Profile &P) {
  for (;;) {
    auto [Word, Note] = skipBlanks(takeLineFrom(Text)).split(": ");
    if (Note.empty() || Word.contains(' '))
      return;
    P.Origin.Partial |= Word == "Partial";
    P.Origin.CountsAreLowerBounds |= Word == "Counts";
    P.Origin.NestingLost |= Word == "Nesting";
    for (StringRef Part; Word == "Misuse" && !Note.empty();) {
      std::tie(Part, Note) = Note.split(',');
      for (const MisuseField &F : MisuseFields)
        if (Part.contains(F.Noun))
          skipBlanks(Part).consumeInteger(10, P.Misuse.*F.Member);
    }
  }
}

namespace {
class OwnTable final : public TextTable {
public:
  explicit OwnTable(bool IsTree) : IsTree(IsTree) {}

  LineRole add(StringRef Line, const Input &) override {
    if (Columns.empty() && readHeading(Line))
      return LineRole::Row;
    std::optional<Row> R = parseRow(Line, /*HasInclusive=*/true);
    bool IsSum = !R;
    if (IsSum)
      R = parseRow(Line, /*HasInclusive=*/false);
    if (R && !Columns.empty() && IsSum && R->Name == "Total") {
      TotalNs = R->SelfNs.value_or(0);
      return LineRole::LastRow;
    }
    if (R && !Columns.empty() && Path.size() <= MaxTreeDepth) {
      addRow(*R);
      return LineRole::Row;
    }
    if (startsWith(skipBlanks(Line), "===-") || Line.contains("--- Name ---"))
      return LineRole::OtherTable;
    return containsCell(Line) ? LineRole::Garbled : LineRole::Interruption;
  }

  void finish(Input &In) override {
    if (IsEnded)
      readNotes(In.rest(), P);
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
    if (consumeWord(Line, "Total Execution Time:")) {
      NsPerUnit = Line.contains("milli")   ? 1000000
                  : Line.contains("micro") ? 1000
                  : Line.contains("nano")  ? 1
                                           : NsPerSecond;
      StatedNs =
          std::max<int64_t>(consumeDecimal(Line, NsPerUnit).value_or(0), 0);
      Line = Line.split('(').second;
      if (auto Ns = consumeDecimal(Line, NsPerUnit); Ns && *Ns >= 0)
        P.ElapsedNs = *Ns;
      return true;
    }
    auto Add = [&](StringRef Title, Figure Row::*Member, bool IsTime) {
      bool IsThere = Line.contains(("-" + Title + "-").str());
      if (IsThere)
        Columns.push_back({Member, IsTime, Title.contains("Incl")});
      return IsThere;
    };
    if (!Add("Self Time", &Row::SelfNs, /*IsTime=*/true))
      return startsWith(skipBlanks(Line), "===-");
    Add("Inclusive", &Row::InclusiveNs, /*IsTime=*/true);
    Add("Count", &Row::Count, /*IsTime=*/false);
    Add("Recursive", &Row::RecursiveCount, /*IsTime=*/false);
    for (const MetricField &M : MetricFields)
      if (Add(M.Column, M.Member, M.Unit == "nanoseconds"))
        P.Origin.Metrics.insert(M.Id);
    if (Add("Incl. Memory", &Row::InclusiveMemoryBytes, /*IsTime=*/false))
      P.Origin.Metrics.insert(Metric::Memory);
    return true;
  }

  std::optional<Row> parseRow(StringRef Line, bool HasInclusive) const {
    StringRef Text = Line;
    Row R;
    for (const Column &C : Columns) {
      if ((!HasInclusive && C.IsInclusive) || consumeWord(Text, "-----"))
        continue;
      uint64_t Value;
      if (!C.IsTime) {
        Text = skipBlanks(Text);
        if (Text.consumeInteger(10, Value))
          return std::nullopt;
      } else if (auto Time = consumeCell(Text, NsPerUnit);
                 Time && Time->Ns >= 0) {
        Value = Time->Ns;
      } else {
        return std::nullopt;
      }
      R.*C.Member = Value;
    }
    size_t Indent = widthOfBlanks(Line, Text);
    if (!Indent || containsCell(Text))
      return std::nullopt;
    R.Name = skipBlanks(Text);
    R.Depth = (std::max<size_t>(Indent, 2) - 2) / 2;
    R.IsCollapsed = Indent == 1;
    return R;
  }

  void addRow(Row R) {
    if (!IsTree) {
      PhaseTotals &Phase = Phases[Phases.intern(R.Name)];
      addInto(Phase, R);
      addInto(Phase.InclusiveMemoryBytes, R.InclusiveMemoryBytes);
      return;
    }

    P.Origin.NestingLost |= R.IsCollapsed;
    // The time in this row belongs to phases that the tree does not name.
    P.Origin.Partial |= R.Name == DeeperName;
    // Deep rows give their level as a number.
    StringRef Rest = R.Name;
    if (size_t Depth; Rest.consume_front("[") &&
                      !Rest.consumeInteger(10, Depth) &&
                      Rest.consume_front("] ") && R.Depth && Depth > R.Depth) {
      R.Name = Rest;
      R.Depth = Depth;
    }
    if (R.Name.consume_back(" (open)"))
      R.OpenCount = 1;
    bool Recursive = R.Name.consume_back(" (recursive)");
    Path.resize(std::min(R.Depth, Path.size()));
    Path.push_back(Tree.child(Path.empty() ? TreeNode::NoParent : Path.back(),
                              Phases.intern(R.Name), Recursive));
    addInto(Tree[Path.back()], R);
  }

  bool IsTree;
  Figure TotalNs;
  int64_t NsPerUnit = NsPerSecond;
  uint64_t StatedNs = 0;
  std::vector<Column> Columns;
  Profile P;
  PhaseTable Phases;
  TreeBuilder Tree;
  /// The last row's node, and those above it.
  std::vector<uint32_t> Path;
};

class OwnTableReader final : public TableScanner {
public:
  OwnTableReader() : TableScanner("a PhaseTime table, before its Total row") {}

  std::unique_ptr<TextTable> openAtTop(StringRef Line, Input &) override {
    StringRef Title = skipBlanks(Line);
    bool IsTree = Title == "... Phase call tree ...";
    if (!IsTree && Title != "... Phase timing report ...")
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
