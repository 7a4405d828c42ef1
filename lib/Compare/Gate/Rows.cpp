//===- Rows.cpp - Dividing a command into a gate's rows -------------------===//

#include "Compare/Gate/Rows.h"
#include "Compare/Stats/PhaseNames.h"
#include "llvm/ADT/STLExtras.h"

using namespace phasetime;
using namespace phasetime::compare;

/// A time of fewer steps of a report's rounding than this is coarse.
static constexpr double MinFineSteps = 100;

Measure Amounts::nearest(Measure Wanted) const {
  while (Wanted != Measure::Time && !has(Wanted))
    Wanted = Measure(size_t(Wanted) - 1);
  return Wanted;
}

bool Amounts::waits() const {
  const PairedSeries &Time = (*this)[Measure::Time];
  const PairedSeries &Cpu = (*this)[Measure::Cpu];
  return has(Measure::Cpu) && (median(Cpu.Old) < MinCpuUse * median(Time.Old) ||
                               median(Cpu.New) < MinCpuUse * median(Time.New));
}

namespace {
class Divider {
public:
  Divider(const Side &Base, const Side &New, const GateOptions &Options)
      : Base(Base), New(New), Options(Options),
        Keys(allPhases(Base.Phases, New.Phases)) {}

  Division run() &&;

private:
  PairedSeries sum(const std::set<PhaseKey> &Some, FigureMember Member) const {
    return {Base.Phases.sum(Some, Member), New.Phases.sum(Some, Member)};
  }
  Amounts sum(const std::set<PhaseKey> &Some) const;
  Part makePart(GateRow::RowKind Kind, std::string Name, Amounts Values) const;
  bool matters(const Part &P) const;
  void addPhases();
  void addSuspensions();
  void addOutside();

  const Side &Base;
  const Side &New;
  const GateOptions &Options;
  std::set<PhaseKey> Keys;
  Division Result;
  /// The median time of all phases together on each side, and at least 1.
  double BaseNs = 1, NewNs = 1;
  /// The least time that matters to the whole command.
  double NoticeableNs = 0;
};
} // namespace

Amounts Divider::sum(const std::set<PhaseKey> &Some) const {
  Amounts Sum;
  Sum[Measure::Time] = sum(Some, &Figures::SelfNs);
  // A run that lacks a figure must not pass for one that used nothing.
  for (Measure M : {Measure::Cpu, Measure::Instructions})
    if (Base.Phases.alwaysHas(figureOf(M)) && New.Phases.alwaysHas(figureOf(M)))
      Sum[M] = sum(Some, figureOf(M));
  return Sum;
}

Part Divider::makePart(GateRow::RowKind Kind, std::string Name,
                       Amounts Values) const {
  Part P;
  P.Row.Kind = Kind;
  P.Row.Name = std::move(Name);
  P.Values = std::move(Values);
  const PairedSeries &Time = P.Values[Measure::Time];
  P.Share = (median(Time.Old) / BaseNs + median(Time.New) / NewNs) / 2;

  double Step = std::max(Base.Phases.roundingNs(), New.Phases.roundingNs());
  if (median(Time.Old) < MinFineSteps * Step) {
    P.Row.Coarse = true;
    P.Row.Required = false;
    P.NoiseNs = std::max(2 * Step, NoticeableNs);
  }
  return P;
}

bool Divider::matters(const Part &P) const {
  const PairedSeries &Time = P.Values[Measure::Time];
  return P.Share > 0 && std::max(median(Time.Old) / BaseNs,
                                 median(Time.New) / NewNs) >= Options.MinShare;
}

void Divider::addPhases() {
  std::set<PhaseKey> Smaller, Replaced;
  for (const PhaseKey &Key : Keys) {
    Part P = makePart(!Base.Phases.contains(Key)  ? GateRow::Added
                      : !New.Phases.contains(Key) ? GateRow::Vanished
                                                  : GateRow::Phase,
                      phaseLabel(Key, Keys), sum({Key}));
    if (!matters(P)) {
      Smaller.insert(Key);
      continue;
    }
    if (P.Row.Kind != GateRow::Phase)
      Replaced.insert(Key);
    Result.Parts.push_back(std::move(P));
  }
  llvm::sort(Result.Parts, [](const Part &A, const Part &B) {
    return std::tie(B.Share, A.Row.Name) < std::tie(A.Share, B.Row.Name);
  });
  if (!Smaller.empty())
    Result.Parts.push_back(
        makePart(GateRow::Smaller, "(smaller phases)", sum(Smaller)));
  Result.Replaced = sum(Replaced);
}

void Divider::addSuspensions() {
  for (const PhaseKey &Key : Keys) {
    Amounts Values;
    Values[Measure::Time] = sum({Key}, &Figures::SuspendedNs);
    Part P =
        makePart(GateRow::Suspended, phaseLabel(Key, Keys) + " (suspended)",
                 std::move(Values));
    P.NoiseNs = std::max(P.NoiseNs, NoticeableNs);
    if (P.Share > 0)
      Result.Parts.push_back(std::move(P));
  }
}

void Divider::addOutside() {
  Amounts Values;
  Values[Measure::Time] = {Base.OutsideNs, New.OutsideNs};
  if (Result.AllPhases.has(Measure::Cpu))
    Values[Measure::Cpu] = {Base.OutsideCpuNs, New.OutsideCpuNs};
  Part P = makePart(GateRow::Outside, "(outside every scope)", Values);
  P.NoiseNs = std::max(P.NoiseNs, NoticeableNs);
  if (llvm::any_of(Result.Parts, [](const Part &Other) {
        return Other.Row.Kind == GateRow::Vanished;
      }))
    P.MayBeMoved = {Measure::Time, Measure::Cpu};
  // Elapsed time outside parallel phases also grows when they get faster.
  if (Base.IsParallel || New.IsParallel) {
    P.MayBeMoved.insert(Measure::Time);
    P.Row.Required &= Values.has(Measure::Cpu) && !Values.waits();
  }
  Result.Parts.push_back(std::move(P));
}

Division Divider::run() && {
  Result.AllPhases = sum(Keys);
  BaseNs = std::max(median(Result.AllPhases[Measure::Time].Old), 1.0);
  NewNs = std::max(median(Result.AllPhases[Measure::Time].New), 1.0);
  bool HasWhole = Base.isTimedFromOutside() && New.isTimedFromOutside();
  if (HasWhole) {
    Result.Whole[Measure::Time] = {Base.ElapsedNs, New.ElapsedNs};
    Result.Whole[Measure::Cpu] = {Base.CpuNs, New.CpuNs};
  }
  if (Base.PeakBytes.size() + New.PeakBytes.size() == 2 * Base.Phases.size())
    Result.Whole[Measure::Memory] = {Base.PeakBytes, New.PeakBytes};
  NoticeableNs =
      Options.MinShare *
      (HasWhole ? median(Result.Whole.waits() ? Base.ElapsedNs : Base.CpuNs)
                : BaseNs);

  addPhases();
  addSuspensions();
  if (HasWhole && !Keys.empty())
    addOutside();
  return std::move(Result);
}

Division compare::divide(const Side &Base, const Side &New,
                         const GateOptions &Options) {
  return Divider(Base, New, Options).run();
}
