//===- Simulation.h - Many decisions on a simulated machine -----*- C++ -*-===//

#ifndef PHASETIME_UNITTESTS_COMPARE_GATE_SIMULATION_H
#define PHASETIME_UNITTESTS_COMPARE_GATE_SIMULATION_H

#include "Compare/Gate/Gate.h"

#include "gtest/gtest.h"

#include <cmath>
#include <cstdlib>
#include <functional>
#include <random>

namespace phasetime::compare::simulation {

/// Draws the same numbers everywhere, as the standard distributions need not.
class Random {
public:
  explicit Random(unsigned Seed = 1) : Engine(Seed) {}

  size_t below(size_t Limit) { return Engine() % Limit; }
  double uniform() { return (Engine() + 0.5) / 0x1p32; }
  /// Returns a factor whose logarithm is normal, with this deviation.
  double factor(double Deviation) {
    double Radius = std::sqrt(-2 * std::log(uniform()));
    return std::exp(Deviation * Radius * std::cos(6.283185307 * uniform()));
  }

private:
  std::mt19937 Engine;
};

using Names = std::set<std::string>;
using Pair = std::pair<Profile, Profile>;
/// Makes the pair of runs with this number.
using Source = std::function<Pair(Random &, size_t Number)>;

/// The decisions that a test makes of each case. The default run makes enough
/// to catch a broken rule, and PHASETIME_TEST_ALL enough to check the rates.
inline unsigned numTrials() {
  return std::getenv("PHASETIME_TEST_ALL") ? 100 : 10;
}

/// Turn a limit in percent into one in trials, rounded in the gate's favour.
inline unsigned atLeast(unsigned Percent) {
  return numTrials() * Percent / 100;
}
inline unsigned atMost(unsigned Percent) {
  return numTrials() - atLeast(100 - Percent);
}

/// The verdicts of numTrials() decisions.
struct TrialCounts {
  unsigned Passed = 0;
  unsigned Failed = 0;
  unsigned Undecided = 0;
  /// How often each set of phases was named.
  std::map<Names, unsigned> Named;
  /// How often each row was named first.
  std::map<std::string, unsigned> First;
  /// How often each row passed because its time had only moved.
  std::map<std::string, unsigned> Moved;
  double MeanPairs = 0;
};

/// 28 pairs are what a one-second command gets in a minute.
inline TrialCounts decide(const Source &MakePair, GateOptions Options = {},
                          size_t MaxPairs = 28) {
  Random R;
  TrialCounts T;
  for (unsigned Trial = 0; Trial != numTrials(); ++Trial) {
    Gate Judge(Options);
    std::optional<GateResult> Result;
    for (size_t Number = 0; Number != MaxPairs && !Result; ++Number) {
      auto [Base, New] = MakePair(R, Number);
      Result = Judge.add(Base, New);
    }
    if (!Result)
      Result = Judge.finish();

    for (const GateRow &Row : Result->Rows) {
      // A row's change agrees with its own figures.
      if (Row.Growth) {
        EXPECT_NEAR(*Row.New / *Row.Base, 1 + Row.Growth->Value, 1e-6);
      }
      T.Moved[Row.Name] += Row.Credit > 0 && Row.Status == Verdict::Pass;
    }
    T.MeanPairs += Result->NumPairs / double(numTrials());
    T.Passed += Result->Status == Verdict::Pass;
    T.Undecided += Result->Status == Verdict::Undecided;
    if (Result->Status != Verdict::Fail)
      continue;
    ++T.Failed;
    Names Slower;
    for (const GateRow &Row : Result->Rows) {
      if (Row.Status != Verdict::Fail)
        continue;
      EXPECT_TRUE(!Row.Growth || Row.Growth->Lower > 0) << Row.Name;
      if (Row.isPart())
        Slower.insert(Row.Name);
    }
    ++T.First[findCulprits(*Result).front()->Name];
    ++T.Named[Slower];
  }
  return T;
}

/// Each phase's milliseconds.
using Program = std::map<std::string, double>;

struct Machine {
  /// The deviation of the speed from run to run, and of each phase besides.
  double SharedNoise;
  double PhaseNoise;

  Profile run(const Program &Phases, Random &R) const {
    Profile P;
    double Speed = R.factor(SharedNoise);
    for (const auto &[Name, Ms] : Phases) {
      PhaseTotals &Phase = P.Phases.emplace_back();
      Phase.Name = Name;
      Phase.SelfNs = Ms * 1e6 * Speed * R.factor(PhaseNoise);
      P.TotalNs += *Phase.SelfNs;
    }
    return P;
  }

  Source compare(const Program &Base, const Program &New) const {
    return [*this, Base, New](Random &R, size_t) {
      return Pair{run(Base, R), run(New, R)};
    };
  }
};

inline constexpr Machine Exact = {0, 0};
inline constexpr Machine Steady = {0.005, 0.003};
/// About as noisy as the recorded runs.
inline constexpr Machine Noisy = {0.08, 0.03};

inline Program compiler() {
  return {{"a", 400}, {"b", 200}, {"c", 100}, {"d", 100},
          {"e", 100}, {"f", 60},  {"g", 35},  {"tiny", 5}};
}

/// Returns \p Phases with those in \p Which, or else all, multiplied.
inline Program scaled(Program Phases, double Factor, const Names &Which = {}) {
  for (auto &[Name, Ms] : Phases)
    if (Which.empty() || Which.count(Name))
      Ms *= Factor;
  return Phases;
}

} // namespace phasetime::compare::simulation

#endif // PHASETIME_UNITTESTS_COMPARE_GATE_SIMULATION_H
