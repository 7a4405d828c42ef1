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
#include "Import/Input/Tokens.h"
#include "Profile/FieldLists.h"
#include "Profile/Filter.h"
#include "Profile/SubjectSum.h"

#include "llvm/ADT/DenseMap.h"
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

/// Reads one object as any stored type, by that type's list of fields. A member
/// that is missing or null leaves its target alone.
class FieldReader {
public:
  FieldReader(JSONObject Object, StoredDocument &Document)
      : Object(Object), Document(Document) {}

  template <typename T> void fields(T &Target) {
    field::list(field::Of<T>(),
                [&](std::string_view Key, auto Member, unsigned Traits) {
                  if (Traits & field::Required)
                    require(Key, Target.*Member);
                  else
                    read(Key, Target.*Member);
                });
  }
  template <typename T> void require(StringRef Key, T &Target) {
    if (!find(Key))
      fail(Key, "is missing");
    read(Key, Target);
  }

  void read(StringRef Key, Figure &Target);
  void read(StringRef Key, uint64_t &Target);
  std::optional<JSONValue> find(StringRef Key) const;
  void fail(StringRef Key, const Twine &Cause);

private:
  void read(StringRef Key, bool &Target);
  void read(StringRef Key, std::string &Target);
  void read(StringRef Key, Outcome &Result);
  void read(StringRef Key, MisuseKind &Kind);
  void read(StringRef Key, std::set<std::string> &Target);
  void read(StringRef Key, std::set<Metric> &Metrics);
  void read(StringRef Key, std::vector<uint64_t> &Series);
  void read(StringRef Key, std::map<uint64_t, uint64_t> &Runs);
  void read(StringRef Key, CallTree &Tree);
  template <typename T> void read(StringRef Key, T &Target) {
    visit(Key, find(Key), [&](FieldReader &J) { J.members(Target); });
  }
  template <typename T> void read(StringRef Key, std::optional<T> &Target) {
    visit(Key, find(Key), [&](FieldReader &J) { J.members(Target.emplace()); });
  }
  template <typename T> void read(StringRef Key, std::vector<T> &List) {
    objects(Key, [&](FieldReader &J) { J.members(List.emplace_back()); });
  }
  template <typename T, typename Order>
  void read(StringRef Key, std::map<std::string, T, Order> &Map) {
    objects(Key, [&](FieldReader &J) {
      std::string Name;
      T Value;
      J.read(field::keyOf(field::Of<T>()), Name);
      J.members(Value);
      if (Document.Fault.empty())
        field::combine(Map[Name], Value);
    });
  }

  template <typename T> void members(T &Target) { fields(Target); }
  void members(Histogram &H);
  void members(UnitActivity &A);
  void members(PhaseDuration &Part);
  PhaseIndex readPhase();

  using Visitor = function_ref<void(FieldReader &)>;
  /// Calls \p Visit on \p Value, an object that is a member or an element.
  void visit(StringRef Key, std::optional<JSONValue> Value, Visitor Visit,
             Figure Index = {});
  /// Each calls \p Visit on the elements of a member that is an array.
  void elements(StringRef Key, function_ref<void(JSONValue)> Visit);
  void objects(StringRef Key, Visitor Visit);
  std::string pathOf(StringRef Key) const;

  JSONObject Object;
  StoredDocument &Document;
  /// Where this object stands.
  const FieldReader *Outer = nullptr;
  StringRef OwnKey;
  Figure OwnIndex;
};

} // namespace

std::optional<JSONValue> FieldReader::find(StringRef Key) const {
  for (auto Member : Object)
    if (StringRef(Member.key) == Key && !Member.value.is_null())
      return Member.value;
  return std::nullopt;
}

std::string FieldReader::pathOf(StringRef Key) const {
  if (!Outer)
    return Key.str();
  std::string Path = Outer->pathOf(OwnKey);
  if (OwnIndex)
    Path += "[" + std::to_string(*OwnIndex) + "]";
  return Path + "." + Key.str();
}

void FieldReader::fail(StringRef Key, const Twine &Cause) {
  if (Document.Fault.empty())
    Document.Fault = (pathOf(Key) + " " + Cause).str();
}

void FieldReader::visit(StringRef Key, std::optional<JSONValue> Value,
                        Visitor Visit, Figure Index) {
  if (!Value)
    return;
  FieldReader Inner({}, Document);
  if (Value->get(Inner.Object))
    return fail(Key, Index ? "must hold objects" : "must be an object");
  Inner.Outer = this;
  Inner.OwnKey = Key;
  Inner.OwnIndex = Index;
  Visit(Inner);
}

void FieldReader::elements(StringRef Key, function_ref<void(JSONValue)> Visit) {
  std::optional<JSONValue> Value = find(Key);
  JSONArray Array;
  if (!Value)
    return;
  if (Value->get(Array))
    return fail(Key, "must be an array");
  for (JSONValue Element : Array)
    if (Document.Fault.empty())
      Visit(Element);

  if (Outer || !Document.LongArrays || !Document.LongArrays->count(Key))
    return;
  Expected<const char *> End = JSONParser().forEachElement(
      Document.LongArrays->lookup(Key), *Document.In, [&](JSONValue Element) {
        if (Document.Fault.empty())
          Visit(Element);
        return Error::success();
      });
  if (!End)
    fail(Key, "is damaged at " + toString(End.takeError()));
}

void FieldReader::objects(StringRef Key, Visitor Visit) {
  uint64_t Index = 0;
  elements(Key, [&](JSONValue Value) { visit(Key, Value, Visit, Index++); });
}

void FieldReader::read(StringRef Key, Figure &Target) {
  std::optional<JSONValue> Value = find(Key);
  if (!Value)
    return;
  // A script that scales a profile leaves fractions.
  if (uint64_t Whole; !Value->get(Whole))
    Target = Whole;
  else if (auto Rounded = toNanoseconds(*Value, 1); Rounded && *Rounded >= 0)
    Target = *Rounded;
  else
    fail(Key, "must be a number from 0 to 2^64-1");
}

void FieldReader::read(StringRef Key, uint64_t &Target) {
  Figure Value;
  read(Key, Value);
  Target = Value.value_or(Target);
}

void FieldReader::read(StringRef Key, bool &Target) {
  if (std::optional<JSONValue> Value = find(Key); Value && Value->get(Target))
    fail(Key, "must be true or false");
}

void FieldReader::read(StringRef Key, std::string &Target) {
  std::optional<JSONValue> Value = find(Key);
  if (std::string_view Text; Value && !Value->get(Text))
    Target = Text;
  else if (Value)
    fail(Key, "must be a string");
}

void FieldReader::read(StringRef Key, Outcome &Result) {
  std::string Name = OutcomeNames[0];
  read(Key, Name);
  std::optional<size_t> Index = indexOf(OutcomeNames, Name);
  if (!Index)
    fail(Key, "must be succeeded, failed or abandoned");
  Result = Outcome(Index.value_or(0));
}

/// Stands for a kind of misuse that only a later release knows.
static constexpr auto UnknownMisuse = MisuseKind(std::size(MisuseKindNames));

void FieldReader::read(StringRef Key, MisuseKind &Kind) {
  std::string Name;
  read(Key, Name);
  std::optional<size_t> Index = indexOf(MisuseKindNames, Name);
  Kind = Index ? MisuseKind(*Index) : UnknownMisuse;
}

void FieldReader::read(StringRef Key, std::set<std::string> &Target) {
  elements(Key, [&](JSONValue Element) {
    if (std::string_view Text; !Element.get(Text))
      Target.emplace(Text);
    else
      fail(Key, "must hold strings");
  });
}

void FieldReader::read(StringRef Key, std::set<Metric> &Metrics) {
  std::set<std::string> Names;
  read(Key, Names);
  // A later release may know more metrics.
  for (const std::string &Name : Names)
    if (std::optional<size_t> Index = indexOf(MetricNames, Name))
      Metrics.insert(Metric(*Index));
}

void FieldReader::read(StringRef Key, std::vector<uint64_t> &Series) {
  elements(Key, [&](JSONValue Element) {
    uint64_t Value = 0;
    if (Element.get(Value) || Series.size() == Profile::MaxSlices)
      return fail(Key, "must hold at most " + Twine(Profile::MaxSlices) +
                           " whole numbers");
    Series.push_back(Value);
  });
  Series.shrink_to_fit();
}

void FieldReader::read(StringRef Key, std::map<uint64_t, uint64_t> &Runs) {
  objects(Key, [&](FieldReader &Run) {
    uint64_t Id = 0;
    Run.require("id", Id);
    Run.read("taken_unix_ns", Runs[Id]);
  });
}

void FieldReader::read(StringRef Key, CallTree &Tree) {
  std::vector<uint32_t> Depths;
  objects(Key, [&](FieldReader &J) {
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
    Node.Phase = J.readPhase();
    J.fields(Node);
  });
}

void FieldReader::members(Histogram &H) {
  require("count", H.Count);
  read("sum_ns", H.SumNs);
  read("min_ns", H.MinNs);
  read("max_ns", H.MaxNs);
  uint64_t Counted = 0;
  elements("buckets", [&](JSONValue Pair) {
    uint64_t Bucket, Count;
    if (Pair.at(0).get(Bucket) || Pair.at(1).get(Count) ||
        Bucket >= Histogram::NumBuckets)
      return fail("buckets", "must hold pairs of a bucket below " +
                                 Twine(Histogram::NumBuckets) + " and a count");
    H.Buckets[Bucket] = saturatingAdd(H.Buckets[Bucket], Count);
    Counted = saturatingAdd(Counted, Count);
  });
  if (Counted != H.Count)
    fail("count", "is not the sum of the buckets");
  if (H.MinNs > H.MaxNs)
    fail("min_ns", "is above max_ns");
  if (!H.Count)
    H = Histogram();
}

void FieldReader::members(UnitActivity &A) {
  fields(A);
  if (!isPowerOf2_64(A.IntervalNs) ||
      A.IntervalNs - 1 > UINT64_MAX / UnitActivity::MaxSlices)
    fail("interval_ns", "must be a power of two, up to 2^57");
}

void FieldReader::members(PhaseDuration &Part) {
  Part.Phase = readPhase();
  require("ns", Part.Ns);
}

PhaseIndex FieldReader::readPhase() {
  if (Document.Named) {
    std::string Name, Group;
    require("name", Name);
    read("group", Group);
    return Document.Named->intern(Name, Group);
  }
  uint64_t Index = 0;
  require("phase", Index);
  if (Index >= Document.Listed->size())
    fail("phase", "is " + Twine(Index) + ", which is no index into phases");
  return Index;
}

std::string importer::readLogLine(JSONObject Line, Figure &NumDropped,
                                  UnitRecord &Unit, PhaseTable &Phases) {
  StoredDocument Document = {nullptr, &Phases};
  FieldReader J(Line, Document);
  J.read("dropped_units", NumDropped);
  if (!NumDropped)
    J.fields(Unit);
  return std::move(Document.Fault);
}

/// Names that were not UTF-8 may have become equal, and so may their nodes.
static void foldEqualPhases(Profile &P) {
  DenseMap<std::pair<StringRef, StringRef>, PhaseIndex> Firsts;
  std::vector<PhaseIndex> PhaseMap;
  std::vector<bool> IsFirst;
  for (const PhaseTotals &From : P.Phases) {
    auto [First, IsNew] =
        Firsts.try_emplace({From.Name, From.Group}, PhaseMap.size());
    PhaseMap.push_back(First->second);
    IsFirst.push_back(IsNew);
    if (IsNew)
      continue;
    PhaseTotals &To = P.Phases[First->second];
    field::combine(To, From);
    append_range(To.SlowestUnits, From.SlowestUnits);
    overlay(To.SeriesNs, 1, From.SeriesNs, 1);
  }
  forEachPhaseUse(P, [&](PhaseIndex &I) { I = PhaseMap[I]; });
  erasePhases(P, IsFirst);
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

Error importer::addStoredProfile(JSONValue Root, const char *Place, Input &In,
                                 const JSONParser::MemberPlaces *LongArrays) {
  JSONObject Object;
  if (Root.get(Object))
    return In.error(Place, "a profile must be an object");
  Profile P;
  StoredDocument Document = {&P.Phases, nullptr, &In, LongArrays};
  FieldReader J(Object, Document);
  uint64_t Version = NewestVersion;
  J.require("version", Version);
  if (Version > NewestVersion)
    return In.error(Place, "format version " + Twine(Version) +
                               " is newer than this tool reads (" +
                               Twine(NewestVersion) + "); upgrade phasetime");
  if (!Version)
    J.fail("version", "must be at least 1");

  J.fields(P);
  if (P.SeriesIntervalNs == 0U)
    J.fail("series_interval_ns", "must be more than 0");
  if (!Document.Fault.empty())
    return In.error(Place, "in this profile, " + Document.Fault);

  foldEqualPhases(P);
  if (!J.find("total_ns"))
    P.TotalNs = leastTotalNs(P.Phases);
  eraseIf(P.MisusedPhases,
          [](const MisuseRecord &M) { return M.Kind == UnknownMisuse; });
  inferSubjectCuts(P);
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
      return !Key.inArray() && Key.Name == "format" &&
             startsWith(Key.Value, "\"phasetime\"");
    },
    readDocument};
