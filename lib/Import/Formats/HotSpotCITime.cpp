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
// JVMCI's headings have no time either.
//
//===----------------------------------------------------------------------===//

#include "Import/TableScanner.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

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

static bool isCITimeHeading(StringRef Line) {
  return consumeWord(Line, "Individual compiler times") ||
         consumeWord(Line, "Accumulated compiler times");
}

/// Returns whether \p Line is one of those that hold no phase.
static bool isStatistic(StringRef Line) {
  return Line.contains("speed:") || Line.contains("compilation Tier times") ||
         skipBlanks(Line).ltrim(Dashes).empty() ||
         (Line.contains(':') &&
          (endsWith(Line, " methods") || endsWith(Line, " nodes") ||
           endsWith(Line, " bytes") || endsWith(Line, " bytes/s")));
}

/// Returns the compiler whose rows \p Label heads, or else nothing.
static StringRef compilerOf(StringRef Label) {
  if (Label == "Detailed C1 Timings")
    return "C1";
  if (startsWith(Label, "JVMCI "))
    return "JVMCI";
  return Label.consume_back(" Compile Time") ? Label : "";
}

/// Takes a time such as "0.090 s" off \p Text.
static Figure consumeCITime(StringRef &Text) {
  Figure Ns = consumeSeconds(Text, 3);
  return Ns && consumeWord(Text, "s") ? Ns : std::nullopt;
}

namespace {
class CITimeTable final : public ScannedTable {
public:
  LineRole add(StringRef Line, const Input &) override {
    if (isCITimeHeading(Line))
      return StatedNs || LongestNs || !Compiler.empty() ? LineRole::OtherTable
                                                        : LineRole::Row;
    if (startsWith(skipBlanks(Line), "Total compiled"))
      return LineRole::LastRow;

    auto [Label, Rest] = Line.split(':');
    TableRow Row;
    // The opening bracket of an aside stands in the indentation.
    Row.IsCountedElsewhere = startsWith(skipBlanks(Label), "(");
    Row.Indent = widthOfBlanks(Label, Label) + Row.IsCountedElsewhere;
    Row.Name = skipBlanks(Label).drop_front(Row.IsCountedElsewhere).rtrim();
    Figure Ns = consumeCITime(Rest);
    bool IsRow = Ns && Row.Indent <= MaxTreeDepth;

    if (StringRef Next = compilerOf(Row.Name); !Next.empty()) {
      endCompiler();
      Compiler = Next;
      HeadingIndent = Row.Indent;
      HeadingIsRow = IsRow;
      if (!IsRow && Rest.empty())
        return LineRole::Row;
    }
    if (!IsRow && endsWith(Line, " s"))
      return LineRole::Garbled;
    if (!IsRow)
      return isStatistic(Line) ? LineRole::Row : LineRole::Foreign;

    if (Row.Name == "Total compilation time") {
      StatedNs = Ns;
    } else if (Compiler.empty()) {
      // The same time again by kind of compilation, or rows without a heading.
      LongestNs = std::max(LongestNs, *Ns);
      Table.addInclusive("", {Row.Name, *Ns});
    } else {
      Row.Ns = *Ns;
      // C2's scheduler runs this timer too, so only part of it lies in
      // Regalloc.
      Row.IsCountedElsewhere |= Row.Name == "Compute Liveness";
      // JVMCI installs code within its compile task, but does not indent that
      // row.
      if (Row.Name == "Install Code" && !Rows.empty() &&
          Rows.back().Name == "Compile")
        Row.Indent = Rows.back().Indent + 1;
      Rows.push_back(Row);
    }
    return LineRole::Row;
  }

  void finish(Input &In) override {
    endCompiler();
    // The stated total leaves out stubs and unfinished compilations.
    Profile P = std::move(Table).finish(
        source::HotSpot,
        {"", std::max({StatedNs.value_or(0), CompilersNs, LongestNs})});
    P.Origin.NestingLost = NestingLost;
    // Every release states the total, before the other rows.
    P.Origin.Partial = !StatedNs;
    In.addReport(std::move(P), text());
  }

private:
  void endCompiler() {
    bool IsFlat = Rows.size() > size_t(HeadingIsRow) &&
                  Rows[HeadingIsRow].Indent <= HeadingIndent;
    NestingLost |= IsFlat;
    CompilersNs = saturatingAdd(CompilersNs, leastTotal(Rows, !IsFlat).Ns);

    constexpr uint64_t RoundingNs = 500000;
    if (IsFlat)
      for (const TableRow &Row : Rows)
        Table.addInclusive(Compiler, Row);
    else
      Table.addTree(Compiler, Rows, RoundingNs);
    Rows.clear();
  }

  RowTable Table;
  Figure StatedNs;
  uint64_t CompilersNs = 0, LongestNs = 0;
  bool NestingLost = false;

  /// The compiler whose Rows are being read.
  StringRef Compiler;
  size_t HeadingIndent = 0;
  bool HeadingIsRow = false;
};

class CITimeReader final : public TableScanner {
public:
  CITimeReader()
      : TableScanner("a HotSpot report, before 'Total compiled methods'") {}

  size_t findStart(StringRef Line) const override {
    size_t Start = StringRef::npos;
    for (StringRef Words : Landmarks)
      Start = std::min(Start, Line.find(Words));
    return Start;
  }

  std::unique_ptr<ScannedTable> openAtTop(StringRef Line, Input &) override {
    return isCITimeHeading(Line) ? std::make_unique<CITimeTable>() : nullptr;
  }

  /// Any program may print such rows, so a landmark must be among the first.
  std::unique_ptr<ScannedTable> openAtRow(StringRef Line, Input &In) override {
    constexpr unsigned RowsToTry = 16;
    StringRef Rest = In.rest(), Row = Line;
    for (unsigned I = 0; findStart(Row) != indentOf(Row); ++I) {
      StringRef Time = Row.split(':').second;
      if (I == RowsToTry || !consumeCITime(Time))
        return nullptr;
      Row = takeLineFrom(Rest);
    }
    if (CITimeTable().add(Line, In) == LineRole::Foreign)
      return nullptr;
    return std::make_unique<CITimeTable>();
  }
};
} // namespace

std::unique_ptr<TextReader> importer::createHotSpotCITimeReader() {
  return std::make_unique<CITimeReader>();
}
