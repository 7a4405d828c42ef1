//===- GCCTimeReport.cpp - GCC's -ftime-report ----------------------------===//
//
//   Time variable                usr           sys          wall           GGC
//    phase parsing   :   0.02 (  2%)   0.02 ( 11%)   0.06 (  3%)  1457k (  5%)
//    TOTAL           :   0.96          0.18          1.72           26M
//
// A row means the same in any table, so tables may be shuffled together.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats.h"
#include "Import/Input/RowTable.h"
#include "Import/Input/Sources.h"
#include "Import/Input/Text.h"
#include "Profile/Fields.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

/// Returns whether a row is a stopwatch that runs beside the ordinary rows.
static bool overlaps(StringRef Name) {
  return startsWith(Name, "phase ") || startsWith(Name, "|") ||
         Name == "callgraph functions expansion" ||
         Name == "callgraph ipa passes";
}

/// Takes the last column: a size such as 1457k or 98 kB, and its share.
static bool consumeMemory(StringRef &Text) {
  if (!consumeDecimal(Text, 1))
    return false;
  Text = Text.ltrim(" kMGB");
  if (consumeWord(Text, "(") &&
      !(consumeDecimal(Text, 1) && consumeWord(Text, "%)")))
    return false;
  consumeWord(Text, "ggc");
  return true;
}

namespace {
class GCCReader final : public TextReader {
public:
  Expected<bool> read(StringRef Line, Input &In) override;
  Error finish(Input &In) override;

private:
  bool readRow(StringRef Line);

  RowTable Rows;
  uint64_t TotalNs = 0;
  /// Whether user and system time come before the wall time.
  bool HasCpu = true;
  bool SawTable = false, SawTotalLast = false;
  size_t NumOpen = 0;
};
} // namespace

bool GCCReader::readRow(StringRef Line) {
  auto [Name, Rest] = Line.split(':');
  Name = Name.trim();
  if (Name.empty() || Name.contains("   ") || containsTablePart(Name))
    return false;

  bool IsTotal = Name == "TOTAL";
  uint64_t CpuNs = 0, WallNs = 0;
  for (StringRef Label : {"usr", "sys", "wall"}) {
    if (!HasCpu && Label != "wall")
      continue;
    std::optional<int64_t> Ns;
    if (IsTotal)
      Ns = consumeDecimal(Rest, NsPerSecond);
    else if (std::optional<Cell> Time = consumeCell(Rest))
      Ns = Time->Ns;
    if (!Ns)
      return false;
    (Label == "wall" ? WallNs : CpuNs) += std::max<int64_t>(*Ns, 0);
    // Up to GCC 7, each cell has a label.
    consumeWord(Rest, Label);
  }
  if (!consumeMemory(Rest) || !Rest.empty())
    return false;

  SawTotalLast = IsTotal;
  if (IsTotal) {
    TotalNs = saturatingAdd(TotalNs, WallNs);
    NumOpen -= NumOpen != 0;
  } else if (overlaps(Name)) {
    Rows.addInclusive(Name, "", WallNs);
  } else if (!startsWith(Name, "`-")) {
    // Those of -ftime-report-details repeat part of another row.
    Rows.addSelf(Name, "", WallNs, HasCpu ? Figure(CpuNs) : std::nullopt);
  }
  return true;
}

Expected<bool> GCCReader::read(StringRef Line, Input &In) {
  StringRef Text = skipBlanks(Line);
  if ((startsWith(Text, "Time variable") && Text.contains("wall")) ||
      Text == "Execution times (seconds)") {
    HasCpu = !Text.contains("wall") || Text.contains("usr");
    SawTable = true;
    SawTotalLast = false;
    if (NumOpen++)
      In.noteInterruption(Line);
    return true;
  }
  if (!SawTable)
    return false;
  if (readRow(Line))
    return true;

  // Unlike other tables' shares, these have no decimal point.
  StringRef Share = Text.split("%)").first.rtrim("0123456789 ");
  bool IsRow = containsCell(Text) && endsWith(Share, "(");
  if (!NumOpen || !(IsRow || startsWith(Text, "TOTAL ")))
    return false;
  In.noteGarbled(Line);
  return true;
}

Error GCCReader::finish(Input &In) {
  if (!SawTable)
    return Error::success();
  if (NumOpen && !SawTotalLast)
    return In.truncated("a GCC time report, before its TOTAL row");
  Profile P = std::move(Rows).finish(source::GCC, TotalNs);
  P.ElapsedNs = TotalNs;
  In.addReport(std::move(P));
  return Error::success();
}

std::unique_ptr<TextReader> importer::createGCCTimeReportReader() {
  return std::make_unique<GCCReader>();
}
