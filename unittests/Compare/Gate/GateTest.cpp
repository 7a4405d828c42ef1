//===- GateTest.cpp - The gate's error rates ------------------------------===//
//
// Every test makes many decisions from a fixed seed, on a simulated machine or
// on recorded runs, and counts the verdicts.
//
//===----------------------------------------------------------------------===//

#include "Compare/Gate/Division.h"
#include "Simulation.h"

#include <fstream>
#include <sstream>

using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::compare::simulation;

namespace {

Program equalPhases(unsigned Count) {
  Program Phases;
  for (unsigned I = 0; I != Count; ++I)
    Phases[std::to_string(I)] = 10;
  return Phases;
}

TrialCounts decideScaled(const Machine &M, const Program &Base, double Factor,
                         const Names &Which = {}) {
  return decide(M.compare(Base, scaled(Base, Factor, Which)));
}

TEST(Gate, UnchangedProgramsPass) {
  for (const Program &Phases : {compiler(), equalPhases(1), equalPhases(2),
                                equalPhases(3), equalPhases(40)}) {
    TrialCounts T = decideScaled(Noisy, Phases, 1);
    EXPECT_LE(T.Failed, atMost(4)) << Phases.size();
    EXPECT_GE(T.Passed, atLeast(88)) << Phases.size();
  }
}

TEST(Gate, NamesOnlyTheSlowerPhases) {
  for (const Names &Which : {Names{"c"}, Names{"a"}, Names{"b", "g"}})
    EXPECT_GE(decideScaled(Noisy, compiler(), 1.1, Which).Named[Which],
              atLeast(93));
  // One or two phases have no control, and feel all the noise.
  for (unsigned Count : {1, 2, 3, 40})
    EXPECT_GE(decideScaled(Noisy, equalPhases(Count), 1.1, {"0"}).Named[{"0"}],
              Count < 3 ? atLeast(80) : atLeast(95))
        << Count;
}

TEST(Gate, CatchesASlowdownOfEverything) {
  for (const Program &Phases : {compiler(), equalPhases(2), equalPhases(3)}) {
    TrialCounts T = decideScaled(Noisy, Phases, 1.1);
    EXPECT_GE(T.Failed, atLeast(80)) << Phases.size();
    EXPECT_LE(T.Passed, atMost(4)) << Phases.size();
  }
  Names Most = {"0", "1", "2"};
  EXPECT_GE(decideScaled(Noisy, equalPhases(4), 1.2, Most).Named[Most],
            atLeast(90));
}

TEST(Gate, AFasterPhaseAccusesNoOther) {
  for (double Factor : {0.9, 0.5})
    for (unsigned Count : {2, 3, 4, 8}) {
      Program Phases = scaled(equalPhases(Count), 20, {"0"});
      TrialCounts T = decideScaled(Noisy, Phases, Factor, {"0"});
      EXPECT_LE(T.Failed, atMost(4)) << Factor << ' ' << Count;
      EXPECT_GE(T.Passed, atLeast(88)) << Factor << ' ' << Count;
    }
}

TEST(Gate, AFasterMajorityAccusesNoOther) {
  EXPECT_LE(decideScaled(Noisy, equalPhases(4), 0.8, {"0", "1", "2"}).Failed,
            atMost(8));
  EXPECT_EQ(decideScaled(Steady, equalPhases(3), 0.9, {"0", "1"}).Passed,
            numTrials());
}

GateOptions guarding(const std::string &Pattern) {
  GateOptions Options;
  Options.Guards = {Pattern};
  return Options;
}

TEST(Gate, TakesAGuardAsATableShortenedIt) {
  const std::set<PhaseKey> Phases = {{"PassManager<Loop, Updater>", "pass"}};
  EXPECT_FALSE(llvm::errorToBool(checkGuards({"PassManager<...>"}, Phases)));
  EXPECT_TRUE(llvm::errorToBool(checkGuards({"Adaptor<...>"}, Phases)));
}

TEST(Gate, AFasterPhaseHidesNoGuardedOne) {
  Program New = scaled(scaled(compiler(), 1.15), 0.5, {"a"});
  Source Runs = Noisy.compare(compiler(), New);
  EXPECT_GE(decide(Runs).Passed, atLeast(90));
  EXPECT_GE(decide(Runs, guarding("*")).Failed, atLeast(95));
  EXPECT_GE(decide(Runs, guarding("[c]")).Named[{"c"}], atLeast(95));
  // Too few runs to tell that the control itself got slower.
  Runs = Machine{0.15, 0.002}.compare(compiler(), New);
  EXPECT_LE(decide(Runs, guarding("c"), 6).Passed, atMost(4));
}

TEST(Gate, AGuardedPhaseMattersAtAnySize) {
  Source Runs = Steady.compare(compiler(), scaled(compiler(), 1.1, {"tiny"}));
  EXPECT_EQ(decide(Runs, guarding("t*")).Named[{"tiny"}], numTrials());
  EXPECT_EQ(decide(Runs, guarding("*")).Passed, numTrials());
}

/// Returns \p Phases with these milliseconds added. One left with none is gone.
Program changed(Program Phases, const Program &Added) {
  for (const auto &[Name, Ms] : Added) {
    Phases[Name] += Ms;
    if (Phases[Name] == 0)
      Phases.erase(Name);
  }
  return Phases;
}

TEST(Gate, TimeThatOnlyMovedPasses) {
  for (const Program &Move :
       {Program{{"b", -200}, {"c", 27}}, Program{{"b", -200}, {"c", 200}},
        Program{{"a", -390}, {"g", 11}, {"f", 12}},
        Program{{"b", -200}, {"tiny", 200}}, Program{{"a", -50}, {"g", 50}},
        Program{{"a", -100}, {"c", 60}, {"d", 40}}}) {
    TrialCounts T =
        decide(Noisy.compare(compiler(), changed(compiler(), Move)));
    EXPECT_GE(T.Passed, atLeast(88)) << testing::PrintToString(Move);
    EXPECT_LE(T.Failed, atMost(5)) << testing::PrintToString(Move);
    EXPECT_GE(T.Moved[Move.rbegin()->first], atLeast(88));
  }
}

TEST(Gate, ANoisyPhaseTakesNoCreditFromAnother) {
  auto Runs = [](Random &R, size_t) {
    return Pair{
        Steady.run({{"a", 100}, {"b", 120}, {"io", 300 * R.factor(0.5)}}, R),
        Steady.run({{"a", 220}, {"io", 300 * R.factor(0.5)}}, R)};
  };
  EXPECT_LE(decide(Runs).Failed, atMost(5));
}

Verdict decideExactly(const Program &Base, const Program &New) {
  Gate Judge({});
  Random R;
  for (unsigned I = 0; I != 2; ++I)
    Judge.add(Exact.run(Base, R), Exact.run(New, R));
  return Judge.finish().Status;
}

TEST(Gate, EachSavingIsCreditedOnce) {
  Program Base = {{"a", 1000}, {"b", 100}, {"c", 100}};
  auto With = [&](const Program &Added) {
    return decideExactly(Base, changed(Base, Added));
  };
  EXPECT_EQ(With({{"a", -20}, {"b", 24}}), Verdict::Pass);
  EXPECT_EQ(With({{"a", -20}, {"b", 25}}), Verdict::Fail);
  EXPECT_EQ(With({{"a", -20}, {"b", 20}, {"c", 20}}), Verdict::Fail);
  EXPECT_EQ(With({{"a", -20}, {"b", 20}, {"c", 9}}), Verdict::Pass);
  EXPECT_EQ(With({{"a", -20}, {"b", 9}, {"c", 21}}), Verdict::Fail);
}

TEST(Gate, ANewNameHidesNothing) {
  for (auto [Old, Ms] : {std::pair("b", 200.0), std::pair("g", 35.0)}) {
    Program New = changed(compiler(), {{Old, -Ms}, {"x", 1.18 * Ms}});
    EXPECT_GE(decide(Noisy.compare(compiler(), New)).Named[{"x"}], atLeast(95));
  }
}

TEST(Gate, OneSlowRunInEightNeverPasses) {
  for (const Machine &M : {Exact, Steady, Noisy})
    for (const Names &Which : {Names{}, Names{"c"}}) {
      Program Stalled = scaled(compiler(), 10, Which);
      auto Runs = [&, Start = size_t(0)](Random &R, size_t Number) mutable {
        Start = Number ? Start : R.below(8);
        return Pair{M.run(compiler(), R),
                    M.run((Start + Number) % 8 ? compiler() : Stalled, R)};
      };
      EXPECT_EQ(decide(Runs, {}, 30).Passed, 0U);
    }
  auto ByChance = [](Random &R, size_t) {
    return Pair{Steady.run(compiler(), R),
                Steady.run(scaled(compiler(), R.below(8) ? 1 : 10), R)};
  };
  EXPECT_LE(decide(ByChance, {}, 50).Passed, atMost(1));
}

TEST(Gate, ASteadyCommandIsDecidedSoon) {
  Program New = scaled(compiler(), 1.02, {"c"});
  TrialCounts Below = decide(Steady.compare(compiler(), New), {}, 100);
  EXPECT_EQ(Below.Passed, numTrials());
  EXPECT_NEAR(Below.MeanPairs, PairsForAPass, 1e-9);
  TrialCounts Above = decideScaled(Steady, compiler(), 1.08, {"c"});
  EXPECT_EQ(Above.Named[{"c"}], numTrials());
  EXPECT_LT(Above.MeanPairs, 9);
}

TEST(Gate, ExactRunsFailAfterTwoPairs) {
  TrialCounts At = decideScaled(Exact, compiler(), 1.05, {"c"});
  EXPECT_EQ(At.Named[{"c"}], numTrials());
  EXPECT_NEAR(At.MeanPairs, 2, 1e-9);
  EXPECT_EQ(decideScaled(Exact, compiler(), 1.04999, {"c"}).Passed,
            numTrials());
}

TEST(Gate, ManyInterimTestsRaiseNoFalseAlarm) {
  // Just under the threshold, an early stop with FAIL is an error.
  Program Base = equalPhases(1);
  Source Runs = Noisy.compare(Base, scaled(Base, 1.049));
  Random R;
  unsigned Alarms = 0;
  for (unsigned Trial = 0; Trial != 2 * numTrials(); ++Trial) {
    Gate Judge({});
    std::optional<GateResult> Result;
    for (size_t Number = 0; Number != 200 && !Result; ++Number) {
      auto [Old, New] = Runs(R, Number);
      Result = Judge.add(Old, New);
    }
    Alarms += Result && Result->Status == Verdict::Fail;
  }
  EXPECT_LE(Alarms, atMost(6));
}

TEST(Gate, TooMuchNoiseIsNoPass) {
  Source Runs = Machine{0.5, 0.01}.compare(compiler(), compiler());
  EXPECT_GE(decide(Runs, {}, 8).Undecided, atLeast(95));
  EXPECT_EQ(decide(Steady.compare(compiler(), compiler()), {}, 2).Undecided,
            numTrials());
}

TEST(Gate, SmallPhasesMatterOnlyTogether) {
  EXPECT_EQ(decideScaled(Steady, compiler(), 1.5, {"tiny"}).Passed,
            numTrials());
  EXPECT_EQ(decideScaled(Steady, compiler(), 5, {"tiny"}).Named[{"tiny"}],
            numTrials());
  EXPECT_EQ(
      decideScaled(Steady, equalPhases(120), 1.1).Named[{"(smaller phases)"}],
      numTrials());
}

TEST(Gate, NewPhasesCountByWhatTheyAdd) {
  Program Added = compiler(), Renamed = compiler(), Split = compiler();
  Added["x"] = Renamed["x"] = Split["x"] = 200;
  Renamed.erase("b");
  Split["a"] -= 200;
  EXPECT_GE(decide(Noisy.compare(compiler(), Added)).Named[{"x"}], atLeast(95));
  EXPECT_GE(decide(Noisy.compare(Added, compiler())).Passed, atLeast(90));
  EXPECT_GE(decide(Noisy.compare(compiler(), Renamed)).Passed, atLeast(90));
  EXPECT_GE(decide(Noisy.compare(compiler(), Split)).Passed, atLeast(90));
  // The noise of the large phase hides what it gave up.
  Program Carved = changed(compiler(), {{"a", -11}, {"x", 11}});
  EXPECT_GE(decide(Noisy.compare(compiler(), Carved)).Passed, atLeast(90));
}

/// Returns runs with the times of one source, and the times of another as
/// \p Member.
Source withFigure(const Source &Times, FigureMember Member,
                  const Source &Others) {
  return [=](Random &R, size_t Number) {
    Pair Runs = Times(R, Number), Extra = Others(R, Number);
    for (Profile Pair::*Side : {&Pair::first, &Pair::second})
      for (size_t I = 0; I != (Runs.*Side).Phases.size(); ++I)
        (Runs.*Side).Phases[I].*Member = (Extra.*Side).Phases[I].SelfNs;
    return Runs;
  };
}

TEST(Gate, UsesInstructionCounts) {
  Program Base = compiler(), New = scaled(Base, 1.01, {"c"});
  GateOptions Options;
  Options.Threshold = 0.005;
  Options.By = Measure::Instructions;
  TrialCounts T =
      decide(withFigure(Noisy.compare(Base, New), &Figures::SelfInstructions,
                        Machine{0, 1e-4}.compare(Base, New)),
             Options);
  EXPECT_GE(T.Named[{"c"}], atLeast(98));
  EXPECT_LT(T.MeanPairs, 7);
}

TEST(Gate, TimeCatchesAPhaseThatWaitsLonger) {
  Program Base = compiler(), New = scaled(Base, 1.2, {"c"});
  for (FigureMember Member : {&Figures::SelfCpuNs, &Figures::SelfInstructions})
    EXPECT_GE(decide(withFigure(Noisy.compare(Base, New), Member,
                                Steady.compare(Base, Base)))
                  .Named[{"c"}],
              atLeast(88));
}

TEST(Gate, ACounterThatOneRunLacksIsNotUsed) {
  Program Base = compiler(), New = scaled(Base, 1.2, {"c"});
  Source Counted =
      withFigure(Steady.compare(Base, New), &Figures::SelfInstructions,
                 Exact.compare(Base, New));
  Random R;
  Gate Judge({});
  for (size_t Number = 0; Number != 4; ++Number) {
    auto [Old, Young] = Counted(R, Number);
    Judge.add(Old, Number == 2 ? Steady.run(New, R) : Young);
  }
  GateResult Result = Judge.finish();
  EXPECT_EQ(Result.Status, Verdict::Fail);
  EXPECT_EQ(Result.Rows[0].By, Measure::Time);
}

/// Returns another tool's reports, with wall-clock and CPU times.
Source ofAnotherTool(const Source &Wall, const Source &Cpu) {
  return [Both = withFigure(Wall, &Figures::SelfCpuNs, Cpu)](Random &R,
                                                             size_t Number) {
    Pair Runs = Both(R, Number);
    Runs.first.Origin.Sources = Runs.second.Origin.Sources = {"llvm"};
    return Runs;
  };
}

TEST(Gate, AnotherToolsReportGoesByCpuTime) {
  Program Base = compiler(), New = scaled(Base, 1.1, {"c"});
  EXPECT_EQ(decide(ofAnotherTool(Machine{0.3, 0.3}.compare(Base, Base),
                                 Steady.compare(Base, New)))
                .Named[{"c"}],
            numTrials());
}

TEST(Gate, TheCpuTimeOfASleeperIsIgnored) {
  Program Base = compiler(), Cpu = scaled(Base, 0.01, {"c"});
  EXPECT_EQ(decide(ofAnotherTool(Steady.compare(Base, Base),
                                 Steady.compare(Cpu, scaled(Cpu, 2, {"c"}))))
                .Passed,
            numTrials());
}

/// Reads a line of phases' names, and then for each run a line with each
/// phase's wall-clock time and CPU time, in microseconds.
std::vector<Profile> readRecording(const std::string &Name) {
  std::ifstream File(INPUTS "/" + Name);
  std::string Header;
  while (std::getline(File, Header) && Header[0] == '#')
    continue;
  std::vector<Profile> Runs;
  for (std::string Line; std::getline(File, Line);) {
    std::istringstream Phases(Header), Values(Line);
    Profile &P = Runs.emplace_back();
    P.Origin.Sources = {"recording"};
    PhaseTotals Phase;
    for (uint64_t Us = 0, CpuUs = 0;
         Phases >> Phase.Name && Values >> Us >> CpuUs;) {
      Phase.SelfNs = 1000 * Us;
      Phase.SelfCpuNs = 1000 * CpuUs;
      P.Phases.push_back(Phase);
    }
  }
  return Runs;
}

/// Pairs up neighbouring runs from a random start, and multiplies the new
/// side's phase \p Name, or else all of them.
Source replay(const std::vector<Profile> &Runs, double Factor,
              const std::string &Name = "") {
  return [&Runs, Factor, Name, Start = size_t(0)](Random &R,
                                                  size_t Number) mutable {
    if (Number == 0)
      Start = R.below(Runs.size());
    size_t At = Start + 2 * Number, First = R.below(2);
    Pair Result = {Runs[(At + First) % Runs.size()],
                   Runs[(At + 1 - First) % Runs.size()]};
    for (PhaseTotals &Phase : Result.second.Phases)
      if (Name.empty() || Phase.Name == Name) {
        *Phase.SelfNs *= Factor;
        *Phase.SelfCpuNs *= Factor;
      }
    return Result;
  };
}

TEST(Gate, RecordedRunsOfOpt) {
  for (const char *Name : {"opt-shared.txt", "opt-crowded.txt"}) {
    std::vector<Profile> Runs = readRecording(Name);
    ASSERT_GE(Runs.size(), 56u) << Name;
    TrialCounts Unchanged = decide(replay(Runs, 1));
    EXPECT_LE(Unchanged.Failed, atMost(5)) << Name;
    EXPECT_GE(Unchanged.Passed, atLeast(80)) << Name;
    EXPECT_GE(decide(replay(Runs, 1.1, "InlinerPass")).Named[{"InlinerPass"}],
              atLeast(90))
        << Name;

    EXPECT_GE(decide(replay(Runs, 1.15)).Failed, atLeast(85)) << Name;
  }
}

} // namespace
