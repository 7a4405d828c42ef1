//===- LLVMTimeReport.cpp - LLVM's -time-passes tables --------------------===//
//
//   ===-------------------------------------------------------------------===
//                          Pass execution timing report
//   ===-------------------------------------------------------------------===
//     Total Execution Time: 0.0386 seconds (0.0894 wall clock)
//
//      ---User Time---   --User+System--   ---Wall Time---  --- Name ---
//      0.0150 ( 42.2%)   0.0163 ( 42.3%)   0.0425 ( 47.5%)  InstCombinePass
//      0.0355 (100.0%)   0.0386 (100.0%)   0.0894 (100.0%)  Total
//
// LLVM writes a table a cell at a time, so the jobs of a parallel build cut
// into each other's rows, and several tables may be open at once.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats.h"
#include "Import/Formats/LLVMTimers.h"
#include "Import/Input/Text.h"
#include "Profile/Fields.h"

#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

namespace {
struct ParsedRow : FlatRow {
  int64_t PerMille = 0;
  /// The number of blanks before the name.
  size_t Gap = 0;
};

/// A table whose Total row has yet to come.
struct OpenTable : TimerTable {
  /// The wall time comes last, and any CPU time just before it.
  unsigned NumTimes = 0;
  bool HasMemory = false, HasInstructions = false;
  Figure StatedNs;
  uint64_t RowsNs = 0;
  int64_t LastPerMille = 1000;
  /// The ParsedRow::Gap of the first row; a paste may have changed it.
  size_t Gap = 0;
  /// Whether a blank line follows each row, as in a paste from a web page.
  bool IsSpaced = false;
  bool HasTitle = false, IsTrimmed = false, IsEnded = false;
  StringRef LastLine;

  std::optional<ParsedRow> parse(StringRef Text) const;
  bool couldHold(const ParsedRow &Row) const;
  bool looksForeign(const ParsedRow &Row) const;
  bool lacksRows() const;
};

class LLVMReader final : public TextReader {
public:
  size_t findStart(StringRef Line) const override;
  Expected<bool> read(StringRef Line, Input &In) override;
  bool readStray(StringRef Line, Input &In) override;
  Error finish(Input &In) override;

private:
  bool readHeading(StringRef Line, Input &In);
  void noteShuffle(StringRef Line, Input &In);
  void closeTable(std::vector<OpenTable>::iterator Table);
  OpenTable &openTable(StringRef FirstLine, Input &In);
  bool readRow(StringRef Line, const Input &In);

  LLVMTimers Timers;
  /// The one that last took a row comes last.
  std::vector<OpenTable> Open;
  bool SawTable = false, SawTotalLast = false, AfterRule = false;
  bool AfterRow = false, AfterGap = false, LacksRows = false;
  /// Whether several jobs have printed at once.
  bool Shuffled = false;
  /// What has been seen of the next table's heading, and where that ends.
  StringRef Title;
  Figure StatedNs;
  bool IsMLIRHeading = false;
  const char *HeadingEnd = nullptr;
};
} // namespace

/// Up to LLVM 15, dots stand around a title. A web page makes them an ellipsis.
static StringRef trimTitle(StringRef Title) {
  constexpr StringLiteral Ellipsis = "\xE2\x80\xA6";
  Title.consume_front(Ellipsis);
  Title.consume_back(Ellipsis);
  return Title.trim(". ");
}

/// Returns the name that LLVM's JSON has for a group, or else nothing.
static StringRef knownGroup(StringRef Title) {
  return StringSwitch<StringRef>(trimTitle(Title))
      .Case("Pass execution timing report", "pass")
      .Case("Analysis execution timing report", "analysis")
      .Case("Instruction Selection and Scheduling", "sdag")
      .Case("Register Allocation", "regalloc")
      .Case("DWARF Emission", "dwarf")
      .Case("LLVM IR Parsing", "irparse")
      .Case("Miscellaneous Ungrouped Timers", "misc")
      .Case("Clang front-end time report", "frontend")
      .Case("Clang time report", "clang")
      .Case("clang-tidy checks profiling", "clang-tidy")
      .Default("");
}

/// Returns the group that a row can only be from, or else nothing.
static StringRef groupOfRow(StringRef Name) {
  return StringSwitch<StringRef>(Name)
      .Case("Clang front-end timer", "frontend")
      .Case("Front end", "clang")
      .Case("Code Generation Time", "misc")
      .Case("DAG Combining 1", "sdag")
      .Default("");
}

static size_t findRule(StringRef Line) {
  return std::min(Line.find("===---"), Line.find("===\xE2\x80"));
}

/// A rule may be cut short, or follow part of another job's row.
static bool isRule(StringRef Line) {
  return findRule(Line) == indentOf(Line) || endsWith(Line, "---===");
}

/// Returns whether a name looks as if a build's other output ran into it.
bool OpenTable::looksForeign(const ParsedRow &Row) const {
  return (Gap && Row.Gap != Gap) ||
         any_of(std::array{" -", ": ", "] ", "  ", "warning"},
                [&](StringRef Sign) { return Row.Name.contains(Sign); });
}

/// The Total row is the sum of the others, so it shows if any were cut out.
/// If it is less than they are, it is from a later table, and the cut took this
/// table's own.
bool OpenTable::lacksRows() const {
  constexpr uint64_t RoundingNs = 50000;
  return std::max(TotalNs, RowsNs) - std::min(TotalNs, RowsNs) >
         (Rows.size() + 1) * RoundingNs;
}

std::optional<ParsedRow> OpenTable::parse(StringRef Text) const {
  ParsedRow Row;
  for (unsigned I = 0; I != NumTimes; ++I) {
    // Dashes stand for a share of nothing.
    std::optional<Cell> Time =
        consumeWord(Text, "-----") ? Cell() : consumeCell(Text);
    if (!Time)
      return std::nullopt;
    if (I)
      Row.CpuNs = Row.Ns;
    Row.Ns = std::max<int64_t>(Time->Ns, 0);
    Row.PerMille = Time->PerMille;
  }
  for (auto [IsThere, Count] :
       {std::pair(HasMemory, &Row.MemoryBytes),
        std::pair(HasInstructions, &Row.Instructions)}) {
    if (!IsThere)
      continue;
    std::optional<int64_t> Value = consumeDecimal(Text, 1);
    if (!Value)
      return std::nullopt;
    // A pass may free more than it allocates.
    *Count = std::max<int64_t>(*Value, 0);
  }
  Row.Gap = indentOf(Text);
  Row.Name = skipBlanks(Text);
  if (!Row.Gap || Row.Name.empty() || containsTablePart(Row.Name))
    return std::nullopt;
  return Row;
}

/// Rows come slowest first, and their shares agree with the stated total.
bool OpenTable::couldHold(const ParsedRow &Row) const {
  if (Row.Name == "Total")
    return !StatedNs || *StatedNs == Row.Ns;
  if (Row.PerMille > LastPerMille)
    return false;
  if (!StatedNs)
    return true;
  constexpr double RoundingNs = 100000;
  double NsPerMille = double(*StatedNs) / 1000;
  return std::fabs(double(Row.PerMille) * NsPerMille - double(Row.Ns)) <=
         RoundingNs + NsPerMille;
}

void LLVMReader::noteShuffle(StringRef Line, Input &In) {
  In.noteInterruption(Line);
  Shuffled = true;
}

void LLVMReader::closeTable(std::vector<OpenTable>::iterator Table) {
  // A table may have got another job's title, and so count in the wrong total.
  if (Shuffled && (Table->Group == "frontend" || Table->Group == "clang"))
    Table->Group = "misc";
  if (Shuffled || !Table->HasTitle) {
    for (const FlatRow &Row : Table->Rows)
      if (StringRef Group = groupOfRow(Row.Name); !Group.empty())
        Table->Group = Group;
  }
  // Only an inclusive table begins with the pass that runs most of the others.
  Table->MayBeOld |= !Table->HasTitle && !Table->Rows.empty() &&
                     Table->Rows[0].Name == "ModuleInlinerWrapperPass";
  if (!Table->IsEnded)
    Table->TotalNs = std::max(Table->StatedNs.value_or(0), Table->RowsNs);
  LacksRows |= !Table->IsEnded || Table->lacksRows();
  if (Table->lacksRows())
    Table->TotalNs = std::max(Table->TotalNs, Table->RowsNs);
  // A lone Total row may be that of a table which overlaps the others.
  if (Table->HasTitle || !Table->Rows.empty())
    Timers.add(*Table);
  Open.erase(Table);
}

OpenTable &LLVMReader::openTable(StringRef FirstLine, Input &In) {
  if (Open.size() == 1 && Open.back().IsTrimmed)
    closeTable(Open.begin());
  if (!Open.empty())
    noteShuffle(FirstLine, In);
  // Tables whose Total row was garbled stay open, and slow the search.
  constexpr size_t MaxOpen = 128;
  if (Open.size() == MaxOpen)
    closeTable(Open.begin());

  OpenTable &Table = Open.emplace_back();
  Table.Group = Title.empty() ? "pass" : knownGroup(Title);
  if (Table.Group.empty())
    Table.Group = trimTitle(Title);
  Table.HasTitle = !Title.empty();
  Table.MayBeOld = trimTitle(Title) != Title;
  Table.IsSpaced = In.rest().split('\n').first.trim().empty();
  Table.LastLine = FirstLine;
  Table.StatedNs = std::exchange(StatedNs, std::nullopt);
  Title = "";
  SawTable = true;
  SawTotalLast = AfterGap = false;
  return Table;
}

bool LLVMReader::readHeading(StringRef Line, Input &In) {
  StringRef Text = skipBlanks(Line);
  bool WasAfterRule = std::exchange(AfterRule, isRule(Text));
  if (containsCell(Text))
    return false;
  if (isColumnHeading(Text)) {
    OpenTable &Table = openTable(Text, In);
    Table.NumTimes = Text.count(" Time") + Text.count("User+System");
    Table.HasMemory = Text.contains("Mem");
    Table.HasInstructions = Text.contains("Instr");
    return true;
  }
  if (Text.consume_front("Total Execution Time:")) {
    IsMLIRHeading = !Text.contains('(');
    Text = Text.split('(').second;
    StatedNs = consumeDecimal(Text, NsPerSecond);
  } else if (!AfterRule) {
    if (knownGroup(Text).empty() && !(WasAfterRule && isRule(In.peekLine())))
      return false;
    if (!std::exchange(IsMLIRHeading, false) && !knownGroup(Title).empty())
      noteShuffle(Line, In);
    Title = Text;
    StatedNs.reset();
  }
  HeadingEnd = Line.end();
  return true;
}

bool LLVMReader::readRow(StringRef Line, const Input &In) {
  // What was cut out may have held the end of one table and the top of another.
  if (containsCell(Line) && std::exchange(AfterGap, false) &&
      Open.size() == 1) {
    std::optional<ParsedRow> Row = Open[0].parse(Line);
    if (!Row || !Open[0].couldHold(*Row))
      closeTable(Open.begin());
  }
  for (auto Table = Open.end(); Table != Open.begin();) {
    std::optional<ParsedRow> Row = (--Table)->parse(Line);
    if (!Row || (Open.size() > 1 && !Table->couldHold(*Row)))
      continue;
    SawTotalLast = Row->Name == "Total";
    if (SawTotalLast) {
      Table->TotalNs = Row->Ns;
      Table->IsEnded = true;
      closeTable(Table);
      return true;
    }
    // Text that ran into a row pushes its name, or its end, to the next line.
    StringRef Next =
        Table->IsSpaced ? In.peekLine() : In.rest().split('\n').first;
    if (!containsCell(Next) && Table->looksForeign(*Row))
      return false;
    if (Table->Rows.empty())
      Table->Gap = Row->Gap;
    Table->Rows.push_back(*Row);
    Table->RowsNs = saturatingAdd(Table->RowsNs, Row->Ns);
    Table->LastLine = Line;
    Table->LastPerMille = Row->PerMille;
    std::rotate(Table, Table + 1, Open.end());
    return true;
  }
  return false;
}

/// This also serves for MLIR's tables and our own, which have the same parts.
size_t LLVMReader::findStart(StringRef Line) const {
  size_t Start = std::min(findRule(Line), Line.find("Total Execution Time:"));
  for (StringRef Column :
       {"Self Time", "User Time", "System Time", "Wall Time"})
    if (size_t At = Line.find(Column); At != StringRef::npos)
      Start = std::min(Start, Line.take_front(At).rtrim(Dashes).size());
  // Before a row, mere words and numbers are more likely columns than a prefix.
  size_t Row = findCell(Line);
  if (Row < Start && countCells(Line.drop_front(Row)))
    return Line.find_first_of(">|]:#/") < Row ? Row : 0;
  return Start;
}

Expected<bool> LLVMReader::read(StringRef Line, Input &In) {
  bool FollowsTable = std::exchange(AfterRow, readRow(Line, In));
  if (AfterRow || readHeading(Line, In))
    return true;
  // One report has several tables, and whole ones may have been cut out.
  if (Open.empty() && isElision(Line) && FollowsTable)
    In.noteExcerpt(Line);
  StringRef Text = Line;
  if (Open.empty() ? Shuffled && consumeCell(Text) : containsCell(Line)) {
    In.noteGarbled(Line);
    Shuffled = true;
    return true;
  }
  if (Open.empty())
    return false;
  if (isElision(Line)) {
    In.noteExcerpt(Line);
    AfterGap = Open.back().IsTrimmed = true;
  } else {
    In.noteInterruption(Line);
  }
  return false;
}

bool LLVMReader::readStray(StringRef Line, Input &In) {
  OpenTable Columns;
  Columns.NumTimes = countCells(Line);
  std::optional<ParsedRow> Row = Columns.parse(Line);
  if (!Columns.NumTimes)
    return false;
  StringRef Name = Row ? Row->Name : "";
  bool HasCount = consumeDecimal(Name, 1) && indentOf(Name);
  // With counts after one or two times, it may be a row of our own.
  if (!Row || (HasCount && Columns.NumTimes < 3)) {
    In.noteGarbled(Line);
    In.noteNoReport([&] {
      return In.error(Line.begin(), "this row's columns cannot be told without "
                                    "the heading of its table");
    });
    return true;
  }
  In.noteExcerpt(Line);
  OpenTable &Table = openTable(Line, In);
  Table.NumTimes = Columns.NumTimes;
  Table.HasMemory = HasCount;
  Table.IsTrimmed = true;
  if (!readRow(Line, In))
    In.noteGarbled(Line);
  return true;
}

Error LLVMReader::finish(Input &In) {
  if (!Open.empty() && SawTotalLast)
    In.noteExcerpt(Open.back().LastLine);
  else if (!Open.empty())
    if (Error E =
            In.noteMissingEnd(Open.back().LastLine,
                              Open.back().IsTrimmed || !Open.back().HasTitle,
                              "an LLVM timing table, before its Total row"))
      return E;
  if (HeadingEnd &&
      (SawTable || StatedNs || In.hasReport() || Title.contains(" report"))) {
    StringRef Rest = In.from(HeadingEnd).trim();
    bool InHeading = Rest.empty() || !Title.contains("Statistics");
    if (InHeading && !Rest.contains('\n'))
      return In.truncated("the heading of a timing table");
  }
  while (!Open.empty())
    closeTable(Open.begin());
  if (Shuffled)
    Timers.distrustOrder();
  if (!SawTable)
    return Error::success();
  In.noteHostlessPasses(Timers.hostlessNs());
  Profile P = std::move(Timers).finish();
  P.Origin.Partial = LacksRows;
  In.addReport(std::move(P));
  return Error::success();
}

std::unique_ptr<TextReader> importer::createLLVMTimeReportReader() {
  return std::make_unique<LLVMReader>();
}
