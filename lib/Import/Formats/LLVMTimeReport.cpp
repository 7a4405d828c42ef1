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
#include "Import/TableScanner.h"
#include "Profile/TableWords.h"

#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

namespace {
/// Its Indent is the number of blanks before the name.
struct LLVMRow : TableRow {
  int64_t PerMille = 0;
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
      .Case("Pass execution timing report", PassGroup)
      .Case("Analysis execution timing report", AnalysisGroup)
      .Case("Instruction Selection and Scheduling", SelectionGroup)
      .Case("Register Allocation", RegisterGroup)
      .Case("DWARF Emission", DwarfGroup)
      .Case("LLVM IR Parsing", IRParseGroup)
      .Case("Miscellaneous Ungrouped Timers", MiscGroup)
      .Case("Clang front-end time report", FrontEndGroup)
      .Case("Clang time report", ClangGroup)
      .Case("Swift compilation", SwiftGroup)
      .Case("Running Program", SwiftCompileGroup)
      .Case("clang-tidy checks profiling", "clang-tidy")
      .Default("");
}

/// Returns the group that a row can only be from, or else nothing.
static StringRef groupOfRow(StringRef Name) {
  return StringSwitch<StringRef>(Name)
      .Case("Clang front-end timer", FrontEndGroup)
      .Case(FrontEndRow, ClangGroup)
      .Case(BackEndRow, MiscGroup)
      .Case("DAG Combining 1", SelectionGroup)
      .Default("");
}

namespace {
/// Gathers tables into one report for each process.
class LLVMReports {
public:
  void add(const TimerTable &Table, const ScannedTable &Text, Input &In) {
    if (!Shuffled && Timers.endsBefore(Table))
      endReport(In);
    if (Lines.empty())
      Lines = Text.text();
    const char *Begin = std::min(Lines.begin(), Text.text().begin());
    Lines = StringRef(Begin, std::max(Lines.end(), Text.text().end()) - Begin);
    AfterTable = true;
    // A lone Total row may be that of a table which overlaps the others.
    if (!Text.LacksTop || !Table.Rows.empty())
      Timers.add(Table);
  }

  void endReport(Input &In) {
    uint64_t HostlessNs = Timers.hostlessNs();
    if (!Lines.empty() &&
        In.addReport(std::move(Timers).finish(LacksRows), Lines))
      addInto(In.HostlessPassesNs, HostlessNs);
    Timers = {};
    Lines = "";
    LacksRows = false;
  }

  /// Whether several jobs have printed at once.
  bool Shuffled = false;
  /// Whether the latest process lacks rows, and whether a table has just ended.
  bool LacksRows = false, AfterTable = false;

private:
  /// The tables of the latest process, and their text.
  LLVMTimers Timers;
  StringRef Lines;
};

class LLVMTable final : public ScannedTable {
public:
  explicit LLVMTable(LLVMReports &Reports) : Reports(Reports) {}

  std::optional<LLVMRow> parse(StringRef Text) const {
    LLVMRow Row;
    for (unsigned I = 0; I != NumTimes; ++I) {
      // Dashes stand for a share of nothing.
      std::optional<TimeAndShare> Time =
          consumeWord(Text, "-----") ? TimeAndShare() : consumeCell(Text);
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
    Row.Indent = indentOf(Text);
    Row.Name = skipBlanks(Text);
    if (!Row.Indent || Row.Name.empty() || containsTablePart(Row.Name))
      return std::nullopt;
    return Row;
  }

  LineRole add(StringRef Line, const Input &In) override {
    std::optional<LLVMRow> Row = parse(Line);
    // Outside a gap, only another job can have spoilt a row.
    Reports.Shuffled |= !Row && !IsTrimmed && containsCell(Line);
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
    if (Rows.empty())
      IsSpaced = Next.trim().empty();
    Rows.push_back(*Row);
    LastPerMille = Row->PerMille;
    return LineRole::Row;
  }

  void finish(Input &In) override {
    Reports.Shuffled |= IsMixed;

    // The Total row is the sum of the others, so it shows if any were cut out.
    // If it is less than they are, it is from a later table, and the cut took
    // this table's own.
    constexpr uint64_t RoundingNs = 50000;
    TableRow Sum;
    for (const TableRow &Row : Rows)
      Sum.add(Row);
    bool IsPartial =
        !IsEnded || std::max(Total.Ns, Sum.Ns) - std::min(Total.Ns, Sum.Ns) >
                        (Rows.size() + 1) * RoundingNs;
    if (!IsEnded)
      Total.Ns = StatedNs.value_or(0);
    Reports.add({group(), Rows, IsPartial ? longerOf(Total, Sum) : Total,
                 /*HasDottedTitle=*/trimTitle(Title) != Title},
                *this, In);
    Reports.LacksRows |= IsPartial;
  }

  StringRef Title;
  /// The wall time comes last, and any CPU time just before it.
  unsigned NumTimes = 0;
  bool HasMemory = false, HasInstructions = false;
  Figure StatedNs;

private:
  /// Rows come slowest first, and their shares agree with the stated total.
  bool couldHold(const LLVMRow &Row) const {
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

  /// Returns whether a name looks as if a build's other output ran into it.
  bool looksForeign(const LLVMRow &Row) const {
    return (!Rows.empty() && Row.Indent != Rows[0].Indent) ||
           any_of(std::array{" -", ": ", "] ", "  ", "warning"},
                  [&](StringRef Sign) { return Row.Name.contains(Sign); });
  }

  StringRef group() const {
    StringRef Group = LacksTop ? PassGroup : knownGroup(Title);
    // A table may have got another job's title, and so count in the wrong
    // total.
    if (Reports.Shuffled && isClangsGroup(Group))
      Group = MiscGroup;
    if (Reports.Shuffled || LacksTop)
      for (const TableRow &Row : Rows)
        if (StringRef Sure = groupOfRow(Row.Name); !Sure.empty())
          Group = Sure;
    return Group.empty() ? trimTitle(Title) : Group;
  }

  LLVMReports &Reports;
  TableRow Total;
  int64_t LastPerMille = 1000;
  /// Whether a blank line follows each row, as in a paste from a web page.
  bool IsSpaced = true;
};

class LLVMReader final : public TableScanner {
public:
  LLVMReader()
      : TableScanner("an LLVM timing table, before its Total row",
                     /*MayMix=*/true) {}

  /// This also serves for MLIR's tables and our own, which have the same parts.
  size_t findStart(StringRef Line) const override {
    size_t Start = std::min(findRule(Line), Line.find(TotalCaption));
    for (StringRef Column :
         {SelfTimeTitle, "User Time", "System Time", "Wall Time"})
      if (size_t At = Line.find(Column); At != StringRef::npos)
        Start = std::min(Start, Line.take_front(At).rtrim(Dashes).size());
    // Before a row, mere words and numbers are more likely columns than a
    // prefix.
    size_t Row = findCell(Line);
    if (Row < Start && countCells(Line.drop_front(Row)))
      return Line.find_first_of(">|]:#/") < Row ? Row : 0;
    return Start;
  }

  Expected<bool> read(StringRef Line, Input &In) override {
    FollowsTable = std::exchange(Reports.AfterTable, false);
    return readTitle(Line, In) ? true : TableScanner::read(Line, In);
  }

  std::unique_ptr<ScannedTable> openAtTop(StringRef Line, Input &) override {
    if (!isColumnHeading(Line) || containsCell(Line))
      return nullptr;
    LLVMTable Table(Reports);
    Table.NumTimes = Line.count(" Time") + Line.count("User+System");
    Table.HasMemory = Line.contains("Mem");
    Table.HasInstructions = Line.contains("Instr");
    return entitle(std::move(Table));
  }

  std::unique_ptr<ScannedTable> openAtRow(StringRef Line, Input &In) override {
    LLVMTable Table(Reports);
    Table.NumTimes = countCells(Line);
    if (!Table.NumTimes)
      return nullptr;
    std::optional<LLVMRow> Row = Table.parse(Line);
    StringRef Name = Row ? Row->Name : "";
    Table.HasMemory = consumeDecimal(Name, 1) && indentOf(Name);
    // With counts after one or two times, it may be a row of our own.
    if (Row && (!Table.HasMemory || Table.NumTimes >= 3))
      return entitle(std::move(Table));
    In.noteGarbled(Line);
    In.noteNoReport([&] {
      return In.error(Line.begin(), "this row's columns cannot be told without "
                                    "the heading of its table");
    });
    return nullptr;
  }

  bool readBetween(StringRef Line, Input &In) override {
    // One report has several tables, and whole ones may have been cut out.
    if (FollowsTable && isElision(Line, /*IsAmongRows=*/false)) {
      In.noteExcerpt(Line);
      Reports.LacksRows = true;
    }
    StringRef Text = Line;
    if (!Reports.Shuffled || !consumeCell(Text))
      return false;
    In.noteGarbled(Line);
    return true;
  }

  Error finish(Input &In) override {
    Error Failure = TableScanner::finish(In);
    Reports.endReport(In);
    if (Failure || !HeadingEnd ||
        !(StatedNs || In.hasReport() || Title.contains(" report")))
      return Failure;
    StringRef Rest = In.from(HeadingEnd).trim();
    if (!Rest.contains('\n') && (Rest.empty() || !Title.contains("Statistics")))
      return In.truncated("the heading of a timing table");
    return Error::success();
  }

private:
  /// Reads the lines that stand above a table's column heading.
  bool readTitle(StringRef Line, Input &In) {
    StringRef Text = skipBlanks(Line);
    bool WasAfterRule = std::exchange(AfterRule, isRule(Text));
    if (containsCell(Text) || isColumnHeading(Text))
      return false;
    if (Text.consume_front(TotalCaption)) {
      IsMLIRHeading = isTotalOfMLIR(Line);
      Text = Text.split('(').second;
      std::optional<int64_t> Ns = consumeDecimal(Text, NsPerSecond);
      StatedNs = Ns >= 0 ? Figure(Ns) : std::nullopt;
    } else if (!AfterRule) {
      if (knownGroup(Text).empty() && !(WasAfterRule && isRule(In.peekLine())))
        return false;
      if (!std::exchange(IsMLIRHeading, false) && !knownGroup(Title).empty()) {
        In.noteInterruption(Line);
        Reports.Shuffled = true;
      }
      Title = Text;
      StatedNs.reset();
    }
    HeadingEnd = Line.end();
    return true;
  }

  /// Gives \p Table the lines that stood above it.
  std::unique_ptr<ScannedTable> entitle(LLVMTable Table) {
    Table.LacksTop = Title.empty();
    Table.Title = std::exchange(Title, "");
    Table.StatedNs = std::exchange(StatedNs, std::nullopt);
    return std::make_unique<LLVMTable>(std::move(Table));
  }

  LLVMReports Reports;
  bool AfterRule = false, FollowsTable = false;
  /// What has been seen of the next table's heading, and where that ends.
  StringRef Title;
  Figure StatedNs;
  bool IsMLIRHeading = false;
  const char *HeadingEnd = nullptr;
};
} // namespace

std::unique_ptr<TextReader> importer::createLLVMTimeReportReader() {
  return std::make_unique<LLVMReader>();
}
