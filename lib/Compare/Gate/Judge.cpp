//===- Judge.cpp - The gate's rule ----------------------------------------===//
//
// A row fails if it grew by the threshold, after taking off the time that
// clearly faster rows gave back. Each saving is credited once.
//
// A row gets its credit by being estimated together with its part of the faster
// rows, pair by pair, so that the interval allows for their noise too.
//
//===----------------------------------------------------------------------===//

#include "Compare/Gate/Division.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <numeric>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;

/// The risk that lower bounds are too high, shared out among all the parts.
static constexpr double FalseAlarmRisk = 0.02;
/// The same for the view of the whole that a pass needs, and for any other.
static constexpr double WholeRisk = 0.01;
static constexpr double MinorRisk = 0.0025;
/// The risk, shared out too, that a part is wrongly taken for clearly faster.
static constexpr double FalseSavingRisk = 0.005;
/// The risk that an upper bound is too low. It need not be shared out, since a
/// pass takes every row, and so takes the one that is slower.
static constexpr double MissRisk = 0.03;
/// The same, in the final test, for the whole. It has no control, and on a
/// noisy machine a stricter bound would leave many unchanged programs
/// undecided.
static constexpr double WholeMissRisk = 0.1;
/// The risk of the upper bound that an interval too wide for a pass must use,
/// so that wild noise does not pass by a lucky draw.
static constexpr double LuckRisk = 0.002;
/// The risk of a bound that may put a verdict off, but never gives one.
static constexpr double HintRisk = 0.05;
/// A smaller part than this is noisier, and can hide less. To pass, it need
/// only rule out as much added time as a part of this share must.
static constexpr double FullShare = 0.05;
/// A smaller growth is printed as "+0.0%", so a row fails on such a bound only
/// if the threshold is as fine.
static constexpr double LeastShownGrowth = 0.0005;

namespace {
/// An estimated change, with the amounts that it leads from and to.
struct Shift : Change {
  Shift(const Paired &Values, const Change &C);

  /// Returns the amount that the change adds, or a bound of that.
  double added() const { return added(Contrast.Value); }
  double added(double Bound) const { return Bound * (Base + New); }

  double Base;
  double New;
};

/// What a row's growth is held to, as amounts.
struct Standard {
  /// A slower row has grown by this much.
  double Limit;
  /// A row that passes has grown by less, and surely by less than twice this.
  double Tolerance;
  /// The risks that its lower and its upper bound are wrong.
  double LowerRisk;
  double UpperRisk = MissRisk;
};

class Judge {
public:
  Judge(const Division &D, const GateOptions &Options,
        std::optional<InterimTest> Interim);

  GateResult run() &&;

private:
  Verdict decide(const Shift &S, const Standard &Held) const;
  Standard standardFor(const RowValues &R, double Base, double Risk) const;
  Standard standardForWhole(const RowValues &R, double Base) const;
  GateRow &addRow(const RowValues &R, const Shift &S, const Standard &Held);
  void checkStalls(GateRow &Row, const RowValues &R, double Allowed) const;

  double riskPartOf(const RowValues &Part) const;
  std::vector<double> shareOutSavings() const;
  double unclearSavings() const;
  Verdict reviewFailure(size_t Number, const Shift &Net,
                        const Standard &Held) const;
  void judgePart(size_t Number, double Weight);
  void judgeParts();
  void judgeWhole(const RowValues &Whole);
  void judgeMemory(const RowValues &Memory);
  Verdict conclude() const;

  const Division &D;
  const GateOptions &Options;
  std::optional<InterimTest> Interim;
  Control Speed;
  /// The change in each part, before any credit.
  std::vector<Shift> Shifts;
  /// The parts that are clearly faster, and what they saved together.
  std::set<size_t> Givers;
  double Saved = 0;
  GateResult Result;
  /// The rows whose estimate, however uncertain, reaches their limit.
  std::set<size_t> Suspects;
};
} // namespace

Shift::Shift(const Paired &Values, const Change &C)
    : Change(C), Base(median(Values.Old)), New(median(Values.New)) {
  // Two medians may disagree with an estimate from pairs, so only one is kept.
  // Beside a far greater one, the base's is the less certain.
  double Factor = 1 + growthOf(Contrast.Value);
  if (Base > 0 && Factor > 2)
    Base = New / Factor;
  else if (Base > 0)
    New = Base * Factor;
}

static Control controlOf(const Division &D) {
  std::map<size_t, Paired> Phases;
  for (size_t I = 0; I != D.Parts.size(); ++I)
    if (D.Parts[I].Kind == GateRow::Phase && !D.Parts[I].Coarse)
      Phases[I] = D.Parts[I].Values;
  return Control(Phases);
}

Judge::Judge(const Division &D, const GateOptions &Options,
             std::optional<InterimTest> Interim)
    : D(D), Options(Options), Interim(Interim), Speed(controlOf(D)) {
  for (size_t I = 0; I != D.Parts.size(); ++I)
    Shifts.emplace_back(D.Parts[I].Values,
                        Speed.estimate(D.Parts[I].Values, I));
}

//===----------------------------------------------------------------------===//
// Testing one row
//===----------------------------------------------------------------------===//

/// Returns the growth that is \p Threshold of \p Base. Growth of exactly that
/// much is slower in spite of rounding, and no growth never is.
static double limitOf(double Threshold, double Base) {
  return std::max(Threshold * Base * (1 - 1e-9), 1e-3);
}

/// The final rule. \p Added is what a row is estimated to have added to \p
/// Base, and \p Lower is the least that it can have added.
static bool isSlower(double Added, double Lower, double Base, double Limit) {
  return Added >= Limit && Lower > std::min(LeastShownGrowth * Base, Limit / 2);
}

Verdict compare::judgeGrowth(const Interval &Growth, double Threshold) {
  // The rule takes amounts, so these are those of a row of one second.
  constexpr double Base = 1e9;
  double Added = Growth.Value * Base, Limit = limitOf(Threshold, Base);
  if (isSlower(Added, Growth.Lower * Base, Base, Limit))
    return Verdict::Fail;
  return Added < Limit ? Verdict::Pass : Verdict::Undecided;
}

Standard Judge::standardFor(const RowValues &R, double Base,
                            double Risk) const {
  double Limit = R.Matters
                     ? std::max(limitOf(Options.Threshold, Base), R.Resolution)
                     : INFINITY;
  double Least = R.IsNamed ? 0 : Options.Threshold * FullShare * D.AllPhases;
  return {Limit, std::max(Limit, Least), Risk * Options.RiskShare};
}

Standard Judge::standardForWhole(const RowValues &R, double Base) const {
  double Limit = limitOf(Options.Threshold, Base);
  return {Limit, std::max(Limit, Options.SharedTolerance / 2 * Base),
          (R.Required ? WholeRisk : MinorRisk) * Options.RiskShare,
          Interim ? MissRisk : WholeMissRisk};
}

static Interval boundsOf(const Estimate &Contrast, const Standard &Held,
                         std::optional<InterimTest> Interim) {
  InterimTest Parts = Interim.value_or(InterimTest{1, 1});
  return Contrast.interval(Held.LowerRisk * Parts.FalseAlarmPart,
                           Held.UpperRisk * Parts.MissPart);
}

Verdict Judge::decide(const Shift &S, const Standard &Held) const {
  Interval Bounds = boundsOf(S.Contrast, Held, Interim);
  double Lower = S.added(Bounds.Lower), Upper = S.added(Bounds.Upper);
  double Value = S.added();
  if (Interim)
    return Lower >= Held.Limit                            ? Verdict::Fail
           : Value < Held.Limit && Upper < Held.Tolerance ? Verdict::Pass
                                                          : Verdict::Undecided;

  if (isSlower(Value, Lower, S.Base, Held.Limit))
    return Verdict::Fail;
  double RuledOut = std::min(Upper - std::min(Value, 0.0),
                             S.added(S.Contrast.upper(LuckRisk)));
  return Value < Held.Tolerance && RuledOut < 2 * Held.Tolerance
             ? Verdict::Pass
             : Verdict::Undecided;
}

/// Adds a row with its figures, but with no verdict yet.
GateRow &Judge::addRow(const RowValues &R, const Shift &S,
                       const Standard &Held) {
  GateRow &Row = Result.Rows.emplace_back(R);
  Row.Base = S.Base;
  Row.New = S.New;
  Row.NewMedian = median(R.Values.New);
  if (S.Base > 0)
    Row.Growth = growthOf(boundsOf(S.Contrast, Held, Interim));
  Row.Controlled = S.Controlled;
  Row.AddedShare = S.added() / (Row.isPart() ? D.Command : S.Base);
  if (!Interim)
    Row.Detectable =
        growthOf(std::max(S.Contrast.margin(Held.LowerRisk),
                          Options.Threshold / (2 + Options.Threshold)) +
                 S.Contrast.margin(0.1));
  return Row;
}

/// A trimmed mean is blind to a slowdown that strikes only now and then. So a
/// row cannot pass while its stalls add \p Allowed to the average run. Those of
/// the base show what the machine does, give or take as much again.
void Judge::checkStalls(GateRow &Row, const RowValues &R,
                        double Allowed) const {
  auto FindStalls = [&](const PerRun &Values) {
    std::vector<double> Excesses;
    double Usual = median(Values);
    for (double Value : Values)
      if (Value > 2 * Usual + R.Resolution)
        Excesses.push_back(Value - Usual);
    return Excesses;
  };
  auto Sum = [](const std::vector<double> &Excesses) {
    return std::accumulate(Excesses.begin(), Excesses.end(), 0.0);
  };
  std::vector<double> Stalls = FindStalls(R.Values.New);
  if (Row.Status == Verdict::Fail ||
      Sum(Stalls) - 2 * Sum(FindStalls(R.Values.Old)) <=
          Allowed * R.Values.New.size())
    return;
  Row.NumStalls = Stalls.size();
  Row.Status = Verdict::Undecided;
  Row.Required = true;
}

//===----------------------------------------------------------------------===//
// The parts, and their credit
//===----------------------------------------------------------------------===//

double Judge::riskPartOf(const RowValues &Part) const {
  double AllShares = 0;
  for (const RowValues &Other : D.Parts)
    AllShares += Other.Share;
  return riskWeight(Part.Share / std::max(AllShares, 1.0), D.Parts.size());
}

/// Returns each part's fraction of the savings. It goes by how far each is over
/// its limit, so either all of them get enough or none does.
std::vector<double> Judge::shareOutSavings() const {
  // Where there is enough, even the parts that only may be over get theirs.
  // Where there is too little, noise in one must not take what another needs.
  enum Claim { MayBeOver, SeemsOver, ClearlyGrew };
  std::vector<double> Weights(D.Parts.size());
  for (Claim Least : {MayBeOver, SeemsOver, ClearlyGrew}) {
    std::vector<double> Needs(D.Parts.size());
    for (size_t I = 0; I != Needs.size(); ++I) {
      const RowValues &Part = D.Parts[I];
      const Shift &S = Shifts[I];
      Standard Held =
          standardFor(Part, S.Base, FalseAlarmRisk * riskPartOf(Part));
      if (Part.Guarded || (Least == ClearlyGrew &&
                           boundsOf(S.Contrast, Held, Interim).Lower <= 0))
        continue;
      double Added =
          Least == MayBeOver ? S.added(S.Contrast.upper(LuckRisk)) : S.added();
      Needs[I] = std::max(Added - Held.Limit, 0.0);
    }
    double Sum = std::accumulate(Needs.begin(), Needs.end(), 0.0);
    if (Sum > 0 || Least != ClearlyGrew)
      transform(Needs, Weights.begin(),
                [&](double Need) { return Sum > 0 ? Need / Sum : 0; });
    if (Sum <= Saved)
      break;
  }
  return Weights;
}

/// Returns how much the parts that are not clearly faster may yet have saved:
/// what they seem to have, and the most that noise may hide in one of them.
double Judge::unclearSavings() const {
  double Seeming = 0, Hidden = 0;
  for (size_t I = 0; I != Shifts.size(); ++I) {
    const Shift &S = Shifts[I];
    if (!D.Parts[I].IsSound || Givers.count(I))
      continue;
    double Less = std::max(-S.added(), 0.0);
    double Most = std::min(-S.added(S.Contrast.lower(WholeRisk)), S.Base);
    Seeming += Less;
    Hidden = std::max(Hidden, Most - Less);
  }
  return Seeming + Hidden;
}

/// Returns the verdict on a part whose growth after credit, \p Net, has been
/// found to reach its limit. Each doubt here may explain that growth away.
Verdict Judge::reviewFailure(size_t Number, const Shift &Net,
                             const Standard &Held) const {
  const RowValues &Part = D.Parts[Number];
  const Shift &Own = Shifts[Number];
  // Small parts are many, and their noise is the least like a bell curve.
  bool IsMinor = Held.Tolerance > Held.Limit || !Part.Required;
  if (Own.Contrast.lower(Held.LowerRisk) <= 0 ||
      (IsMinor &&
       Net.added(Net.Contrast.lower(Held.LowerRisk)) < Held.Limit / 2))
    return !Interim && Net.added() < Held.Tolerance ? Verdict::Pass
                                                    : Verdict::Undecided;
  // A small part shows time that it gained sooner than the large one that gave
  // it, and a new part shows it at once.
  if ((Interim || Own.Base == 0) && !Part.Guarded &&
      Net.added() - unclearSavings() < Held.Limit)
    return Interim ? Verdict::Undecided : Verdict::Pass;
  // Against the control, it may be that all the others got faster.
  if (Interim && contrastOf(Part.Values).lower(HintRisk) <= 0)
    return Verdict::Undecided;
  return Verdict::Fail;
}

/// Judges a part, which gets \p Weight of the savings.
void Judge::judgePart(size_t Number, double Weight) {
  const RowValues &Part = D.Parts[Number];
  const Shift &Own = Shifts[Number];
  double Credit = std::clamp(Own.added(), 0.0, Weight * Saved);
  Standard Held = standardFor(Part, std::max(Own.Base, Credit),
                              FalseAlarmRisk * riskPartOf(Part));
  GateRow &Row = addRow(Part, Own, Held);
  Row.GaveBack = Givers.count(Number);

  Shift Net = Own;
  if (Weight * Saved > 0 && !Row.GaveBack) {
    Paired Together = Part.Values;
    for (size_t Giver : Givers)
      Together.add(D.Parts[Giver].Values, Weight);
    Net = Shift(Together, Speed.estimate(Together, Number));
    Held.Tolerance = std::max(Held.Tolerance, Options.Threshold * Net.Base);
    if (Own.added() >= limitOf(Options.Threshold, Own.Base) &&
        Own.Contrast.lower(Held.LowerRisk) > 0)
      Row.Credit = Credit;
  }
  if (Net.added() >= Held.Limit)
    Suspects.insert(Number);
  Row.Status = decide(Net, Held);
  if (Row.Status == Verdict::Fail)
    Row.Status = reviewFailure(Number, Net, Held);

  // The control hides a slowdown of all phases, and a saving hides that from
  // the whole, so a guarded part must itself rule it out.
  if (Row.Status == Verdict::Pass && Row.Guarded && Row.Controlled) {
    Standard ForAll = standardForWhole(Part, Own.Base);
    ForAll.Tolerance = std::max(ForAll.Tolerance, Held.Tolerance);
    ForAll.Limit = INFINITY;
    Row.Status = decide({Part.Values, {contrastOf(Part.Values)}}, ForAll);
  }
  // The whole command shows the stalls of a row that it covers, with less
  // noise.
  if (Row.Required)
    checkStalls(Row, Part,
                Part.IsNamed
                    ? Held.Tolerance
                    : standardForWhole(Part, std::max(D.Command, D.AllPhases))
                          .Tolerance);
}

void Judge::judgeParts() {
  for (size_t I = 0; I != D.Parts.size(); ++I) {
    const RowValues &Part = D.Parts[I];
    // On a busy machine, the noise outside scopes could pay for any slowdown.
    double Risk = FalseSavingRisk * (Interim ? Interim->MissPart : 1) *
                  riskPartOf(Part) * (Part.Kind == GateRow::Outside ? 0.1 : 1);
    if (Part.IsSound && Shifts[I].added() < 0 &&
        Shifts[I].Contrast.upper(Risk) < 0) {
      Givers.insert(I);
      Saved -= Shifts[I].added();
    }
  }
  std::vector<double> Weights = shareOutSavings();
  for (size_t I = 0; I != D.Parts.size(); ++I)
    judgePart(I, Weights[I]);
}

//===----------------------------------------------------------------------===//
// The whole
//===----------------------------------------------------------------------===//

void Judge::judgeWhole(const RowValues &Whole) {
  Shift S(Whole.Values, {contrastOf(Whole.Values)});
  Standard Held = standardForWhole(Whole, S.Base);
  if (S.added() >= Held.Tolerance)
    Suspects.insert(Result.Rows.size());
  GateRow &Row = addRow(Whole, S, Held);
  Row.Status = decide(S, Held);
  if (Row.Required) {
    double Slope = 2 / (1 - S.Contrast.Value * S.Contrast.Value);
    Result.Overall = {std::log1p(growthOf(S.Contrast.Value)),
                      Slope * S.Contrast.StandardError,
                      S.Contrast.DegreesOfFreedom};
    Result.OverallBy = Row.By;
  }
  // A command that is probably much slower by either view must not pass.
  Row.Required |= S.added() > 2 * Held.Tolerance;
  checkStalls(Row, Whole, Held.Tolerance);
}

void Judge::judgeMemory(const RowValues &Memory) {
  Shift S(Memory.Values, {contrastOf(Memory.Values)});
  double Limit = limitOf(Options.MemoryThreshold.value_or(INFINITY), S.Base);
  Standard Held = {Limit, Limit, MinorRisk * Options.RiskShare};
  addRow(Memory, S, Held).Status = decide(S, Held);
}

Verdict Judge::conclude() const {
  Verdict Status = Verdict::Pass;
  double MostAdded = 0;
  for (const GateRow &Row : Result.Rows) {
    if (Row.Required || Row.Status == Verdict::Fail)
      Status = std::max(Status, Row.Status);
    if (Row.Status == Verdict::Fail && Row.isPart())
      MostAdded = std::max(MostAdded, Row.AddedShare);
  }
  // Go on while more runs may yet undo a pass, or name another part.
  auto IsOpen = [&](size_t Number) {
    const GateRow &Row = Result.Rows[Number];
    return Row.Status == Verdict::Undecided &&
           (Status == Verdict::Pass ||
            (Row.isPart() && (Row.Required || Row.AddedShare > MostAdded)));
  };
  return Interim && any_of(Suspects, IsOpen) ? Verdict::Undecided : Status;
}

GateResult Judge::run() && {
  judgeParts();
  for (const RowValues &Whole : D.Wholes)
    judgeWhole(Whole);
  if (D.Memory)
    judgeMemory(*D.Memory);
  Result.NumPairs = D.Wholes[0].Values.Old.size();
  Result.Coverage = D.Coverage;
  Result.Status = conclude();
  return std::move(Result);
}

GateResult compare::judge(const Division &Rows, const GateOptions &Options,
                          std::optional<InterimTest> Interim) {
  return Judge(Rows, Options, Interim).run();
}
