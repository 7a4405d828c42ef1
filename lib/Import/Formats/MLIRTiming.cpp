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

#include "Import/Formats.h"
#include "Import/Input/Limits.h"
#include "Import/Input/RowTable.h"
#include "Import/Input/Sources.h"
#include "Import/Input/Text.h"
#include "Import/JSON/JSONParser.h"
#include "Profile/Fields.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

namespace {
struct MLIRRow {
  /// Two for each level.
  size_t Indent;
  StringRef Name;
  int64_t SummedNs;
  int64_t WallNs;
  /// Whether the rows that came next have been cut out.
  bool PrecedesGap = false;
};

struct Report {
  std::vector<MLIRRow> Rows;
  std::optional<MLIRRow> Total;
  /// Whether a paste has left one blank of each run, and so no indentation.
  bool IsCollapsed = false;
  bool LacksTop = false;

  /// Adds a row, or the total.
  void add(const MLIRRow &R) {
    if (R.Name == "Total" && !R.Indent)
      Total = R;
    else
      Rows.push_back(R);
  }
};
} // namespace

static uint64_t orZero(int64_t Ns) { return std::max<int64_t>(Ns, 0); }

/// Returns whether a row is an analysis or a pipeline, as MLIR names them.
static bool isOnlyInMLIR(StringRef Name) {
  return startsWith(Name, "(A) ") || endsWith(Name, "' Pipeline");
}

/// The pipelines that the inliner runs are printed at the top level, after the
/// row that holds it, and are taken off \p Rest. This puts them back.
static void nestInlinerPipelines(std::vector<MLIRRow> &Rows, MLIRRow &Rest) {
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
           (I == Next || Rest.WallNs < 0)) {
      RoomNs -= Rows[I].WallNs;
      Rest.WallNs = std::min(Rest.WallNs + Rows[I].WallNs, INT64_MAX / 2);
      size_t End = EndOfFamily(I), Shift = Rows[Inliner].Indent + 2;
      for (size_t J = I; J != End; ++J)
        Rows[J].Indent += Shift;
      I = End;
    }
    std::rotate(Rows.begin() + Place, Rows.begin() + Next, Rows.begin() + I);
  }
}

/// Returns the least time in which \p Rows can have run.
static uint64_t leastNs(const std::vector<MLIRRow> &Rows, bool IsTree) {
  uint64_t LongestNs = 0, TopNs = 0;
  for (const MLIRRow &R : Rows) {
    LongestNs = std::max(LongestNs, orZero(R.SummedNs));
    if (IsTree && !R.Indent)
      TopNs = phasetime::detail::saturatingAdd(TopNs, orZero(R.SummedNs));
  }
  return std::max(LongestNs, TopNs);
}

static Profile summarize(Report R) {
  std::vector<MLIRRow> &Rows = R.Rows;
  MLIRRow Rest = {0, "Rest", -1, -1};
  bool HasRest = !Rows.empty() && Rows.back().Name == "Rest";
  if (HasRest) {
    Rest = Rows.back();
    Rows.pop_back();
  }
  bool HasRoot = !Rows.empty() && Rows.front().Name == "root";
  // In a tree, analyses and the passes of a pipeline are indented.
  bool IsNested = any_of(Rows, [](const MLIRRow &Each) { return Each.Indent; });
  bool IsList =
      HasRoot ||
      (!IsNested && (R.LacksTop || any_of(Rows, [](const MLIRRow &Each) {
                       return isOnlyInMLIR(Each.Name);
                     })));
  bool IsTree = !IsList && !R.IsCollapsed;
  if (IsTree)
    nestInlinerPipelines(Rows, Rest);
  // Only the main thread has a rest.
  if (HasRest && Rest.WallNs >= 0)
    Rows.push_back({0, Rest.Name, Rest.WallNs, Rest.WallNs});

  RowTable Table;
  std::vector<IndentedRow> Tree;
  for (const MLIRRow &Each : drop_begin(Rows, HasRoot)) {
    uint64_t Ns = orZero(Each.SummedNs);
    if (IsTree)
      Tree.push_back({Each.Indent, Each.Name, Ns, false, Each.PrecedesGap});
    else
      Table.addInclusive("", {Each.Name, Ns});
  }
  // Children on other threads may well outlast their parent.
  Table.addTree("", Tree, /*SlackNs=*/UINT64_MAX);
  Profile P = std::move(Table).finish(
      IsTree ? source::MLIRTree : source::MLIRList,
      R.Total ? orZero(R.Total->SummedNs) : leastNs(Rows, IsTree));
  if (R.Total)
    P.ElapsedNs = orZero(R.Total->WallNs);
  P.Origin.NestingLost = R.IsCollapsed && !HasRoot;
  return P;
}

namespace {
class MLIRReader final : public TextReader {
public:
  Expected<bool> read(StringRef Line, Input &In) override;
  bool readStray(StringRef Line, Input &In) override;
  Error finish(Input &In) override;

private:
  bool isOwnHeading(StringRef Line, const Input &In) const;
  void beginReport(StringRef Line, bool WithUser);
  bool readRow(StringRef Line, Input &In);
  void addGap();
  void endReport(Input &In);

  std::optional<Report> Open;
  bool HasUser = false, IsTrimmed = false;
  StringRef LastLine;
  /// Unlike LLVM, MLIR states no wall-clock time beside the total.
  bool AfterOwnTotal = false;
};
} // namespace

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

bool MLIRReader::isOwnHeading(StringRef Line, const Input &In) const {
  if (!isColumnHeading(Line) || Line.contains("System"))
    return false;
  return AfterOwnTotal || Line.contains("User Time") ||
         endsWith(Line, "-Name----") || hasOwnRows(In.rest());
}

void MLIRReader::beginReport(StringRef Line, bool WithUser) {
  Open.emplace();
  HasUser = WithUser;
  IsTrimmed = !AfterOwnTotal;
  AfterOwnTotal = false;
  LastLine = Line;
}

void MLIRReader::addGap() {
  if (!Open->Rows.empty())
    Open->Rows.back().PrecedesGap = true;
}

void MLIRReader::endReport(Input &In) {
  if (!Open->Total)
    addGap();
  In.addReport(summarize(std::move(*Open)));
  Open.reset();
}

bool MLIRReader::readRow(StringRef Line, Input &In) {
  StringRef Text = Line;
  std::optional<Cell> Summed = consumeCell(Text);
  std::optional<Cell> Wall = HasUser ? consumeCell(Text) : Summed;
  size_t Gap = widthOfBlanks(Line, Text);
  if (!Summed || !Wall || !Gap || Gap > MaxTreeDepth || containsTablePart(Text))
    return false;
  Open->IsCollapsed |= Gap == 1;
  Open->add(
      {std::max<size_t>(Gap, 2) - 2, skipBlanks(Text), Summed->Ns, Wall->Ns});
  LastLine = Line;
  if (Open->Total)
    endReport(In);
  return true;
}

Expected<bool> MLIRReader::read(StringRef Line, Input &In) {
  if (Open && readRow(Line, In))
    return true;
  if (Open && (Line.contains("===") || isColumnHeading(Line))) {
    // Nothing tells which of two jobs' trees the rows to come belong to.
    In.noteExcerpt(LastLine);
    endReport(In);
  }
  if (isOwnHeading(Line, In)) {
    beginReport(Line, Line.contains("User Time"));
    return true;
  }
  AfterOwnTotal =
      Line.contains("Total Execution Time:") && endsWith(Line, " seconds");
  if (!Open)
    return false;
  if (containsCell(Line)) {
    In.noteGarbled(Line);
    addGap();
    return true;
  }
  if (isElision(Line)) {
    In.noteExcerpt(Line);
    IsTrimmed = true;
    addGap();
  } else {
    In.noteInterruption(Line);
  }
  return false;
}

/// LLVM prints one time or at least three, and we print counts after two.
bool MLIRReader::readStray(StringRef Line, Input &In) {
  unsigned NumCells = countCells(Line);
  StringRef Name = skipBlanks(Line.rsplit("%)").second);
  if (Open || !NumCells || NumCells > 2 || containsTablePart(Name) ||
      consumeDecimal(Name, 1) ||
      (NumCells == 1 && !hasOwnRows(In.from(Line.begin()))))
    return false;
  In.noteExcerpt(Line);
  beginReport(Line, NumCells == 2);
  Open->LacksTop = IsTrimmed = true;
  if (!readRow(Line, In))
    In.noteGarbled(Line);
  return true;
}

Error MLIRReader::finish(Input &In) {
  if (!Open)
    return Error::success();
  if (Error E = In.noteMissingEnd(
          LastLine, IsTrimmed, "an MLIR timing report, before its Total row"))
    return E;
  endReport(In);
  return Error::success();
}

std::unique_ptr<TextReader> importer::createMLIRTableReader() {
  return std::make_unique<MLIRReader>();
}

/// Adds the rows of \p List and all below them. Returns false on a bad one.
static bool collectRows(JSONArray List, size_t Indent, Report &R) {
  for (JSONValue Element : List) {
    JSONObject Object;
    if (Element.get(Object))
      return false;
    // Each list of passes ends in {}.
    if (!Object.size())
      continue;

    auto TimeOf = [&](const char *Key) -> std::optional<int64_t> {
      JSONValue Time;
      if (Object[Key]["duration"].get(Time))
        return std::nullopt;
      return toNanoseconds(Time, NsPerSecond);
    };
    std::string_view Name;
    std::optional<int64_t> WallNs = TimeOf("wall");
    if (!WallNs || Object["name"].get(Name))
      return false;
    R.add({Indent, Name, TimeOf("user").value_or(*WallNs), *WallNs});
    JSONArray Passes;
    if (!Object["passes"].get(Passes) && !collectRows(Passes, Indent + 2, R))
      return false;
  }
  return true;
}

static Error readJSON(const JSONKey &Key, Input &In) {
  JSONParser Parser;
  Expected<JSONValue> Root = Parser.parseDocument(Key.Document, In);
  if (!Root)
    return Root.takeError();
  Report R;
  if (!collectRows(Root->get_array().value_unsafe(), 0, R))
    return In.error(Key.Document, "row " + Twine(R.Rows.size() + 1) +
                                      " of this MLIR report lacks a name or a "
                                      "wall duration");
  if (!R.Total)
    return In.error(Key.Document, "this MLIR report has no Total row");
  In.addReport(summarize(std::move(R)));
  return Error::success();
}

const JSONFormat importer::MLIRJSONFormat = {
    [](const JSONKey &Key) {
      return Key.inArray() && Key.Name == "wall" && startsWith(Key.Value, "{");
    },
    readJSON};
