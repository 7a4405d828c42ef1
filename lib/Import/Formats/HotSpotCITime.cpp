//===- HotSpotCITime.cpp - HotSpot's -XX:+CITime --------------------------===//
//
//   Accumulated compiler times
//     Total compilation time   :   0.128 s
//       Standard compilation   :   0.086 s, Average : 0.004 s
//       C1 Compile Time:        0.021 s
//          Build HIR:             0.018 s
//     Total compiled methods    :       23 methods
//
// The compilers use the same names, so each is a group.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats.h"
#include "Import/Input/Limits.h"
#include "Import/Input/RowTable.h"
#include "Import/Input/Sources.h"
#include "Import/Input/Text.h"
#include "Profile/Fields.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

namespace {
/// Gathers one report.
class CITimeReport {
public:
  void addLine(StringRef Line, Input &In);
  Profile finish() &&;

private:
  RowTable Table;
  std::vector<IndentedRow> Rows;
  StringRef Compiler;
  uint64_t StatedNs = 0;
};

class HotSpotReader final : public TextReader {
public:
  Expected<bool> read(StringRef Line, Input &In) override;
};
} // namespace

void CITimeReport::addLine(StringRef Line, Input &In) {
  auto [Label, Rest] = Line.split(':');
  IndentedRow Row;
  // The opening bracket of an aside stands in the indentation.
  Row.Overlaps = startsWith(skipBlanks(Label), "(");
  Row.Indent = indentOf(Label) + Row.Overlaps;
  StringRef Name = Label.drop_front(Row.Indent).rtrim();
  // JVMCI's headings have no time of their own.
  if (endsWith(Name, " Time"))
    Compiler = Name.split(' ').first;

  std::optional<int64_t> Ns = consumeDecimal(Rest, NsPerSecond);
  if (!Ns || !consumeWord(Rest, "s") || *Ns < 0 || Row.Indent > MaxTreeDepth) {
    if (endsWith(Line, " s"))
      In.noteGarbled(Line);
    return;
  }
  if (Name == "Total compilation time") {
    StatedNs = *Ns;
  } else if (Compiler.empty()) {
    // The same time again, by kind of compilation.
    Table.addInclusive(Name, "", *Ns);
  } else {
    Row.Name = Name.str();
    Row.Group = Compiler.str();
    Row.InclusiveNs = *Ns;
    if (!Rows.empty() && Rows.back().Group != Row.Group)
      Row.Indent = std::min(Row.Indent, Rows.front().Indent);
    Rows.push_back(std::move(Row));
  }
}

Profile CITimeReport::finish() && {
  // The stated total leaves out stubs and unfinished compilations.
  uint64_t CompilersNs = 0;
  for (const IndentedRow &Row : Rows)
    if (Row.Indent <= Rows.front().Indent)
      CompilersNs =
          phasetime::detail::saturatingAdd(CompilersNs, Row.InclusiveNs);
  constexpr uint64_t RoundingNs = 500000;
  Table.addTree(Rows, RoundingNs);
  return std::move(Table).finish(source::HotSpot,
                                 std::max(StatedNs, CompilersNs));
}

Expected<bool> HotSpotReader::read(StringRef Line, Input &In) {
  if (!consumeWord(Line, "Individual compiler times") &&
      !consumeWord(Line, "Accumulated compiler times"))
    return false;
  CITimeReport Report;
  while (!startsWith(skipBlanks(Line = In.takeLine()), "Total compiled")) {
    if (Line.empty())
      return In.truncated("a HotSpot report, before 'Total compiled methods'");
    Report.addLine(Line, In);
  }
  In.addReport(std::move(Report).finish());
  return true;
}

std::unique_ptr<TextReader> importer::createHotSpotCITimeReader() {
  return std::make_unique<HotSpotReader>();
}
