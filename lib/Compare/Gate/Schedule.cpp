//===- Schedule.cpp - Which runs a gate makes, and when -------------------===//

#include "Compare/Gate/Schedule.h"
#include "Report/MakeError.h"
#include "Report/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace std::chrono_literals;
using phasetime::detail::formatDuration;
using phasetime::detail::makeError;
using std::chrono::nanoseconds;

namespace {
/// The comparison of the two commands on one workload.
struct Trial {
  Trial(const Workload &Work, const GateOptions &Options)
      : Work(Work), Judge(Options) {}

  const Workload &Work;
  Gate Judge;
  std::set<Metric> Metrics;
  /// The number of the next pair. Pair 0 is the warm-up.
  size_t Number = 0;
  nanoseconds LongestPair{0};
  std::optional<GateResult> Result;
};

class Schedule {
public:
  Schedule(const GatePlan &Plan, Runner &Host)
      : Plan(Plan), Host(Host), Start(Host.now()),
        End(Start + std::min<nanoseconds>(nanoseconds(Plan.MaxNs),
                                          TimePoint::max() - Start)) {}

  Expected<SuiteResult> run();

private:
  RunRequest request(const Trial &T, size_t Side) const;
  void giveUp(Trial &T, const RunRequest &Killed);
  Error check(const Profile &P, const Twine &What) const;
  bool hasTimeFor(const Trial &T) const;
  Error runPair(Trial &T);
  Error countPair(Trial &T);

  const GatePlan &Plan;
  Runner &Host;
  TimePoint Start;
  TimePoint End;
  size_t NumPairs = 0;
  SuiteResult Suite;
};
} // namespace

RunRequest Schedule::request(const Trial &T, size_t Side) const {
  std::string What = std::string("the ") + SideNames[Side] + " command";
  if (!T.Work.Name.empty())
    What += " for '" + T.Work.Name + "'";
  return {T.Work.applyTo(Plan.Commands[Side]), What, T.Metrics, End,
          !Plan.AllowNoReport};
}

void Schedule::giveUp(Trial &T, const RunRequest &Killed) {
  Suite.Warnings.push_back(Killed.What +
                           " was still running at --max-time, and was killed");
  // A command that hangs now and then is not one that passes.
  T.Result = T.Judge.finish();
  T.Result->Status = std::max(T.Result->Status, Verdict::Undecided);
}

Error Schedule::check(const Profile &P, const Twine &What) const {
  if (Error E = requireWhole(P, "the report of " + What))
    return E;
  std::optional<Measure> By = Plan.Options.By;
  // With no report, only the whole command's times can be judged.
  if (P.Phases.empty() && By != Measure::Instructions)
    return Error::success();
  for (Measure M : {By.value_or(Measure::Time), Measure::Time})
    if (none_of(P.Phases, [&](const PhaseTotals &Phase) {
          return (Phase.*figureOf(M)).value_or(0);
        }))
      return makeError(What + " measured no " + MeasureNames[size_t(M)] +
                       (M == Measure::Time  ? ""
                        : M == Measure::Cpu ? "; try --measure=time"
                                            : "; try --measure=valgrind"));
  return Error::success();
}

bool Schedule::hasTimeFor(const Trial &T) const {
  // Leave room, since a run that must be killed forfeits a pass.
  nanoseconds Spare =
      std::min<nanoseconds>({(End - Start) / 10, T.LongestPair / 4 + 1s});
  return T.Number <= Plan.MaxPairs && End - Host.now() > T.LongestPair + Spare;
}

Error Schedule::runPair(Trial &T) {
  if (!hasTimeFor(T)) {
    T.Result = T.Judge.finish();
    return Error::success();
  }
  RunPair Runs;
  TimePoint Began = Host.now();
  size_t First = sys::Process::GetRandomNumber() & 1;
  for (size_t Side : {First, 1 - First}) {
    RunRequest Request = request(T, Side);
    Expected<std::optional<Profile>> P = Host.run(Request);
    if (!P)
      return P.takeError();
    if (!*P) {
      giveUp(T, Request);
      return Error::success();
    }
    Runs[Side] = std::move(**P);
    ensureSelfTimes(Runs[Side]);
    if (Error E = check(Runs[Side], Request.What))
      return E;
  }
  if (hasArtificialClock(Runs[0].Origin) != hasArtificialClock(Runs[1].Origin))
    return makeError("only one of the commands uses the step or a manual "
                     "clock, so their times cannot be compared");
  // Cold caches may have made the warm-up far longer than any pair will be.
  T.LongestPair = std::max<nanoseconds>(T.Number > 1 ? T.LongestPair : 0ns,
                                        Host.now() - Began);
  if (T.Number++ == 0) {
    if (!Plan.Options.By && any_of(Runs, metricsCostTooMuch))
      T.Metrics.clear();
    return Error::success();
  }

  T.Result = T.Judge.add(Runs[0], Runs[1]);
  Host.progress(phasetime::detail::plural(++NumPairs, "pair") + " of runs in " +
                formatDuration(nanoseconds(Host.now() - Start).count()) +
                " of " + formatDuration(Plan.MaxNs));
  return Plan.Keep ? Plan.Keep(T.Work, Runs, T.Number - 1) : Error::success();
}

Error Schedule::countPair(Trial &T) {
  uint64_t Counts[2];
  for (size_t Side : {0, 1}) {
    RunRequest Request = request(T, Side);
    Host.progress("counting the instructions of " + Request.What);
    Expected<Figure> Count = Host.countInstructions(Request);
    if (!Count)
      return Count.takeError();
    if (!*Count) {
      giveUp(T, Request);
      return Error::success();
    }
    Counts[Side] = **Count;
  }
  T.Result = judgeCounts(Counts[0], Counts[1], Plan.Options);
  return Error::success();
}

static std::set<Metric> chooseMetrics(std::optional<Measure> By,
                                      const Runner &Host) {
  if (By == Measure::Time)
    return {};
  if (By == Measure::Cpu || !Host.hasCounters())
    return {Metric::Cpu};
  return {Metric::Cpu, Metric::Instructions};
}

Expected<SuiteResult> Schedule::run() {
  GateOptions Options = Plan.Options;
  Options.RiskShare = riskShareOfEach(Plan.Workloads.size());
  std::vector<Trial> Trials;
  for (const Workload &Work : Plan.Workloads)
    Trials.emplace_back(Work, Options).Metrics =
        chooseMetrics(Options.By, Host);

  bool Counts = usesValgrind(Plan, Host);
  while (any_of(Trials, [](const Trial &T) { return !T.Result; }))
    for (Trial &T : Trials)
      if (!T.Result)
        if (Error E = Counts ? countPair(T) : runPair(T))
          return E;

  for (Trial &T : Trials) {
    Suite.Workloads.push_back({std::move(*T.Result), T.Work.Name});
    for (std::string &Mismatch : T.Judge.mismatches())
      if (!is_contained(Suite.Warnings, Mismatch))
        Suite.Warnings.push_back(std::move(Mismatch));
  }
  concludeSuite(Suite, Options);
  return std::move(Suite);
}

bool compare::usesValgrind(const GatePlan &Plan, const Runner &Host) {
  return Plan.ForceValgrind ||
         (Plan.Options.By == Measure::Instructions && !Host.hasCounters());
}

Expected<SuiteResult> compare::runGate(const GatePlan &Plan, Runner &Host) {
  if (usesValgrind(Plan, Host)) {
    if (!Host.hasValgrind())
      return makeError(
          Twine(Plan.ForceValgrind
                    ? ""
                    : "this machine counts no instructions, and ") +
          "valgrind is not in PATH; install it, or try "
          "--measure=time");
    if (Plan.Options.MemoryThreshold || Plan.Keep)
      return makeError("a run under Valgrind has no profile and no peak memory "
                       "of its own, so --keep and --memory-threshold need "
                       "another --measure");
  }
  return Schedule(Plan, Host).run();
}
