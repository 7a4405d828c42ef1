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

#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

namespace {
struct ParsedRow : TimerRow {
  int64_t PerMille = 0;
  /// The number of blanks before the name.
  size_t Gap = 0;
};

/// A table whose Total row has yet to come.
struct OpenTable : TimerTable {
  /// The wall time comes last, and any CPU time just before it.
  unsigned NumTimes = 0;
  /// Memory and instructions.
  unsigned NumCounts = 0;
  Figure StatedNs;
  int64_t LastPerMille = 1000;

  std::optional<ParsedRow> parse(StringRef Text) const;
  bool couldHold(const ParsedRow &Row) const;
};

class LLVMReader final : public TextReader {
public:
  Expected<bool> read(StringRef Line, Input &In) override;
  Error finish(Input &In) override;

private:
  bool readHeading(StringRef Line, Input &In);
  void noteShuffle(StringRef Line, Input &In);
  void closeTable(std::vector<OpenTable>::iterator Table);
  void openTable(StringRef Columns, Input &In);
  bool readRow(StringRef Line, const Input &In);

  LLVMTimers Timers;
  /// The one that last took a row comes last.
  std::vector<OpenTable> Open;
  bool SawTable = false, SawTotalLast = false, AfterRule = false;
  /// Whether several jobs have printed at once.
  bool Shuffled = false;
  /// What has been seen of the next table's heading, and where that ends.
  StringRef Title;
  Figure StatedNs;
  const char *HeadingEnd = nullptr;
};
} // namespace

/// Returns the name that LLVM's JSON has for a group, or else nothing.
static StringRef knownGroup(StringRef Title) {
  return StringSwitch<StringRef>(Title.trim(". "))
      .Case("Pass execution timing report", "pass")
      .Case("Analysis execution timing report", "analysis")
      .Case("Instruction Selection and Scheduling", "sdag")
      .Case("Register Allocation", "regalloc")
      .Case("DWARF Emission", "dwarf")
      .Case("LLVM IR Parsing", "irparse")
      .Case("Miscellaneous Ungrouped Timers", "misc")
      .Case("Clang front-end time report", "frontend")
      .Case("Clang time report", "clang")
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

/// A rule may be cut short, or follow part of another job's row.
static bool isRule(StringRef Line) {
  return startsWith(skipBlanks(Line), "===---") || endsWith(Line, "---===");
}

/// Returns whether a name looks as if a build's other output ran into it.
static bool looksForeign(const ParsedRow &Row) {
  return Row.Gap != 2 ||
         any_of(std::array{" -", ": ", "] ", "  ", "warning"},
                [&](StringRef Sign) { return Row.Name.contains(Sign); });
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
      Row.CpuNs = Row.WallNs;
    Row.WallNs = std::max<int64_t>(Time->Ns, 0);
    Row.PerMille = Time->PerMille;
  }
  for (unsigned I = 0; I != NumCounts; ++I)
    if (!consumeDecimal(Text, 1))
      return std::nullopt;
  Row.Gap = indentOf(Text);
  Row.Name = skipBlanks(Text);
  if (!Row.Gap || containsTablePart(Row.Name))
    return std::nullopt;
  return Row;
}

/// Rows come slowest first, and their shares agree with the stated total.
bool OpenTable::couldHold(const ParsedRow &Row) const {
  if (Row.Name == "Total")
    return !StatedNs || *StatedNs == Row.WallNs;
  if (Row.PerMille > LastPerMille)
    return false;
  if (!StatedNs)
    return true;
  constexpr double RoundingNs = 100000;
  double NsPerMille = double(*StatedNs) / 1000;
  return std::fabs(double(Row.PerMille) * NsPerMille - double(Row.WallNs)) <=
         RoundingNs + NsPerMille;
}

void LLVMReader::noteShuffle(StringRef Line, Input &In) {
  In.noteInterruption(Line);
  Shuffled = true;
}

void LLVMReader::closeTable(std::vector<OpenTable>::iterator Table) {
  // A table may have got another job's title, and so count in the wrong total.
  if (Shuffled) {
    if (Table->Group == "frontend" || Table->Group == "clang")
      Table->Group = "misc";
    for (const TimerRow &Row : Table->Rows)
      if (StringRef Group = groupOfRow(Row.Name); !Group.empty())
        Table->Group = Group;
  }
  Timers.add(*Table);
  Open.erase(Table);
}

void LLVMReader::openTable(StringRef Columns, Input &In) {
  if (!Open.empty())
    noteShuffle(Columns, In);
  // Tables whose Total row was garbled stay open, and slow the search.
  constexpr size_t MaxOpen = 128;
  if (Open.size() == MaxOpen)
    closeTable(Open.begin());

  OpenTable &Table = Open.emplace_back();
  Table.Group = Title.empty() ? "pass" : knownGroup(Title);
  if (Table.Group.empty())
    Table.Group = Title.trim(". ");
  Table.MayBeOld = startsWith(Title, "...");
  Table.NumTimes = Columns.count(" Time-") + Columns.count("User+System");
  Table.NumCounts = Columns.count("-Mem-") + Columns.count("-Instr-");
  Table.StatedNs = std::exchange(StatedNs, std::nullopt);
  Title = "";
  SawTable = true;
  SawTotalLast = false;
}

bool LLVMReader::readHeading(StringRef Line, Input &In) {
  StringRef Text = skipBlanks(Line);
  bool WasAfterRule = std::exchange(AfterRule, isRule(Text));
  if (containsCell(Text))
    return false;
  if (endsWith(Text, "--- Name ---") && Text.contains("---Wall Time---")) {
    openTable(Text, In);
    return true;
  }
  if (Text.consume_front("Total Execution Time:")) {
    Text = Text.split('(').second;
    StatedNs = consumeDecimal(Text, NsPerSecond);
  } else if (!AfterRule) {
    if (knownGroup(Text).empty() && !(WasAfterRule && isRule(In.peekLine())))
      return false;
    if (!knownGroup(Title).empty())
      noteShuffle(Line, In);
    Title = Text;
    StatedNs.reset();
  }
  HeadingEnd = Line.end();
  return true;
}

bool LLVMReader::readRow(StringRef Line, const Input &In) {
  for (auto Table = Open.end(); Table != Open.begin();) {
    std::optional<ParsedRow> Row = (--Table)->parse(Line);
    if (!Row || (Open.size() > 1 && !Table->couldHold(*Row)))
      continue;
    SawTotalLast = Row->Name == "Total";
    if (SawTotalLast) {
      Table->TotalNs = Row->WallNs;
      closeTable(Table);
      return true;
    }
    // Text that ran into a row pushes its name, or its end, to the next line.
    if (!containsCell(In.rest().split('\n').first) && looksForeign(*Row))
      return false;
    Table->Rows.push_back(*Row);
    Table->LastPerMille = Row->PerMille;
    std::rotate(Table, Table + 1, Open.end());
    return true;
  }
  return false;
}

Expected<bool> LLVMReader::read(StringRef Line, Input &In) {
  if (readRow(Line, In) || readHeading(Line, In))
    return true;
  StringRef Text = Line;
  if (consumeCell(Text) || (!Open.empty() && containsCell(Line))) {
    In.noteGarbled(Line);
    Shuffled = true;
    return true;
  }
  if (!Open.empty())
    In.noteInterruption(Line);
  return false;
}

Error LLVMReader::finish(Input &In) {
  if (!Open.empty() && !SawTotalLast)
    return In.truncated("an LLVM timing table, before its Total row");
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
  if (SawTable)
    In.addReport(std::move(Timers).finish());
  return Error::success();
}

std::unique_ptr<TextReader> importer::createLLVMTimeReportReader() {
  return std::make_unique<LLVMReader>();
}
