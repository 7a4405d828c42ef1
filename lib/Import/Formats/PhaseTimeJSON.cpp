//===- PhaseTimeJSON.cpp - Our stored format ------------------------------===//
//
// docs/json.md describes it. Unknown keys are ignored, so that later releases
// can add some. Reports trust a profile's indices, so all are checked here.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats.h"
#include "Import/Input/Limits.h"
#include "Import/Input/Text.h"
#include "Import/JSON/JSONFields.h"
#include "Profile/Fields.h"
#include "Profile/Filter.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

static constexpr uint64_t NewestVersion = 1;

/// Returns the position of \p Name in \p Names.
static std::optional<size_t> indexOf(ArrayRef<const char *> Names,
                                     StringRef Name) {
  const auto *It = llvm::find(Names, Name);
  return It == Names.end() ? std::nullopt
                           : std::optional<size_t>(It - Names.begin());
}

static void readFigures(JSONFields &J, Figures &F) {
  for (const FigureField &Field : FigureFields)
    J.read(Field.Key, F.*Field.Member);
}

static void readHistogram(JSONFields &J, Histogram &Target) {
  Histogram H;
  J.require("count", H.Count);
  J.read("sum_ns", H.SumNs);
  J.read("min_ns", H.MinNs);
  J.read("max_ns", H.MaxNs);
  uint64_t Counted = 0;
  J.elements("buckets", [&](JSONValue Pair) {
    uint64_t Bucket, Count;
    if (Pair.at(0).get(Bucket) || Pair.at(1).get(Count) ||
        Bucket >= Histogram::NumBuckets)
      return J.fail("buckets", "must hold pairs of a bucket below " +
                                   Twine(Histogram::NumBuckets) +
                                   " and a count");
    H.Buckets[Bucket] = saturatingAdd(H.Buckets[Bucket], Count);
    Counted = saturatingAdd(Counted, Count);
  });
  if (Counted != H.Count)
    J.fail("count", "is not the sum of the buckets");
  if (H.MinNs > H.MaxNs)
    J.fail("min_ns", "is above max_ns");
  Target.add(H);
}

static void readOrigin(JSONFields &J, Provenance &Origin) {
  J.read("sources", Origin.Sources);
  J.read("clocks", Origin.Clocks);
  J.read("modes", Origin.Modes);
  J.read("memory_sources", Origin.MemorySources);
  J.read("cpu_models", Origin.CpuModels);
  J.read("min_mhz", Origin.MinMHz);
  J.read("max_mhz", Origin.MaxMHz);
  std::set<std::string> Metrics;
  J.read("metrics", Metrics);
  // A later release may know more metrics.
  for (const std::string &Name : Metrics)
    if (std::optional<size_t> Index = indexOf(MetricNames, Name))
      Origin.Metrics.insert(Metric(*Index));
}

static void readProcess(JSONFields &J, ProcessInfo &Process) {
  J.read("id", Process.Id);
  J.read("program", Process.Program);
  J.read("host", Process.HostName);
  J.read("start_unix_ns", Process.StartUnixNs);
  J.read("taken_unix_ns", Process.TakenUnixNs);
  J.read("interval_ns", Process.IntervalNs);
  J.read("finished", Process.Finished);
}

static void readUnitKind(JSONFields &J, Profile &P) {
  std::string Kind;
  UnitTotals Totals;
  J.read("kind", Kind);
  J.read("failed", Totals.Failed);
  J.read("abandoned", Totals.Abandoned);
  J.read("input_size", Totals.InputSize);
  J.read("output_size", Totals.OutputSize);
  J.object("latency", [&](JSONFields &H) { readHistogram(H, Totals.Latency); });
  phasetime::detail::addInto(P.UnitKinds[Kind], Totals);
}

static void readCounter(JSONFields &J, CounterValue &Counter) {
  J.require("name", Counter.Name);
  J.read("group", Counter.Group);
  J.read("description", Counter.Description);
  J.require("value", Counter.Value);
}

namespace {
/// Reads the parts that refer to phases.
class ProfileReader {
public:
  Profile read(JSONFields &J);

private:
  void readPhase(JSONFields &J);
  PhaseIndex readPhaseIndex(JSONFields &J);
  CallTree readTree(JSONFields &J);
  std::vector<PhaseDuration> readDurations(JSONFields &J, StringRef Key);
  void readThread(JSONFields &J, ThreadRecord &Thread);
  void readUnit(JSONFields &J, UnitRecord &Unit);

  PhaseTable Phases;
  /// From the file's indices. Names that were not UTF-8 may have become equal.
  std::vector<PhaseIndex> PhaseMap;
};
} // namespace

void ProfileReader::readPhase(JSONFields &J) {
  std::string Name, Group;
  Figures F;
  J.require("name", Name);
  J.read("group", Group);
  readFigures(J, F);
  PhaseMap.push_back(Phases.intern(Name, Group));
  PhaseTotals &Phase = Phases[PhaseMap.back()];
  phasetime::detail::addInto(Phase, F);
  J.object("latency", [&](JSONFields &H) {
    readHistogram(H, Phase.Latency ? *Phase.Latency : Phase.Latency.emplace());
  });
}

PhaseIndex ProfileReader::readPhaseIndex(JSONFields &J) {
  uint64_t Index = 0;
  J.require("phase", Index);
  if (Index < PhaseMap.size())
    return PhaseMap[Index];
  J.fail("phase", "is " + Twine(Index) + ", which is no index into phases");
  return 0;
}

CallTree ProfileReader::readTree(JSONFields &Owner) {
  struct Place {
    uint32_t Node, Depth;
  };
  std::vector<Place> Places;
  TreeBuilder Tree;
  Owner.objects("tree", [&](JSONFields &J) {
    Figure Parent;
    bool Recursive = false;
    Figures F;
    J.read("parent", Parent);
    J.read("recursive", Recursive);
    readFigures(J, F);
    if (Parent && *Parent >= Places.size())
      return J.fail("parent", "must be the index of an earlier node");
    Place Above = Parent ? Places[*Parent] : Place{TreeNode::NoParent, 0};
    if (Above.Depth == MaxTreeDepth)
      return J.fail("parent", "nests the tree deeper than the limit of " +
                                  Twine(MaxTreeDepth));
    uint32_t Node = Tree.child(Above.Node, readPhaseIndex(J), Recursive);
    phasetime::detail::addInto(Tree[Node], F);
    Places.push_back({Node, Above.Depth + 1});
  });
  return std::move(Tree).take();
}

std::vector<PhaseDuration> ProfileReader::readDurations(JSONFields &Owner,
                                                        StringRef Key) {
  std::vector<PhaseDuration> Durations;
  Owner.objects(Key, [&](JSONFields &J) {
    Durations.push_back({readPhaseIndex(J)});
    J.require("ns", Durations.back().Ns);
  });
  return Durations;
}

void ProfileReader::readThread(JSONFields &J, ThreadRecord &Thread) {
  J.read("name", Thread.Name);
  J.read("id", Thread.Id);
  J.read("count", Thread.Count);
  J.read("alive", Thread.Alive);
  J.read("open_unit", Thread.OpenUnit);
  Thread.OpenScopes = readDurations(J, "open_scopes");
  Thread.Tree = readTree(J);
}

void ProfileReader::readUnit(JSONFields &J, UnitRecord &Unit) {
  J.require("name", Unit.Name);
  J.read("kind", Unit.Kind);
  J.require("total_ns", Unit.TotalNs);
  J.read("input_size", Unit.InputSize);
  J.read("output_size", Unit.OutputSize);
  Unit.Phases = readDurations(J, "phases");
  std::string Result = OutcomeNames[0];
  J.read("outcome", Result);
  if (std::optional<size_t> Index = indexOf(OutcomeNames, Result))
    Unit.Result = Outcome(*Index);
  else
    J.fail("outcome", "must be succeeded, failed or abandoned");
}

Profile ProfileReader::read(JSONFields &J) {
  Profile P;
  if (!J.find("phases"))
    J.fail("phases", "is missing");
  J.objects("phases", [&](JSONFields &Phase) { readPhase(Phase); });
  P.Phases = std::move(Phases).take();
  P.Tree = readTree(J);
  J.objects("threads",
            [&](JSONFields &T) { readThread(T, P.Threads.emplace_back()); });
  J.objects("units",
            [&](JSONFields &U) { readUnit(U, P.Units.emplace_back()); });
  J.objects("unit_kinds", [&](JSONFields &Kind) { readUnitKind(Kind, P); });
  J.objects("counters",
            [&](JSONFields &C) { readCounter(C, P.Counters.emplace_back()); });

  P.TotalNs = leastTotalNs(P.Phases);
  J.read("total_ns", P.TotalNs);
  J.read("elapsed_ns", P.ElapsedNs);
  J.read("overhead_ns", P.OverheadNs);
  J.read("samples", P.Samples);
  J.object("origin", [&](JSONFields &O) { readOrigin(O, P.Origin); });
  J.object("process",
           [&](JSONFields &Info) { readProcess(Info, P.Process.emplace()); });
  J.object("misuse", [&](JSONFields &Counts) {
    for (const MisuseField &Field : MisuseFields)
      Counts.read(Field.Key, P.Misuse.*Field.Member);
  });
  J.read("num_inputs", P.NumInputs);
  J.objects("slowest_inputs", [&](JSONFields &Entry) {
    InputRecord &Record = P.SlowestInputs.emplace_back();
    Entry.require("name", Record.Name);
    Entry.require("total_ns", Record.TotalNs);
  });
  return P;
}

static Error readDocument(const JSONKey &Key, Input &In) {
  JSONParser Parser;
  Expected<JSONValue> Root = Parser.parseDocument(Key.Document, In);
  if (!Root)
    return Root.takeError();
  std::string Fault;
  JSONFields J(Root->get_object().value_unsafe(), Fault);
  uint64_t Version = NewestVersion;
  J.require("version", Version);
  if (Version > NewestVersion)
    return In.error(Key.Document, "format version " + Twine(Version) +
                                      " is newer than this tool reads (" +
                                      Twine(NewestVersion) +
                                      "); upgrade phasetime");
  if (!Version)
    J.fail("version", "must be at least 1");

  Profile P = ProfileReader().read(J);
  if (J.failed())
    return In.error(Key.Document, "in this profile, " + Fault);
  In.addReport(std::move(P));
  return Error::success();
}

const JSONFormat importer::PhaseTimeJSONFormat = {
    [](const JSONKey &Key) {
      return !Key.inArray() && Key.Name == "format" &&
             startsWith(Key.Value, "\"phasetime\"");
    },
    readDocument};
