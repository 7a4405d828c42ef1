//===- HotSpotCITime.cpp - HotSpot's -XX:+CITime --------------------------===//
//
//   Accumulated compiler times
//     Total compilation time   :   0.128 s
//       Standard compilation   :   0.086 s, Average : 0.004 s
//       C1 Compile Time:        0.021 s
//          Build HIR:             0.018 s
//     Total compiled methods    :       23 methods
//
// The compilers use the same names, so each is a group. JDK 8 heads C1's rows
// with "Detailed C1 Timings", which has no time, and has no rows for C2.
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
using namespace phasetime::detail;
using namespace phasetime::importer;

namespace {
/// Gathers one report.
class CITimeReport {
public:
  /// Returns whether \p Line is part of the report.
  bool addLine(StringRef Line, Input &In);
  /// Says that the rows after the last have been cut out.
  void addGap();
  bool hasFigures() const { return StatedNs || LongestNs || !Compiler.empty(); }
  Profile finish() &&;

private:
  void endCompiler();

  RowTable Table;
  Figure StatedNs;
  uint64_t CompilersNs = 0, LongestNs = 0;
  bool NestingLost = false;

  /// The compiler whose rows are being read.
  StringRef Compiler;
  size_t HeadingIndent = 0;
  bool HeadingIsRow = false;
  std::vector<IndentedRow> Rows;
};

class HotSpotReader final : public TextReader {
public:
  size_t findStart(StringRef Line) const override;
  Expected<bool> read(StringRef Line, Input &In) override;
  bool readStray(StringRef Line, Input &In) override;
  Error finish(Input &In) override;

private:
  void endReport(Input &In);

  std::optional<CITimeReport> Report;
  StringRef LastLine;
  bool IsTrimmed = false;
};
} // namespace

/// Text that only this format has.
static constexpr StringLiteral Landmarks[] = {"Individual compiler times",
                                              "Accumulated compiler times",
                                              "Detailed C1 Timings",
                                              "C1 Compile Time:",
                                              "C2 Compile Time:",
                                              "Build HIR:",
                                              "Emit LIR:",
                                              "Linear Scan:",
                                              "IdealLoop:",
                                              "Ctor Chaitin:"};

/// Returns the compiler whose rows \p Label heads, or else nothing.
static StringRef compilerOf(StringRef Label) {
  if (Label == "Detailed C1 Timings")
    return "C1";
  StringRef Word = Label.split(' ').first;
  bool IsCompiler = Word == "C1" || Word == "C2" || Word == "JVMCI";
  return IsCompiler && endsWith(Label, " Time") ? Word : "";
}

/// Returns whether \p Line is one of those that hold no phase.
static bool isStatistic(StringRef Line) {
  return Line.contains("speed:") || Line.contains("compilation Tier times") ||
         skipBlanks(Line).ltrim(Dashes).empty() ||
         (Line.contains(':') &&
          (endsWith(Line, " methods") || endsWith(Line, " nodes") ||
           endsWith(Line, " bytes") || endsWith(Line, " bytes/s")));
}

void CITimeReport::endCompiler() {
  size_t TopIndent = SIZE_MAX;
  uint64_t TopNs = 0, MaxNs = 0;
  for (const IndentedRow &Row : Rows) {
    TopIndent = std::min(TopIndent, Row.Indent);
    if (Row.Indent == TopIndent)
      TopNs = saturatingAdd(TopNs, Row.InclusiveNs);
    MaxNs = std::max(MaxNs, Row.InclusiveNs);
  }
  bool IsFlat = Rows.size() > size_t(HeadingIsRow) &&
                Rows[HeadingIsRow].Indent <= HeadingIndent;
  NestingLost |= IsFlat;
  CompilersNs = saturatingAdd(CompilersNs, IsFlat ? MaxNs : TopNs);

  constexpr uint64_t RoundingNs = 500000;
  if (IsFlat)
    for (const IndentedRow &Row : Rows)
      Table.addInclusive(Compiler, {Row.Name, Row.InclusiveNs});
  else
    Table.addTree(Compiler, Rows, RoundingNs);
  Rows.clear();
}

bool CITimeReport::addLine(StringRef Line, Input &In) {
  auto [Label, Rest] = Line.split(':');
  IndentedRow Row;
  // The opening bracket of an aside stands in the indentation.
  Row.Overlaps = startsWith(skipBlanks(Label), "(");
  Row.Indent = widthOfBlanks(Label, Label) + Row.Overlaps;
  Row.Name = skipBlanks(Label).drop_front(Row.Overlaps).rtrim();
  std::optional<uint64_t> Ns = consumeSeconds(Rest, 3);
  bool IsRow = Ns && consumeWord(Rest, "s") && Row.Indent <= MaxTreeDepth;

  if (StringRef Next = compilerOf(Row.Name); !Next.empty()) {
    endCompiler();
    Compiler = Next;
    HeadingIndent = Row.Indent;
    HeadingIsRow = IsRow;
    if (!IsRow && Rest.empty())
      return true;
  }
  if (!IsRow) {
    if (!endsWith(Line, " s"))
      return isStatistic(Line);
    In.noteGarbled(Line);
  } else if (Row.Name == "Total compilation time") {
    StatedNs = Ns;
  } else if (Compiler.empty()) {
    // The same time again by kind of compilation, or rows without a heading.
    LongestNs = std::max(LongestNs, *Ns);
    Table.addInclusive("", {Row.Name, *Ns});
  } else {
    Row.InclusiveNs = *Ns;
    Rows.push_back(Row);
  }
  return true;
}

void CITimeReport::addGap() {
  if (!Rows.empty())
    Rows.back().PrecedesGap = true;
}

Profile CITimeReport::finish() && {
  endCompiler();
  // The stated total leaves out stubs and unfinished compilations.
  Profile P = std::move(Table).finish(
      source::HotSpot,
      std::max({StatedNs.value_or(0), CompilersNs, LongestNs}));
  P.Origin.NestingLost = NestingLost;
  // Every release states the total, before the other rows.
  P.Origin.Partial = !StatedNs;
  return P;
}

size_t HotSpotReader::findStart(StringRef Line) const {
  size_t Start = StringRef::npos;
  for (StringRef Words : Landmarks)
    Start = std::min(Start, Line.find(Words));
  return Start;
}

void HotSpotReader::endReport(Input &In) {
  In.addReport(std::move(*Report).finish());
  Report.reset();
}

Expected<bool> HotSpotReader::read(StringRef Line, Input &In) {
  StringRef Text = skipBlanks(Line);
  bool IsHeading = startsWith(Text, "Individual compiler times") ||
                   startsWith(Text, "Accumulated compiler times");
  if (!IsHeading && !Report)
    return false;
  if (IsHeading) {
    if (Report && Report->hasFigures()) {
      In.noteExcerpt(LastLine);
      Report->addGap();
      endReport(In);
    }
    Report.emplace();
    IsTrimmed = false;
  } else if (startsWith(Text, "Total compiled")) {
    endReport(In);
    while (!In.peekLine().empty() && isStatistic(In.peekLine()))
      In.takeLine();
  } else if (isElision(Line)) {
    In.noteExcerpt(Line);
    Report->addGap();
    IsTrimmed = true;
    return false;
  } else if (!Report->addLine(Line, In)) {
    return false;
  }
  LastLine = Line;
  return true;
}

/// Any program may print such rows, so a landmark must be among the first.
bool HotSpotReader::readStray(StringRef Line, Input &In) {
  constexpr unsigned RowsToTry = 16;
  if (Report)
    return false;
  StringRef Rest = In.rest(), Row = Line;
  for (unsigned I = 0; findStart(Row) != indentOf(Row); ++I) {
    StringRef Time = Row.split(':').second;
    if (I == RowsToTry || !consumeSeconds(Time, 3) || !consumeWord(Time, "s"))
      return false;
    Row = takeLineFrom(Rest);
  }
  CITimeReport Excerpt;
  if (!Excerpt.addLine(Line, In))
    return false;
  Report = std::move(Excerpt);
  In.noteExcerpt(Line);
  IsTrimmed = true;
  LastLine = Line;
  return true;
}

Error HotSpotReader::finish(Input &In) {
  if (!Report)
    return Error::success();
  if (Error E = In.noteMissingEnd(
          LastLine, IsTrimmed,
          "a HotSpot report, before 'Total compiled methods'"))
    return E;
  Report->addGap();
  endReport(In);
  return Error::success();
}

std::unique_ptr<TextReader> importer::createHotSpotCITimeReader() {
  return std::make_unique<HotSpotReader>();
}
