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

#include "Import/Formats/LLVMTimers.h"
#include "Import/Input/Tokens.h"
#include "Import/TableScanner.h"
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

class LLVMTable;

class LLVMReader final : public TableScanner {
public:
  LLVMReader()
      : TableScanner("an LLVM timing table, before its Total row",
                     /*MayMix=*/true) {}

  size_t findStart(StringRef Line) const override;
  Expected<bool> read(StringRef Line, Input &In) override;
  bool readStray(StringRef Line, Input &In) override;
  Error finish(Input &In) override;
  std::unique_ptr<TextTable> openAtTop(StringRef Line, Input &In) override;
  std::unique_ptr<TextTable> openAtRow(StringRef Line, Input &In) override;

  void addTable(const LLVMTable &Table, bool IsPartial, Input &In);

  /// Whether several jobs have printed at once.
  bool Shuffled = false;

private:
  bool readTitle(StringRef Line, Input &In);
  std::unique_ptr<LLVMTable> createTable();
  void endReport(Input &In);

  /// The tables of the latest process, their text, and whether any lacks rows.
  LLVMTimers Timers;
  StringRef Lines;
  bool LacksRows = false;
  bool AfterRule = false, AfterTable = false;
  /// What has been seen of the next table's heading, and where that ends.
  StringRef Title;
  Figure StatedNs;
  bool IsMLIRHeading = false;
  const char *HeadingEnd = nullptr;
};

class LLVMTable final : public TextTable, public TimerTable {
public:
  explicit LLVMTable(LLVMReader &Reader) : Reader(Reader) {}

  LineRole add(StringRef Line, const Input &In) override;
  void finish(Input &In) override;

  std::optional<ParsedRow> parse(StringRef Text) const;

  /// The wall time comes last, and any CPU time just before it.
  unsigned NumTimes = 0;
  bool HasMemory = false, HasInstructions = false;
  Figure StatedNs;

private:
  bool couldHold(const ParsedRow &Row) const;
  bool looksForeign(const ParsedRow &Row) const;
  bool lacksRows() const;

  LLVMReader &Reader;
  FlatRow RowsSum;
  int64_t LastPerMille = 1000;
  /// The ParsedRow::Gap of the first row; a paste may have changed it.
  size_t Gap = 0;
  /// Whether a blank line follows each row, as in a paste from a web page.
  bool IsSpaced = true;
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
      .Case("Swift compilation", "swift")
      .Case("Running Program", "swift-frontend")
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
bool LLVMTable::looksForeign(const ParsedRow &Row) const {
  return (Gap && Row.Gap != Gap) ||
         any_of(std::array{" -", ": ", "] ", "  ", "warning"},
                [&](StringRef Sign) { return Row.Name.contains(Sign); });
}

/// The Total row is the sum of the others, so it shows if any were cut out.
/// If it is less than they are, it is from a later table, and the cut took this
/// table's own.
bool LLVMTable::lacksRows() const {
  constexpr uint64_t RoundingNs = 50000;
  return std::max(Total.Ns, RowsSum.Ns) - std::min(Total.Ns, RowsSum.Ns) >
         (Rows.size() + 1) * RoundingNs;
}

std::optional<ParsedRow> LLVMTable::parse(StringRef Text) const {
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
bool LLVMTable::couldHold(const ParsedRow &Row) const {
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

LineRole LLVMTable::add(StringRef Line, const Input &In) {
  std::optional<ParsedRow> Row = parse(Line);
  // Outside a gap, only another job can have spoilt a row.
  Reader.Shuffled |= !Row && !IsTrimmed && containsCell(Line);
  if (!Row || (IsInDoubt && !couldHold(*Row)))
    return containsCell(Line) ? LineRole::Garbled : LineRole::Interruption;
  if (Row->Name == "Total") {
    Total = *Row;
    return LineRole::LastRow;
  }
  // Text that ran into a row pushes its name, or its end, to the next line.
  StringRef Next = In.rest().split('\n').first;
  if (!containsCell(IsSpaced ? In.peekLine() : Next) && looksForeign(*Row))
    return LineRole::Garbled;
  if (Rows.empty()) {
    Gap = Row->Gap;
    IsSpaced = Next.trim().empty();
  }
  Rows.push_back(*Row);
  RowsSum.add(*Row);
  LastPerMille = Row->PerMille;
  return LineRole::Row;
}

void LLVMTable::finish(Input &In) {
  Reader.Shuffled |= IsMixed;
  // A table may have got another job's title, and so count in the wrong total.
  if (Reader.Shuffled && (Group == "frontend" || Group == "clang"))
    Group = "misc";
  if (Reader.Shuffled || LacksTop)
    for (const FlatRow &Row : Rows)
      if (StringRef Sure = groupOfRow(Row.Name); !Sure.empty())
        Group = Sure;
  // Only an inclusive table begins with the pass that runs most of the others.
  MayBeOld |=
      LacksTop && !Rows.empty() && Rows[0].Name == "ModuleInlinerWrapperPass";
  bool IsPartial = !IsEnded || lacksRows();
  if (!IsEnded)
    Total.Ns = StatedNs.value_or(0);
  if (IsPartial)
    Total = {"", std::max(Total.Ns, RowsSum.Ns),
             std::max(Total.CpuNs, RowsSum.CpuNs)};
  Reader.addTable(*this, IsPartial, In);
}

void LLVMReader::addTable(const LLVMTable &Table, bool IsPartial, Input &In) {
  if (!Shuffled && Timers.endsBefore(Table))
    endReport(In);
  StringRef Own = Table.text();
  const char *Begin =
      Lines.empty() ? Own.begin() : std::min(Lines.begin(), Own.begin());
  const char *End =
      Lines.empty() ? Own.end() : std::max(Lines.end(), Own.end());
  Lines = StringRef(Begin, End - Begin);
  LacksRows |= IsPartial;
  AfterTable = true;
  // A lone Total row may be that of a table which overlaps the others.
  if (!Table.LacksTop || !Table.Rows.empty())
    Timers.add(Table);
}

void LLVMReader::endReport(Input &In) {
  LLVMTimers Ended = std::exchange(Timers, LLVMTimers());
  uint64_t HostlessNs = Ended.hostlessNs();
  if (In.addReportAt(std::exchange(Lines, ""),
                     std::move(Ended).finish(std::exchange(LacksRows, false))))
    addInto(In.HostlessPassesNs, HostlessNs);
}

std::unique_ptr<LLVMTable> LLVMReader::createTable() {
  auto Table = std::make_unique<LLVMTable>(*this);
  Table->Group = Title.empty() ? "pass" : knownGroup(Title);
  if (Table->Group.empty())
    Table->Group = trimTitle(Title);
  Table->LacksTop = Title.empty();
  Table->MayBeOld = trimTitle(Title) != Title;
  Table->StatedNs = std::exchange(StatedNs, std::nullopt);
  Title = "";
  return Table;
}

std::unique_ptr<TextTable> LLVMReader::openAtTop(StringRef Line, Input &) {
  if (!isColumnHeading(Line) || containsCell(Line))
    return nullptr;
  std::unique_ptr<LLVMTable> Table = createTable();
  Table->NumTimes = Line.count(" Time") + Line.count("User+System");
  Table->HasMemory = Line.contains("Mem");
  Table->HasInstructions = Line.contains("Instr");
  return Table;
}

/// Reads the lines that stand above a table's column heading.
bool LLVMReader::readTitle(StringRef Line, Input &In) {
  StringRef Text = skipBlanks(Line);
  bool WasAfterRule = std::exchange(AfterRule, isRule(Text));
  if (containsCell(Text) || isColumnHeading(Text))
    return false;
  if (Text.consume_front("Total Execution Time:")) {
    IsMLIRHeading = !Text.contains('(');
    Text = Text.split('(').second;
    StatedNs = consumeDecimal(Text, NsPerSecond);
  } else if (!AfterRule) {
    if (knownGroup(Text).empty() && !(WasAfterRule && isRule(In.peekLine())))
      return false;
    if (!std::exchange(IsMLIRHeading, false) && !knownGroup(Title).empty()) {
      In.noteInterruption(Line);
      Shuffled = true;
    }
    Title = Text;
    StatedNs.reset();
  }
  HeadingEnd = Line.end();
  return true;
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
  bool FollowsTable = std::exchange(AfterTable, false);
  if (readTitle(Line, In) || scan(Line, In))
    return true;
  // One report has several tables, and whole ones may have been cut out.
  if (FollowsTable && isElision(Line, /*IsAmongRows=*/false)) {
    In.noteExcerpt(Line);
    LacksRows = true;
  }
  StringRef Text = Line;
  if (!Shuffled || !consumeCell(Text))
    return false;
  In.noteGarbled(Line);
  return true;
}

std::unique_ptr<TextTable> LLVMReader::openAtRow(StringRef Line, Input &) {
  LLVMTable Columns(*this);
  Columns.NumTimes = countCells(Line);
  std::optional<ParsedRow> Row = Columns.parse(Line);
  StringRef Name = Row ? Row->Name : "";
  bool HasCount = consumeDecimal(Name, 1) && indentOf(Name);
  // With counts after one or two times, it may be a row of our own.
  if (!Row || (HasCount && Columns.NumTimes < 3))
    return nullptr;
  std::unique_ptr<LLVMTable> Table = createTable();
  Table->NumTimes = Columns.NumTimes;
  Table->HasMemory = HasCount;
  return Table;
}

bool LLVMReader::readStray(StringRef Line, Input &In) {
  if (!countCells(Line))
    return false;
  if (!TableScanner::readStray(Line, In)) {
    In.noteGarbled(Line);
    In.noteNoReport([&] {
      return In.error(Line.begin(), "this row's columns cannot be told without "
                                    "the heading of its table");
    });
  }
  return true;
}

Error LLVMReader::finish(Input &In) {
  Error Failure = TableScanner::finish(In);
  if (!Lines.empty())
    endReport(In);
  if (Failure)
    return Failure;
  if (HeadingEnd && (StatedNs || In.hasReport() || Title.contains(" report"))) {
    StringRef Rest = In.from(HeadingEnd).trim();
    bool InHeading = Rest.empty() || !Title.contains("Statistics");
    if (InHeading && !Rest.contains('\n'))
      return In.truncated("the heading of a timing table");
  }
  return Error::success();
}

std::unique_ptr<TextReader> importer::createLLVMTimeReportReader() {
  return std::make_unique<LLVMReader>();
}
