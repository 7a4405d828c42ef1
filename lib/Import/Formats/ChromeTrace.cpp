//===- ChromeTrace.cpp - Chrome's trace event format ----------------------===//
//
//   {"traceEvents": [{"pid": 1, "tid": 1, "ph": "X", "ts": 96749, "dur": 50,
//                     "name": "RunPass", "args": {"detail": "Expand memcmp"}}]}
//
// The array may also stand alone. Times are in microseconds.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats/TraceSpans.h"
#include "Import/Input/Sources.h"
#include "Import/Input/Text.h"
#include "Import/JSON/JSONOutline.h"
#include "Import/JSON/JSONParser.h"
#include "Profile/Fields.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

namespace {
/// The members of one event.
struct Event {
  std::string_view Type, Name, Category;
  std::optional<JSONValue> Start, Duration, Process, Thread, Id, Args;

  explicit Event(JSONObject Object);

  /// Returns a member of "args", if it has this type.
  template <typename T> std::optional<T> arg(std::string_view Key) const {
    T Value;
    if (!Args || Args->at_key(Key).get(Value))
      return std::nullopt;
    return Value;
  }
  StringRef detail() const {
    return arg<std::string_view>("detail").value_or("");
  }
};

/// What the detail of an LLVM event may name.
enum class Subject {
  Nothing,
  /// A function, by its name in the source.
  SourceFunction,
  /// A function, by its symbol.
  Function,
  /// A cycle of the call graph: "(f, g)", or "(f)".
  Cycle
};

/// Turns events into spans.
class TraceReader {
public:
  TraceReader(Input &In, const char *Place) : In(In), Place(Place) {}

  void readOtherData(JSONValue Data);
  Error add(JSONValue Element);
  Error finish() &&;

private:
  Error fail(const Twine &Cause) const {
    return In.error(Place,
                    "event " + Twine(NumEvents) + " of this trace " + Cause);
  }
  int64_t idOf(const std::optional<JSONValue> &Value);
  TraceThread &threadOf(const Event &E);
  uint32_t unitOf(Subject Kind, StringRef Detail);
  Span begin(const Event &E, int64_t StartNs);
  void pair(const Event &E, int64_t TimeNs);

  Input &In;
  const char *Place;
  uint64_t NumEvents = 0, NumUnpaired = 0;
  TraceSpans Trace;
  /// By phase.
  std::vector<Subject> Subjects;
  StringMap<uint32_t> SourceFunctions, Functions;
  StringMap<int64_t> TextIds;
  /// The spans that await their end, by process, thread or id, and name.
  std::map<std::tuple<int64_t, int64_t, std::string>,
           std::vector<std::pair<TraceThread *, Span>>>
      Begun;

  bool IsOurs = false;
  /// Our trace of a call tree has one event a node, with its count.
  std::optional<std::map<PhaseIndex, Figure>> TreeCounts;
};
} // namespace

Event::Event(JSONObject Object) {
  auto TextOf = [](JSONValue Value) {
    std::string_view Text;
    return Value.get(Text) ? std::string_view() : Text;
  };
  for (auto Member : Object) {
    StringRef Key = Member.key;
    if (Key == "ph")
      Type = TextOf(Member.value);
    else if (Key == "name")
      Name = TextOf(Member.value);
    else if (Key == "cat")
      Category = TextOf(Member.value);
    else if (Key == "ts")
      Start = Member.value;
    else if (Key == "dur")
      Duration = Member.value;
    else if (Key == "pid")
      Process = Member.value;
    else if (Key == "tid")
      Thread = Member.value;
    else if (Key == "id")
      Id = Member.value;
    else if (Key == "args")
      Args = Member.value;
  }
}

static Subject subjectOf(StringRef Name) {
  if (Name == "InstantiateFunction" || Name == "CodeGen Function")
    return Subject::SourceFunction;
  if (Name == "OptFunction" || startsWith(Name, "PassManager<Function") ||
      startsWith(Name, "PassManager<llvm::Function") ||
      Name == "FunctionToLoopPassAdaptor")
    return Subject::Function;
  return Name.contains("Pass") ? Subject::Cycle : Subject::Nothing;
}

void TraceReader::readOtherData(JSONValue Data) {
  auto Is = [&](const char *Key, std::string_view Expected) {
    std::string_view Text;
    return !Data[Key].get(Text) && Text == Expected;
  };
  Trace.ParentsFirst = IsOurs = Is("producer", "phasetime");
  if (IsOurs && Is("content", "tree"))
    TreeCounts.emplace();
  if (uint64_t N; IsOurs && !Data["dropped_events"].get(N) && N)
    In.warn("the recorder dropped " + Twine(N) +
            " of this trace's events, so its figures are incomplete");
}

/// Some producers name their processes, threads and spans with strings.
int64_t TraceReader::idOf(const std::optional<JSONValue> &Value) {
  if (int64_t Number; Value && !Value->get(Number))
    return Number;
  if (!Value)
    return 0;
  int64_t Next = INT64_MIN + int64_t(TextIds.size());
  return TextIds.try_emplace(simdjson::minify(*Value), Next).first->second;
}

TraceThread &TraceReader::threadOf(const Event &E) {
  int64_t Id = idOf(E.Thread);
  auto [It, IsNew] = Trace.Threads.try_emplace({idOf(E.Process), Id});
  if (IsNew && Id >= 0)
    It->second.Id = Id;
  else if (std::string_view Name; IsNew && !E.Thread->get(Name))
    It->second.Name = Name;
  return It->second;
}

uint32_t TraceReader::unitOf(Subject Kind, StringRef Detail) {
  if (Kind == Subject::Cycle &&
      !(Detail.consume_front("(") && Detail.consume_back(")") &&
        !Detail.contains(',')))
    return Span::NoUnit;
  if (Detail.empty())
    return Span::NoUnit;
  bool InSource = Kind == Subject::SourceFunction;
  auto [It, IsNew] = (InSource ? SourceFunctions : Functions)
                         .try_emplace(Detail, Trace.Units.size());
  if (IsNew)
    Trace.Units.push_back({It->first(), InSource ? "frontend" : "function"});
  return It->second;
}

Span TraceReader::begin(const Event &E, int64_t StartNs) {
  Span S = {StartNs, StartNs};
  if (IsOurs) {
    S.Phase = Trace.Phases.intern(E.Name, E.Category);
    if (TreeCounts)
      phasetime::detail::addInto((*TreeCounts)[S.Phase],
                                 E.arg<uint64_t>("count"));
    return S;
  }

  // The old pass manager gives the name of a pass only as a detail.
  bool IsPass =
      (E.Name == "RunPass" || E.Name == "RunLoopPass") && !E.detail().empty();
  StringRef Name = dropInstanceNumber(IsPass ? E.detail() : StringRef(E.Name));
  S.Phase = Trace.Phases.intern(Name);
  if (S.Phase == Subjects.size())
    Subjects.push_back(subjectOf(Name));
  if (!IsPass && Subjects[S.Phase] != Subject::Nothing)
    S.Unit = unitOf(Subjects[S.Phase], E.detail());
  return S;
}

/// "B" and "E" pair up on a thread; "b" and "e" by their id and name.
void TraceReader::pair(const Event &E, int64_t TimeNs) {
  bool IsAsync = E.Type == "b" || E.Type == "e";
  auto Entry =
      Begun
          .try_emplace({idOf(E.Process), idOf(IsAsync ? E.Id : E.Thread),
                        IsAsync ? "/" + std::string(E.Name) : ""})
          .first;
  auto &Stack = Entry->second;
  if (E.Type == "B" || E.Type == "b") {
    Stack.emplace_back(&threadOf(E), begin(E, TimeNs));
  } else if (Stack.empty()) {
    ++NumUnpaired;
  } else {
    auto [Thread, S] = Stack.back();
    Stack.pop_back();
    S.EndNs = std::max(S.StartNs, TimeNs);
    (IsAsync ? Thread->Async : Thread->Nested).push_back(S);
  }
  if (Stack.empty())
    Begun.erase(Entry);
}

Error TraceReader::add(JSONValue Element) {
  ++NumEvents;
  JSONObject Object;
  if (Element.get(Object))
    return fail("is not an object");
  Event E(Object);
  if (E.Type == "M" && E.Name == "thread_name")
    threadOf(E).Name = E.arg<std::string_view>("name").value_or("");
  if (E.Type.size() != 1 || !StringRef("XBEbe").contains(E.Type[0]))
    return Error::success();

  constexpr int64_t NsPerUnit = 1000;
  auto StartNs = E.Start ? toNanoseconds(*E.Start, NsPerUnit) : std::nullopt;
  if (!StartNs)
    return fail("needs a number of microseconds in 'ts'");
  if (E.Type != "X") {
    pair(E, *StartNs);
    return Error::success();
  }

  auto Ns = E.Duration ? toNanoseconds(*E.Duration, NsPerUnit) : std::nullopt;
  if (!Ns || *Ns < 0 || *StartNs + *Ns > INT64_MAX / 2)
    return fail("needs a number of microseconds, not negative, in 'dur'");
  // LLVM adds a sum for each name, on a thread that it makes up.
  if (!*StartNs && !IsOurs && startsWith(E.Name, "Total ") &&
      E.arg<double>("count"))
    return Error::success();
  Span S = begin(E, *StartNs);
  S.EndNs += *Ns;
  threadOf(E).Nested.push_back(S);
  return Error::success();
}

/// Replaces the counts of events with those that the events state.
static void restoreCounts(Profile &P, std::map<PhaseIndex, Figure> &Counts) {
  auto Forget = [](Figures &F) {
    F.Count = F.RecursiveCount = F.MaxDepth = std::nullopt;
  };
  for_each(P.Tree, Forget);
  for_each(P.Phases, Forget);
  for (auto [Phase, Count] : Counts)
    P.Phases[Phase].Count = Count;
  P.Threads.clear();
  P.ElapsedNs.reset();
}

Error TraceReader::finish() && {
  for (const auto &Entry : Begun)
    NumUnpaired += Entry.second.size();
  if (NumUnpaired)
    In.warn("left out " + Twine(NumUnpaired) +
            " of the events, which begin and never end, or the reverse");
  Expected<Profile> P = summarize(std::move(Trace), In, Place);
  if (!P)
    return P.takeError();
  if (TreeCounts)
    restoreCounts(*P, *TreeCounts);
  P->Origin.Sources.insert(source::ChromeTrace);
  In.addReport(std::move(*P));
  return Error::success();
}

static Error readTrace(const JSONKey &Key, Input &In) {
  JSONParser Parser;
  TraceReader Reader(In, Key.Document);
  StringRef Preamble(Key.Document, Key.Value.begin() - Key.Document);
  findJSONKey(Preamble, [&](const JSONKey &Other) {
    if (Other.Name != "otherData")
      return false;
    size_t Size = measureJSON(Other.Value).End - Other.Value.begin();
    if (auto Data = Parser.tryParse(Other.Value.take_front(Size)))
      Reader.readOtherData(*Data);
    return true;
  });

  if (!Key.inArray() && !startsWith(Key.Value, "["))
    return Key.Value.empty()
               ? In.truncated("a JSON document")
               : In.error(Key.Value.begin(), "traceEvents must be an array");
  Expected<const char *> End = Parser.forEachElement(
      Key.inArray() ? Key.Document : Key.Value.begin(), In,
      [&](JSONValue Element) { return Reader.add(Element); });
  if (!End)
    return End.takeError();
  In.moveTo(*End);
  if (!Key.inArray()) {
    JSONExtent Rest = measureJSON(In.from(*End), /*Depth=*/1);
    if (Error E = checkExtent(Rest, In))
      return E;
    In.moveTo(Rest.End);
  }
  return std::move(Reader).finish();
}

const JSONFormat importer::ChromeTraceFormat = {
    [](const JSONKey &Key) {
      return Key.Name == (Key.inArray() ? "ph" : "traceEvents");
    },
    readTrace};
