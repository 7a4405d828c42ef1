//===- Flags.cpp - The -time-phases flags ---------------------------------===//

#include "Driver/Flags.h"
#include "Profile/Fields.h"

#include <algorithm>
#include <climits>

using namespace phasetime;
using namespace phasetime::detail;

/// Removes the first item of a list with commas, and returns it. Returns an
/// empty string only at the end of the list.
static std::string_view takeListItem(std::string_view &List) {
  List.remove_prefix(std::min(List.find_first_not_of(','), List.size()));
  std::string_view Item = List.substr(0, List.find(','));
  List.remove_prefix(Item.size());
  return Item;
}

static BadValue setMetrics(Settings &S, std::string_view List) {
  std::set<Metric> Metrics;
  for (std::string_view Name; !(Name = takeListItem(List)).empty();) {
    Metric Named{};
    if (BadValue Bad = readEnum(
            Name, {std::begin(MetricNames), std::end(MetricNames)}, Named))
      return Bad;
    Metrics.insert(Named);
  }
  S.Record.Metrics = std::move(Metrics);
  return {};
}

static BadValue setGroups(Settings &S, std::string_view List) {
  S.Record.Groups.clear();
  S.Record.OtherGroups = true;
  for (std::string_view Name; !(Name = takeListItem(List)).empty();) {
    bool Enabled = Name.front() != '-';
    S.Record.Groups[std::string(Name.substr(!Enabled))] = Enabled;
    S.Record.OtherGroups &= !Enabled;
  }
  return {};
}

static BadValue setInterval(Settings &S, std::string_view Value) {
  constexpr uint64_t Millisecond = 1000000, Year = Millisecond * 31536000000;
  uint64_t Ns = 0;
  if (BadValue Bad = readDuration(Value, Ns))
    return Bad;
  if (Ns && (Ns < Millisecond || Ns > Year))
    return invalidValue(Value, "a duration between 1ms and a year");
  S.Interval = std::chrono::nanoseconds(Ns);
  return {};
}

template <auto Member>
static BadValue setPositive(Settings &S, std::string_view Value) {
  unsigned Count = 0;
  BadValue Bad = readCount(Value, 1, UINT_MAX, Count);
  if (!Bad)
    S.Record.*Member = Count;
  return Bad;
}

static constexpr OptionSpec<Settings> RecordingSpecs[] = {
    {"", nullptr, "Time each phase, and print a report at the end",
     [](Settings &S, std::string_view V) { return readSwitch(V, S.Enabled); }},
    {"output", "path",
     "Where the report goes: a file (%p is the process id) or a directory",
     [](Settings &S, std::string_view V) {
       S.Output = V;
       return BadValue();
     }},
    {"unit-log", "path",
     "Also write a line of JSON for each finished unit to this file or "
     "directory",
     [](Settings &S, std::string_view V) {
       S.UnitLog = V;
       return BadValue();
     }},
    {"clock", "clock", "The clock: auto, monotonic or step",
     [](Settings &S, std::string_view V) {
       return readEnum(V, {"auto", "monotonic", "step"}, S.Record.Clock);
     }},
    {"mode", "mode", "How time is attributed: exact or sampled",
     [](Settings &S, std::string_view V) {
       return readEnum(V, {"exact", "sampled"}, S.Record.Timing);
     }},
    {"metrics", "list",
     "Also measure any of cpu, cycles, instructions, memory, latency and "
     "series",
     setMetrics},
    {"root", "phase", "Record only this phase and those inside it",
     [](Settings &S, std::string_view V) {
       S.Record.Root = V;
       return BadValue();
     }},
    {"groups", "list", "Record only these groups, or all but each -group",
     setGroups},
    {"interval", "duration", "Also report this often, such as 100ms or 5s",
     setInterval},
    {"trace-events", "count", "How many of the latest events a trace keeps",
     setPositive<&RecordOptions::TimelineEvents>},
    {"tree-nodes", "count",
     "The most nodes in one thread's call tree (default 16384)",
     setPositive<&RecordOptions::TreeNodes>},
};

std::vector<Flag> detail::allFlags() {
  auto FullName = [](const char *Name) {
    return std::string(*Name ? "time-phases-" : "time-phases") + Name;
  };
  std::vector<Flag> Flags;
  for (const OptionSpec<Settings> &Spec : RecordingSpecs)
    Flags.push_back(
        {FullName(Spec.Name), Spec.ValueName, Spec.Help, Spec.Apply});
  for (const OptionSpec<ReportOptions> &Spec : reportOptionSpecs())
    Flags.push_back({FullName(Spec.Name), Spec.ValueName, Spec.Help,
                     [&Spec](Settings &S, std::string_view Value) {
                       return Spec.Apply(S.Report, Value);
                     }});
  return Flags;
}

std::string phasetime::flagHelp() {
  constexpr size_t HelpColumn = 34, Width = 80;
  std::string Text;
  for (const Flag &F : allFlags()) {
    size_t LineStart = Text.size();
    Text.append("  -").append(F.Name);
    if (F.ValueName)
      Text.append("=<").append(F.ValueName).append(">");
    for (std::string_view Rest = F.Help; !Rest.empty();) {
      if (Text.size() + 2 > LineStart + HelpColumn)
        LineStart = Text.append("\n").size();
      Text.resize(LineStart + HelpColumn, ' ');
      size_t Room = Width - HelpColumn;
      std::string_view Line =
          Rest.substr(0, Rest.size() > Room ? Rest.rfind(' ', Room) : Room);
      Text += Line;
      Rest.remove_prefix(std::min(Line.size() + 1, Rest.size()));
    }
    Text += '\n';
  }
  return Text;
}
