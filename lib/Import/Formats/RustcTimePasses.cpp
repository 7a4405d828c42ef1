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

#include "Import/JSON/JSON.h"
#include "Import/TableScanner.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

namespace {
struct RustcRow : TableRow {
  /// The most memory that was resident at the row's start or end.
  Figure ResidentBytes = {};
  /// Whether another program might have printed the same.
  bool IsDoubtful = false;

  void setResident(Figure Start, Figure End) {
    ResidentBytes = std::max(Start, End);
    if (Start && End)
      MemoryBytes = saturatingSub(*End, *Start);
  }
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

/// Returns whether \p Text, which follows "time:", begins as a row in JSON
/// does.
static bool beginsAsJSON(StringRef Text) {
  return startsWith(skipBlanks(Text), "{\"pass\"");
}

/// The name of a row in JSON lasts until \p Parser is next used.
static std::optional<RustcRow> parseRustcRow(StringRef Line,
                                             JSONParser &Parser) {
  if (!consumeWord(Line, "time:"))
    return std::nullopt;
  if (!beginsAsJSON(Line))
    return parseTextRow(Line);
  std::optional<JSONValue> Object = Parser.tryParse(Line);
  std::string_view Name;
  Figure Ns = Object ? amountOf((*Object)["time"], NsPerSecond) : Figure();
  if (!Ns || (*Object)["pass"].get(Name))
    return std::nullopt;
  RustcRow R = {{Name, *Ns}};
  R.setResident(amountOf((*Object)["rss_start"]),
                amountOf((*Object)["rss_end"]));
  return R;
}

StringRef importer::findRustcRow(StringRef Line) {
  StringRef Text = Line.split("time:").second;
  std::optional<RustcRow> R = parseTextRow(Text);
  // Words such as "Elapsed" are no prefix.
  bool IsRow = R ? !R->IsDoubtful || R->Name.contains('_') : beginsAsJSON(Text);
  return IsRow ? Line.substr(Line.find("time:")).rtrim() : "";
}

namespace {
/// The rows up to a total, which must do for one if none comes.
class RustcTable final : public ScannedTable {
public:
  explicit RustcTable(bool &SawFrontEnd) : SawFrontEnd(SawFrontEnd) {}

  LineRole add(StringRef Line, const Input &) override {
    std::optional<RustcRow> R = parseRustcRow(Line, Parser);
    if (!R)
      return consumeWord(Line, "time:") ? LineRole::Garbled : LineRole::Foreign;
    PeakBytes = std::max(PeakBytes, R->ResidentBytes);
    if (R->Name == "total") {
      TotalNs = R->Ns;
      return LineRole::LastRow;
    }
    Sums.addInclusive("", *R);
    // The rows of a codegen unit end in its name.
    bool IsInner = R->Name == "running linker" || endsWith(R->Name, "]");
    Rows.push_back({"", R->Ns, widthOfBlanks(Line, Line), IsInner});

    BeganAtTop |= R->Name == "parse_crate" || R->Name == "parsing";
    IsOld |= R->Name == "parsing" || R->Name.split('(').first.contains(' ');
    HasLinked |= R->Name == "linking";
    SawFrontEnd |= BeganAtTop || R->Name.contains("expand_crate");
    // Nothing shows whether an old report was trimmed or cut off.
    LacksTop = !BeganAtTop || IsOld;
    IsEnded = IsOld && BeganAtTop && HasLinked;
    return LineRole::Row;
  }

  void finish(Input &In) override {
    // The nesting is lost if no row stands left of one that lies in another.
    auto Leftmost =
        std::min_element(Rows.begin(), Rows.end(), [](auto &A, auto &B) {
          return std::tie(A.Indent, B.IsCountedElsewhere) <
                 std::tie(B.Indent, A.IsCountedElsewhere);
        });
    bool NestingLost = !TotalNs && IsOld && Leftmost->IsCountedElsewhere;
    uint64_t Ns = TotalNs.value_or(leastTotal(Rows, IsOld && !NestingLost).Ns);
    Profile P =
        std::move(Sums).finish(source::Rustc, {"", Ns}, source::RustcMemory);
    P.ElapsedNs = TotalNs;
    P.PeakMemoryBytes = PeakBytes;
    P.Origin.NestingLost = NestingLost;
    P.Origin.Partial = NestingLost || !SawFrontEnd;
    if (In.addReport(std::move(P), text()))
      addInto(In.HostsOfPassesNs, Ns);
  }

private:
  bool &SawFrontEnd;
  JSONParser Parser;
  RowTable Sums;
  Figure TotalNs, PeakBytes;
  bool BeganAtTop = false, IsOld = false, HasLinked = false;
};

class RustcReader final : public TableScanner {
public:
  RustcReader() : TableScanner("a rustc report, before its 'total' row") {}

  size_t findStart(StringRef Line) const override {
    StringRef Row = findRustcRow(Line);
    return Row.empty() ? StringRef::npos : Row.begin() - Line.begin();
  }

  std::unique_ptr<ScannedTable> openAtTop(StringRef Line, Input &In) override {
    std::optional<RustcRow> R = parseRustcRow(Line, Parser);
    if (!R ||
        (R->IsDoubtful && !startsWith(skipBlanks(In.peekLine()), "time:")))
      return nullptr;
    return std::make_unique<RustcTable>(SawFrontEnd);
  }

  bool readBetween(StringRef Line, Input &In) override {
    bool IsGarbled = Line.contains("; rss: ") ||
                     any_of(drop_begin(split(Line, "time:")), beginsAsJSON);
    if (IsGarbled)
      In.noteGarbled(Line);
    return IsGarbled;
  }

private:
  JSONParser Parser;
  /// Every whole report has a row for parsing or expansion. Cargo's jobs mix
  /// their rows, so that row may have gone to an earlier table.
  bool SawFrontEnd = false;
};
} // namespace

std::unique_ptr<TextReader> importer::createRustcTimePassesReader() {
  return std::make_unique<RustcReader>();
}
