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

/// A time of fewer steps of a report's rounding than this is coarse.
static constexpr double MinFineSteps = 100;

static bool guardMatches(StringRef Guard, const PhaseKey &Key) {
  NamePattern Pattern(Guard);
  return isLabelOf(Guard, Key.first, Key.second,
                   [&](StringRef Label) { return Pattern.matches(Label); });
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
  Measure measureOf(const PhaseKey &Key) const;
  RowValues makeRow(GateRow::Role Kind, const PhaseKey &Key, Measure RowBy,
                    Paired Values) const;
  bool matters(const RowValues &Part) const;
  bool isSound(const Paired &Values, const Paired &Others) const;
  Paired unpreempted() const {
    return combined(totals(&RunTotals::ElapsedNs),
                    totals(&RunTotals::PreemptedNs), excessOver);
  }
  void addPart(RowValues Part);
  bool hasSelfTime(const PhaseKey &Key) const {
    return Base.has(Key, &Figures::SelfNs) || New.has(Key, &Figures::SelfNs);
  }
  Paired inside(bool ByCpu) const;
  void addPhases();
  void addGuardedOverlaps();
  void addOutside();
  void addWholes();

  const Runs &Base;
  const Runs &New;
  const GateOptions &Options;
  std::set<PhaseKey> Keys;
  Measure By;
  bool HasWhole;
  Division Result;
  /// All phases together, and their median on the new side.
  Paired AllPhases;
  double AllNewPhases = 1;
};
} // namespace

/// Another tool's wall-clock times include the wait for a CPU, which
/// PhaseTime's leave out. So its CPU times are better, where they say anything.
Measure Divider::measureOf(const PhaseKey &Key) const {
  auto HasCpu = [&](const Runs &Side) {
    return Side.roundingNs(Key) && Side.alwaysHas(&Figures::SelfCpuNs) &&
           Side.has(Key, &Figures::SelfCpuNs);
  };
  if (Options.By || (Base.contains(Key) && !HasCpu(Base)) ||
      (New.contains(Key) && !HasCpu(New)) ||
      eitherMostlyWaits(sum({Key}, &Figures::SelfNs),
                        sum({Key}, &Figures::SelfCpuNs)))
    return By;
  return Measure::Cpu;
}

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

bool Divider::matters(const RowValues &Part) const {
  double Share = std::max(median(Part.Values.Old) / Result.AllPhases,
                          median(Part.Values.New) / AllNewPhases);
  return Share > 0 && (Part.IsNamed || Share >= Options.MinShare);
}

/// Time outside scopes or suspended also falls when a thread is idle for less
/// time, because \p Others got slower. A fall in \p Values is a saving only if
/// both of the command's times bear that out.
bool Divider::isSound(const Paired &Values, const Paired &Others) const {
  double Own = medianDifference(Values);
  if (Own >= 0 || !HasWhole)
    return true;
  double Longer = medianDifference(unpreempted());
  double Busier = medianDifference(totals(&RunTotals::CpuNs));
  double Growth = std::max(Longer, Busier + std::min(Longer, 0.0));
  return Growth - medianDifference(Others) <= Own / 2;
}

/// \p Part comes with the step to which it is rounded as its resolution.
void Divider::addPart(RowValues Part) {
  double Old = median(Part.Values.Old);
  Part.Share = std::min(
      (Old / Result.AllPhases + median(Part.Values.New) / AllNewPhases) / 2,
      1.0);
  Part.Matters = matters(Part);
  Part.Coarse = Old < MinFineSteps * Part.Resolution;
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
}

void Divider::addPhases() {
  std::vector<std::pair<PhaseKey, RowValues>> Phases;
  for (const PhaseKey &Key : Keys) {
    Measure RowBy = measureOf(Key);
    RowValues Phase =
        makeRow(GateRow::Phase, Key, RowBy, sum({Key}, figureOf(RowBy)));
    if (Phase.IsNamed && !hasSelfTime(Key))
      continue;
    Phase.Resolution = std::max(Base.roundingNs(Key), New.roundingNs(Key));
    AllPhases.add(Phase.Values);

    Phase.Share = median(Phase.Values.Old) + median(Phase.Values.New);
    Phases.emplace_back(Key, std::move(Phase));
  }
  llvm::sort(Phases, [](const auto &A, const auto &B) {
    return std::tie(B.second.Share, A.first) <
           std::tie(A.second.Share, B.first);
  });
  Result.AllPhases = std::max(median(AllPhases.Old), 1.0);
  AllNewPhases = std::max(median(AllPhases.New), 1.0);
  if (!HasWhole || By == Measure::Instructions)
    Result.Command = Result.AllPhases;

  // A guarded phase must not share its row with one that may be faster.
  std::map<bool, RowValues> OneSidedByGuard;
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
    RowValues &Sum = OneSidedByGuard[Phase.Guarded];
    gather(Sum, Phase);
    Sum.Guarded = Phase.Guarded;
    (New.contains(Key) ? Sum.NewPhases : Sum.VanishedPhases)
        .push_back(Phase.Name);
  }
  for (auto &[Guarded, Row] : OneSidedByGuard) {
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

  // Where inclusive times serve, each row that holds a saving would give it.
  PerRun SelfNs = Base.sum(Keys, &Figures::SelfNs);
  if (SelfNs == Base.sum(Keys, &Figures::InclusiveNs) &&
      rowsOverlap(median(SelfNs), median(Base.totals(&RunTotals::AccountedNs))))
    for (RowValues &Part : Result.Parts)
      Part.IsSound = false;
}

/// A phase that has only an inclusive time overlaps the others, so it is no
/// part of the command, and has no time to give back. But a guard may ask for
/// it.
void Divider::addGuardedOverlaps() {
  for (const PhaseKey &Key : Keys) {
    if (hasSelfTime(Key))
      continue;
    Paired Time = sum({Key}, &Figures::InclusiveNs);
    Paired Cpu = {Base.inclusiveCpu(Key), New.inclusiveCpu(Key)};
    bool ByCpu =
        By == Measure::Cpu || (!Options.By && !eitherMostlyWaits(Time, Cpu));
    RowValues Part =
        makeRow(GateRow::Phase, Key, ByCpu ? Measure::Cpu : Measure::Time,
                ByCpu ? Cpu : Time);
    Part.Resolution = std::max(Base.roundingNs(Key), New.roundingNs(Key));
    Part.IsSound = false;
    if (Part.IsNamed && matters(Part))
      addPart(std::move(Part));
  }
}

/// Returns the time in scopes. Another tool's rows may overlap, and then its
/// total is the lesser.
Paired Divider::inside(bool ByCpu) const {
  Paired Time = combined(
      sum(Keys, ByCpu ? &Figures::SelfCpuNs : &Figures::SelfNs),
      totals(ByCpu ? &RunTotals::AccountedCpuNs : &RunTotals::AccountedNs),
      [](double A, double B) { return std::min(A, B); });
  if (!ByCpu)
    Time.add(sum(Keys, &Figures::SuspendedNs));
  return Time;
}

void Divider::addOutside() {
  Paired Cpu = totals(&RunTotals::CpuNs);
  auto Greater = [](double A, double B) { return std::max(A, B); };

  // Threads that run at once have more time than elapses.
  Paired Whole =
      By == Measure::Cpu ? Cpu : combined(unpreempted(), Cpu, Greater);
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

  Paired Elapsed = totals(&RunTotals::ElapsedNs);
  Paired Cpu = totals(&RunTotals::CpuNs);
  // Elapsed time includes the wait for a CPU, and so is the noisier.
  bool ByTime =
      Options.By ? By == Measure::Time : eitherMostlyWaits(Elapsed, Cpu);
  if (!Options.By || !ByTime)
    Add(WholeName, Measure::Cpu, Cpu, !ByTime);
  if (!Options.By || ByTime)
    Add(WholeName, Measure::Time, Elapsed, ByTime);
}

Division Divider::run() && {
  if (HasWhole) {
    Paired Elapsed = totals(&RunTotals::ElapsedNs);
    Paired Cpu = totals(&RunTotals::CpuNs);
    const bool ByCpu = !eitherMostlyWaits(Elapsed, Cpu);
    const Paired &Command = ByCpu ? Cpu : Elapsed;
    Result.Command = median(Command.Old);
    Paired Inside = inside(ByCpu && New.alwaysHas(&Figures::SelfCpuNs));
    Result.Coverage = std::min(median(Inside.New) / median(Command.New), 1.0);
  }
  if (!Keys.empty())
    addPhases();
  if (By != Measure::Instructions)
    addGuardedOverlaps();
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
