//===- PhaseTimeJSON.cpp - Our stored format ------------------------------===//
//
// docs/formats.md describes it. Unknown keys are ignored, so that later
// releases can add some. Reports trust a profile's indices, so all are checked
// here.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats/PhaseTimeJSON.h"
#include "Import/Formats.h"
#include "Import/Input/Limits.h"
#include "Import/Input/Text.h"
#include "Profile/FieldLists.h"
#include "Profile/Filter.h"
#include "Profile/SubjectSum.h"

#include "llvm/Support/MathExtras.h"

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

namespace {

/// Reads any stored type, by its list of fields.
class FieldReader {
public:
  /// Reads a profile, which refers to \p Phases by position.
  explicit FieldReader(const std::vector<PhaseTotals> &Phases)
      : Listed(&Phases) {}
  /// Reads a log, whose lines name their phases.
  explicit FieldReader(PhaseTable &Phases) : Named(&Phases) {}

  template <typename T> void fields(JSONFields &J, T &Object) {
    field::list(field::Of<T>(),
                [&](std::string_view Key, auto Member, unsigned Traits) {
                  if (Traits & field::Required && !J.find(Key))
                    J.fail(Key, "is missing");
                  member(J, Key, Object.*Member);
                });
  }

private:
  template <typename T> void member(JSONFields &J, StringRef Key, T &Target) {
    if constexpr (std::is_class_v<T>)
      J.object(Key, [&](JSONFields &Inner) { members(Inner, Target); });
    else
      J.read(Key, Target);
  }
  void member(JSONFields &J, StringRef Key, Figure &F) { J.read(Key, F); }
  void member(JSONFields &J, StringRef Key, std::string &S) { J.read(Key, S); }
  void member(JSONFields &J, StringRef Key, std::set<std::string> &Set) {
    J.read(Key, Set);
  }
  template <typename T>
  void member(JSONFields &J, StringRef Key, std::optional<T> &Target) {
    J.object(Key, [&](JSONFields &Inner) { members(Inner, Target.emplace()); });
  }
  template <typename T>
  void member(JSONFields &J, StringRef Key, std::vector<T> &List) {
    J.objects(Key,
              [&](JSONFields &Inner) { members(Inner, List.emplace_back()); });
  }
  template <typename T, typename Order>
  void member(JSONFields &J, StringRef Key,
              std::map<std::string, T, Order> &Map) {
    J.objects(Key, [&](JSONFields &Entry) {
      std::string Name;
      T Value;
      Entry.read(field::keyOf(field::Of<T>()), Name);
      members(Entry, Value);
      if (!Entry.failed())
        field::combine(Map[Name], Value);
    });
  }
  void member(JSONFields &J, StringRef Key, Outcome &Result);
  void member(JSONFields &J, StringRef Key, MisuseKind &Kind);
  void member(JSONFields &J, StringRef Key, std::set<Metric> &Metrics);
  void member(JSONFields &J, StringRef Key, std::vector<uint64_t> &Series);
  void member(JSONFields &J, StringRef Key, std::map<uint64_t, uint64_t> &Runs);
  void member(JSONFields &J, StringRef Key, CallTree &Tree);

  template <typename T> void members(JSONFields &J, T &Object) {
    fields(J, Object);
  }
  void members(JSONFields &J, Histogram &H);
  void members(JSONFields &J, UnitActivity &A);
  void members(JSONFields &J, PhaseDuration &Part);
  PhaseIndex readPhase(JSONFields &J);

  const std::vector<PhaseTotals> *Listed = nullptr;
  PhaseTable *Named = nullptr;
};

} // namespace

/// Stands for a kind of misuse that only a later release knows.
static constexpr auto UnknownMisuse = MisuseKind(std::size(MisuseKindNames));

void FieldReader::member(JSONFields &J, StringRef Key, Outcome &Result) {
  std::string Name = OutcomeNames[0];
  J.read(Key, Name);
  std::optional<size_t> Index = indexOf(OutcomeNames, Name);
  if (!Index)
    J.fail(Key, "must be succeeded, failed or abandoned");
  Result = Outcome(Index.value_or(0));
}

void FieldReader::member(JSONFields &J, StringRef Key, MisuseKind &Kind) {
  std::string Name;
  J.read(Key, Name);
  std::optional<size_t> Index = indexOf(MisuseKindNames, Name);
  Kind = Index ? MisuseKind(*Index) : UnknownMisuse;
}

void FieldReader::member(JSONFields &J, StringRef Key,
                         std::set<Metric> &Metrics) {
  std::set<std::string> Names;
  J.read(Key, Names);
  // A later release may know more metrics.
  for (const std::string &Name : Names)
    if (std::optional<size_t> Index = indexOf(MetricNames, Name))
      Metrics.insert(Metric(*Index));
}

void FieldReader::member(JSONFields &J, StringRef Key,
                         std::vector<uint64_t> &Series) {
  J.elements(Key, [&](JSONValue Element) {
    uint64_t Value = 0;
    if (Element.get(Value) || Series.size() == Profile::MaxSlices)
      return J.fail(Key, "must hold at most " + Twine(Profile::MaxSlices) +
                             " whole numbers");
    Series.push_back(Value);
  });
}

void FieldReader::member(JSONFields &J, StringRef Key,
                         std::map<uint64_t, uint64_t> &Runs) {
  J.objects(Key, [&](JSONFields &Run) {
    uint64_t Id = 0;
    Run.require("id", Id);
    Run.read("taken_unix_ns", Runs[Id]);
  });
}

void FieldReader::member(JSONFields &Owner, StringRef Key, CallTree &Tree) {
  std::vector<uint32_t> Depths;
  Owner.objects(Key, [&](JSONFields &J) {
    Figure Parent;
    J.read("parent", Parent);
    if (Parent && *Parent >= Depths.size())
      return J.fail("parent", "must be the index of an earlier node");
    Depths.push_back(Parent ? Depths[*Parent] + 1 : 1);
    if (Depths.back() > MaxTreeDepth)
      return J.fail("parent", "nests the tree deeper than the limit of " +
                                  Twine(MaxTreeDepth));
    TreeNode &Node = Tree.emplace_back();
    Node.Parent = Parent.value_or(TreeNode::NoParent);
    Node.Phase = readPhase(J);
    fields(J, Node);
  });
}

void FieldReader::members(JSONFields &J, Histogram &H) {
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
  if (!H.Count)
    H = Histogram();
}

void FieldReader::members(JSONFields &J, UnitActivity &A) {
  fields(J, A);
  if (!isPowerOf2_64(A.IntervalNs) ||
      A.IntervalNs - 1 > UINT64_MAX / UnitActivity::MaxSlices)
    J.fail("interval_ns", "must be a power of two, up to 2^57");
}

void FieldReader::members(JSONFields &J, PhaseDuration &Part) {
  Part.Phase = readPhase(J);
  J.require("ns", Part.Ns);
}

PhaseIndex FieldReader::readPhase(JSONFields &J) {
  if (Named) {
    std::string Name, Group;
    J.require("name", Name);
    J.read("group", Group);
    return Named->intern(Name, Group);
  }
  uint64_t Index = 0;
  J.require("phase", Index);
  if (Index >= Listed->size())
    J.fail("phase", "is " + Twine(Index) + ", which is no index into phases");
  return Index;
}

void importer::readLoggedUnit(JSONFields &J, UnitRecord &Unit,
                              PhaseTable &Phases) {
  FieldReader(Phases).fields(J, Unit);
}

/// Names that were not UTF-8 may have become equal, and so may their nodes.
static void foldEqualPhases(Profile &P) {
  PhaseTable Phases;
  std::vector<PhaseIndex> PhaseMap;
  PhaseMap.reserve(P.Phases.size());
  for (const PhaseTotals &From : P.Phases) {
    PhaseMap.push_back(Phases.intern(From.Name, From.Group));
    PhaseTotals &To = Phases[PhaseMap.back()];
    field::combine(To, From);
    append_range(To.SlowestUnits, From.SlowestUnits);
    To.SeriesNs.resize(std::max(To.SeriesNs.size(), From.SeriesNs.size()));
    for (size_t I = 0; I != From.SeriesNs.size(); ++I)
      To.SeriesNs[I] = saturatingAdd(To.SeriesNs[I], From.SeriesNs[I]);
  }
  P.Phases = std::move(Phases).take();
  forEachPhaseUse(P, [&](PhaseIndex &I) { I = PhaseMap[I]; });
  forEachTree(P, [](CallTree &Tree) {
    TreeBuilder Folded;
    Folded.add(Tree);
    Tree = std::move(Folded).take();
  });
}

/// Earlier releases cut their lists of subjects without saying how far. They
/// kept the slowest, and a merge of theirs may have lowered any row.
static void inferSubjectCuts(Profile &P) {
  for (size_t I = 0; I != P.Subjects.size(); ++I) {
    const SubjectTotals &Rest = P.Subjects[I];
    if (Rest.Name != OthersName || maxUnlisted(P, Rest.Kind))
      continue;
    Figure Bound = std::max({Rest.Count, Rest.SelfNs, Figure(1)});
    if (I && P.Subjects[I - 1].Kind == Rest.Kind)
      Bound = std::max(Bound, P.Subjects[I - 1].InclusiveNs);
    P.SubjectCuts.push_back({Rest.Kind, "", Bound.value_or(1)});
    if (P.NumInputs > 1)
      for (size_t End = I; End && P.Subjects[End - 1].Kind == Rest.Kind; --End)
        P.Subjects[End - 1].MaxMissing = Bound.value_or(1);
  }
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

  Profile P;
  FieldReader(P.Phases).fields(J, P);
  if (P.SeriesIntervalNs == 0U)
    J.fail("series_interval_ns", "must be more than 0");
  if (J.failed())
    return In.error(Place, "in this profile, " + Fault);

  foldEqualPhases(P);
  if (!J.find("total_ns"))
    P.TotalNs = leastTotalNs(P.Phases);
  eraseIf(P.MisusedPhases,
          [](const MisuseRecord &M) { return M.Kind == UnknownMisuse; });
  inferSubjectCuts(P);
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
