//===- Division.cpp - Dividing a command into a gate's rows ---------------===//

#include "Compare/Gate/Division.h"
#include "Report/MakeError.h"
#include "Report/NamePattern.h"
#include "Report/Rows.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::detail;

static constexpr const char *SmallerName = "(smaller phases)";
static constexpr const char *OutsideName = "(outside every scope)";

static bool guardMatches(StringRef Guard, const PhaseKey &Key) {
  return NamePattern(Guard).isLabelOf(Key.first, Key.second);
}

Error compare::checkGuards(const std::vector<std::string> &Guards,
                           const std::set<PhaseKey> &Phases) {
  std::set<PhaseKey> Rows = Phases;
  Rows.insert({{SmallerName, ""}, {OutsideName, ""}});
  for (const std::string &Guard : Guards)
    if (none_of(Rows, [&](auto &Key) { return guardMatches(Guard, Key); }))
      return makeError("--guard: " +
                       toString(unknownName("phase", Guard, Rows)));
  return Error::success();
}

static bool eitherMostlyWaits(const Paired &Time, const Paired &Cpu) {
  return mostlyWaits(median(Time.Old), median(Cpu.Old)) ||
         mostlyWaits(median(Time.New), median(Cpu.New));
}

static double medianDifference(const Paired &Values) {
  PerRun Differences = Values.New;
  for (size_t J = 0; J != Differences.size(); ++J)
    Differences[J] -= Values.Old[J];
  return median(std::move(Differences));
}

/// Returns what \p Combine makes of \p A and \p B, run by run.
template <typename Fn>
static Paired combined(Paired A, const Paired &B, Fn Combine) {
  for (PerRun Paired::*Side : {&Paired::Old, &Paired::New})
    std::transform((A.*Side).begin(), (A.*Side).end(), (B.*Side).begin(),
                   (A.*Side).begin(), Combine);
  return A;
}

static double excessOver(double A, double B) { return std::max(A - B, 0.0); }

namespace {
class Divider {
public:
  Divider(const Runs &Base, const Runs &New, const GateOptions &Options)
      : Base(Base), New(New), Options(Options), Keys(allPhases(Base, New)),
        By(Options.By.value_or(Measure::Time)),
        HasWhole(Base.isTimedFromOutside() && New.isTimedFromOutside()) {}

  Division run() &&;

private:
  Paired sum(const std::set<PhaseKey> &Some, FigureMember Member) const {
    return {Base.sum(Some, Member), New.sum(Some, Member)};
  }
  Paired totals(double RunTotals::*Member) const {
    return {Base.totals(Member), New.totals(Member)};
  }
  RowValues rowOfPhase(const PhaseKey &Key);
  RowValues makeRow(GateRow::Role Kind, const PhaseKey &Key, Measure RowBy,
                    Paired Values) const;
  Shares sharesOf(const RowValues &Part) const;
  bool matters(const RowValues &Part) const;
  bool isSound(const Paired &Values, const Paired &Others) const;
  Paired unpreempted() const {
    return combined(WholeElapsed, totals(&RunTotals::PreemptedNs), excessOver);
  }
  Paired inside(bool ByCpu) const;
  void addPart(RowValues Part);
  void addPhases();
  void addOutside();
  void addWholes();

  const Runs &Base;
  const Runs &New;
  const GateOptions &Options;
  std::set<PhaseKey> Keys;
  Measure By;
  bool HasWhole;
  /// The times of the whole command.
  const Paired WholeElapsed = totals(&RunTotals::ElapsedNs);
  const Paired WholeCpu = totals(&RunTotals::CpuNs);
  const bool WholeWaits = eitherMostlyWaits(WholeElapsed, WholeCpu);
  Division Result;
  /// All phases together, and their median on the new side.
  Paired AllPhases = sum({}, &Figures::SelfNs);
  double AllNewPhases = 1;
  /// The same by each clock, whatever the rows go by.
  Paired AllTime = AllPhases, AllCpu = AllPhases;
};
} // namespace

RowValues Divider::makeRow(GateRow::Role Kind, const PhaseKey &Key,
                           Measure RowBy, Paired Values) const {
  RowValues Part;
  Part.Kind = Kind;
  Part.Name = phaseLabel(Key, Keys);
  Part.By = RowBy;
  Part.Values = std::move(Values);
  for (const std::string &Guard : Options.Guards)
    if (guardMatches(Guard, Key)) {
      Part.Guarded = true;
      Part.IsNamed |= Guard != "*";
    }
  return Part;
}

/// Returns the row of a phase, and adds it to the sums of all phases.
RowValues Divider::rowOfPhase(const PhaseKey &Key) {
  RowValues Phase = makeRow(GateRow::Phase, Key, By, {});
  Phase.Resolution = roundingNs(Key, Base, New);

  // Such a phase has no time unless a guard asks for it.
  const bool OnlyHolds = onlyHolds(Key, Base, New);
  auto IsInclusive = [&](const Runs &Side, const Runs &Other) {
    return (!OnlyHolds || Phase.IsNamed) && Side.contains(Key) &&
           goesByInclusive(Key, Side, Other);
  };
  const bool OldIsInclusive = IsInclusive(Base, New),
             NewIsInclusive = IsInclusive(New, Base);
  const Paired Time = {Base.time(Key, OldIsInclusive),
                       New.time(Key, NewIsInclusive)};
  const Paired Cpu = {Base.cpuTime(Key, OldIsInclusive),
                      New.cpuTime(Key, NewIsInclusive)};
  // Each row that holds a saving would give it back again.
  Phase.IsSound = !OldIsInclusive && !NewIsInclusive;

  // Another tool's wall-clock times include the wait for a CPU, which
  // PhaseTime's leave out. So its CPU times are better, where they say
  // anything.
  auto HasCpu = [&](const Runs &Side, bool SideIsInclusive) {
    return !Side.contains(Key) ||
           (Side.roundingNs(Key) && Side.knowsCpuTime(Key, SideIsInclusive) &&
            (SideIsInclusive || Side.alwaysHas(&Figures::SelfCpuNs)));
  };
  const bool BothHaveCpu =
      HasCpu(Base, OldIsInclusive) && HasCpu(New, NewIsInclusive);
  if (!Options.By && BothHaveCpu && !eitherMostlyWaits(Time, Cpu))
    Phase.By = Measure::Cpu;
  // A tool that gives only inclusive times may give no CPU time.
  if (!Phase.IsSound && Phase.By == Measure::Cpu && !BothHaveCpu)
    Phase.By = Measure::Time;
  Phase.Values = Phase.By == Measure::Time  ? Time
                 : Phase.By == Measure::Cpu ? Cpu
                                            : sum({Key}, figureOf(By));

  Phase.Share = median(Phase.Values.Old) + median(Phase.Values.New);
  if (!OnlyHolds) {
    AllPhases.add(Phase.Values);
    AllTime.add(Time);
    AllCpu.add(Cpu);
  }
  return Phase;
}

Shares Divider::sharesOf(const RowValues &Part) const {
  return {median(Part.Values.Old) / Result.AllPhases,
          median(Part.Values.New) / AllNewPhases};
}

bool Divider::matters(const RowValues &Part) const {
  const Shares Its = sharesOf(Part);
  return Its.mean() > 0 && (Part.IsNamed || Its.reach(Options.MinShare));
}

/// Time outside scopes or suspended also falls when a thread is idle for less
/// time, because \p Others got slower. A fall in \p Values is a saving only if
/// both of the command's times bear that out.
bool Divider::isSound(const Paired &Values, const Paired &Others) const {
  double Own = medianDifference(Values);
  if (Own >= 0 || !HasWhole)
    return true;
  double Longer = medianDifference(unpreempted());
  double Busier = medianDifference(WholeCpu);
  double Growth = std::max(Longer, Busier + std::min(Longer, 0.0));
  return Growth - medianDifference(Others) <= Own / 2;
}

/// \p Part comes with the step to which it is rounded as its resolution.
void Divider::addPart(RowValues Part) {
  Part.Share = sharesOf(Part).mean();
  Part.Matters = matters(Part);
  Part.Coarse = isCoarse(median(Part.Values.Old), Part.Resolution);
  // The time outside is no measurement, but the difference of two large ones.
  if (Part.Coarse || Part.Kind == GateRow::Outside) {
    Part.Resolution =
        std::max(2 * Part.Resolution, Options.MinShare * Result.Command);
    Part.Required = false;
  }
  Result.Parts.push_back(std::move(Part));
}

/// Adds the values of \p Part to those of a row that holds several.
static void gather(RowValues &Sum, const RowValues &Part) {
  Sum.By = Sum.Values.Old.empty() ? Part.By : std::min(Sum.By, Part.By);
  Sum.Values.add(Part.Values);
  Sum.Resolution = std::max(Sum.Resolution, Part.Resolution);
  Sum.IsNamed |= Part.IsNamed;
  Sum.IsSound &= Part.IsSound || Part.Kind != GateRow::Phase;
}

void Divider::addPhases() {
  std::vector<std::pair<PhaseKey, RowValues>> Phases;
  for (const PhaseKey &Key : Keys)
    Phases.emplace_back(Key, rowOfPhase(Key));
  llvm::sort(Phases, [](const auto &A, const auto &B) {
    return std::tie(B.second.Share, A.first) <
           std::tie(A.second.Share, B.first);
  });
  Result.AllPhases = std::max(median(AllPhases.Old), 1.0);
  AllNewPhases = std::max(median(AllPhases.New), 1.0);
  if (!HasWhole || By == Measure::Instructions)
    Result.Command = Result.AllPhases;

  // A guarded phase must not share its row with one that may be faster, nor a
  // self time with an inclusive one.
  std::map<std::pair<bool, bool>, RowValues> OneSided;
  RowValues Smaller = makeRow(GateRow::Smaller, {SmallerName, ""}, By, {});
  auto AddOrGather = [&](RowValues Part) {
    if (matters(Part))
      addPart(std::move(Part));
    else
      gather(Smaller, Part);
  };
  for (const auto &[Key, Phase] : Phases) {
    if (Base.contains(Key) && New.contains(Key)) {
      AddOrGather(Phase);
      continue;
    }
    RowValues &Sum = OneSided[{Phase.Guarded, Phase.IsSound}];
    gather(Sum, Phase);
    Sum.Guarded = Phase.Guarded;
    (New.contains(Key) ? Sum.NewPhases : Sum.VanishedPhases)
        .push_back(Phase.Name);
  }
  for (auto &[Sort, Row] : OneSided) {
    Row.Kind = GateRow::OneSided;
    Row.Name = (Row.NewPhases.empty() ? Row.VanishedPhases : Row.NewPhases)[0];
    addPart(std::move(Row));
  }
  for (const auto &[Key, Phase] : Phases) {
    RowValues Part =
        makeRow(GateRow::Suspended, Key, By, sum({Key}, &Figures::SuspendedNs));
    if (By != Measure::Time ||
        median(Part.Values.Old) + median(Part.Values.New) == 0)
      continue;
    Part.Name += " (suspended)";
    Part.IsSound = isSound(Part.Values, AllPhases);
    AddOrGather(std::move(Part));
  }
  if (!Smaller.Values.Old.empty())
    addPart(std::move(Smaller));
}

/// Returns the time in scopes. Another tool's rows may overlap, and then its
/// total is the lesser.
Paired Divider::inside(bool ByCpu) const {
  Paired Time = combined(
      ByCpu ? AllCpu : AllTime,
      totals(ByCpu ? &RunTotals::AccountedCpuNs : &RunTotals::AccountedNs),
      [](double A, double B) { return std::min(A, B); });
  if (!ByCpu)
    Time.add(sum(Keys, &Figures::SuspendedNs));
  return Time;
}

void Divider::addOutside() {
  auto Greater = [](double A, double B) { return std::max(A, B); };
  // Threads that run at once have more time than elapses.
  Paired Whole = By == Measure::Cpu
                     ? WholeCpu
                     : combined(unpreempted(), WholeCpu, Greater);
  Paired Inside = inside(/*ByCpu=*/By == Measure::Cpu);

  RowValues Part = makeRow(GateRow::Outside, {OutsideName, ""}, By,
                           combined(Whole, Inside, excessOver));
  Part.IsSound = isSound(Part.Values, Inside);
  addPart(std::move(Part));
}

void Divider::addWholes() {
  auto Add = [&](const char *Name, Measure RowBy, Paired Values, bool Main) {
    RowValues &Whole = Result.Wholes.emplace_back(
        makeRow(GateRow::Whole, {Name, ""}, RowBy, std::move(Values)));
    Whole.Guarded = false;
    Whole.Required = Main;
  };
  if (!HasWhole)
    return Add("(all phases)", By, AllPhases, true);

  // Elapsed time includes the wait for a CPU, and so is the noisier.
  bool ByTime = Options.By ? By == Measure::Time : WholeWaits;
  if (!Options.By || !ByTime)
    Add(WholeName, Measure::Cpu, WholeCpu, !ByTime);
  if (!Options.By || ByTime)
    Add(WholeName, Measure::Time, WholeElapsed, ByTime);
}

Division Divider::run() && {
  const Paired &Command = WholeWaits ? WholeElapsed : WholeCpu;
  if (HasWhole)
    Result.Command = median(Command.Old);
  if (!Keys.empty())
    addPhases();
  if (HasWhole) {
    Paired Inside = inside(!WholeWaits && New.alwaysHas(&Figures::SelfCpuNs));
    Result.Coverage = std::min(median(Inside.New) / median(Command.New), 1.0);
  }

  if (!Keys.empty() && HasWhole && By != Measure::Instructions)
    addOutside();
  addWholes();

  Paired Peaks = totals(&RunTotals::PeakBytes);
  if (!is_contained(Peaks.Old, 0) && !is_contained(Peaks.New, 0) &&
      (Options.MemoryThreshold || !isReproducible(Base.origin()))) {
    RowValues &Memory = Result.Memory.emplace();
    Memory.Kind = GateRow::Memory;
    Memory.Name = "(peak memory)";
    Memory.By = Measure::Memory;
    Memory.Required = Memory.Matters = Options.MemoryThreshold.has_value();
    Memory.Values = std::move(Peaks);
  }
  return std::move(Result);
}

Division compare::divide(const Runs &Base, const Runs &New,
                         const GateOptions &Options) {
  return Divider(Base, New, Options).run();
}
