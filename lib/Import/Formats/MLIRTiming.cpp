//===- MLIRTiming.cpp - MLIR's -mlir-timing, as text or JSON --------------===//
//
//   ----User Time----  ----Wall Time----  ----Name----
//     0.0965 ( 49.0%)    0.0488 ( 48.5%)  'func.func' Pipeline
//     0.0472 ( 23.9%)    0.0364 ( 36.2%)    Canonicalizer
//
// Rows are inclusive. "User" is no CPU time but wall time summed over threads,
// and is there only if threads were used. A list begins with the row "root".
//
//===----------------------------------------------------------------------===//

#include "Import/Formats.h"
#include "Import/Input/Limits.h"
#include "Import/Input/RowTable.h"
#include "Import/Input/Sources.h"
#include "Import/Input/Text.h"
#include "Import/JSON/JSONParser.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

namespace {
struct Row {
  /// Two for each level.
  size_t Indent;
  StringRef Name;
  int64_t SummedNs;
  int64_t WallNs;
};
} // namespace

static uint64_t orZero(int64_t Ns) { return std::max<int64_t>(Ns, 0); }

/// The pipelines that the inliner runs are printed at the top level, after the
/// row that holds it, and are taken off \p Rest. This puts them back.
static void nestInlinerPipelines(std::vector<Row> &Rows, Row &Rest) {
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

/// Adds the report whose last row is "Total".
static void addReport(std::vector<Row> Rows, Input &In) {
  Row Total = Rows.back(), Rest = {0, "Rest", -1, -1};
  Rows.pop_back();
  bool HasRest = !Rows.empty() && Rows.back().Name == "Rest";
  if (HasRest) {
    Rest = Rows.back();
    Rows.pop_back();
  }
  bool IsList = !Rows.empty() && Rows.front().Name == "root";
  if (!IsList)
    nestInlinerPipelines(Rows, Rest);
  // Only the main thread has a rest.
  if (HasRest && Rest.WallNs >= 0)
    Rows.push_back({0, Rest.Name, Rest.WallNs, Rest.WallNs});

  RowTable Table;
  std::vector<IndentedRow> Tree;
  for (const Row &R : drop_begin(Rows, IsList)) {
    if (IsList)
      Table.addInclusive(R.Name, "", orZero(R.SummedNs));
    else
      Tree.push_back({R.Indent, R.Name.str(), "", orZero(R.SummedNs)});
  }
  // Children on other threads may well outlast their parent.
  Table.addTree(Tree, /*SlackNs=*/UINT64_MAX);
  Profile P = std::move(Table).finish(
      IsList ? source::MLIRList : source::MLIRTree, orZero(Total.SummedNs));
  P.ElapsedNs = orZero(Total.WallNs);
  In.addReport(std::move(P));
}

static std::optional<Row> parseRow(StringRef Text, bool HasUser) {
  std::optional<Cell> Summed = consumeCell(Text);
  std::optional<Cell> Wall = HasUser ? consumeCell(Text) : Summed;
  size_t Indent = indentOf(Text);
  if (!Summed || !Wall || !Indent || containsTablePart(Text))
    return std::nullopt;
  return Row{std::max<size_t>(Indent, 2) - 2, skipBlanks(Text), Summed->Ns,
             Wall->Ns};
}

namespace {
class MLIRReader final : public TextReader {
public:
  Expected<bool> read(StringRef Heading, Input &In) override;
};
} // namespace

Expected<bool> MLIRReader::read(StringRef Heading, Input &In) {
  if (!endsWith(Heading, "----Name----") || !Heading.contains("Wall Time"))
    return false;
  bool HasUser = Heading.contains("User Time");
  std::vector<Row> Rows;
  while (Rows.empty() || Rows.back().Name != "Total" || Rows.back().Indent) {
    StringRef Line = In.takeLine();
    if (Line.empty())
      return In.truncated("an MLIR timing report, before its Total row");
    if (std::optional<Row> R = parseRow(Line, HasUser)) {
      if (R->Indent > MaxTreeDepth)
        return In.error(Line.begin(), "indented past the limit of " +
                                          Twine(MaxTreeDepth) + " columns");
      Rows.push_back(*R);
    } else if (Line.contains("---")) {
      // Nothing tells which of two trees the rows to come belong to.
      In.noteGarbled(Heading, Rows.size() + 1);
      In.moveTo(Line.begin());
      return true;
    } else if (containsCell(Line)) {
      In.noteGarbled(Line);
    } else {
      In.noteInterruption(Line);
    }
  }
  addReport(std::move(Rows), In);
  return true;
}

std::unique_ptr<TextReader> importer::createMLIRTableReader() {
  return std::make_unique<MLIRReader>();
}

/// Adds the rows of \p List and all below them. Returns false on a bad one.
static bool collectRows(JSONArray List, size_t Indent, std::vector<Row> &Rows) {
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
    Rows.push_back({Indent, Name, TimeOf("user").value_or(*WallNs), *WallNs});
    JSONArray Passes;
    if (!Object["passes"].get(Passes) && !collectRows(Passes, Indent + 2, Rows))
      return false;
  }
  return true;
}

static Error readJSON(const JSONKey &Key, Input &In) {
  JSONParser Parser;
  Expected<JSONValue> Root = Parser.parseDocument(Key.Document, In);
  if (!Root)
    return Root.takeError();
  std::vector<Row> Rows;
  if (!collectRows(Root->get_array().value_unsafe(), 0, Rows))
    return In.error(Key.Document, "row " + Twine(Rows.size() + 1) +
                                      " of this MLIR report lacks a name or a "
                                      "wall duration");
  if (Rows.empty() || Rows.back().Name != "Total")
    return In.error(Key.Document, "this MLIR report has no Total row");
  addReport(std::move(Rows), In);
  return Error::success();
}

const JSONFormat importer::MLIRJSONFormat = {
    [](const JSONKey &Key) {
      return Key.inArray() && Key.Name == "wall" && startsWith(Key.Value, "{");
    },
    readJSON};
