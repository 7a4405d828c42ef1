//===- Flags.cpp - The -time-phases flags ---------------------------------===//

#include "Driver/Flags.h"
#include "Profile/Fields.h"
#include "Report/MakeError.h"
#include "Report/Options.h"
#include "llvm/ADT/SmallVector.h"

using namespace phasetime;
using namespace phasetime::detail;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

/// Stores \p Parsed in \p Target, unless it is an error.
template <typename T, typename U>
static Error store(T &Target, Expected<U> Parsed) {
  if (!Parsed)
    return Parsed.takeError();
  Target = static_cast<T>(*Parsed);
  return Error::success();
}

static llvm::SmallVector<StringRef> splitList(StringRef List) {
  llvm::SmallVector<StringRef> Items;
  List.split(Items, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return Items;
}

static Error setMetrics(Settings &S, StringRef List) {
  std::set<Metric> Metrics;
  for (StringRef Name : splitList(List)) {
    Expected<size_t> Index = parseChoice(Name, MetricNames);
    if (!Index)
      return Index.takeError();
    Metrics.insert(Metric(*Index));
  }
  S.Record.Metrics = std::move(Metrics);
  return Error::success();
}

static Error setGroups(Settings &S, StringRef List) {
  S.Record.Groups.clear();
  S.Record.OtherGroups = true;
  for (StringRef Name : splitList(List)) {
    bool Enabled = !Name.consume_front("-");
    S.Record.Groups[Name.str()] = Enabled;
    S.Record.OtherGroups &= !Enabled;
  }
  return Error::success();
}

static Error setInterval(Settings &S, StringRef Value) {
  constexpr uint64_t Millisecond = 1000000, Year = Millisecond * 31536000000;
  Expected<uint64_t> Ns = parseDuration(Value);
  if (Ns && *Ns && (*Ns < Millisecond || *Ns > Year))
    return makeError("'" + Value + "' is not between 1ms and a year");
  return store(S.Interval, std::move(Ns));
}

static Error setTimelineEvents(Settings &S, StringRef Value) {
  uint32_t Count;
  if (Value.getAsInteger(10, Count) || !Count)
    return makeError("'" + Value + "' is not a positive whole number");
  S.Record.TimelineEvents = Count;
  return Error::success();
}

static constexpr OptionSpec<Settings> Specs[] = {
    {"", nullptr, "Time each phase, and print a report at the end",
     [](Settings &S, StringRef V) { return store(S.Enabled, parseSwitch(V)); }},
    {"output", "path",
     "Where the report goes: a file (%p is the process id) or a directory",
     [](Settings &S, StringRef V) -> Error {
       S.Output = V.str();
       return Error::success();
     }},
    {"clock", "clock", "The clock: auto, monotonic or step",
     [](Settings &S, StringRef V) {
       return store(S.Record.Clock,
                    parseChoice(V, {"auto", "monotonic", "step"}));
     }},
    {"mode", "mode", "How time is attributed: exact or sampled",
     [](Settings &S, StringRef V) {
       return store(S.Record.Timing, parseChoice(V, {"exact", "sampled"}));
     }},
    {"metrics", "list",
     "Also measure any of cpu, cycles, instructions, memory and latency",
     setMetrics},
    {"root", "phase", "Record only this phase and those inside it",
     [](Settings &S, StringRef V) -> Error {
       S.Record.Root = V.str();
       return Error::success();
     }},
    {"groups", "list", "Record only these groups, or all but each -group",
     setGroups},
    {"interval", "duration", "Also report this often, such as 100ms or 5s",
     setInterval},
    {"trace-events", "count", "How many of the latest events a trace keeps",
     setTimelineEvents},
};

std::vector<Flag> detail::allFlags() {
  auto FullName = [](const char *Name) {
    return std::string(*Name ? "time-phases-" : "time-phases") + Name;
  };
  std::vector<Flag> Flags;
  for (const OptionSpec<Settings> &Spec : Specs)
    Flags.push_back(
        {FullName(Spec.Name), Spec.ValueName, Spec.Help, Spec.Apply});
  for (const OptionSpec<ReportOptions> &Spec : reportOptionSpecs())
    Flags.push_back({FullName(Spec.Name), Spec.ValueName, Spec.Help,
                     [&Spec](Settings &S, StringRef Value) {
                       return Spec.Apply(S.Report, Value);
                     }});
  return Flags;
}
