//===- Schedule.cpp - Which runs a gate makes, and when -------------------===//

#include "Compare/Diff/Lists.h"
#include "Compare/Gate/Division.h"
#include "Compare/Gate/Suite.h"
#include "Report/MakeError.h"
#include "Report/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::detail;
using namespace std::chrono_literals;
using std::chrono::nanoseconds;

/// A cause accounts for at least this part of the time that was added.
static constexpr double MinCauseShare = 1.0 / 3;
static constexpr size_t MaxCauses = 4;

namespace {
/// How much one run did.
struct Effort {
  explicit Effort(const Profile &P)
      : CpuNs(P.ProcessCpuNs.value_or(0)),
        NumReports(P.Phases.empty() ? 0 : std::max<uint64_t>(P.NumInputs, 1)) {}

  uint64_t CpuNs;
  uint64_t NumReports;
};

/// The comparison of the two commands on one workload.
struct Trial {
  Trial(const Workload &Work, const GateOptions &Options)
      : Work(Work), Evidence(Options) {}

  const Workload &Work;
  Gate Evidence;
  Lists Details[2];
  /// Whether each side's warm-up gave a report.
  bool Reports[2] = {};
  /// Each side's warm-up, until a later run has shown that it does as much.
  std::optional<Effort> WarmUps[2];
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
  Error checkWarmUp(const Trial &T) const;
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
  RunRequest Request;
  Request.Command = T.Work.applyTo(Plan.Commands[Side]);
  Request.What = std::string("the ") + SideNames[Side] + " command";
  if (!T.Work.Name.empty())
    Request.What += " for '" + T.Work.Name + "'";
  if (size_t Count = Plan.Preparations.size())
    Request.Preparation = T.Work.fillIn(Plan.Preparations[Side % Count]);
  if (Plan.Options.By == Measure::Cpu)
    Request.Metrics = {Metric::Cpu};
  else if (Plan.Options.By == Measure::Instructions)
    Request.Metrics = {Metric::Instructions};
  Request.Limit = End;
  // A report that goes missing after the warm-up has an error of its own.
  Request.NeedsReport = T.Number == 0;
  return Request;
}

static Error didNothing(const Twine &What, const Twine &Evidence) {
  return makeError(What + " " + Evidence +
                   ", so it seems to have had nothing left to do; give "
                   "--prepare a command that undoes its work, such as 'ninja "
                   "-t clean'");
}

/// Returns whether \p Run may have done the work of \p WarmUp. Cold caches make
/// a warm-up longer, but not this much; and less so if reports went missing.
static bool doesAsMuch(const Effort &Run, const Effort &WarmUp) {
  constexpr uint64_t ColdStartNs = 10'000'000;
  bool HasItsReports = Run.NumReports && Run.NumReports >= WarmUp.NumReports;
  return WarmUp.CpuNs < (HasItsReports ? 20 : 4) * Run.CpuNs + ColdStartNs;
}

Error Schedule::checkWarmUp(const Trial &T) const {
  for (size_t Side : {0, 1})
    if (T.WarmUps[Side] && T.Number > 1)
      return didNothing(request(T, Side).What,
                        "did far more in its first run than in any other");
  return Error::success();
}

void Schedule::giveUp(Trial &T, const RunRequest &Killed) {
  Suite.Warnings.push_back(Killed.What +
                           " was still running at --max-time, and was killed");
  // A command that hangs now and then is not one that passes.
  T.Result = T.Evidence.finish();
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
          return (Phase.*figureOf(M)).value_or(0) ||
                 (M == Measure::Time && Phase.InclusiveNs.value_or(0)) ||
                 (M == Measure::Cpu && Phase.InclusiveCpuNs.value_or(0));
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
    T.Result = T.Evidence.finish();
    return checkWarmUp(T);
  }
  Profile Runs[2];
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
    if (T.Number == 0)
      T.Reports[Side] = !Runs[Side].Phases.empty();
    else if (T.Reports[Side] && Runs[Side].Phases.empty())
      return didNothing(Request.What, "gave a report at first, but not again");
    if (Error E = check(Runs[Side], Request.What))
      return E;
  }
  if (isReproducible(Runs[0].Origin) != isReproducible(Runs[1].Origin))
    return makeError("only one of the commands uses the step or a manual "
                     "clock, so their times cannot be compared");
  // Cold caches may have made the warm-up far longer than any pair will be.
  T.LongestPair = std::max<nanoseconds>(T.Number > 1 ? T.LongestPair : 0ns,
                                        Host.now() - Began);
  if (T.Number++ == 0) {
    for (size_t Side : {0, 1})
      T.WarmUps[Side] = Effort(Runs[Side]);
    return Error::success();
  }

  for (size_t Side : {0, 1}) {
    if (Plan.Keep)
      if (Error E = Plan.Keep(T.Work, Side, T.Number - 1, Runs[Side]))
        return E;
    T.Details[Side].add(Runs[Side]);
    if (T.WarmUps[Side] && doesAsMuch(Effort(Runs[Side]), *T.WarmUps[Side]))
      T.WarmUps[Side].reset();
  }
  T.Result = T.Evidence.add(Runs[0], Runs[1]);
  if (T.Result || T.Number > PairsForAPass)
    if (Error E = checkWarmUp(T))
      return E;
  Host.progress(plural(++NumPairs, "pair") + " of runs in " +
                formatDuration(nanoseconds(Host.now() - Start).count()) +
                " of " + formatDuration(Plan.MaxNs));
  return Error::success();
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

/// Returns the file, the subject of each kind and the unit that grew most, if
/// they account for much of what the slower rows gained.
static std::vector<Cause> findCauses(const Trial &T, double Threshold) {
  double AddedNs = 0;
  for (const GateRow *Row : findCulprits(*T.Result))
    if (Row->By == Measure::Time || Row->By == Measure::Cpu)
      AddedNs = std::max(AddedNs, *Row->New - *Row->Base);
  std::vector<Cause> Causes;
  if (AddedNs == 0)
    return Causes;

  ListMatcher Matcher(T.Details[0], T.Details[1]);
  for (ListKind Kind : {ListKind::Files, ListKind::Subjects, ListKind::Units}) {
    std::map<std::string, Cause> ByKind;
    for (const DiffItem &Item : Matcher.compare(Kind)) {
      // A function's unit is its subject over again.
      std::string Name = Item.shownName();
      if (!Item.GrewSteadily || Item.isInclude() ||
          Item.LeastChange < MinCauseShare * AddedNs ||
          Item.LeastChange < Threshold * Item.Old.Value.value_or(0) ||
          any_of(Causes, [&](const Cause &C) { return C.Name == Name; }))
        continue;
      std::string Word = Kind == ListKind::Files   ? "file"
                         : Kind == ListKind::Units ? "unit"
                                                   : Item.Group;
      if (Cause &Most = ByKind[Word]; Item.LeastChange > Most.AddedNs)
        Most = {Word, Name, Item.LeastChange};
    }
    size_t First = Causes.size();
    append_range(Causes, make_second_range(ByKind));
    llvm::sort(drop_begin(Causes, First), [](const Cause &A, const Cause &B) {
      return std::tie(B.AddedNs, A.Kind) < std::tie(A.AddedNs, B.Kind);
    });
  }
  Causes.resize(std::min(Causes.size(), MaxCauses));
  return Causes;
}

Expected<SuiteResult> Schedule::run() {
  GateOptions Options = Plan.Options;
  Options.RiskShare = riskShareOfEach(Plan.Workloads.size());
  std::vector<Trial> Trials;
  for (const Workload &Work : Plan.Workloads)
    Trials.emplace_back(Work, Options);

  bool Counts = usesValgrind(Plan, Host);
  while (any_of(Trials, [](const Trial &T) { return !T.Result; }))
    for (Trial &T : Trials)
      if (!T.Result)
        if (Error E = Counts ? countPair(T) : runPair(T))
          return E;

  std::set<PhaseKey> Phases;
  for (Trial &T : Trials) {
    Suite.Workloads.push_back(
        {*T.Result, T.Work.Name, findCauses(T, Options.Threshold)});
    Phases.merge(allPhases(T.Evidence.baseRuns(), T.Evidence.newRuns()));
    for (std::string &Mismatch :
         findMismatches(T.Evidence.baseRuns(), T.Evidence.newRuns()))
      if (!is_contained(Suite.Warnings, Mismatch))
        Suite.Warnings.push_back(std::move(Mismatch));
  }
  concludeSuite(Suite, Options);
  // A misspelt guard would hold nothing.
  if (Suite.Status == Verdict::Pass)
    if (Error E = checkGuards(Options.Guards, Phases))
      return E;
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
    if (Plan.Options.MemoryThreshold || Plan.Keep ||
        !Plan.Options.Guards.empty())
      return makeError("a run under Valgrind has no profile and no peak memory "
                       "of its own, so --guard, --keep and --memory-threshold "
                       "need another --measure");
  }
  return Schedule(Plan, Host).run();
}
