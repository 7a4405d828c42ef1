//===- GCCTimeReport.cpp - GCC's -ftime-report ----------------------------===//
//
//   Time variable                usr           sys          wall           GGC
//    phase parsing   :   0.02 (  2%)   0.02 ( 11%)   0.06 (  3%)  1457k (  5%)
//    TOTAL           :   0.96          0.18          1.72           26M
//
// A row means the same in any table, so tables may be shuffled together. GCC
// prints only the times that its host can measure, whatever the heading says.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats.h"
#include "Import/Input/RowTable.h"
#include "Import/Input/Sources.h"
#include "Import/Input/Text.h"
#include "Profile/Fields.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

namespace {
struct GCCRow : FlatRow {
  unsigned NumTimes = 0;
  bool HasWall = false;
};

class GCCReader final : public TextReader {
public:
  size_t findStart(StringRef Line) const override;
  Expected<bool> read(StringRef Line, Input &In) override;
  bool readStray(StringRef Line, Input &In) override;
  Error finish(Input &In) override;

private:
  std::optional<GCCRow> parseRow(StringRef Line) const;
  void addRow(const GCCRow &R);
  void closeWithoutTotal();
  bool lacksRows() const;

  RowTable Rows;
  /// The sums of the TOTAL rows, and of the ordinary ones.
  FlatRow Total, Ordinary;
  /// The sums of the phase rows and of the ordinary ones since the last table
  /// ended, and the least time of the tables that lack their TOTAL row.
  uint64_t OpenPhasesNs = 0, OpenOrdinaryNs = 0;
  Figure LostNs;
  /// The number of times in a row of the open tables; 0 until one is read.
  unsigned NumTimes = 0;
  size_t NumOpen = 0;
  bool HeadingHasWallAlone = false, AllHaveWall = true;
  bool IsTrimmed = false;
  /// The last heading or row, unless that was a TOTAL row.
  StringRef LastLine;
  bool SawTable = false;
};
} // namespace

/// Returns whether a row is a stopwatch that runs beside the ordinary rows.
static bool overlaps(StringRef Name) {
  return startsWith(Name, "phase ") || startsWith(Name, "|") ||
         startsWith(Name, "module ") ||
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

std::optional<GCCRow> GCCReader::parseRow(StringRef Line) const {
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
    R.HasWall |= ++R.NumTimes == 3 || HeadingHasWallAlone;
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

void GCCReader::addRow(const GCCRow &R) {
  auto AddTo = [&](FlatRow &Sum) {
    Sum.Ns = saturatingAdd(Sum.Ns, R.Ns);
    phasetime::detail::addInto(Sum.CpuNs, R.CpuNs);
  };
  NumTimes = R.NumTimes;
  if (R.Name == "TOTAL") {
    AddTo(Total);
    NumOpen -= NumOpen != 0;
    OpenPhasesNs = OpenOrdinaryNs = 0;
    return;
  }
  AllHaveWall &= R.HasWall;
  if (startsWith(R.Name, "phase "))
    OpenPhasesNs = saturatingAdd(OpenPhasesNs, R.Ns);
  if (overlaps(R.Name)) {
    Rows.addInclusive("", R);
  } else if (!startsWith(R.Name, "`-")) {
    // Those of -ftime-report-details repeat part of another row.
    Rows.addSelf("", R);
    AddTo(Ordinary);
    OpenOrdinaryNs = saturatingAdd(OpenOrdinaryNs, R.Ns);
  }
}

void GCCReader::closeWithoutTotal() {
  phasetime::detail::addInto(LostNs, std::max(OpenPhasesNs, OpenOrdinaryNs));
  OpenPhasesNs = OpenOrdinaryNs = NumOpen = 0;
}

size_t GCCReader::findStart(StringRef Line) const {
  size_t Heading = findHeading(Line);
  if (Heading != StringRef::npos || !parseRow(Line))
    return Heading;
  return findName(Line.rsplit(':').first);
}

Expected<bool> GCCReader::read(StringRef Line, Input &In) {
  if (findHeading(Line) != StringRef::npos) {
    if (NumOpen && IsTrimmed)
      closeWithoutTotal();
    if (NumOpen++)
      In.noteInterruption(Line);
    HeadingHasWallAlone = Line.contains("wall") && !Line.contains("usr");
    IsTrimmed = false;
    SawTable = true;
    NumTimes = 0;
    LastLine = Line;
    return true;
  }
  if (!NumOpen)
    return false;
  if (std::optional<GCCRow> R = parseRow(Line);
      R && (!NumTimes || R->NumTimes == NumTimes)) {
    addRow(*R);
    LastLine = R->Name == "TOTAL" ? "" : Line;
    return true;
  }
  if (isElision(Line)) {
    In.noteExcerpt(Line);
    IsTrimmed = true;
    return false;
  }

  // Unlike other tables' shares, these have no decimal point.
  StringRef Share = Line.split("%)").first.rtrim("0123456789 ");
  bool IsRow =
      endsWith(Share, "(") && (containsCell(Line) || Line.count("%)") > 1);
  if (!IsRow && !startsWith(skipBlanks(Line), "TOTAL "))
    return false;
  In.noteGarbled(Line);
  return true;
}

bool GCCReader::readStray(StringRef Line, Input &In) {
  std::optional<GCCRow> R = parseRow(Line);
  if (!R || findName(R->Name) || (!R->MemoryBytes && R->Name == "TOTAL"))
    return false;
  In.noteExcerpt(Line);
  SawTable = IsTrimmed = true;
  NumOpen = 1;
  addRow(*R);
  LastLine = Line;
  return true;
}

/// Returns whether the ordinary rows leave too much of the total unexplained.
/// GCC has no row for its own start, and leaves out those below 5 ms, which
/// matters once it has a finer clock and no CPU times.
bool GCCReader::lacksRows() const {
  uint64_t WholeNs = Total.CpuNs.value_or(Total.Ns);
  uint64_t SlackNs = Total.CpuNs ? NsPerSecond / 10 : 2 * NsPerSecond;
  return saturatingSub(WholeNs, Ordinary.CpuNs.value_or(Ordinary.Ns)) >
         WholeNs / 4 + SlackNs;
}

Error GCCReader::finish(Input &In) {
  if (!SawTable)
    return Error::success();
  if (NumOpen && !LastLine.empty())
    if (Error E = In.noteMissingEnd(LastLine, IsTrimmed,
                                    "a GCC time report, before its TOTAL row"))
      return E;
  if (NumOpen)
    closeWithoutTotal();
  uint64_t TotalNs =
      LostNs ? std::max(saturatingAdd(Total.Ns, *LostNs), Ordinary.Ns)
             : Total.Ns;
  Profile P = std::move(Rows).finish(source::GCC, TotalNs, source::GCCMemory);
  P.Origin.Partial = LostNs || lacksRows();
  if (AllHaveWall && !LostNs)
    P.ElapsedNs = TotalNs;
  In.addReport(std::move(P));
  return Error::success();
}

std::unique_ptr<TextReader> importer::createGCCTimeReportReader() {
  return std::make_unique<GCCReader>();
}
