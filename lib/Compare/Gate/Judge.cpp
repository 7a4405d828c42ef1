//===- Judge.cpp - Testing a gate's runs once -----------------------------===//

#include "Compare/Gate/Judge.h"
#include "Compare/Gate/Rows.h"
#include "Compare/Stats/PhaseNames.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;

/// The risk that lower bounds are too high, shared out among all the parts.
static constexpr double FalseAlarmRisk = 0.02;
/// The risk that an upper bound is too low. It need not be shared out, since a
/// pass takes every row, and so takes the one that is slower.
static constexpr double MissRisk = 0.03;
/// The same, in the last test, for a row that spans the command. It has no
/// control, and on a noisy machine a stricter bound would leave many unchanged
/// programs undecided.
static constexpr double SharedMissRisk = 0.1;
/// The risk of the upper bound that an interval too wide for a pass must use,
/// so that wild noise does not pass by a lucky draw.
static constexpr double LuckRisk = 0.002;
/// The part of a risk that a measure takes when it is only a backstop.
static constexpr double BackstopWeight = 0.25;
/// The risk of a bound that may put a verdict off, but never gives one.
static constexpr double HintRisk = 0.05;
/// A smaller phase than this is noisier, and can hide less. To pass, it need
/// only rule out as much added time as a phase of this share must.
static constexpr double FullShare = 0.05;
/// Stalls are taken for the machine's if this many runs have at most one.
static constexpr size_t RunsPerStall = 15;

namespace {
/// The growth of a row: as logarithms, unlike in a GateRow.
struct Evidence {
  Interval Growth;
  /// What the row's own values, with no control, hint that it grew by at least.
  double Hint = 0;
  /// These are for the last test only.
  double SureUpper = 0;
  double Detectable = 0;
};

/// What a row's evidence is held to, as logarithms too.
struct Standard {
  explicit Standard(double Threshold)
      // Growth of exactly the threshold is slower, and no growth never is.
      : Limit(std::max(std::log1p(Threshold) - 1e-12, 1e-12)), Tolerance(Limit),
        Evident(std::min(LeastShownGrowth, Limit / 2)) {}

  /// A slower row has grown by this much.
  double Limit;
  /// A row that passes has grown by less, and surely by less than twice this.
  double Tolerance;
  /// In the last test, a slower row has surely grown by more than this.
  double Evident;
};

struct JudgedRow : GateRow {
  /// Whether its estimate, however uncertain, is too high for a pass.
  bool Suspect = false;
  /// Whether its own values hint that it grew at all.
  bool Hinted = false;
};

class Judge {
public:
  Judge(const Side &Base, const Side &New, const GateOptions &Options,
        double RiskPart, bool IsLast)
      : D(divide(Base, New, Options)), NumPairs(Base.Phases.size()),
        IsArtificial(hasArtificialClock(Base.Phases.origin())),
        Options(Options), RiskPart(RiskPart), IsLast(IsLast) {}

  GateResult run();

private:
  Evidence weigh(const Change &C, double Risk,
                 double UpperRisk = MissRisk) const;
  Evidence weighWithin(const Series &Whole, const PairedSeries &Some,
                       double Risk) const;
  void decide(JudgedRow &Row, const Evidence &E, const Standard &S) const;
  Standard standardForAll() const;

  void judgePhase(JudgedRow &Row, const Part &P, const Change &C,
                  double Risk) const;
  void judgeNoisyPart(JudgedRow &Row, const Part &P, const Change *Relative,
                      double Risk) const;
  void judgeSum(JudgedRow &Row, const Part &P, double Risk) const;
  std::vector<JudgedRow> judgeParts(Measure By, double Weight) const;
  void addParts();
  void addWhole(Measure By, bool Required);
  void addMemory();
  Verdict conclude() const;

  Division D;
  size_t NumPairs;
  bool IsArtificial;
  const GateOptions &Options;
  double RiskPart;
  bool IsLast;
  std::vector<JudgedRow> Rows;
  /// The judgments by time of those rows that go by another measure.
  std::vector<JudgedRow> Backstops;
};
} // namespace

static Change ownChange(const PairedSeries &Values) {
  return estimateChanges(Values).Phases[0];
}

static void setMedians(GateRow &Row, const Amounts &Values, Measure By) {
  Row.By = By;
  Row.Base = median(Values[By].Old);
  Row.New = median(Values[By].New);
}

Evidence Judge::weigh(const Change &C, double Risk, double UpperRisk) const {
  Risk *= Options.RiskShare;
  const Estimate &Best = C.best();
  Evidence E = {Best.interval(Risk * RiskPart, UpperRisk * RiskPart),
                C.Own.lower(HintRisk)};
  if (IsLast) {
    E.SureUpper = Best.upper(LuckRisk);
    E.Detectable = std::max(Best.margin(Risk), std::log1p(Options.Threshold)) +
                   Best.margin(0.1);
  }
  return E;
}

/// Weighs the growth of \p Whole if nothing had changed but \p Some.
Evidence Judge::weighWithin(const Series &Whole, const PairedSeries &Some,
                            double Risk) const {
  PairedSeries Changed = {Whole, Whole};
  for (size_t J = 0; J != Whole.size(); ++J)
    Changed.New[J] += Some.New[J] - Some.Old[J];
  return weigh(ownChange(Changed), Risk);
}

/// Returns the evidence for the lesser of two growths.
static Evidence lesser(const Evidence &A, const Evidence &B) {
  return {{std::min(A.Growth.Lower, B.Growth.Lower),
           std::min(A.Growth.Value, B.Growth.Value),
           std::min(A.Growth.Upper, B.Growth.Upper)},
          std::min(A.Hint, B.Hint),
          std::min(A.SureUpper, B.SureUpper),
          std::max(A.Detectable, B.Detectable)};
}

void Judge::decide(JudgedRow &Row, const Evidence &E, const Standard &S) const {
  auto [Lower, Value, Upper] = E.Growth;
  // Until the last test, wait for the row's own values to agree with the
  // control: it may be that all the others got faster.
  bool IsSlower = IsLast ? Value >= S.Limit && Lower > S.Evident
                         : Lower >= S.Limit && E.Hint > 0;
  double RuledOut = std::min(Upper - std::min(Value, 0.0), E.SureUpper);
  bool Passes = IsLast ? Value < S.Tolerance && RuledOut < 2 * S.Tolerance
                       : Value < S.Limit && Upper < S.Tolerance;
  Row.Status = IsSlower ? Verdict::Fail
               : Passes ? Verdict::Pass
                        : Verdict::Undecided;
  Row.Suspect = Value >= S.Tolerance;
  Row.Hinted = E.Hint > 0;
  Row.Growth = growthOf(E.Growth);
  Row.Detectable = std::expm1(E.Detectable);
}

/// Returns the standard for a slowdown of everything.
Standard Judge::standardForAll() const {
  Standard S(Options.Threshold);
  S.Tolerance = std::max(S.Limit, std::log1p(Options.SharedTolerance) / 2);
  return S;
}

void Judge::judgePhase(JudgedRow &Row, const Part &P, const Change &C,
                       double Risk) const {
  Standard S(Options.Threshold);
  if (P.Share < FullShare) {
    S.Tolerance *= FullShare / P.Share;
    // Small phases are many, and their noise is the least like a bell curve.
    S.Evident = S.Limit / 2;
  }
  Row.Controlled = C.Controlled.has_value();
  decide(Row, weigh(C, Risk), S);
  Row.AddedNs = *Row.Base * Row.Growth->Value;
}

/// Judges a part whose growth counts only from Part::NoiseNs on. It is padded,
/// if need be, to the size at which that much growth is the threshold.
/// \p Relative is its change beside the control, if it has the same measure.
void Judge::judgeNoisyPart(JudgedRow &Row, const Part &P,
                           const Change *Relative, double Risk) const {
  double Own = std::max(*Row.Base, 1.0);
  double Padded =
      std::max(Own, P.NoiseNs / std::max(Options.Threshold, LeastShownGrowth));
  PairedSeries Values = P.Values[Row.By];
  for (Series *Side : {&Values.Old, &Values.New})
    for (double &Value : *Side)
      Value += Padded - Own;
  Change C = Relative && Padded == Own ? *Relative : ownChange(Values);
  Row.Controlled = C.Controlled.has_value();
  Evidence E = weigh(C, Risk);
  if (P.MayBeMoved.count(Row.By))
    E = lesser(E, weighWithin(Values.Old, D.Whole[Row.By], Risk));

  // To pass, it need only rule out adding the threshold to the whole.
  const Amounts &All = D.Whole.has(Row.By) ? D.Whole : D.AllPhases;
  Standard S(Options.Threshold);
  S.Tolerance *= std::max(median(All[Row.By].Old) / Padded / 2, 1.0);
  S.Evident = S.Limit / 2;
  decide(Row, E, S);
  Row.AddedNs = Padded * Row.Growth->Value;
  for (double *Growth : {&Row.Growth->Lower, &Row.Growth->Value,
                         &Row.Growth->Upper, &Row.Detectable})
    *Growth = std::max(*Growth * (Padded / Own), -1.0);
}

/// Judges a Smaller or an Added part.
void Judge::judgeSum(JudgedRow &Row, const Part &P, double Risk) const {
  const PairedSeries &All = D.AllPhases[Row.By];
  // A base that reports nothing has only the whole command to add to.
  bool HasBase = median(All.Old) > 0 || !D.Whole.has(Row.By);
  const PairedSeries &Whole = HasBase ? All : D.Whole[Row.By];
  Evidence E = weighWithin(
      Whole.Old,
      Row.Kind == GateRow::Added ? D.Replaced[Row.By] : P.Values[Row.By], Risk);
  if (Row.Kind == GateRow::Added || !HasBase)
    E = lesser(E, weighWithin(Whole.Old, Whole, Risk));
  // A new scope may only time what the command did before.
  if (Measure By = D.Whole.nearest(Row.By);
      Row.Kind == GateRow::Added && By == Row.By && D.Whole.has(By))
    E = lesser(E, weighWithin(Whole.Old, D.Whole[By], Risk));
  // A coarse clock can differ by the same step in pair after pair, by chance.
  double Noise = Row.Coarse && Row.By != Measure::Instructions
                     ? P.NoiseNs / std::max(median(Whole.Old), 1.0)
                     : 0;
  decide(Row, E, Standard(std::max(Options.Threshold, Noise)));
  Row.AddedNs = std::min(*Row.New, median(Whole.Old) * Row.Growth->Value);
}

/// Returns a row for each part, and then one for any control.
std::vector<JudgedRow> Judge::judgeParts(Measure By, double Weight) const {
  std::vector<PairedSeries> Series;
  double AllShares = 0;
  for (const Part &P : D.Parts) {
    Series.push_back(P.Values[P.Values.nearest(By)]);
    Series.back().InControl = P.Row.Kind == GateRow::Phase && !P.Row.Coarse &&
                              (By == Measure::Time || !P.Values.waits());
    AllShares += std::min(P.Share, 1.0);
  }
  Changes Found = estimateChanges(Series);

  std::vector<JudgedRow> Judged;
  for (const auto &[P, C] : zip(D.Parts, Found.Phases)) {
    JudgedRow &Row = Judged.emplace_back(JudgedRow{P.Row});
    setMedians(Row, P.Values, P.Values.nearest(By));
    double Risk = Weight * FalseAlarmRisk *
                  riskWeight(std::min(P.Share, 1.0) / std::max(AllShares, 1.0),
                             D.Parts.size());
    if (Row.Kind == GateRow::Smaller || Row.Kind == GateRow::Added)
      judgeSum(Row, P, Risk);
    else if (Row.Kind == GateRow::Phase && !Row.Coarse)
      judgePhase(Row, P, C, Risk);
    else if (Row.Kind != GateRow::Vanished)
      judgeNoisyPart(Row, P, Row.By == By ? &C : nullptr, Risk);
    if (Row.By == Measure::Instructions)
      Row.AddedNs *= median(D.AllPhases[Measure::Time].Old) /
                     std::max(median(D.AllPhases[Row.By].Old), 1.0);
  }

  if (Found.Shared) {
    JudgedRow &Row = Judged.emplace_back();
    Row.Kind = GateRow::Shared;
    Row.Name = "(median phase)";
    Row.By = By;
    decide(Row,
           weigh({*Found.Shared, std::nullopt}, Weight * ControlRisk,
                 IsLast ? SharedMissRisk : MissRisk),
           standardForAll());
  }
  return Judged;
}

void Judge::addParts() {
  Measure By = D.AllPhases.nearest(Options.By.value_or(
      IsArtificial ? Measure::Time : Measure::Instructions));
  Rows = judgeParts(By, 1);
  if (Options.By || By == Measure::Time)
    return;

  // Neither CPU time nor instructions see a phase wait.
  std::vector<JudgedRow> ByTime = judgeParts(Measure::Time, BackstopWeight);
  if (Rows.size() < ByTime.size())
    Rows.push_back(ByTime.back());
  for (size_t I = 0; I != Rows.size(); ++I) {
    bool Waits =
        I < D.Parts.size() && !Rows[I].Coarse && D.Parts[I].Values.waits();
    bool OnlyTimeFails =
        ByTime[I].Status == Verdict::Fail && Rows[I].Status != Verdict::Fail;
    if (Rows[I].By != Measure::Time && (Waits || OnlyTimeFails))
      Rows[I] = ByTime[I];
    else
      Backstops.emplace_back(ByTime[I]).Required = false;
  }
}

static size_t countStalls(const PairedSeries &Values) {
  double Slowest = *std::max_element(Values.Old.begin(), Values.Old.end());
  return count_if(Values.New, [&](double Run) { return Run > 2 * Slowest; });
}

void Judge::addWhole(Measure By, bool Required) {
  JudgedRow &Row = Rows.emplace_back();
  Row.Kind = GateRow::Whole;
  Row.Name = WholeName;
  setMedians(Row, D.Whole, By);
  Standard S = standardForAll();
  if (!Required)
    S.Evident = S.Limit / 2;
  Evidence E = weigh(ownChange(D.Whole[By]),
                     ControlRisk * (Required ? 1 : BackstopWeight / 2),
                     IsLast ? SharedMissRisk : MissRisk);
  decide(Row, E, S);
  // A command that is probably much slower must not pass, whatever its parts.
  Row.Required =
      Required || (IsLast ? E.Growth.Value : E.Hint) > 2 * S.Tolerance;
  Row.AddedNs = *Row.Base * Row.Growth->Value;

  // The trimmed mean is blind to a slowdown that strikes only now and then.
  size_t Stalls = countStalls(D.Whole[By]);
  if (Row.Status != Verdict::Fail && Stalls * RunsPerStall > NumPairs &&
      (!IsLast || Stalls > 1)) {
    Row.NumStalls = Stalls;
    Row.Status = Verdict::Undecided;
    Row.Required = true;
  }
}

void Judge::addMemory() {
  JudgedRow &Row = Rows.emplace_back();
  Row.Kind = GateRow::Memory;
  Row.Name = "(peak memory)";
  Row.Required = Options.MemoryThreshold.has_value();
  setMedians(Row, D.Whole, Measure::Memory);
  decide(Row, weigh(ownChange(D.Whole[Row.By]), ControlRisk * BackstopWeight),
         Standard(Options.MemoryThreshold.value_or(INFINITY)));
}

Verdict Judge::conclude() const {
  Verdict Status = Verdict::Pass;
  double MostAddedNs = 0;
  for (const JudgedRow &Row : Rows) {
    if (Row.Required || Row.Status == Verdict::Fail)
      Status = std::max(Status, Row.Status);
    if (Row.Status == Verdict::Fail && Row.isPart())
      MostAddedNs = std::max(MostAddedNs, Row.AddedNs);
  }
  if (IsLast)
    return Status;

  // Go on while more runs may name another row, or may yet undo a pass.
  auto IsOpen = [&](const JudgedRow &Row) {
    if (Row.Status != Verdict::Undecided)
      return false;
    if (Status == Verdict::Pass)
      return Row.Suspect;
    if (Row.Kind == GateRow::Phase && Row.Required)
      return Row.Growth->Value >= Options.Threshold;
    return Row.Suspect &&
           (Row.Required || (Row.isPart() && Row.AddedNs > MostAddedNs));
  };
  // A backstop is noisier than its row, so noise alone often makes it suspect.
  auto IsOpenBackstop = [&](const JudgedRow &Row) {
    return IsOpen(Row) && (Status == Verdict::Pass || Row.Hinted);
  };
  if (any_of(Rows, IsOpen) || any_of(Backstops, IsOpenBackstop))
    return Verdict::Undecided;
  return Status;
}

GateResult Judge::run() {
  GateResult Result;
  Result.NumPairs = NumPairs;
  addParts();
  if (D.Whole.has(Measure::Time)) {
    bool ByTime = Options.By ? Options.By == Measure::Time : D.Whole.waits();
    Result.OverallBy = ByTime ? Measure::Time : Measure::Cpu;
    Result.Overall = ownChange(D.Whole[Result.OverallBy]).Own;
    // Parts that all pass vouch for the whole.
    bool Required = Rows.empty() || any_of(Rows, [](const GateRow &Row) {
                      return !Row.Required;
                    });
    for (Measure By : {Measure::Cpu, Measure::Time})
      if (By == Result.OverallBy || !Options.By)
        addWhole(By, Required && By == Result.OverallBy);
    Result.Coverage = 0;
    for (const Part &P : D.Parts)
      if (P.Row.Kind == GateRow::Outside) {
        Measure By = P.Values.nearest(Result.OverallBy);
        Result.Coverage = std::max(
            1 - median(P.Values[By].New) / median(D.Whole[By].New), 0.0);
      }
  } else {
    Result.Overall = ownChange(D.AllPhases[Measure::Time]).Own;
  }
  if (D.Whole.has(Measure::Memory) &&
      (Options.MemoryThreshold || !IsArtificial))
    addMemory();

  Result.Status = conclude();
  Result.Rows.assign(Rows.begin(), Rows.end());
  return Result;
}

GateResult compare::judgeEarly(const Side &Base, const Side &New,
                               const GateOptions &Options, double RiskPart) {
  return Judge(Base, New, Options, RiskPart, /*IsLast=*/false).run();
}

GateResult compare::judgeLast(const Side &Base, const Side &New,
                              const GateOptions &Options) {
  return Judge(Base, New, Options, 1, /*IsLast=*/true).run();
}
