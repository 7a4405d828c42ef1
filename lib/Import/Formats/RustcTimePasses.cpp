//===- RustcTimePasses.cpp - rustc's -Z time-passes -----------------------===//
//
//   time:   0.018; rss:   33MB ->   35MB (   +2MB)  parse_crate
//   time: {"pass":"parse_crate","time":0.000354704,"rss_start":34983936}
//
// Rows are inclusive, and nothing tells which lies within which. Up to 2019,
// names were plain words, inner rows were indented, and there was no total:
//
//     time: 0.792; rss: 172MB       running linker
//   time: 1.444; rss: 174MB linking
//
//===----------------------------------------------------------------------===//

#include "Import/Input/RowTable.h"
#include "Import/Input/Sources.h"
#include "Import/Input/Tokens.h"
#include "Import/JSON/JSONParser.h"
#include "Import/TableScanner.h"
#include "Profile/Fields.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

namespace {
struct RustcRow : FlatRow {
  /// The most memory that was resident at the row's start or end.
  Figure ResidentBytes;
  /// Whether another program might have printed the same.
  bool IsDoubtful = false;

  void setResident(Figure Start, Figure End) {
    ResidentBytes = std::max(Start, End);
    if (Start && End)
      MemoryBytes = saturatingSub(*End, *Start);
  }
};

class RustcReader final : public TableScanner {
public:
  RustcReader() : TableScanner("a rustc report, before its 'total' row") {}

  size_t findStart(StringRef Line) const override;
  Expected<bool> read(StringRef Line, Input &In) override;
  std::unique_ptr<TextTable> openAtTop(StringRef Line, Input &In) override;

  std::optional<RustcRow> parseRow(StringRef Line);

  /// Every whole report has a row for parsing or expansion. Cargo's jobs mix
  /// their rows, so that row may have gone to an earlier table.
  bool SawFrontEnd = false;

private:
  std::optional<RustcRow> parseJSONRow(StringRef Text);

  JSONParser Parser;
};

/// The rows up to a total, which must do for one if none comes.
class RustcTable final : public TextTable {
public:
  explicit RustcTable(RustcReader &Reader) : Reader(Reader) {}

  LineRole add(StringRef Line, const Input &In) override;
  void finish(Input &In) override;

private:
  void addToEstimate(const RustcRow &R, size_t Indent);

  RustcReader &Reader;
  RowTable Rows;
  Figure TotalNs, PeakBytes;
  uint64_t LongestNs = 0;
  /// The least indentation, and the sum of the rows that have it.
  size_t TopIndent = SIZE_MAX;
  uint64_t TopNs = 0;
  /// The least indentation of a row that is known to lie within another.
  size_t InnerIndent = SIZE_MAX;
  bool BeganAtTop = false, IsOld = false, HasLinked = false;
};
} // namespace

static Figure consumeMegabytes(StringRef &Text) {
  std::optional<int64_t> Bytes = consumeDecimal(Text, 1000000);
  if (!Bytes || !Text.consume_front("MB"))
    return std::nullopt;
  return std::max<int64_t>(*Bytes, 0);
}

static bool isUnit(StringRef Word) {
  return Word.empty() || Word == "s" || Word == "ms" || startsWith(Word, "sec");
}

/// Parses what follows "time:".
static std::optional<RustcRow> parseTextRow(StringRef Text) {
  RustcRow R;
  std::optional<uint64_t> Ns = consumeSeconds(Text, 3);
  if (!Ns)
    return std::nullopt;
  R.Ns = *Ns;
  if (consumeWord(Text, "; rss")) {
    Text = Text.split(':').second;
    Figure Start = consumeMegabytes(Text), End;
    if (consumeWord(Text, "->"))
      End = consumeMegabytes(Text);
    if (!Start)
      return std::nullopt;
    R.setResident(Start, End);
    // The stated change was rounded only once.
    if (End && consumeWord(Text, "(")) {
      consumeWord(Text, "+");
      R.MemoryBytes = consumeMegabytes(Text);
      if (!Text.consume_front(")"))
        return std::nullopt;
    }
  } else {
    // Where rustc cannot measure memory, only a tab marks the row as its own.
    R.IsDoubtful = !startsWith(Text, "\t");
  }
  R.Name = skipBlanks(Text);
  if (R.Name.empty() || R.Name.contains("time:") ||
      (R.IsDoubtful && isUnit(R.Name.take_while(isAlpha))))
    return std::nullopt;
  return R;
}

std::optional<RustcRow> RustcReader::parseJSONRow(StringRef Text) {
  std::optional<JSONValue> Object = Parser.tryParse(Text);
  std::string_view Name;
  Figure Ns = Object ? amountOf((*Object)["time"], NsPerSecond) : Figure();
  if (!Ns || (*Object)["pass"].get(Name))
    return std::nullopt;
  RustcRow R;
  R.Name = Name;
  R.Ns = *Ns;
  R.setResident(amountOf((*Object)["rss_start"]),
                amountOf((*Object)["rss_end"]));
  return R;
}

size_t RustcReader::findStart(StringRef Line) const {
  StringRef Text = Line.split("time:").second;
  std::optional<RustcRow> R = parseTextRow(Text);
  // Words such as "Elapsed" are no prefix.
  bool IsRow = R ? !R->IsDoubtful || R->Name.contains('_')
                 : startsWith(Text, " {\"pass\"");
  return IsRow ? Line.find("time:") : StringRef::npos;
}

std::optional<RustcRow> RustcReader::parseRow(StringRef Line) {
  if (!consumeWord(Line, "time:"))
    return std::nullopt;
  return startsWith(skipBlanks(Line), "{") ? parseJSONRow(Line)
                                           : parseTextRow(Line);
}

void RustcTable::addToEstimate(const RustcRow &R, size_t Indent) {
  LongestNs = std::max(LongestNs, R.Ns);
  // The rows of a codegen unit end in its name.
  if (R.Name == "running linker" || endsWith(R.Name, "]")) {
    InnerIndent = std::min(InnerIndent, Indent);
  } else if (Indent <= TopIndent) {
    TopNs = saturatingAdd(Indent == TopIndent ? TopNs : 0, R.Ns);
    TopIndent = Indent;
  }
}

LineRole RustcTable::add(StringRef Line, const Input &) {
  std::optional<RustcRow> R = Reader.parseRow(Line);
  if (!R)
    return consumeWord(Line, "time:") ? LineRole::Garbled : LineRole::Foreign;
  PeakBytes = std::max(PeakBytes, R->ResidentBytes);
  if (R->Name == "total") {
    TotalNs = R->Ns;
    return LineRole::LastRow;
  }
  Rows.addInclusive("", *R);
  addToEstimate(*R, widthOfBlanks(Line, Line));

  BeganAtTop |= R->Name == "parse_crate" || R->Name == "parsing";
  IsOld |= R->Name == "parsing" || R->Name.split('(').first.contains(' ');
  HasLinked |= R->Name == "linking";
  Reader.SawFrontEnd |= BeganAtTop || R->Name.contains("expand_crate");
  // Nothing shows whether an old report was trimmed or cut off.
  LacksTop = !BeganAtTop || IsOld;
  IsEnded = IsOld && BeganAtTop && HasLinked;
  return LineRole::Row;
}

void RustcTable::finish(Input &In) {
  // Without nesting, the rows give only a lower bound of the total.
  bool NestingLost = !TotalNs && IsOld && InnerIndent <= TopIndent;
  uint64_t Ns =
      TotalNs.value_or(std::max(LongestNs, IsOld && !NestingLost ? TopNs : 0));
  Profile P =
      std::move(Rows).finish(source::Rustc, {"", Ns}, source::RustcMemory);
  P.ElapsedNs = TotalNs;
  P.PeakMemoryBytes = PeakBytes;
  P.Origin.NestingLost = NestingLost;
  P.Origin.Partial = NestingLost || !Reader.SawFrontEnd;
  if (In.addReportAt(text(), std::move(P)))
    addInto(In.HostsOfPassesNs, Ns);
}

std::unique_ptr<TextTable> RustcReader::openAtTop(StringRef Line, Input &In) {
  std::optional<RustcRow> R = parseRow(Line);
  if (!R || (R->IsDoubtful && !startsWith(skipBlanks(In.peekLine()), "time:")))
    return nullptr;
  return std::make_unique<RustcTable>(*this);
}

Expected<bool> RustcReader::read(StringRef Line, Input &In) {
  if (scan(Line, In))
    return true;
  bool IsGarbled = Line.contains("; rss: ") || Line.contains("time: {\"pass\"");
  if (IsGarbled)
    In.noteGarbled(Line);
  return IsGarbled;
}

std::unique_ptr<TextReader> importer::createRustcTimePassesReader() {
  return std::make_unique<RustcReader>();
}
