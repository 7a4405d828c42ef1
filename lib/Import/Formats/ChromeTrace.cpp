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
#include "Import/Trace/TracePairs.h"
#include "Profile/FieldLists.h"
#include "Profile/Filter.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

static constexpr int64_t NsPerUnit = 1000;

namespace {
/// The members of one event.
struct ParsedEvent : TraceEvent {
  std::optional<JSONValue> Start, Duration, CpuStart, CpuDuration;
  std::optional<JSONValue> Process, Thread, Id;
  /// Whether the id is known to mean something only within its process.
  bool IdIsLocal = false;

  void read(std::string_view Key, JSONValue Value);
};
} // namespace

/// Unless it is flattened, GCC makes a call for each comparison of each key.
[[gnu::flatten]] void ParsedEvent::read(std::string_view Key, JSONValue Value) {
  auto Text = [&] {
    std::string_view Result;
    return Value.get(Result) ? std::string_view() : Result;
  };
  if (auto *Member = StringSwitch<std::optional<JSONValue> *>(Key)
                         .Case("pid", &Process)
                         .Case("tid", &Thread)
                         .Case("ts", &Start)
                         .Case("dur", &Duration)
                         .Case("tts", &CpuStart)
                         .Case("tdur", &CpuDuration)
                         .Case("args", &Args)
                         .Case("id", &Id)
                         .Default(nullptr)) {
    *Member = Value;
  } else if (Key == "ph") {
    std::string_view Letter = Text();
    // These are the older letters for async events.
    Type = Letter.size() != 1 ? 0
           : Letter[0] == 'S' ? 'b'
           : Letter[0] == 'F' ? 'e'
                              : Letter[0];
  } else if (Key == "name") {
    Name = Text();
  } else if (Key == "cat") {
    Category = Text();
  } else if (JSONValue Scoped; Key == "id2") {
    IdIsLocal = !Value["local"].get(Scoped);
    if (IdIsLocal || !Value["global"].get(Scoped))
      Id = Scoped;
  }
}

static std::optional<int64_t> timeOf(const std::optional<JSONValue> &Value) {
  return Value ? toScaled(*Value, NsPerUnit) : std::nullopt;
}

namespace {
/// Turns events into spans.
class TraceReader {
public:
  TraceReader(Input &In, const char *Place) : In(In), Place(Place) {
#define TRACE_DIALECT(Name) Dialects.push_back(create##Name##Dialect());
#include "Import/Formats.def"
  }

  void readOtherData(JSONValue Data) {
    std::string_view Content;
    EventsAreSums =
        !Data[field::ContentKey].get(Content) && Content == field::TreeContent;
    if (uint64_t N; !Data[field::DroppedEventsKey].get(N) && N) {
      DroppedEvents = true;
      In.warn("the recorder dropped " + Twine(N) +
              " of this trace's events, so its figures are incomplete");
    }
  }

  Error add(JSONValue Element) {
    ++NumEvents;
    JSONObject Members;
    if (Element.get(Members))
      return fail("is not an object");
    ParsedEvent E;
    E.Object = Element;
    for (auto Member : Members)
      E.read(Member.key, Member.value);
    if (E.Type == 'M')
      readMetadata(E);
    if (E.Type != 'X' && E.Type != 'B' && E.Type != 'b' && !E.isEnd())
      return Error::success();

    std::optional<int64_t> StartNs = timeOf(E.Start);
    if (!StartNs)
      return fail("needs a number of microseconds in 'ts'");
    TraceSpan S = {*StartNs, *StartNs};
    S.CpuNs = timeOf(E.Type == 'X' ? E.CpuDuration : E.CpuStart).value_or(-1);
    if (E.Type == 'X') {
      // An event that had not ended has no duration or, from Perfetto, -1.
      std::optional<int64_t> Ns = E.Duration && !E.Duration->is_null()
                                      ? timeOf(E.Duration)
                                      : -NsPerUnit;
      if (Ns == -NsPerUnit) {
        ++NumUnpaired;
        return Error::success();
      }
      if (!Ns || *Ns < 0 || *StartNs + *Ns >= NumberLimit)
        return fail("needs a number of microseconds, not negative, in 'dur'");
      S.EndNs += *Ns;
    }
    // The last dialect takes any event.
    while (!Dialects[S.Dialect]->describe(E, S, Spans))
      ++S.Dialect;
    if (E.Type == 'X')
      threadOf(E).Nested.push_back(S);
    else
      addEdge(E, S);
    return Error::success();
  }

  /// \p Beginning is the value of "beginningOfTime", if any.
  Error finish(StringRef Beginning) && {
    NumUnpaired += std::move(Pairs).finish();
    for (uint32_t I = 0; I != Dialects.size(); ++I)
      Dialects[I]->prepare(Spans, I, In);
    bool IsEmpty = true;
    for (auto &[Key, Thread] : Spans.Threads) {
      for (std::vector<TraceSpan> *List : {&Thread.Nested, &Thread.Async}) {
        eraseIf(*List,
                [](const TraceSpan &S) { return S.Phase == TraceSpan::None; });
        IsEmpty &= List->empty();
      }
    }
    if (IsEmpty) {
      In.noteNoReport([&] {
        return In.error(Place, "no figures: none of this trace's events has "
                               "both a beginning and an end");
      });
      return Error::success();
    }
    if (NumUnpaired)
      In.warn("left out " + Twine(NumUnpaired) +
              " of the events, which begin and never end, or the reverse");

    Expected<Profile> P = summarize(Spans, In, Place);
    if (!P)
      return P.takeError();
    P->Origin.Sources.insert(source::ChromeTrace);
    P->Origin.Partial = NumUnpaired || DroppedEvents;
    P->Origin.CountsAreLowerBounds = DroppedEvents || EventsAreSums;
    if (auto Ns = consumeDecimal(Beginning, NsPerUnit); Ns > 0) {
      Process.StartUnixNs = *Ns;
      Process.TakenUnixNs = Process.StartUnixNs + P->ElapsedNs.value_or(0);
      Process.Finished = true;
      P->Process = std::move(Process);
    }
    for (const auto &Dialect : Dialects)
      Dialect->finish(Spans, *P);
    if (In.KeepUnit) {
      P->Units.assign(Spans.Units.begin(), Spans.Units.end());
      keepUnits(*P, In.KeepUnit);
    } else {
      canonicalize(*P, Spans.Subjects);
    }
    In.addReport(std::move(*P), {}, /*IsFiltered=*/true);
    return Error::success();
  }

private:
  Error fail(const Twine &Cause) const {
    return In.error(Place,
                    "event " + Twine(NumEvents) + " of this trace " + Cause);
  }

  /// Some producers name their processes, threads and spans with strings.
  int64_t idOf(const std::optional<JSONValue> &Value) {
    int64_t Number = 0;
    if (!Value || !Value->get(Number))
      return Number;
    if (std::string_view Text;
        !Value->get(Text) && !StringRef(Text).getAsInteger(10, Number))
      return Number;
    int64_t Next = INT64_MIN + int64_t(TextIds.size());
    return TextIds.try_emplace(simdjson::minify(*Value), Next).first->second;
  }

  TraceThread &threadOf(const ParsedEvent &E) {
    std::pair Key(idOf(E.Process), idOf(E.Thread));
    if (LatestThread && LatestThread->first == Key)
      return LatestThread->second;
    auto [It, IsNew] = Spans.Threads.try_emplace(Key);
    if (IsNew && Key.second >= 0)
      It->second.Id = Key.second;
    else if (std::string_view Name; IsNew && !E.Thread->get(Name))
      It->second.Name = Name;
    LatestThread = &*It;
    return It->second;
  }

  void readMetadata(const ParsedEvent &E) {
    std::string_view Name = E.arg<std::string_view>("name").value_or("");
    if (E.Name == "thread_name")
      threadOf(E).Name = Name;
    if (E.Name == "process_name") {
      Process.Id = std::max<int64_t>(idOf(E.Process), 0);
      Process.Program = Name;
    }
  }

  void addEdge(const ParsedEvent &E, const TraceSpan &Instant) {
    bool IsAsync = E.Type == 'b' || E.Type == 'e';
    TracePairs::Edge Edge = {Instant, nullptr,
                             E.Name.empty() ? 0 : size_t(hash_value(E.Name))};
    if (!E.isEnd())
      Edge.Home = IsAsync ? &threadOf(E).Async : &threadOf(E).Nested;
    TracePairs::Reach Reach = !IsAsync      ? TracePairs::Thread
                              : E.IdIsLocal ? TracePairs::LocalId
                                            : TracePairs::AnyId;
    Pairs.add({Reach, idOf(E.Process), idOf(IsAsync ? E.Id : E.Thread)}, Edge);
  }

  Input &In;
  const char *Place;
  uint64_t NumEvents = 0, NumUnpaired = 0;
  Trace Spans;
  std::vector<std::unique_ptr<TraceDialect>> Dialects;
  decltype(Trace::Threads)::value_type *LatestThread = nullptr;
  StringMap<int64_t> TextIds;
  TracePairs Pairs;
  ProcessInfo Process;
  /// The recorder may have dropped events, or drawn one for each sum.
  bool DroppedEvents = false, EventsAreSums = false;
};
} // namespace

static Error readTrace(const JSONKey &Key, Input &In) {
  JSONParser Parser;
  TraceReader Reader(In, Key.Document);
  // The other members may stand on either side of the events.
  StringRef Before(Key.Document, Key.Value.begin() - Key.Document), After;
  auto Member = [&](StringRef Name) {
    StringRef Value = findMember(Before, Name);
    return Value.empty() ? findMember(After, Name) : Value;
  };
  std::optional<JSONValue> OtherData;
  JSONValue Stored;
  auto HasProfile = [&] {
    OtherData = Parser.tryParse(Member("otherData"));
    return OtherData && !(*OtherData)[field::ProfileKey].get(Stored) &&
           !Stored["phases"].error();
  };
  if (HasProfile()) {
    if (Error E = addStoredProfile(Stored, Key.Document, In))
      return E;
    return skipToEnd(Key.Value.begin(), In);
  }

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
  if (Key.inArray())
    return std::move(Reader).finish("");
  if (Error E = skipToEnd(*End, In))
    return E;
  After = In.from(*End);
  if (HasProfile())
    return addStoredProfile(Stored, Key.Document, In);
  if (OtherData)
    Reader.readOtherData(*OtherData);
  return std::move(Reader).finish(Member("beginningOfTime"));
}

const JSONFormat importer::ChromeTraceFormat = {
    [](const JSONKey &Key) {
      return Key.Name == (Key.inArray() ? "ph" : "traceEvents");
    },
    readTrace};
