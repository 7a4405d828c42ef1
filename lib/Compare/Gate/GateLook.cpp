//===- GateLook.cpp - Judging a gate's runs once --------------------------===//

#include "Compare/Gate/GateLook.h"
#include "Compare/Stats/Changes.h"
#include "Compare/Stats/PhaseNames.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;

/// The risk that lower bounds are too high, shared out among all the rows.
static constexpr double FalseAlarmRisk = 0.02;
/// The risk that an upper bound is too low. It need not be shared out, since a
/// pass takes every row, and so takes the one that is slower.
static constexpr double MissRisk = 0.03;
/// The same for the median phase at the last look. It has no control, and on a
/// noisy machine a stricter bound would leave many unchanged programs
/// undecided.
static constexpr double SharedMissRisk = 0.1;
/// The risk of the upper bound that an interval too wide for a pass must use,
/// so that wild noise does not pass by a lucky draw.
static constexpr double LuckRisk = 0.002;
/// The part of FalseAlarmRisk that time takes when it is only a backstop.
static constexpr double BackstopWeight = 0.25;
/// The risk of a bound that may put a verdict off, but never gives one.
static constexpr double HintRisk = 0.05;
/// A smaller phase than this is noisier, and can hide less. To pass, it need
/// only rule out as much added time as a phase of this share must.
static constexpr double FullShare = 0.05;

namespace {
/// A row, with what it takes to judge it.
struct Subject {
  GateRow Row;
  std::set<PhaseKey> Keys;
  /// The mean of its shares of the time on the two sides.
  double Share = 0;
  bool Waits = false;
  /// Whether its estimate, however uncertain, is too high for a pass.
  bool Suspect = false;
};

/// The growth of a row: as logarithms, unlike in a GateRow.
struct Evidence {
  Interval Growth;
  /// Whether the row's own values, with no control, hint at any growth.
  bool Hinted = false;
  /// These are for the last look only.
  double SureUpper = 0;
  double Detectable = 0;
};

class Look {
public:
  Look(const Runs &Base, const Runs &New, const GateOptions &Options,
       double RiskPart, bool IsLast)
      : Base(Base), New(New), Options(Options), RiskPart(RiskPart),
        IsLast(IsLast) {}

  GateResult run() const;

private:
  std::vector<Subject> chooseSubjects() const;
  Subject makeSubject(GateRow::RowKind Kind, std::string Name,
                      std::set<PhaseKey> Keys) const;
  Measure chooseMeasure() const;
  void judgeAll(std::vector<Subject> &Subjects, Measure By,
                double Weight) const;
  Evidence weigh(const Change &C, double Risk,
                 double UpperRisk = MissRisk) const;
  Evidence weighAsPartOfWhole(const std::set<PhaseKey> &Keys, Measure By,
                              double Risk) const;
  void judge(Subject &S, const Evidence &E) const;

  const Runs &Base;
  const Runs &New;
  const GateOptions &Options;
  double RiskPart;
  bool IsLast;
};
} // namespace

Subject Look::makeSubject(GateRow::RowKind Kind, std::string Name,
                          std::set<PhaseKey> Keys) const {
  Subject S;
  S.Row.Kind = Kind;
  S.Row.Name = std::move(Name);
  S.Row.BaseNs = median(Base.sum(Keys, &Figures::SelfNs));
  S.Row.NewNs = median(New.sum(Keys, &Figures::SelfNs));
  auto Waits = [&](const Runs &Side, double Ns) {
    return Side.has(&Figures::SelfCpuNs) &&
           median(Side.sum(Keys, &Figures::SelfCpuNs)) < MinCpuUse * Ns;
  };
  S.Waits = Waits(Base, S.Row.BaseNs) || Waits(New, S.Row.NewNs);
  S.Keys = std::move(Keys);
  return S;
}

std::vector<Subject> Look::chooseSubjects() const {
  std::set<PhaseKey> All = allPhases(Base, New), Smaller;
  Subject Whole = makeSubject(GateRow::Shared, "(median phase)", All);
  std::vector<Subject> Subjects;
  for (const PhaseKey &Key : All) {
    Subject S = makeSubject(!Base.contains(Key)  ? GateRow::Added
                            : !New.contains(Key) ? GateRow::Vanished
                                                 : GateRow::Phase,
                            phaseLabel(Key, All), {Key});
    double Before = S.Row.BaseNs / std::max(Whole.Row.BaseNs, 1.0);
    double After = S.Row.NewNs / std::max(Whole.Row.NewNs, 1.0);
    S.Share = (Before + After) / 2;
    if (S.Share > 0 && std::max(Before, After) >= Options.MinShare)
      Subjects.push_back(std::move(S));
    else
      Smaller.insert(Key);
  }
  llvm::sort(Subjects, [](const Subject &A, const Subject &B) {
    return std::tie(B.Share, A.Keys) < std::tie(A.Share, B.Keys);
  });
  if (!Smaller.empty())
    Subjects.push_back(
        makeSubject(GateRow::Smaller, "(smaller phases)", Smaller));
  Subjects.push_back(std::move(Whole));
  return Subjects;
}

Measure Look::chooseMeasure() const {
  if (Options.By)
    return *Options.By;
  if (!Base.hasArtificialClock())
    for (Measure M : {Measure::Instructions, Measure::Cpu})
      if (Base.has(figureOf(M)) && New.has(figureOf(M)))
        return M;
  return Measure::Time;
}

Evidence Look::weigh(const Change &C, double Risk, double UpperRisk) const {
  const Estimate &Best = C.best();
  Evidence E = {Best.interval(Risk * RiskPart, UpperRisk * RiskPart),
                C.Own.lower(HintRisk) > 0};
  if (IsLast) {
    E.SureUpper = Best.upper(LuckRisk);
    E.Detectable = std::max(Best.margin(Risk), std::log1p(Options.Threshold)) +
                   Best.margin(0.1);
  }
  return E;
}

/// Weighs the growth of the whole run if nothing had changed but \p Keys.
Evidence Look::weighAsPartOfWhole(const std::set<PhaseKey> &Keys, Measure By,
                                  double Risk) const {
  Series Before = Base.sum(Keys, figureOf(By));
  Series After = New.sum(Keys, figureOf(By));
  PairedSeries Whole;
  Whole.Old = Base.sum(Base.phases(), figureOf(By));
  for (size_t J = 0; J != Before.size(); ++J)
    Whole.New.push_back(Whole.Old[J] - Before[J] + After[J]);
  return weigh(estimateChanges(Whole).Phases[0], Risk);
}

void Look::judge(Subject &S, const Evidence &E) const {
  // Growth of exactly the threshold is slower, and no growth never is.
  constexpr double Rounding = 1e-12;
  double Limit = std::max(std::log1p(Options.Threshold) - Rounding, Rounding);
  double Tolerance = Limit, Evident = 0;
  if (S.Row.Kind == GateRow::Phase && S.Share < FullShare) {
    Tolerance *= FullShare / S.Share;
    // Small phases are many, and their noise is the least like a bell curve.
    Evident = Limit / 2;
  } else if (S.Row.Kind == GateRow::Shared) {
    Tolerance = std::max(Limit, std::log1p(Options.SharedTolerance) / 2);
  }

  auto [Lower, Value, Upper] = E.Growth;
  // Until the last look, wait for the phase's own values to agree with the
  // control: it may be that all the others got faster.
  bool IsSlower =
      IsLast ? Value >= Limit && Lower > Evident : Lower >= Limit && E.Hinted;
  double RuledOut = std::min(Upper - std::min(Value, 0.0), E.SureUpper);
  bool Passes = IsLast ? Value < Tolerance && RuledOut < 2 * Tolerance
                       : Value < Limit && Upper < Tolerance;
  S.Row.Status = IsSlower ? Verdict::Slower
                 : Passes ? Verdict::Pass
                          : Verdict::Undecided;
  S.Suspect = Value >= Tolerance;
  S.Row.Growth = growthOf(E.Growth);
  S.Row.Detectable = std::expm1(E.Detectable);
}

/// Returns the evidence for the lesser of two growths.
static Evidence lesser(const Evidence &A, const Evidence &B) {
  return {{std::min(A.Growth.Lower, B.Growth.Lower),
           std::min(A.Growth.Value, B.Growth.Value),
           std::min(A.Growth.Upper, B.Growth.Upper)},
          A.Hinted && B.Hinted,
          std::min(A.SureUpper, B.SureUpper),
          std::max(A.Detectable, B.Detectable)};
}

static bool isSlower(const Subject &S) {
  return S.Row.Status == Verdict::Slower;
}

void Look::judgeAll(std::vector<Subject> &Subjects, Measure By,
                    double Weight) const {
  std::vector<PairedSeries> Phases;
  std::set<PhaseKey> Replaced;
  for (const Subject &S : Subjects) {
    if (S.Row.Kind == GateRow::Phase)
      Phases.push_back({Base.sum(S.Keys, figureOf(By)),
                        New.sum(S.Keys, figureOf(By)),
                        By == Measure::Time || !S.Waits});
    else if (S.Row.Kind == GateRow::Added || S.Row.Kind == GateRow::Vanished)
      Replaced.insert(*S.Keys.begin());
  }
  Changes Found = estimateChanges(Phases);

  const Subject &Whole = Subjects.back();
  auto NextChange = Found.Phases.begin();
  for (Subject &S : Subjects) {
    double Risk =
        Weight * FalseAlarmRisk * riskWeight(S.Share, Subjects.size() - 1);
    S.Row.By = By;
    if (By == Measure::Cpu) {
      S.Row.BaseNs = median(Base.sum(S.Keys, figureOf(By)));
      S.Row.NewNs = median(New.sum(S.Keys, figureOf(By)));
    }
    switch (S.Row.Kind) {
    case GateRow::Phase:
      S.Row.Controlled = NextChange->Controlled.has_value();
      judge(S, weigh(*NextChange++, Risk));
      break;
    case GateRow::Added:
      judge(S, lesser(weighAsPartOfWhole(Replaced, By, Risk),
                      weighAsPartOfWhole(Whole.Keys, By, Risk)));
      break;
    case GateRow::Vanished:
      break;
    case GateRow::Smaller:
      judge(S, weighAsPartOfWhole(S.Keys, By, Risk));
      break;
    case GateRow::Shared:
      if (Found.Shared)
        judge(S, weigh({*Found.Shared, std::nullopt}, Weight * ControlRisk,
                       IsLast ? SharedMissRisk : MissRisk));
      break;
    }
  }

  // The noise that they share is now accounted for, so estimates will do.
  if (IsLast && isSlower(Whole))
    for (Subject &S : Subjects)
      if (S.Row.Kind == GateRow::Phase &&
          S.Row.Growth->Value >= Options.Threshold)
        S.Row.Status = Verdict::Slower;
}

GateResult Look::run() const {
  std::vector<Subject> Subjects = chooseSubjects();
  Measure By = chooseMeasure();
  judgeAll(Subjects, By, 1);

  // Neither CPU time nor instructions see a phase wait.
  bool TimeIsSuspect = false;
  if (!Options.By && By != Measure::Time) {
    std::vector<Subject> ByTime = chooseSubjects();
    judgeAll(ByTime, Measure::Time, BackstopWeight);
    for (size_t I = 0; I != Subjects.size(); ++I) {
      TimeIsSuspect |= ByTime[I].Suspect;
      if (Subjects[I].Waits || (isSlower(ByTime[I]) && !isSlower(Subjects[I])))
        Subjects[I] = ByTime[I];
    }
  }

  GateResult Result;
  Result.NumPairs = Base.size();
  bool AnySlower = false, AnyUndecided = false, MayNameMore = false;
  for (const Subject &S : Subjects) {
    if (S.Row.Kind == GateRow::Shared && !S.Row.Growth)
      continue;
    Result.Rows.push_back(S.Row);
    AnySlower |= isSlower(S);
    if (S.Row.Status == Verdict::Undecided) {
      AnyUndecided = true;
      MayNameMore |= S.Row.Growth->Value >= Options.Threshold;
    }
  }
  if (AnySlower && (IsLast || !MayNameMore))
    Result.Status = Verdict::Slower;
  else if (!AnySlower && !AnyUndecided && (IsLast || !TimeIsSuspect))
    Result.Status = Verdict::Pass;
  return Result;
}

GateResult compare::lookEarly(const Runs &Base, const Runs &New,
                              const GateOptions &Options, double RiskPart) {
  return Look(Base, New, Options, RiskPart, /*IsLast=*/false).run();
}

GateResult compare::lookLast(const Runs &Base, const Runs &New,
                             const GateOptions &Options) {
  return Look(Base, New, Options, 1, /*IsLast=*/true).run();
}
