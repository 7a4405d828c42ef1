//===- PhaseTimeJSON.cpp - Our stored format ------------------------------===//
//
// docs/formats.md describes it. Unknown keys are ignored, so that later
// releases can add some. Reports trust a profile's indices, so all are checked
// here.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats/PhaseTimeJSON.h"
#include "Profile/FieldLists.h"
#include "Profile/Filter.h"
#include "Profile/SubjectSum.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

/// Stands for a kind of misuse that only a later release knows.
static constexpr auto UnknownMisuse = MisuseKind(std::size(MisuseKindNames));

namespace {

/// What the readers of one document's objects share.
struct StoredDocument {
  /// A profile refers to its phases by position, and a log by name.
  const std::vector<PhaseTotals> *Listed = nullptr;
  PhaseTable *Named = nullptr;
  const Input *In = nullptr;
  const JSONParser::MemberPlaces *LongArrays = nullptr;
  /// The first fault, with its path, such as "phases[2].count". Reading may go
  /// on after it, so only this needs checking.
  std::string Fault;
};

/// Reads one value as any stored type, by that type's list of fields. A member
/// that is missing or null leaves its target alone.
class FieldReader {
public:
  FieldReader(JSONValue Value, StoredDocument &Document,
              const FieldReader *Outer = nullptr, StringRef Key = "",
              Figure Index = {})
      : Value(Value), Document(Document), Outer(Outer), Key(Key), Index(Index) {
  }

  /// Reads a member of this object, and returns whether it is there.
  template <typename T>
  bool member(StringRef Name, T &Target, unsigned Traits = field::Plain) {
    std::optional<JSONValue> Member = find(Name);
    if (Member)
      FieldReader(*Member, Document, this, Name).read(Target);
    else if (Traits & field::Required)
      fail("is missing", Name);
    return Member.has_value();
  }
  template <typename T> void fields(T &Target) {
    field::list(field::Of<T>(),
                [&](std::string_view Name, auto Member, unsigned Traits) {
                  if constexpr (std::is_member_pointer_v<decltype(Member)>)
                    member(Name, Target.*Member, Traits);
                });
  }

  /// Blames the member called \p Name or else, for an element, its array.
  void fail(const Twine &Cause, StringRef Name = "") const {
    if (Document.Fault.empty())
      Document.Fault =
          ((Name.empty() ? Outer->pathOf(Key) : pathOf(Name)) + " " + Cause)
              .str();
  }

private:
  std::string pathOf(StringRef Name) const {
    if (!Outer)
      return Name.str();
    std::string Subscript = Index ? "[" + std::to_string(*Index) + "]" : "";
    return Outer->pathOf(Key) + Subscript + "." + Name.str();
  }

  std::optional<JSONValue> find(StringRef Name) const {
    JSONObject Object;
    if (Value.get(Object)) {
      fail(Index ? "must hold objects" : "must be an object");
      return std::nullopt;
    }
    for (auto Member : Object)
      if (StringRef(Member.key) == Name && !Member.value.is_null())
        return Member.value;
    return std::nullopt;
  }

  /// Calls \p Visit on each element of this array.
  void elements(function_ref<void(FieldReader)> Visit) {
    uint64_t Next = 0;
    auto VisitOne = [&](JSONValue Element) {
      if (Document.Fault.empty())
        Visit(FieldReader(Element, Document, Outer, Key, Next++));
    };
    JSONArray Array;
    if (Value.get(Array))
      return fail("must be an array");
    for (JSONValue Element : Array)
      VisitOne(Element);

    if (Outer->Outer || !Document.LongArrays ||
        !Document.LongArrays->count(Key))
      return;
    Expected<const char *> End = JSONParser().forEachElement(
        Document.LongArrays->lookup(Key), *Document.In, [&](JSONValue Element) {
          VisitOne(Element);
          return Error::success();
        });
    if (!End)
      fail("is damaged at " + toString(End.takeError()));
  }

  /// Returns the position of this string in \p Names, or else their number.
  size_t positionIn(ArrayRef<const char *> Names) {
    std::string Name;
    read(Name);
    return llvm::find(Names, Name) - Names.begin();
  }

  PhaseIndex readPhase() {
    if (Document.Named) {
      std::string Name, Group;
      member(field::NameKey, Name, field::Required);
      member(field::GroupKey, Group);
      return Document.Named->intern(Name, Group);
    }
    uint64_t Phase = 0;
    member(field::PhaseKey, Phase, field::Required);
    if (Phase >= Document.Listed->size())
      fail("is " + Twine(Phase) + ", which is no index into phases",
           field::PhaseKey);
    return Phase;
  }

  template <typename T> void read(T &Target) { fields(Target); }
  template <typename T> void read(std::optional<T> &Target) {
    read(Target.emplace());
  }
  template <typename T> void read(std::vector<T> &List) {
    elements([&](FieldReader J) { J.read(List.emplace_back()); });
  }
  template <typename T, typename Order>
  void read(std::map<std::string, T, Order> &Map) {
    elements([&](FieldReader J) {
      std::string Name;
      T Totals;
      J.member(field::keyOf(field::Of<T>()), Name);
      J.read(Totals);
      if (Document.Fault.empty())
        field::combine(Map[Name], Totals);
    });
  }

  void read(uint64_t &Target) {
    if (!Value.get(Target))
      return;
    // A script that scales a profile leaves fractions.
    if (auto Rounded = toScaled(Value, 1); Rounded && *Rounded >= 0)
      Target = *Rounded;
    else
      fail("must be a number from 0 to 2^64-1");
  }

  void read(bool &Target) {
    if (Value.get(Target))
      fail("must be true or false");
  }

  void read(std::string &Target) {
    if (std::string_view Text; !Value.get(Text))
      Target = Text;
    else
      fail(Index ? "must hold strings" : "must be a string");
  }

  void read(std::set<std::string> &Set) {
    std::vector<std::string> List;
    read(List);
    Set.insert(List.begin(), List.end());
  }

  void read(Outcome &Result) {
    if (size_t I = positionIn(OutcomeNames); I != std::size(OutcomeNames))
      Result = Outcome(I);
    else
      fail("must be succeeded, failed or abandoned");
  }

  void read(MisuseKind &Kind) {
    Kind = MisuseKind(positionIn(MisuseKindNames));
  }

  void read(std::set<Metric> &Metrics) {
    elements([&](FieldReader J) {
      // A later release may know more metrics.
      if (size_t I = J.positionIn(MetricNames); I != std::size(MetricNames))
        Metrics.insert(Metric(I));
    });
  }

  void read(std::vector<uint64_t> &Series) {
    elements([&](FieldReader J) {
      if (J.Value.get(Series.emplace_back()) ||
          Series.size() > Profile::MaxSlices)
        fail("must hold at most " + Twine(Profile::MaxSlices) +
             " whole numbers");
    });
    Series.shrink_to_fit();
  }

  void read(std::map<uint64_t, uint64_t> &Runs) {
    std::vector<field::StoredRun> List;
    read(List);
    Runs.insert(List.rbegin(), List.rend());
  }

  void read(CallTree &Tree) {
    std::vector<uint32_t> Depths;
    elements([&](FieldReader J) {
      Figure Parent;
      if (J.member(field::ParentKey, Parent) && *Parent >= Depths.size())
        return J.fail("must be the index of an earlier node", field::ParentKey);
      Depths.push_back(Parent ? Depths[*Parent] + 1 : 1);
      if (Depths.back() > MaxTreeDepth)
        return J.fail("nests the tree deeper than the limit of " +
                          Twine(MaxTreeDepth),
                      field::ParentKey);
      TreeNode &Node = Tree.emplace_back();
      Node.Parent = Parent.value_or(TreeNode::NoParent);
      Node.Phase = J.readPhase();
      J.fields(Node);
    });
  }

  void read(decltype(Histogram::Buckets) &Buckets) {
    elements([&](FieldReader Pair) {
      uint64_t Bucket, Count;
      if (Pair.Value.at(0).get(Bucket) || Pair.Value.at(1).get(Count) ||
          Bucket >= Histogram::NumBuckets)
        return fail("must hold pairs of a bucket below " +
                    Twine(Histogram::NumBuckets) + " and a count");
      Buckets[Bucket] = saturatingAdd(Buckets[Bucket], Count);
    });
  }

  void read(Histogram &H) {
    fields(H);
    uint64_t Counted = 0;
    for (auto [Bucket, Count] : H.Buckets)
      Counted = saturatingAdd(Counted, Count);
    if (Counted != H.Count)
      fail("is not the sum of the buckets", "count");
    if (H.MinNs > H.MaxNs)
      fail("is above max_ns", "min_ns");
    if (!H.Count)
      H = Histogram();
  }

  void read(UnitActivity &A) {
    fields(A);
    if (!isPowerOf2_64(A.IntervalNs) ||
        A.IntervalNs - 1 > UINT64_MAX / UnitActivity::MaxSlices)
      fail("must be a power of two, up to 2^57", "interval_ns");
  }

  void read(PhaseDuration &Part) {
    Part.Phase = readPhase();
    fields(Part);
  }

  JSONValue Value;
  StoredDocument &Document;
  /// The object that has this value, or its array, under Key.
  const FieldReader *Outer;
  StringRef Key;
  Figure Index;
};
} // namespace

std::string importer::readLogLine(JSONValue Line, Figure &NumDropped,
                                  UnitRecord &Unit, PhaseTable &Phases) {
  StoredDocument Document = {nullptr, &Phases};
  FieldReader J(Line, Document);
  if (!J.member(field::DroppedUnitsKey, NumDropped))
    J.fields(Unit);
  return std::move(Document.Fault);
}

/// Names that were not UTF-8 may have become equal, and so may their nodes.
static void foldEqualPhases(Profile &P) {
  PhaseTable Folded;
  std::vector<PhaseIndex> PhaseMap;
  PhaseMap.reserve(P.Phases.size());
  for (const PhaseTotals &From : P.Phases)
    PhaseMap.push_back(Folded.add(From));
  P.Phases = std::move(Folded).take();
  mapPhases(P, PhaseMap);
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

Error importer::addStoredProfile(JSONValue Root, const char *Place, Input &In,
                                 const JSONParser::MemberPlaces *LongArrays) {
  if (!Root.is_object())
    return In.error(Place, "a profile must be an object");
  Profile P;
  StoredDocument Document = {&P.Phases, nullptr, &In, LongArrays};
  FieldReader J(Root, Document);
  uint64_t Version = StoredVersion;
  J.member(field::VersionKey, Version, field::Required);
  if (Version > StoredVersion)
    return In.error(Place, "format version " + Twine(Version) +
                               " is newer than this tool reads (" +
                               Twine(StoredVersion) + "); upgrade phasetime");
  if (!Version)
    J.fail("must be at least 1", field::VersionKey);

  J.fields(P);
  if (P.SeriesIntervalNs == 0U)
    J.fail("must be more than 0", "series_interval_ns");
  if (!Document.Fault.empty())
    return In.error(Place, "in this profile, " + Document.Fault);

  foldEqualPhases(P);
  if (!J.member("total_ns", P.TotalNs))
    P.TotalNs = leastTotalNs(P.Phases);
  eraseIf(P.MisusedPhases,
          [](const MisuseRecord &M) { return M.Kind == UnknownMisuse; });
  inferSubjectCuts(P);
  canonicalize(P);
  In.addReport(std::move(P));
  return Error::success();
}

static Error readDocument(const JSONKey &Key, Input &In) {
  JSONParser Parser;
  JSONParser::MemberPlaces LongArrays;
  Expected<JSONValue> Root = Parser.parseOutline(Key.Document, In, LongArrays);
  if (!Root)
    return Root.takeError();
  return addStoredProfile(*Root, Key.Document, In, &LongArrays);
}

const JSONFormat importer::PhaseTimeJSONFormat = {
    [](const JSONKey &Key) {
      return !Key.inArray() && Key.Name == field::FormatKey &&
             startsWith(Key.Value, '"' + std::string(StoredFormat) + '"');
    },
    readDocument};
