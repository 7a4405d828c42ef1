//===- PhaseTimeJSON.cpp - Our stored format ------------------------------===//
//
// docs/json.md describes it. Unknown keys are ignored, so that later releases
// can add some. Reports trust a profile's indices, so all are checked here.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats/PhaseTimeJSON.h"
#include "Import/Formats.h"
#include "Import/Input/Limits.h"
#include "Import/Input/Text.h"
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
  for (const MarkField &F : MarkFields)
    J.read(F.Key, Origin.*F.Member);
  J.read("time_kinds", Origin.TimeKinds);
  J.read("resolution_ns", Origin.ResolutionNs);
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
  J.read("resets", Process.Resets);
}

/// Adds the slices of a series to \p Series.
static void readSeries(JSONFields &J, StringRef Key,
                       std::vector<uint64_t> &Series) {
  size_t Slice = 0;
  J.elements(Key, [&](JSONValue Element) {
    uint64_t Value = 0;
    if (Element.get(Value) || Slice == Profile::MaxSlices)
      return J.fail(Key, "must hold at most " + Twine(Profile::MaxSlices) +
                             " whole numbers");
    Series.resize(std::max(Series.size(), Slice + 1));
    Series[Slice] = saturatingAdd(Series[Slice], Value);
    ++Slice;
  });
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
  J.read("cpu_ns", Totals.CpuNs);
  J.object("queue_wait",
           [&](JSONFields &H) { readHistogram(H, Totals.QueueWait); });
  J.objects("reasons", [&](JSONFields &Entry) {
    std::string Reason;
    ReasonTotals Part;
    Entry.require("reason", Reason);
    Entry.require("count", Part.Count);
    Entry.read("wasted_ns", Part.WastedNs);
    phasetime::detail::addInto(Totals.Reasons[Reason], Part);
  });
  J.object("by_start", [&](JSONFields &A) {
    uint64_t &IntervalNs = Totals.ByStart.IntervalNs;
    A.require("interval_ns", IntervalNs);
    readSeries(A, "ns", Totals.ByStart.Ns);
    if (IntervalNs > UINT64_MAX / Profile::MaxSlices) {
      A.fail("interval_ns", "is too long");
      IntervalNs = 1;
    }
  });
  phasetime::detail::addInto(P.UnitKinds[Kind], Totals);
}

static void readCounter(JSONFields &J, CounterValue &Counter) {
  J.require("name", Counter.Name);
  J.read("group", Counter.Group);
  J.read("description", Counter.Description);
  J.require("value", Counter.Value);
}

static void readGauge(JSONFields &J, GaugeValue &Gauge) {
  J.require("name", Gauge.Name);
  J.read("group", Gauge.Group);
  J.read("description", Gauge.Description);
  J.require("last", Gauge.Last);
  J.require("peak", Gauge.Peak);
  readSeries(J, "series", Gauge.Series);
}

static Outcome readOutcome(JSONFields &J) {
  std::string Name = OutcomeNames[0];
  J.read("outcome", Name);
  std::optional<size_t> Index = indexOf(OutcomeNames, Name);
  if (!Index)
    J.fail("outcome", "must be succeeded, failed or abandoned");
  return Outcome(Index.value_or(0));
}

void importer::readUnitMembers(JSONFields &J, UnitRecord &Unit) {
  J.require("name", Unit.Name);
  J.read("kind", Unit.Kind);
  J.require("total_ns", Unit.TotalNs);
  Unit.Result = readOutcome(J);
  for (const auto &F : UnitFigureFields)
    J.read(F.Key, Unit.*F.Member);
  for (const auto &F : UnitTextFields)
    J.read(F.Key, Unit.*F.Member);
}

static void readShare(JSONFields &J, UnitShare &Share) {
  J.require("name", Share.Name);
  J.read("kind", Share.Kind);
  J.read("file", Share.File);
  J.require("ns", Share.Ns);
  Share.Result = readOutcome(J);
}

static void readRepeat(JSONFields &J, RepeatedUnit &Unit) {
  J.require("name", Unit.Name);
  J.read("kinds", Unit.Kinds);
  J.require("count", Unit.Count);
  J.read("total_ns", Unit.TotalNs);
  J.read("max_missing", Unit.MaxMissing);
}

static void readSubject(JSONFields &J, SubjectTotals &Subject) {
  J.require("kind", Subject.Kind);
  J.require("name", Subject.Name);
  J.read("file", Subject.File);
  for (const auto &F : SubjectFields)
    J.read(F.Key, Subject.*F.Member);
  J.read("local", Subject.IsLocal);
  J.read("max_missing", Subject.MaxMissing);
}

static void readMisuse(JSONFields &Owner, Profile &P) {
  Owner.object("misuse", [&](JSONFields &Counts) {
    for (const MisuseField &Field : MisuseFields)
      Counts.read(Field.Key, P.Misuse.*Field.Member);
  });
  Owner.objects("misused_phases", [&](JSONFields &J) {
    MisuseRecord Record;
    std::string Kind;
    J.require("kind", Kind);
    J.require("name", Record.Phase);
    J.read("group", Record.Group);
    J.read("thread", Record.Thread);
    // A later release may know more kinds.
    if (std::optional<size_t> Index = indexOf(MisuseKindNames, Kind)) {
      Record.Kind = MisuseKind(*Index);
      P.MisusedPhases.push_back(std::move(Record));
    }
  });
}

static void readInputs(JSONFields &Owner, Profile &P) {
  Owner.read("num_inputs", P.NumInputs);
  Owner.objects("slowest_inputs", [&](JSONFields &J) {
    InputRecord &Record = P.SlowestInputs.emplace_back();
    J.require("name", Record.Name);
    J.require("total_ns", Record.TotalNs);
    J.read("source_file", Record.SourceFile);
  });
  Owner.objects("runs", [&](JSONFields &J) {
    uint64_t Id = 0;
    J.require("id", Id);
    J.read("taken_unix_ns", P.Runs[Id]);
  });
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
  J.objects("slowest_units", [&](JSONFields &U) {
    readShare(U, Phase.SlowestUnits.emplace_back());
  });
  J.read("inclusive_memory_bytes", Phase.InclusiveMemoryBytes);
  J.read("inclusive_cpu_ns", Phase.InclusiveCpuNs);
  readSeries(J, "series_ns", Phase.SeriesNs);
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
  readUnitMembers(J, Unit);
  Unit.Phases = readDurations(J, "phases");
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
  J.objects("slow_for_size",
            [&](JSONFields &U) { readUnit(U, P.SlowForSize.emplace_back()); });
  J.objects("unit_kinds", [&](JSONFields &Kind) { readUnitKind(Kind, P); });
  J.objects("counters",
            [&](JSONFields &C) { readCounter(C, P.Counters.emplace_back()); });
  J.objects("gauges",
            [&](JSONFields &G) { readGauge(G, P.Gauges.emplace_back()); });
  J.objects("subjects",
            [&](JSONFields &S) { readSubject(S, P.Subjects.emplace_back()); });
  J.objects("repeated_units", [&](JSONFields &U) {
    readRepeat(U, P.RepeatedUnits.emplace_back());
  });
  J.read("repeats_are_lower_bounds", P.RepeatsAreLowerBounds);
  J.read("max_unlisted_repeats", P.MaxUnlistedRepeats);
  J.objects("subject_cuts", [&](JSONFields &C) {
    SubjectCut &Cut = P.SubjectCuts.emplace_back();
    C.require("kind", Cut.Kind);
    C.read("file", Cut.File);
    C.require("max_missing", Cut.MaxMissing);
  });
  J.objects("notes", [&](JSONFields &N) {
    ProfileNote &New = P.Notes.emplace_back();
    N.require("label", New.Label);
    N.require("text", New.Text);
    N.read("count", New.Count);
  });
  J.read("longest_elapsed_ns", P.LongestElapsedNs);
  J.read("preempted_ns", P.PreemptedNs);
  J.read("unlogged_units", P.UnloggedUnits);

  P.TotalNs = leastTotalNs(P.Phases);
  J.read("total_ns", P.TotalNs);
  J.read("elapsed_ns", P.ElapsedNs);
  J.read("total_cpu_ns", P.TotalCpuNs);
  J.read("total_memory_bytes", P.TotalMemoryBytes);
  J.read("overhead_ns", P.OverheadNs);
  J.read("samples", P.Samples);
  J.read("process_cpu_ns", P.ProcessCpuNs);
  J.read("peak_memory_bytes", P.PeakMemoryBytes);
  J.read("source_file", P.SourceFile);
  J.read("series_interval_ns", P.SeriesIntervalNs);
  if (P.SeriesIntervalNs == 0U)
    J.fail("series_interval_ns", "must be more than 0");
  J.object("origin", [&](JSONFields &O) { readOrigin(O, P.Origin); });
  J.object("process",
           [&](JSONFields &Info) { readProcess(Info, P.Process.emplace()); });
  readMisuse(J, P);
  readInputs(J, P);
  return P;
}

Expected<Profile> importer::readStoredProfile(JSONValue Root, const char *Place,
                                              Input &In) {
  JSONObject Object;
  if (Root.get(Object))
    return In.error(Place, "a profile must be an object");
  std::string Fault;
  JSONFields J(Object, Fault);
  uint64_t Version = NewestVersion;
  J.require("version", Version);
  if (Version > NewestVersion)
    return In.error(Place, "format version " + Twine(Version) +
                               " is newer than this tool reads (" +
                               Twine(NewestVersion) + "); upgrade phasetime");
  if (!Version)
    J.fail("version", "must be at least 1");

  Profile P = ProfileReader().read(J);
  if (J.failed())
    return In.error(Place, "in this profile, " + Fault);
  return P;
}

static Error readDocument(const JSONKey &Key, Input &In) {
  JSONParser Parser;
  Expected<JSONValue> Root = Parser.parseDocument(Key.Document, In);
  if (!Root)
    return Root.takeError();
  Expected<Profile> P = readStoredProfile(*Root, Key.Document, In);
  if (!P)
    return P.takeError();
  In.addReport(std::move(*P));
  return Error::success();
}

const JSONFormat importer::PhaseTimeJSONFormat = {
    [](const JSONKey &Key) {
      return !Key.inArray() && Key.Name == "format" &&
             startsWith(Key.Value, "\"phasetime\"");
    },
    readDocument};
