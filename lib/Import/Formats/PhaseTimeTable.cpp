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

#include "Import/Formats.h"
#include "Import/Input/Limits.h"
#include "Import/Input/Sources.h"
#include "Import/Input/Text.h"
#include "Profile/Fields.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

namespace {
struct Column {
  const char *Title;
  Figure Figures::*Member;
  bool IsTime;
  std::optional<Metric> Meaning;
};

struct Row : Figures {
  StringRef Name;
  size_t Depth = 0;
  bool IsTotal = false;
};

/// Gathers one table.
class Table {
public:
  explicit Table(bool IsTree) : IsTree(IsTree) {}

  /// Reads from the line after the title to the Total row.
  Error read(Input &In);

private:
  bool readHeading(StringRef Line);
  std::optional<Row> parseRow(StringRef Text, bool HasInclusive) const;
  void add(Row R);
  Profile finish(uint64_t TotalNs);

  bool IsTree;
  int64_t NsPerUnit = NsPerSecond;
  std::vector<const Column *> Columns;
  Profile P;
  PhaseTable Phases;
  TreeBuilder Tree;
  /// The last row's node, and those above it.
  std::vector<uint32_t> Path;
};

class TableReader final : public TextReader {
public:
  Expected<bool> read(StringRef Line, Input &In) override;

private:
  bool InSummaries = false;
};
} // namespace

static constexpr Column AllColumns[] = {
    {"-Self Time-", &Figures::SelfNs, true},
    {"-Inclusive-", &Figures::InclusiveNs, true},
    {"-Count-", &Figures::Count, false},
    {"-Recursive-", &Figures::RecursiveCount, false},
    {"-Self CPU-", &Figures::SelfCpuNs, true, Metric::Cpu},
    {"-Cycles-", &Figures::SelfCycles, false, Metric::Cycles},
    {"-Instructions-", &Figures::SelfInstructions, false, Metric::Instructions},
    {"-Memory Bytes-", &Figures::SelfMemoryBytes, false, Metric::Memory},
};

bool Table::readHeading(StringRef Line) {
  if (consumeWord(Line, "Total Execution Time:")) {
    NsPerUnit = Line.contains("milli")   ? 1000000
                : Line.contains("micro") ? 1000
                : Line.contains("nano")  ? 1
                                         : NsPerSecond;
    Line = Line.split('(').second;
    if (auto Ns = consumeDecimal(Line, NsPerUnit); Ns && *Ns >= 0)
      P.ElapsedNs = *Ns;
    return true;
  }
  if (!Line.contains(AllColumns[0].Title))
    return startsWith(skipBlanks(Line), "===-");
  for (const Column &C : AllColumns) {
    if (!Line.contains(C.Title))
      continue;
    Columns.push_back(&C);
    if (C.Meaning)
      P.Origin.Metrics.insert(*C.Meaning);
  }
  return true;
}

std::optional<Row> Table::parseRow(StringRef Text, bool HasInclusive) const {
  Row R;
  for (const Column *C : Columns) {
    if ((!HasInclusive && C->Member == &Figures::InclusiveNs) ||
        consumeWord(Text, "-----"))
      continue;
    uint64_t Value;
    if (!C->IsTime) {
      Text = skipBlanks(Text);
      if (Text.consumeInteger(10, Value))
        return std::nullopt;
    } else if (auto Time = consumeCell(Text, NsPerUnit);
               Time && Time->Ns >= 0) {
      Value = Time->Ns;
    } else {
      return std::nullopt;
    }
    R.*C->Member = Value;
  }
  size_t Indent = indentOf(Text);
  if (!Indent || containsCell(Text))
    return std::nullopt;
  R.Name = skipBlanks(Text);
  R.Depth = (std::max<size_t>(Indent, 2) - 2) / 2;
  R.IsTotal = !HasInclusive && R.Name == "Total";
  return R;
}

void Table::add(Row R) {
  if (!IsTree)
    return phasetime::detail::addInto(Phases[Phases.intern(R.Name)], R);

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
  phasetime::detail::addInto(Tree[Path.back()], R);
}

/// Reads the note of misuse, if the table has one. Only one note precedes it.
static MisuseCounts readMisuse(Input &In) {
  if (startsWith(skipBlanks(In.peekLine()), "Open: "))
    In.takeLine();
  MisuseCounts Misuse;
  StringRef Note = In.peekLine(), Part;
  if (!consumeWord(Note, "Misuse:"))
    return Misuse;
  while (!Note.empty()) {
    std::tie(Part, Note) = Note.split(',');
    for (const MisuseField &F : MisuseFields)
      if (Part.contains(F.Noun))
        skipBlanks(Part).consumeInteger(10, Misuse.*F.Member);
  }
  return Misuse;
}

Profile Table::finish(uint64_t TotalNs) {
  P.Phases = std::move(Phases).take();
  P.Tree = std::move(Tree).take();
  if (IsTree)
    derivePhaseTotals(P);
  P.TotalNs = TotalNs;
  P.Origin.Sources.insert(source::PhaseTimeTable);
  return std::move(P);
}

Error Table::read(Input &In) {
  for (StringRef Line; !(Line = In.takeLine()).empty();) {
    if (Columns.empty() && readHeading(Line))
      continue;
    std::optional<Row> R = parseRow(Line, /*HasInclusive=*/true);
    if (!R)
      R = parseRow(Line, /*HasInclusive=*/false);
    if (!R || Columns.empty()) {
      // Our reports are written whole, so this is no parallel job's doing.
      if (startsWith(skipBlanks(Line), "===-"))
        return In.error(Line.begin(), "truncated: the PhaseTime table before "
                                      "this line has no Total row");
      containsCell(Line) ? In.noteGarbled(Line) : In.noteInterruption(Line);
      continue;
    }
    if (R->IsTotal) {
      P.Misuse = readMisuse(In);
      In.addReport(finish(R->SelfNs.value_or(0)));
      return Error::success();
    }
    add(*R);
    if (Path.size() > MaxTreeDepth)
      return In.error(Line.begin(), "the tree is deeper than the limit of " +
                                        Twine(MaxTreeDepth));
  }
  return In.truncated("a PhaseTime table, before its Total row");
}

Expected<bool> TableReader::read(StringRef Line, Input &In) {
  StringRef Text = skipBlanks(Line);
  bool IsTree = Text == "... Phase call tree ...";
  if (IsTree || Text == "... Phase timing report ...") {
    if (Error E = Table(IsTree).read(In))
      return E;
    return InSummaries = true;
  }
  InSummaries = InSummaries && !Text.contains("-Wall Time-");
  return InSummaries && consumeCell(Text, 1);
}

std::unique_ptr<TextReader> importer::createPhaseTimeTableReader() {
  return std::make_unique<TableReader>();
}
