//===- UnitLog.cpp - Our log of finished units ----------------------------===//
//
//   {"name": "f", "kind": "tier1", "outcome": "succeeded", "total_ns": 90, ...}
//   {"dropped_units": 12}
//
// docs/json.md describes it. All the lines in a file make one report.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats.h"
#include "Import/Formats/PhaseTimeJSON.h"
#include "Import/Input/Sources.h"
#include "Import/Input/Text.h"
#include "Import/JSON/JSONOutline.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"
#include "Profile/UnitSum.h"
#include "Profile/UsualCost.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

/// A unit is slow for its size if it took this many times the usual.
static constexpr uint64_t SlowFactor = 3;

namespace {

/// A unit that has an input size, and where to read the rest of it again.
struct SizedLine {
  SizeAndTime Cost;
  const char *Begin;
  bool IsKept;
};

class UnitLogReader final : public TextReader {
public:
  Expected<bool> read(StringRef Line, Input &In) override;
  Error finish(Input &In) override;

private:
  /// Reads the object at \p Begin, which yields no unit if it counts dropped
  /// ones.
  Expected<std::optional<UnitRecord>> parse(const char *Begin, Input &In);
  Error findSlowForSize(Input &In);

  JSONParser Parser;
  PhaseTable Phases;
  UnitSum Sum;
  std::vector<UnitRecord> SlowForSize;
  std::map<std::string, std::vector<SizedLine>> SizedByKind;
  uint64_t NumDropped = 0;
  bool HasBegun = false;
  bool EndsInALine = false;
};

} // namespace

static bool isLogLine(StringRef Line) {
  return Line.contains("\"dropped_units\"") ||
         (Line.contains("\"outcome\"") && Line.contains("\"total_ns\"") &&
          !Line.contains("\"format\":") && !endsWith(Line, ","));
}

Expected<std::optional<UnitRecord>> UnitLogReader::parse(const char *Begin,
                                                         Input &In) {
  Expected<JSONValue> Root = Parser.parseDocument(Begin, In);
  if (!Root)
    return Root.takeError();
  std::string Fault;
  JSONFields J(Root->get_object().value_unsafe(), Fault);
  std::optional<UnitRecord> Unit;
  Figure Dropped;
  J.read("dropped_units", Dropped);
  if (Dropped) {
    NumDropped = saturatingAdd(NumDropped, *Dropped);
  } else {
    readUnitMembers(J, Unit.emplace());
    J.objects("phases", [&](JSONFields &Part) {
      std::string Name, Group;
      uint64_t Ns = 0;
      Part.require("name", Name);
      Part.read("group", Group);
      Part.require("ns", Ns);
      Unit->Phases.push_back({Phases.intern(Name, Group), Ns});
    });
  }
  if (J.failed())
    return In.error(Begin, "in this line of a unit log, " + Fault);
  return Unit;
}

Expected<bool> UnitLogReader::read(StringRef Line, Input &In) {
  Line = skipBlanks(Line);
  if (!startsWith(Line, "{")) {
    if (HasBegun && isElision(Line))
      In.noteExcerpt(Line);
    // On standard output, the host's own text may run into a line.
    size_t Start = std::min(Line.find("{\"name\""), Line.find("{\"dropped_"));
    if (!isLogLine(Line) || !isLogLine(Line.substr(Start)))
      return false;
    Line = Line.substr(Start);
  }
  // A process that is still running, or was killed, may leave half a line.
  if (HasBegun && In.peekLine().empty() &&
      measureJSON(Line).Kind == JSONExtent::Truncated) {
    In.warn("the unit log ends in the middle of a line, which is left out");
    return EndsInALine = true;
  }
  if (!isLogLine(Line) && !(HasBegun && startsWith(Line, "{\"name\"")))
    return false;
  HasBegun = true;

  Expected<std::optional<UnitRecord>> Parsed = parse(Line.begin(), In);
  if (!Parsed)
    return Parsed.takeError();
  std::optional<UnitRecord> &Unit = *Parsed;
  if (!Unit)
    return true;
  bool IsKept = !In.KeepUnit || In.KeepUnit(*Unit);
  // A unit that gave up tells nothing of what its size costs.
  if (Unit->InputSize && Unit->Result == Outcome::Succeeded)
    SizedByKind[Unit->Kind].push_back(
        {{*Unit->InputSize, Unit->TotalNs}, Line.begin(), IsKept});
  if (IsKept)
    Sum.add(*Unit);
  return true;
}

Error UnitLogReader::findSlowForSize(Input &In) {
  struct Outlier {
    uint64_t LostNs, UsualNs;
    const char *Begin;
  };
  std::vector<Outlier> Outliers;
  for (const auto &[Kind, Lines] : SizedByKind) {
    if (Lines.size() < UsualCost::MinUnits)
      continue;
    std::vector<SizeAndTime> Costs;
    Costs.reserve(Lines.size());
    for (const SizedLine &Line : Lines)
      Costs.push_back(Line.Cost);
    UsualCost Usual(std::move(Costs));
    for (const SizedLine &Line : Lines)
      if (uint64_t Ns = Usual.ns(Line.Cost.Size);
          Line.IsKept && Line.Cost.Ns / SlowFactor >= Ns)
        Outliers.push_back({Line.Cost.Ns - Ns, Ns, Line.Begin});
  }
  sortBy(
      Outliers,
      [](const Outlier &A, const Outlier &B) { return A.LostNs > B.LostNs; },
      Profile::MaxSlowest);

  for (const Outlier &O : Outliers) {
    Expected<std::optional<UnitRecord>> Parsed = parse(O.Begin, In);
    if (!Parsed)
      return Parsed.takeError();
    if (std::optional<UnitRecord> &Unit = *Parsed) {
      Unit->UsualNs = O.UsualNs;
      SlowForSize.push_back(std::move(*Unit));
    }
  }
  return Error::success();
}

Error UnitLogReader::finish(Input &In) {
  if (!HasBegun)
    return Error::success();
  const char *End = In.rest().begin();
  if (Error E = findSlowForSize(In))
    return E;
  In.moveTo(End);

  Profile P = Sum.toProfile(std::move(Phases), std::move(SlowForSize));
  P.UnloggedUnits = NumDropped;
  P.Origin.Partial = NumDropped || EndsInALine;
  P.Origin.Sources.insert(source::UnitLog);
  In.addReport(std::move(P), /*IsFiltered=*/true);
  return Error::success();
}

std::unique_ptr<TextReader> importer::createUnitLogReader() {
  return std::make_unique<UnitLogReader>();
}
