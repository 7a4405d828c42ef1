//===- UnitLog.cpp - Our log of finished units ----------------------------===//
//
//   {"name": "f", "kind": "tier1", "outcome": "succeeded", "total_ns": 90, ...}
//   {"dropped_units": 12}
//
// docs/formats.md describes it. All the lines in a file make one report.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats/PhaseTimeJSON.h"
#include "Profile/SlowForSize.h"
#include "Profile/UnitSum.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

static bool isLogLine(StringRef Line) {
  return Line.contains("\"dropped_units\"") ||
         (Line.contains("\"outcome\"") && Line.contains("\"total_ns\"") &&
          !Line.contains("\"format\":") && !endsWith(Line, ","));
}

/// Returns where an object of the log begins in \p Line, or npos. On standard
/// output, the host's own text may stand before it.
static size_t findObject(StringRef Line) {
  size_t Start = startsWith(Line, "{") ? 0
                                       : std::min(Line.find("{\"name\""),
                                                  Line.find("{\"dropped_"));
  return isLogLine(Line.substr(Start)) ? Start : StringRef::npos;
}

/// Returns whether \p Line ends as the lines of a log do, as far as it goes.
static bool endsLikeLogLine(StringRef Line) {
  if (!endsWith(Line, "}") || Line.contains("\"format\":"))
    return false;
  std::string End;
  for (char C : Line.take_back(64))
    if (C != ' ' && !isDigit(C))
      End += C;
  for (StringRef Usual : {"\"ns\":}]}", "\"phases\":[]}", "dropped_units\":}"})
    if (endsWith(End, Usual) || endsWith(Usual, End))
      return true;
  return false;
}

/// Returns whether \p Line begins as the lines of a log do, as far as it goes.
static bool beginsLikeLogLine(StringRef Line) {
  for (StringRef Usual : {"{\"name\"", "{\"dropped_units\""})
    if (startsWith(Line, Usual) || (Line != "{" && startsWith(Usual, Line)))
      return true;
  return false;
}

namespace {
class UnitLogReader final : public TextReader {
public:
  Expected<bool> read(StringRef Line, Input &In) override {
    Line = skipBlanks(Line);
    bool WasFirst = std::exchange(IsFirstLine, false);
    // Clang's trace is one line, which takes long to search.
    if (startsWith(Line, "{\"traceEvents\""))
      return false;
    size_t Start = findObject(Line);
    if (Start == StringRef::npos) {
      // A lone brace may as well be the host's own text.
      if (endsLikeLogLine(Line) && (WasFirst || Line != "}")) {
        if (!NumHeadless++)
          FirstHeadless = In.place(Line.begin());
        // Until a log has begun, it may as well be the end of a JSON document.
        return WasFirst || HasBegun;
      }
      if (HasBegun && isElision(Line))
        In.noteExcerpt(Line);
      // A lone brace is the start of a unit only if the file ends there.
      bool IsCutAtBrace = In.from(Line.begin()) == "{";
      if (!HasBegun || !(beginsLikeLogLine(Line) || IsCutAtBrace))
        return false;
      Start = 0;
    }
    if (!Unfinished.empty())
      return make_error<StringError>(Unfinished, inconvertibleErrorCode());
    HasBegun = true;
    if (Error E = readObjects(Line.substr(Start), In))
      return E;
    return true;
  }

  Error finish(Input &In) override {
    if (!HasBegun)
      return Error::success();
    if (NumHeadless)
      In.warn("left out " + Twine(NumHeadless) +
              (NumHeadless == 1
                   ? " line of the unit log that lost its start, at "
                   : " lines of the unit log that lost their start, "
                     "the first at ") +
              FirstHeadless);
    if (!Unfinished.empty())
      In.warn("the unit log ends in the middle of a line, which is left out");

    Profile P =
        Sum.toProfile(std::move(Phases), std::move(SlowForSize).finish());
    P.UnloggedUnits = NumDropped;
    P.Origin.Partial = NumDropped || NumHeadless || !Unfinished.empty();
    P.Origin.Sources.insert(source::UnitLog);
    In.addReport(std::move(P), {}, /*IsFiltered=*/true);
    return Error::success();
  }

private:
  /// Reads the objects in \p Line. Usually there is one, and nothing else.
  Error readObjects(StringRef Line, Input &In) {
    if (std::optional<JSONValue> Root = Parser.tryParse(Line))
      return readObject(*Root, Line.begin(), In);

    for (; startsWith(Line, "{"); Line = Line.substr(findObject(Line))) {
      // A process that is still running, or was killed, may leave half a line.
      JSONExtent Extent = measureJSON(Line);
      if (Extent.Kind == JSONExtent::Truncated) {
        Unfinished = toString(
            In.error(Line.end(), "invalid JSON: this line of a unit log was "
                                 "wrapped or cut"));
        break;
      }
      Expected<JSONValue> Root = Parser.parseDocument(Line.begin(), In);
      if (!Root)
        return Root.takeError();
      if (Error E = readObject(*Root, Line.begin(), In))
        return E;
      Line = skipBlanks(Line.substr(Extent.End - Line.begin()));
      In.moveTo(Line.end());
    }
    return Error::success();
  }

  Error readObject(JSONValue Root, const char *Place, Input &In) {
    UnitRecord Unit;
    Figure Dropped;
    std::string Fault = readLogLine(Root, Dropped, Unit, Phases);
    if (!Fault.empty())
      return In.error(Place, "in this line of a unit log, " + Fault);

    if (Dropped) {
      NumDropped = saturatingAdd(NumDropped, *Dropped);
      return Error::success();
    }
    bool IsKept = In.keeps(Unit);
    SlowForSize.add(Unit, IsKept);
    if (IsKept)
      Sum.add(Unit, &Phases.list());
    return Error::success();
  }

  JSONParser Parser;
  PhaseTable Phases;
  UnitSum Sum;
  SlowForSizeFinder SlowForSize;
  uint64_t NumDropped = 0;
  bool IsFirstLine = true;
  bool HasBegun = false;
  /// The lines that have lost their start, and the place of the first.
  uint64_t NumHeadless = 0;
  std::string FirstHeadless;
  /// The error for a line that has lost its end, should it not be the last.
  std::string Unfinished;
};
} // namespace

std::unique_ptr<TextReader> importer::createUnitLogReader() {
  return std::make_unique<UnitLogReader>();
}
