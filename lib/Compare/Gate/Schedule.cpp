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
class Schedule {
public:
  Schedule(const GatePlan &Plan, Runner &Host);
  Expected<GateResult> decide(Gate &Judge);

private:
  Error checkMeasure(const Profile &P, const Twine &What) const;
  Expected<std::optional<RunPair>> runPair();
  bool hasTimeForPair() const;

  const GatePlan &Plan;
  Runner &Host;
  std::set<Metric> Metrics;
  TimePoint Start;
  TimePoint End;
  nanoseconds LongestPair{0};
};
} // namespace

Schedule::Schedule(const GatePlan &Plan, Runner &Host)
    : Plan(Plan), Host(Host), Start(Host.now()),
      End(Start + std::min<nanoseconds>(nanoseconds(Plan.MaxNs),
                                        TimePoint::max() - Start)) {
  std::optional<Measure> By = Plan.Options.By;
  if (By != Measure::Time)
    Metrics.insert(Metric::Cpu);
  if (By ? By == Measure::Instructions : Host.hasCounters())
    Metrics.insert(Metric::Instructions);
}

Error Schedule::checkMeasure(const Profile &P, const Twine &What) const {
  for (Measure M : {Measure::Time, Plan.Options.By.value_or(Measure::Time)})
    if (none_of(P.Phases, [&](const PhaseTotals &Phase) {
          return (Phase.*figureOf(M)).value_or(0);
        }))
      return makeError(What + " measured no " + MeasureNames[size_t(M)] +
                       (M == Measure::Time ? "" : "; try --measure=time"));
  return Error::success();
}

/// Returns nothing if the time ran out.
Expected<std::optional<RunPair>> Schedule::runPair() {
  RunPair Runs;
  TimePoint Began = Host.now();
  size_t First = sys::Process::GetRandomNumber() & 1;
  for (size_t Side : {First, 1 - First}) {
    std::string What = std::string("the ") + SideNames[Side] + " command";
    Expected<std::optional<Profile>> P =
        Host.run({Plan.Commands[Side], What, Metrics, End});
    if (!P)
      return P.takeError();
    if (!*P) {
      Host.warn(What + " was still running at --max-time, and was killed");
      return std::nullopt;
    }
    if (Error E = checkMeasure(**P, What))
      return E;
    Runs[Side] = std::move(**P);
  }
  LongestPair = std::max<nanoseconds>(LongestPair, Host.now() - Began);
  return Runs;
}

bool Schedule::hasTimeForPair() const {
  // Leave room, since a run that must be killed forfeits a pass.
  nanoseconds Spare =
      std::min<nanoseconds>({(End - Start) / 10, LongestPair / 4 + 1s});
  return End - Host.now() > LongestPair + Spare;
}

Expected<GateResult> Schedule::decide(Gate &Judge) {
  // Pair 0 is the warm-up.
  for (size_t Number = 0; Number <= Plan.MaxPairs && hasTimeForPair();
       ++Number) {
    // Cold caches may have made the warm-up far longer than any pair will be.
    if (Number == 1)
      LongestPair = 0ns;
    Expected<std::optional<RunPair>> Runs = runPair();
    if (!Runs)
      return Runs.takeError();
    if (!*Runs) {
      // A command that hangs now and then is not one that passes.
      GateResult Result = Judge.finish();
      if (Result.Status == Verdict::Pass)
        Result.Status = Verdict::Undecided;
      return Result;
    }
    const auto &[Base, New] = **Runs;
    if (Number == 0) {
      if (!Plan.Options.By && any_of(**Runs, metricsCostTooMuch))
        Metrics.clear();
      continue;
    }
    if (Plan.Keep)
      if (Error E = Plan.Keep(**Runs, Number))
        return E;
    if (std::optional<GateResult> Result = Judge.add(Base, New))
      return *Result;
    Host.progress(phasetime::detail::plural(Number, "pair") + " of runs in " +
                  formatDuration(nanoseconds(Host.now() - Start).count()) +
                  " of " + formatDuration(Plan.MaxNs));
  }
  return Judge.finish();
}

Expected<GateResult> compare::runGate(const GatePlan &Plan, Runner &Host) {
  Gate Judge(Plan.Options);
  Expected<GateResult> Result = Schedule(Plan, Host).decide(Judge);
  if (Result)
    for (const std::string &Mismatch :
         findMismatches(Judge.baseRuns(), Judge.newRuns()))
      Host.warn(Mismatch);
  return Result;
}
