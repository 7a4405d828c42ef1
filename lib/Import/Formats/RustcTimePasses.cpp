//===- RustcTimePasses.cpp - rustc's -Z time-passes -----------------------===//
//
//   time:   0.018; rss:   33MB ->   35MB (   +2MB)  parse_crate
//   time: {"pass":"parse_crate","time":0.000354704,"rss_start":34983936}
//
// Rows are inclusive, and nothing tells which lies within which.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats.h"
#include "Import/Input/RowTable.h"
#include "Import/Input/Sources.h"
#include "Import/Input/Text.h"
#include "Import/JSON/JSONParser.h"
#include "Profile/Fields.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

namespace {
struct Row {
  StringRef Name;
  int64_t Ns;
};

class RustcReader final : public TextReader {
public:
  Expected<bool> read(StringRef Line, Input &In) override;
  Error finish(Input &In) override;

private:
  std::optional<Row> parseJSONRow(StringRef Text);

  JSONParser Parser;
  RowTable Rows;
  Figure TotalNs;
  bool SawTotalLast = true;
};
} // namespace

static std::optional<Row> parseTextRow(StringRef Text) {
  std::optional<int64_t> Ns = consumeDecimal(Text, NsPerSecond);
  if (!Ns)
    return std::nullopt;
  // Where rustc cannot measure memory, only a tab marks the row as its own.
  if (consumeWord(Text, "; rss")) {
    size_t Change = Text.find("MB)"), Size = Text.find("MB");
    if (Size == StringRef::npos)
      return std::nullopt;
    Text = Text.drop_front(Change != StringRef::npos ? Change + 3 : Size + 2);
  } else if (!startsWith(Text, "\t")) {
    return std::nullopt;
  }
  StringRef Name = skipBlanks(Text);
  if (Name.size() == Text.size() || Name.contains("time:") ||
      Name.contains("MB"))
    return std::nullopt;
  return Row{Name, *Ns};
}

std::optional<Row> RustcReader::parseJSONRow(StringRef Text) {
  std::optional<JSONValue> Object = Parser.tryParse(Text);
  std::string_view Name;
  JSONValue Time;
  if (!Object || (*Object)["pass"].get(Name) || (*Object)["time"].get(Time))
    return std::nullopt;
  if (std::optional<int64_t> Ns = toNanoseconds(Time, NsPerSecond))
    return Row{Name, *Ns};
  return std::nullopt;
}

Expected<bool> RustcReader::read(StringRef Line, Input &In) {
  std::optional<Row> R;
  StringRef Text = Line;
  bool HasPrefix = consumeWord(Text, "time:");
  if (HasPrefix)
    R = startsWith(Text, " {") ? parseJSONRow(Text) : parseTextRow(Text);
  if (!R || R->Ns < 0) {
    bool Cut = HasPrefix && !SawTotalLast;
    if (!Cut && !Line.contains("; rss: ") && !Line.contains("time: {\"pass\""))
      return false;
    In.noteGarbled(Line);
    return true;
  }

  SawTotalLast = R->Name == "total";
  if (SawTotalLast)
    phasetime::detail::addInto(TotalNs, R->Ns);
  else
    Rows.addInclusive(R->Name, "", R->Ns);
  return true;
}

Error RustcReader::finish(Input &In) {
  if (!SawTotalLast)
    return In.truncated("a rustc report, before its 'total' row");
  if (TotalNs) {
    Profile P = std::move(Rows).finish(source::Rustc, *TotalNs);
    P.ElapsedNs = TotalNs;
    In.addReport(std::move(P));
  }
  return Error::success();
}

std::unique_ptr<TextReader> importer::createRustcTimePassesReader() {
  return std::make_unique<RustcReader>();
}
