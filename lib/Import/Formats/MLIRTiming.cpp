//===- MLIRTiming.cpp - MLIR's -mlir-timing, as text or JSON --------------===//
//
//   ----User Time----  ----Wall Time----  ----Name----
//     0.0965 ( 49.0%)    0.0488 ( 48.5%)  'func.func' Pipeline
//     0.0472 ( 23.9%)    0.0364 ( 36.2%)    Canonicalizer
//
// Rows are inclusive. "User" is no CPU time but wall time summed over threads,
// and is there only if threads were used. A list begins with the row "root".
//
// Up to LLVM 12, the title and the heading are like those of LLVM's tables, no
// row is a "Rest", and a list has neither a root nor pipelines.
//
//===----------------------------------------------------------------------===//

#include "Import/JSON/JSON.h"
#include "Import/TableScanner.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

static uint64_t orZero(int64_t Ns) { return std::max<int64_t>(Ns, 0); }

/// Returns whether a row is an analysis or a pipeline, as MLIR names them.
static bool isOnlyInMLIR(StringRef Name) {
  return startsWith(Name, phasetime::detail::source::MLIRAnalysisPrefix) ||
         endsWith(Name, "' Pipeline");
}

/// The pipelines that the inliner runs are printed at the top level, after the
/// row that holds it, and are taken off \p RestNs. This puts them back.
static void nestInlinerPipelines(std::vector<TableRow> &Rows, int64_t &RestNs) {
  auto EndOfFamily = [&](size_t I) {
    size_t End = I + 1;
    while (End != Rows.size() && Rows[End].Indent > Rows[I].Indent)
      ++End;
    return End;
  };
  for (size_t I = 0; I != Rows.size();) {
    size_t Next = EndOfFamily(I), Inliner = Next;
    for (; I != Next; ++I)
      if (Rows[I].Name == "Inliner")
        Inliner = I;
    if (Inliner == Next)
      continue;

    // The first pipeline is the inliner's if it fits. Any others may be the
    // user's, unless time is still counted twice.
    size_t Place = EndOfFamily(Inliner);
    int64_t RoomNs = orZero(Rows[Inliner].WallNs);
    while (I != Rows.size() && endsWith(Rows[I].Name, "' Pipeline") &&
           Rows[I].WallNs >= 0 && Rows[I].WallNs <= RoomNs &&
           (I == Next || RestNs < 0)) {
      RoomNs -= Rows[I].WallNs;
      RestNs = std::min(RestNs + Rows[I].WallNs, NumberLimit - 1);
      size_t End = EndOfFamily(I), Shift = Rows[Inliner].Indent + 2;
      for (size_t J = I; J != End; ++J)
        Rows[J].Indent += Shift;
      I = End;
    }
    std::rotate(Rows.begin() + Place, Rows.begin() + Next, Rows.begin() + I);
  }
}

/// Returns whether any of the rows that \p Text begins with must be MLIR's.
static bool hasOwnRows(StringRef Text) {
  constexpr unsigned RowsToTry = 64;
  for (unsigned I = 0; I != RowsToTry; ++I) {
    StringRef Row = takeLineFrom(Text);
    if (!consumeCell(Row) && !isElision(Row))
      break;
    if (isOnlyInMLIR(skipBlanks(Row)))
      return true;
  }
  return false;
}

namespace {
class MLIRTable final : public ScannedTable {
public:
  explicit MLIRTable(bool HasUser = false) : HasUser(HasUser) {}

  LineRole add(StringRef Line, const Input &) override {
    StringRef Text = Line;
    std::optional<TimeAndShare> Summed = consumeCell(Text);
    std::optional<TimeAndShare> Wall = HasUser ? consumeCell(Text) : Summed;
    size_t Gap = widthOfBlanks(Line, Text);
    if (Summed && Wall && Gap && Gap <= MaxTreeDepth &&
        !containsTablePart(Text)) {
      IsCollapsed |= Gap == 1;
      addRow(std::max<size_t>(Gap, 2) - 2, skipBlanks(Text), Summed->Ns,
             Wall->Ns);
      return Total ? LineRole::LastRow : LineRole::Row;
    }
    // Nothing tells which of two jobs' trees the rows to come belong to.
    if (Line.contains("===") || isColumnHeading(Line))
      return LineRole::OtherTable;
    return containsCell(Line) ? LineRole::Garbled : LineRole::Interruption;
  }

  void finish(Input &In) override { In.addReport(summarize(), text()); }

  /// Adds a row, or the total. \p Indent is two for each level.
  void addRow(size_t Indent, StringRef Name, int64_t SummedNs, int64_t WallNs) {
    TableRow &Row =
        Name == "Total" && !Indent ? Total.emplace() : Rows.emplace_back();
    Row = {Name, orZero(SummedNs), Indent};
    Row.WallNs = WallNs;
  }

  /// Adds the rows of \p List and all below them. Returns false on a bad one.
  bool addRows(JSONArray List, size_t Indent) {
    for (JSONValue Element : List) {
      JSONObject Object;
      if (Element.get(Object))
        return false;
      // Each list of passes ends in {}.
      if (!Object.size())
        continue;

      auto TimeOf = [&](const char *Key) {
        return toScaled(Object[Key]["duration"], NsPerSecond);
      };
      std::string_view Name;
      std::optional<int64_t> WallNs = TimeOf("wall");
      if (!WallNs || Object["name"].get(Name))
        return false;
      addRow(Indent, Name, TimeOf("user").value_or(*WallNs), *WallNs);
      JSONArray Passes;
      if (!Object["passes"].get(Passes) && !addRows(Passes, Indent + 2))
        return false;
    }
    return true;
  }

  Profile summarize() {
    bool HasRest = !Rows.empty() && Rows.back().Name == "Rest";
    int64_t RestNs = HasRest ? Rows.back().WallNs : -1;
    Rows.resize(Rows.size() - HasRest);
    bool HasRoot = !Rows.empty() && Rows.front().Name == "root";
    // In a tree, analyses and the passes of a pipeline are indented.
    bool IsNested =
        any_of(Rows, [](const TableRow &Each) { return Each.Indent; });
    bool HasOwnRow = any_of(
        Rows, [](const TableRow &Each) { return isOnlyInMLIR(Each.Name); });
    bool IsTree =
        !HasRoot && !IsCollapsed && (IsNested || (HasHeading && !HasOwnRow));
    if (IsTree)
      nestInlinerPipelines(Rows, RestNs);
    // Only the main thread has a rest.
    if (HasRest && RestNs >= 0)
      addRow(0, "Rest", RestNs, RestNs);

    RowTable Table;
    // Children on other threads may well outlast their parent.
    if (IsTree)
      Table.addTree("", Rows, /*SlackNs=*/UINT64_MAX);
    else
      for (const TableRow &Each : drop_begin(Rows, HasRoot))
        Table.addInclusive("", Each);
    Profile P = std::move(Table).finish(
        IsTree ? source::MLIRTree : source::MLIRList,
        Total.value_or(TableRow{"", leastTotal(Rows, IsTree).Ns}));
    if (Total)
      P.ElapsedNs = orZero(Total->WallNs);
    P.Origin.NestingLost = IsCollapsed && !HasRoot;
    return P;
  }

  std::optional<TableRow> Total;
  bool HasHeading = true;

private:
  bool HasUser;
  /// Whether a paste has left one blank of each run, and so no indentation.
  bool IsCollapsed = false;
};

class MLIRReader final : public TableScanner {
public:
  MLIRReader() : TableScanner("an MLIR timing report, before its Total row") {}

  std::unique_ptr<ScannedTable> openAtTop(StringRef Line, Input &In) override {
    bool HasTitle = std::exchange(AfterOwnTotal, isTotalOfMLIR(Line));
    if (!isColumnHeading(Line) || Line.contains("System"))
      return nullptr;
    bool HasUser = Line.contains("User Time");
    if (!HasTitle && !HasUser && !endsWith(Line, "-Name----") &&
        !hasOwnRows(In.rest()))
      return nullptr;
    auto Table = std::make_unique<MLIRTable>(HasUser);
    Table->LacksTop = !HasTitle;
    return Table;
  }

  /// LLVM prints one time or at least three, and we print counts after two.
  std::unique_ptr<ScannedTable> openAtRow(StringRef Line, Input &In) override {
    unsigned NumCells = countCells(Line);
    StringRef Name = skipBlanks(Line.rsplit("%)").second);
    if (!NumCells || NumCells > 2 || containsTablePart(Name) ||
        consumeDecimal(Name, 1) ||
        (NumCells == 1 && !hasOwnRows(In.from(Line.begin()))))
      return nullptr;
    auto Table = std::make_unique<MLIRTable>(/*HasUser=*/NumCells == 2);
    Table->HasHeading = false;
    return Table;
  }

private:
  /// Unlike LLVM, MLIR states no wall-clock time beside the total.
  bool AfterOwnTotal = false;
};
} // namespace

std::unique_ptr<TextReader> importer::createMLIRTableReader() {
  return std::make_unique<MLIRReader>();
}

static Error readMLIRJSON(const JSONKey &Key, Input &In) {
  JSONParser Parser;
  Expected<JSONValue> Root = Parser.parseDocument(Key.Document, In);
  if (!Root)
    return Root.takeError();
  MLIRTable Table;
  if (!Table.addRows(Root->get_array().value_unsafe(), 0))
    return In.error(Key.Document, "row " + Twine(Table.Rows.size() + 1) +
                                      " of this MLIR report lacks a name or a "
                                      "wall duration");
  if (!Table.Total)
    return In.error(Key.Document, "this MLIR report has no Total row");
  In.addReport(Table.summarize());
  return Error::success();
}

const JSONFormat importer::MLIRJSONFormat = {
    [](const JSONKey &Key) {
      return Key.inArray() && Key.Name == "wall" && startsWith(Key.Value, "{");
    },
    readMLIRJSON};
