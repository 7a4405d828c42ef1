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

#include "Import/Formats.h"
#include "Import/Input/RowTable.h"
#include "Import/Input/Sources.h"
#include "Import/Input/Text.h"
#include "Import/JSON/JSONParser.h"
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

/// The rows since the last total, which must do for one if none comes.
struct OpenRun {
  StringRef LastLine;
  uint64_t LongestNs = 0;
  /// The least indentation, and the sum of the rows that have it.
  size_t TopIndent = SIZE_MAX;
  uint64_t TopNs = 0;
  /// The least indentation of a row that is known to lie within another.
  size_t InnerIndent = SIZE_MAX;
  bool BeganAtTop = false, IsOld = false, HasLinked = false, IsTrimmed = false;

  void add(const RustcRow &R, StringRef Line);
  bool hasLostNesting() const { return IsOld && InnerIndent <= TopIndent; }
  uint64_t totalNs() const {
    return IsOld && !hasLostNesting() ? std::max(TopNs, LongestNs) : LongestNs;
  }
};

class RustcReader final : public TextReader {
public:
  size_t findStart(StringRef Line) const override;
  Expected<bool> read(StringRef Line, Input &In) override;
  Error finish(Input &In) override;

private:
  std::optional<RustcRow> parseJSONRow(StringRef Text);

  JSONParser Parser;
  RowTable Rows;
  Figure TotalNs, PeakBytes;
  std::optional<OpenRun> Run;
  /// Every whole report has a row for parsing or expansion.
  bool SawFrontEnd = false;
};
} // namespace

void OpenRun::add(const RustcRow &R, StringRef Line) {
  BeganAtTop |= R.Name == "parse_crate" || R.Name == "parsing";
  LastLine = Line;
  LongestNs = std::max(LongestNs, R.Ns);
  IsOld |= R.Name == "parsing" || R.Name.split('(').first.contains(' ');
  HasLinked |= R.Name == "linking";

  size_t Indent = widthOfBlanks(Line, Line);
  // The rows of a codegen unit end in its name.
  if (R.Name == "running linker" || endsWith(R.Name, "]")) {
    InnerIndent = std::min(InnerIndent, Indent);
  } else if (Indent <= TopIndent) {
    TopNs = saturatingAdd(Indent == TopIndent ? TopNs : 0, R.Ns);
    TopIndent = Indent;
  }
}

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
  JSONValue Time;
  if (!Object || (*Object)["pass"].get(Name) || (*Object)["time"].get(Time))
    return std::nullopt;
  std::optional<int64_t> Ns = toNanoseconds(Time, NsPerSecond);
  if (!Ns || *Ns < 0)
    return std::nullopt;
  auto BytesOf = [&](const char *Key) {
    uint64_t Bytes;
    return (*Object)[Key].get(Bytes) ? Figure() : Bytes;
  };
  RustcRow R;
  R.Name = Name;
  R.Ns = *Ns;
  R.setResident(BytesOf("rss_start"), BytesOf("rss_end"));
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

Expected<bool> RustcReader::read(StringRef Line, Input &In) {
  std::optional<RustcRow> R;
  StringRef Text = Line;
  bool HasPrefix = consumeWord(Text, "time:");
  if (HasPrefix)
    R = startsWith(skipBlanks(Text), "{") ? parseJSONRow(Text)
                                          : parseTextRow(Text);
  if (R && R->IsDoubtful && !Run &&
      !startsWith(skipBlanks(In.peekLine()), "time:"))
    return false;
  if (!R) {
    if (Run && isElision(Line)) {
      In.noteExcerpt(Line);
      Run->IsTrimmed = true;
    }
    if (!(HasPrefix && Run) && !Line.contains("; rss: ") &&
        !Line.contains("time: {\"pass\""))
      return false;
    In.noteGarbled(Line);
    return true;
  }

  PeakBytes = std::max(PeakBytes, R->ResidentBytes);
  if (R->Name == "total") {
    phasetime::detail::addInto(TotalNs, R->Ns);
    Run.reset();
    return true;
  }
  if (!Run)
    Run.emplace();
  Run->add(*R, Line);
  SawFrontEnd |= Run->BeganAtTop || R->Name.contains("expand_crate");
  Rows.addInclusive("", *R);
  return true;
}

Error RustcReader::finish(Input &In) {
  if (!Run && !TotalNs)
    return Error::success();
  if (Run && Run->IsOld) {
    if (!Run->HasLinked || !Run->BeganAtTop)
      In.noteExcerpt(Run->LastLine);
  } else if (Run) {
    if (Error E =
            In.noteMissingEnd(Run->LastLine, Run->IsTrimmed || !Run->BeganAtTop,
                              "a rustc report, before its 'total' row"))
      return E;
  }
  uint64_t Ns = saturatingAdd(TotalNs.value_or(0), Run ? Run->totalNs() : 0);
  Profile P = std::move(Rows).finish(source::Rustc, Ns, source::RustcMemory);
  if (!Run)
    P.ElapsedNs = Ns;
  P.PeakMemoryBytes = PeakBytes;
  // Without nesting, the rows give only a lower bound of the total.
  P.Origin.NestingLost = Run && Run->hasLostNesting();
  P.Origin.Partial = P.Origin.NestingLost || !SawFrontEnd;
  In.noteHostOfPasses(Ns);
  In.addReport(std::move(P));
  return Error::success();
}

std::unique_ptr<TextReader> importer::createRustcTimePassesReader() {
  return std::make_unique<RustcReader>();
}
