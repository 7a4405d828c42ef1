//===- ChromeTrace.cpp - Chrome's trace event format ----------------------===//
//
//   {"traceEvents": [{"pid": 1, "tid": 1, "ph": "X", "ts": 96749, "dur": 50,
//                     "name": "RunPass", "args": {"detail": "Expand memcmp"}}]}
//
// The array may also stand alone, and then need not be closed. Times are in
// microseconds. Our own trace holds its whole profile in "otherData", since its
// events cannot give the figures under suspension, fibers or handoffs.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats/PhaseTimeJSON.h"
#include "Import/Formats/TracePairs.h"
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

static constexpr int64_t NsPerUnit = 1000;

namespace {
/// The members of one event.
struct Event {
  std::string_view Type, Name, Category;
  std::optional<JSONValue> Start, Duration, Process, Thread, Id, Args;
  /// Whether the id is known to mean something only within its process.
  bool IdIsLocal = false;

  explicit Event(JSONObject Object);
  void readScopedId(JSONValue Scoped);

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
enum class Detail {
  Nothing,
  Header,
  /// An instance of a class template, or of a function template.
  ClassInstance,
  FunctionInstance,
  /// A function, by its name in the source.
  SourceFunction,
  /// A function, by its symbol.
  Function,
  /// A cycle of the call graph: "(f, g)", or "(f)".
  Cycle,
  Module
};

/// Turns events into spans.
class TraceReader {
public:
  TraceReader(Input &In, const char *Place) : In(In), Place(Place) {}

  void readOtherData(JSONValue Data);
  void readBeginningOfTime(StringRef Text);
  Error add(JSONValue Element);
  Error finish() &&;

private:
  Error fail(const Twine &Cause) const {
    return In.error(Place,
                    "event " + Twine(NumEvents) + " of this trace " + Cause);
  }
  int64_t idOf(const std::optional<JSONValue> &Value);
  TraceThread &threadOf(const Event &E);
  uint32_t unitOf(Detail Kind, StringRef Name);
  Span begin(const Event &E, int64_t StartNs);
  void end(TraceThread &Thread, const Span &S, StringRef Named, bool IsAsync);
  void pair(const Event &E, int64_t TimeNs);
  bool droppedShortEvents(const Profile &P) const;

  Input &In;
  const char *Place;
  uint64_t NumEvents = 0, NumUnpaired = 0;
  TraceSpans Trace;
  /// By phase.
  std::vector<Detail> Details;
  StringMap<uint32_t> SourceFunctions, Functions;
  StringMap<int64_t> TextIds;
  TracePairs Pairs;

  /// What LLVM's traces have.
  std::set<std::string> Modules;
  StringMap<uint64_t> StatedCounts, RunPassCounts;
  ProcessInfo Process;

  bool DroppedEvents = false;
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
    else if (Key == "id2")
      readScopedId(Member.value);
  }
}

void Event::readScopedId(JSONValue Scoped) {
  JSONValue Value;
  IdIsLocal = !Scoped["local"].get(Value);
  if (IdIsLocal || !Scoped["global"].get(Value))
    Id = Value;
}

static Detail detailOf(StringRef Name) {
  if (Name == "Source")
    return Detail::Header;
  if (Name == "InstantiateClass")
    return Detail::ClassInstance;
  if (Name == "InstantiateFunction")
    return Detail::FunctionInstance;
  if (Name == "CodeGen Function")
    return Detail::SourceFunction;
  if (Name == "OptModule")
    return Detail::Module;
  if (Name == "OptFunction" || startsWith(Name, "PassManager<Function") ||
      startsWith(Name, "PassManager<llvm::Function") ||
      Name == "FunctionToLoopPassAdaptor")
    return Detail::Function;
  return Name.contains("Pass") ? Detail::Cycle : Detail::Nothing;
}

void TraceReader::readOtherData(JSONValue Data) {
  auto Is = [&](const char *Key, std::string_view Expected) {
    std::string_view Text;
    return !Data[Key].get(Text) && Text == Expected;
  };
  Trace.ParentsFirst = IsOurs = Is("producer", "phasetime");
  if (IsOurs && Is("content", "tree"))
    TreeCounts.emplace();
  if (uint64_t N; IsOurs && !Data["dropped_events"].get(N) && N) {
    DroppedEvents = true;
    In.warn("the recorder dropped " + Twine(N) +
            " of this trace's events, so its figures are incomplete");
  }
}

/// \p Text is what follows the events.
void TraceReader::readBeginningOfTime(StringRef Text) {
  Text = Text.split("\"beginningOfTime\":").second;
  Process.StartUnixNs =
      std::max<int64_t>(consumeDecimal(Text, NsPerUnit).value_or(0), 0);
}

/// Some producers name their processes, threads and spans with strings.
int64_t TraceReader::idOf(const std::optional<JSONValue> &Value) {
  int64_t Number = 0;
  if (!Value || !Value->get(Number))
    return Number;
  if (std::string_view Text;
      !Value->get(Text) && !StringRef(Text).getAsInteger(10, Number))
    return Number;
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

uint32_t TraceReader::unitOf(Detail Kind, StringRef Name) {
  bool InSource =
      Kind == Detail::FunctionInstance || Kind == Detail::SourceFunction;
  bool IsOneFunction = Kind == Detail::Cycle
                           ? Name.consume_front("(") &&
                                 Name.consume_back(")") && !Name.contains(',')
                           : InSource || Kind == Detail::Function;
  if (!IsOneFunction || Name.empty())
    return Span::NoUnit;
  auto [It, IsNew] = (InSource ? SourceFunctions : Functions)
                         .try_emplace(Name, Trace.Units.size());
  if (IsNew)
    Trace.Units.push_back({It->first(), InSource ? "frontend" : FunctionKind});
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
  if (IsPass)
    ++RunPassCounts[E.Name];
  if (S.Phase == Details.size())
    Details.push_back(IsPass ? Detail::Nothing : detailOf(Name));
  if (!IsPass && Details[S.Phase] != Detail::Nothing)
    S.Unit = unitOf(Details[S.Phase], E.detail());
  return S;
}

/// \p Named is the detail of the event that began \p S.
void TraceReader::end(TraceThread &Thread, const Span &S, StringRef Named,
                      bool IsAsync) {
  (IsAsync ? Thread.Async : Thread.Nested).push_back(S);
  Detail Kind = IsOurs || Named.empty() ? Detail::Nothing : Details[S.Phase];
  if (Kind == Detail::Header)
    Thread.Headers.add(Named, S.StartNs, S.EndNs);
  else if (Kind == Detail::ClassInstance || Kind == Detail::FunctionInstance)
    Thread.Instantiations.add(Named, S.StartNs, S.EndNs);
  else if (Kind == Detail::Module)
    Modules.insert(Named.str());
}

/// "B" and "E" pair up on a thread. "b" and "e", and the older "S" and "F",
/// pair up by their id and name.
void TraceReader::pair(const Event &E, int64_t TimeNs) {
  bool IsAsync = E.Type != "B" && E.Type != "E";
  PairKey Key = {PairKey::Thread, idOf(E.Process), idOf(E.Thread), ""};
  if (IsAsync)
    Key = {E.IdIsLocal ? PairKey::LocalId : PairKey::AnyId, Key.Process,
           idOf(E.Id), std::string(E.Name)};
  if (E.Type == "B" || E.Type == "b" || E.Type == "S")
    Pairs.begin(std::move(Key),
                {&threadOf(E), begin(E, TimeNs), E.detail().str(), IsAsync});
  else if (std::optional<PairedSpan> S = Pairs.end(Key, TimeNs))
    end(*S->Thread, S->Interval, S->Detail, IsAsync);
}

Error TraceReader::add(JSONValue Element) {
  ++NumEvents;
  JSONObject Object;
  if (Element.get(Object))
    return fail("is not an object");
  Event E(Object);
  if (E.Type == "M" && E.Name == "thread_name")
    threadOf(E).Name = E.arg<std::string_view>("name").value_or("");
  if (E.Type == "M" && E.Name == "process_name") {
    Process.Id = std::max<int64_t>(idOf(E.Process), 0);
    Process.Program = E.arg<std::string_view>("name").value_or("");
  }
  if (E.Type.size() != 1 || !StringRef("XBEbeSF").contains(E.Type[0]))
    return Error::success();

  auto StartNs = E.Start ? toNanoseconds(*E.Start, NsPerUnit) : std::nullopt;
  if (!StartNs)
    return fail("needs a number of microseconds in 'ts'");
  if (E.Type != "X") {
    pair(E, *StartNs);
    return Error::success();
  }

  // An event that had not ended has no duration or, from Perfetto, -1.
  auto Ns = E.Duration && !E.Duration->is_null()
                ? toNanoseconds(*E.Duration, NsPerUnit)
                : -NsPerUnit;
  if (Ns == -NsPerUnit) {
    ++NumUnpaired;
    return Error::success();
  }
  if (!Ns || *Ns < 0 || *StartNs + *Ns > INT64_MAX / 2)
    return fail("needs a number of microseconds, not negative, in 'dur'");
  // LLVM adds a sum for each name, on a thread that it makes up.
  if (StringRef Name = E.Name; !*StartNs && !IsOurs &&
                               Name.consume_front("Total ") &&
                               E.arg<JSONValue>("count")) {
    StatedCounts[Name] += E.arg<uint64_t>("count").value_or(0);
    return Error::success();
  }
  Span S = begin(E, *StartNs);
  S.EndNs += *Ns;
  end(threadOf(E), S, E.detail(), /*IsAsync=*/false);
  return Error::success();
}

/// LLVM's sums count every event that lies in no other of its name, even those
/// that were too short to list.
bool TraceReader::droppedShortEvents(const Profile &P) const {
  StringMap<uint64_t> Listed = RunPassCounts;
  for (const PhaseTotals &Phase : P.Phases)
    Listed[Phase.Name] +=
        Phase.Count.value_or(0) - Phase.RecursiveCount.value_or(0);
  return any_of(StatedCounts, [&](const auto &Stated) {
    return Stated.second > Listed.lookup(Stated.first());
  });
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
  NumUnpaired += std::move(Pairs).finish([&](const PairedSpan &S) {
    end(*S.Thread, S.Interval, S.Detail, S.IsAsync);
  });
  bool IsEmpty = all_of(Trace.Threads, [](const auto &Thread) {
    return Thread.second.Nested.empty() && Thread.second.Async.empty();
  });
  if (IsEmpty && !IsOurs) {
    In.noteNoReport([&] {
      return In.error(Place, "no figures: none of this trace's events has "
                             "both a beginning and an end");
    });
    return Error::success();
  }
  if (NumUnpaired)
    In.warn("left out " + Twine(NumUnpaired) +
            " of the events, which begin and never end, or the reverse");
  Expected<Profile> P = summarize(std::move(Trace), In, Place);
  if (!P)
    return P.takeError();
  if (TreeCounts)
    restoreCounts(*P, *TreeCounts);
  P->Origin.Sources.insert(source::ChromeTrace);
  P->Origin.Partial = NumUnpaired || DroppedEvents;
  P->Origin.CountsAreLowerBounds = DroppedEvents || droppedShortEvents(*P);
  if (Modules.size() == 1)
    P->SourceFile = *Modules.begin();
  if (Process.StartUnixNs) {
    Process.TakenUnixNs = Process.StartUnixNs + P->ElapsedNs.value_or(0);
    Process.Finished = true;
    P->Process = std::move(Process);
  }
  In.addReport(std::move(*P));
  return Error::success();
}

static Error readOwnTrace(JSONValue Stored, const JSONKey &Events, Input &In) {
  Expected<Profile> P = readStoredProfile(Stored, Events.Document, In);
  if (!P)
    return P.takeError();
  In.addReport(std::move(*P));
  return skipToEnd(Events.Value.begin(), In);
}

static Error readTrace(const JSONKey &Key, Input &In) {
  JSONParser Parser;
  TraceReader Reader(In, Key.Document);
  StringRef Preamble(Key.Document, Key.Value.begin() - Key.Document);
  std::optional<JSONValue> OtherData;
  findJSONKey(Preamble, [&](const JSONKey &Other) {
    if (Other.Name != "otherData")
      return false;
    size_t Size = measureJSON(Other.Value).End - Other.Value.begin();
    OtherData = Parser.tryParse(Other.Value.take_front(Size));
    return true;
  });
  if (JSONValue Stored; OtherData && !(*OtherData)["profile"].get(Stored) &&
                        !Stored["phases"].error())
    return readOwnTrace(Stored, Key, In);
  if (OtherData)
    Reader.readOtherData(*OtherData);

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
    if (Error E = skipToEnd(*End, In))
      return E;
    Reader.readBeginningOfTime(StringRef(*End, In.rest().begin() - *End));
  }
  return std::move(Reader).finish();
}

const JSONFormat importer::ChromeTraceFormat = {
    [](const JSONKey &Key) {
      return Key.Name == (Key.inArray() ? "ph" : "traceEvents");
    },
    readTrace};
