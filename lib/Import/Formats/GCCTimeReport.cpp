//===- GCCTimeReport.cpp - GCC's -ftime-report ----------------------------===//
//
//   Time variable                usr           sys          wall           GGC
//    phase parsing   :   0.02 (  2%)   0.02 ( 11%)   0.06 (  3%)  1457k (  5%)
//    TOTAL           :   0.96          0.18          1.72           26M
//
// A row means the same in any table, so tables may be shuffled together. GCC
// prints only the times that its host can measure, whatever the heading says.
//
// If GCC writes its diagnostics as SARIF, the same rows stand there instead:
//
//   {"runs": [{"invocations": [{"properties": {"gcc/timeReport": {"timevars":
//     [{"name": "TOTAL", "elapsed": {"wall": 0.0547, "ggc_mem":
//     2907552}}]}}}]}]}
//
//===----------------------------------------------------------------------===//

#include "Import/JSON/JSON.h"
#include "Import/TableScanner.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

namespace {
struct GCCRow : TableRow {
  unsigned NumTimes = 0;
  bool HasWall = false;
};
} // namespace

/// Returns whether a row is a stopwatch that runs beside the ordinary rows.
static bool overlaps(StringRef Name) {
  return startsWith(Name, phasetime::detail::source::GCCStagePrefix) ||
         startsWith(Name, "|") || startsWith(Name, "module ") ||
         Name == "callgraph functions expansion" ||
         Name == "callgraph ipa passes";
}

static size_t findHeading(StringRef Line) {
  if (endsWith(Line, "Execution times (seconds)"))
    return Line.rfind("Execution");
  return Line.contains("wall") ? Line.find("Time variable") : StringRef::npos;
}

/// Returns where the name begins in the text before a row's colon. Each word of
/// a name but the last has a letter at or near its start.
static size_t findName(StringRef Text) {
  size_t Start = 0;
  for (StringRef Rest = Text.rtrim(), Word;;) {
    std::tie(Word, Rest) = getToken(Rest);
    if (Rest.empty())
      return Start;
    StringRef Letters = Word.ltrim("(|");
    bool EndsPrefix =
        Word.back() == '>' || (Word.back() == ':' && Word != "analyzer:");
    if ((Letters.empty() || !isAlpha(Letters[0]) || EndsPrefix) &&
        Word != "&" && Word != "/" && Word != "`-")
      Start = Rest.begin() - Text.begin();
  }
}

/// Takes the last column: a size such as 1457k or 98 kB, and any share.
static Figure consumeMemory(StringRef &Text) {
  Text = skipBlanks(Text);
  uint64_t Size;
  if (Text.consumeInteger(10, Size))
    return std::nullopt;
  unsigned Shift = consumeWord(Text, "k")   ? 10
                   : consumeWord(Text, "M") ? 20
                   : consumeWord(Text, "G") ? 30
                                            : 0;
  Text.consume_front("B");
  consumeShare(Text);
  consumeWord(Text, "ggc");
  return SaturatingMultiply(Size, uint64_t(1) << Shift);
}

namespace {
class GCCTable final : public ScannedTable {
public:
  explicit GCCTable(bool HasWallAlone = false) : HasWallAlone(HasWallAlone) {}

  LineRole add(StringRef Line, const Input &) override {
    if (std::optional<GCCRow> R = parseRow(Line);
        R && (!NumTimes || R->NumTimes == NumTimes)) {
      NumTimes = R->NumTimes;
      HasWall &= R->HasWall || R->Name == "TOTAL";
      addRow(*R);
      return IsEnded ? LineRole::LastRow : LineRole::Row;
    }
    // Unlike other tables' shares, these have no decimal point.
    StringRef Share = Line.split("%)").first.rtrim("0123456789 ");
    bool IsRow =
        endsWith(Share, "(") && (containsCell(Line) || Line.count("%)") > 1);
    return IsRow || startsWith(skipBlanks(Line), "TOTAL ") ? LineRole::Garbled
                                                           : LineRole::Foreign;
  }

  void finish(Input &In) override { In.addReport(summarize(), text()); }

  std::optional<GCCRow> parseRow(StringRef Line) const {
    auto [Name, Rest] = Line.rsplit(':');
    GCCRow R;
    R.Name = Name.trim();
    uint64_t CpuNs = 0;
    bool IsLabelled = false;
    while (std::optional<uint64_t> Ns = consumeSeconds(Rest, 2)) {
      if (R.Name != "TOTAL" && !consumeShare(Rest))
        return std::nullopt;
      // Up to GCC 7, each cell has a label.
      R.HasWall = consumeWord(Rest, "wall");
      IsLabelled =
          R.HasWall || consumeWord(Rest, "usr") || consumeWord(Rest, "sys");
      R.HasWall |= ++R.NumTimes == 3 || HasWallAlone;
      if (!R.HasWall)
        CpuNs = saturatingAdd(CpuNs, *Ns);
      R.Ns = R.HasWall ? *Ns : CpuNs;
    }
    if (R.NumTimes == 3)
      R.CpuNs = CpuNs;
    R.MemoryBytes = consumeMemory(Rest);

    // Without its memory or a label, a row may have been cut short.
    bool IsWhole = R.MemoryBytes || IsLabelled || R.NumTimes == 3 ||
                   (R.Name == "TOTAL" && R.NumTimes == NumTimes);
    if (!R.NumTimes || R.NumTimes > 3 || !IsWhole || !Rest.empty() ||
        R.Name.empty() || R.Name.contains("   ") || containsTablePart(R.Name))
      return std::nullopt;
    return R;
  }

  void addRow(const TableRow &R) {
    if (R.Name == "TOTAL") {
      Total = R;
      IsEnded = true;
      return;
    }
    if (startsWith(R.Name, phasetime::detail::source::GCCStagePrefix))
      Phases.add(R);
    if (overlaps(R.Name)) {
      Sums.addInclusive("", R);
    } else if (!startsWith(R.Name, "`-")) {
      // Those of -ftime-report-details repeat part of another row.
      Sums.addSelf("", R);
      Ordinary.add(R);
    }
  }

  Profile summarize() {
    if (!IsEnded) {
      Total = longerOf(Phases, Ordinary);
      Total.MemoryBytes = std::max(Phases.MemoryBytes, Ordinary.MemoryBytes);
    }
    Profile P = std::move(Sums).finish(source::GCC, Total, source::GCCMemory);
    // Of tables that are mixed, any may have got another's rows.
    P.Origin.Partial = !IsMixed && lacksRows();
    if (HasWall && IsEnded)
      P.ElapsedNs = Total.Ns;
    return P;
  }

private:
  /// Returns whether the ordinary rows leave too much of the total unexplained.
  /// GCC has no row for its own start, and leaves out those below 5 ms, which
  /// matters once it has a finer clock and no CPU times.
  bool lacksRows() const {
    uint64_t WholeNs = Total.CpuNs.value_or(Total.Ns);
    uint64_t SlackNs = Total.CpuNs ? NsPerSecond / 10 : 2 * NsPerSecond;
    return saturatingSub(WholeNs, Ordinary.CpuNs.value_or(Ordinary.Ns)) >
           WholeNs / 4 + SlackNs;
  }

  RowTable Sums;
  /// The TOTAL row, and the sums of the phase rows and of the ordinary ones.
  TableRow Total, Phases, Ordinary;
  /// The number of times in a row; 0 until one is read.
  unsigned NumTimes = 0;
  bool HasWallAlone, HasWall = true;
};

class GCCReader final : public TableScanner {
public:
  GCCReader()
      : TableScanner("a GCC time report, before its TOTAL row",
                     /*MayMix=*/true) {}

  size_t findStart(StringRef Line) const override {
    size_t Heading = findHeading(Line);
    if (Heading != StringRef::npos || !GCCTable().parseRow(Line))
      return Heading;
    return findName(Line.rsplit(':').first);
  }

  std::unique_ptr<ScannedTable> openAtTop(StringRef Line, Input &) override {
    if (findHeading(Line) == StringRef::npos)
      return nullptr;
    return std::make_unique<GCCTable>(Line.contains("wall") &&
                                      !Line.contains("usr"));
  }

  std::unique_ptr<ScannedTable> openAtRow(StringRef Line, Input &) override {
    std::optional<GCCRow> R = GCCTable().parseRow(Line);
    if (!R || findName(R->Name) || (!R->MemoryBytes && R->Name == "TOTAL"))
      return nullptr;
    return std::make_unique<GCCTable>();
  }
};
} // namespace

std::unique_ptr<TextReader> importer::createGCCTimeReportReader() {
  return std::make_unique<GCCReader>();
}

/// Returns the elements of a member of \p Object, if that is an array.
static std::vector<JSONValue> elementsOf(JSONValue Object, const char *Path) {
  std::vector<JSONValue> Elements;
  if (JSONArray Array; !Object.at_pointer(Path).get(Array))
    for (JSONValue Element : Array)
      Elements.push_back(Element);
  return Elements;
}

static std::string compiledFile(JSONValue Run) {
  for (JSONValue Artifact : elementsOf(Run, "/artifacts"))
    for (JSONValue Role : elementsOf(Artifact, "/roles"))
      if (std::string_view Text, Path; !Role.get(Text) &&
                                       Text == "analysisTarget" &&
                                       !Artifact["location"]["uri"].get(Path))
        return std::string(Path);
  return "";
}

static Error readSarif(const JSONKey &Key, Input &In) {
  JSONParser Parser;
  Expected<JSONValue> Root = Parser.parseDocument(Key.Document, In);
  if (!Root)
    return Root.takeError();
  for (JSONValue Run : elementsOf(*Root, "/runs")) {
    std::vector<JSONValue> Timevars =
        elementsOf(Run, "/invocations/0/properties/gcc~1timeReport/timevars");
    if (Timevars.empty())
      continue;
    GCCTable Table;
    for (JSONValue Timevar : Timevars) {
      auto Elapsed = Timevar["elapsed"];
      Figure WallNs = amountOf(Elapsed["wall"], NsPerSecond);
      std::string_view Name;
      if (!WallNs || Timevar["name"].get(Name))
        return In.error(Key.Document, "a timevar of this SARIF log lacks a "
                                      "name or a wall time");
      TableRow R = {Name, *WallNs};
      // Some releases give CPU times too.
      R.CpuNs = amountOf(Elapsed["user"], NsPerSecond);
      addInto(R.CpuNs, amountOf(Elapsed["sys"], NsPerSecond));
      R.MemoryBytes = amountOf(Elapsed["ggc_mem"]);
      Table.addRow(R);
    }
    if (!Table.IsEnded)
      return In.error(Key.Document, "this SARIF log has no TOTAL timevar");
    Profile P = Table.summarize();
    P.SourceFile = compiledFile(Run);
    In.addReport(std::move(P));
  }
  In.noteNoReport([&] {
    return In.error(Key.Document, "this SARIF log holds no time report; GCC "
                                  "adds one under -ftime-report");
  });
  return Error::success();
}

const JSONFormat importer::GCCSarifFormat = {
    [](const JSONKey &Key) {
      if (Key.Name == "$schema")
        return !Key.inArray() &&
               Key.Value.substr(1).split('"').first.contains("sarif");
      return !Key.inArray() && Key.Name == "version" &&
             startsWith(Key.Value, "\"2.1.0\"") &&
             Key.Value.take_front(32).contains("\"runs\"");
    },
    readSarif};
