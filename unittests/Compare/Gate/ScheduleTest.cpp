//===- ScheduleTest.cpp - A gate's use of its time, and suites ------------===//

#include "Compare/Gate/Suite.h"
#include "Simulation.h"

using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::compare::simulation;
using namespace std::chrono_literals;
using llvm::StringRef;

namespace {

/// Runs "base WORKLOAD" and "new WORKLOAD" on a simulated machine and clock.
struct FakeRunner final : Runner {
  explicit FakeRunner(Machine M) : M(M) {}

  llvm::Expected<std::optional<Profile>> run(const RunRequest &Q) override {
    auto [Side, Work] = StringRef(Q.Command).split(' ');
    double Factor = Side == "new" ? Factors[Work.str()] + 1 : 1;
    if (++NumRuns == HangsAt)
      Factor = 1000;
    Profile P = M.run({{"a", 500 * Factor}}, Noise[Side == "new"]);
    P.Origin.Partial = IsPartial;
    if (Amend)
      Amend(P, Side == "new");
    Now = std::min(Now + std::chrono::nanoseconds(P.TotalNs), Q.Limit);
    if (Now == Q.Limit)
      return std::nullopt;
    return P;
  }
  llvm::Expected<Figure> countInstructions(const RunRequest &Q) override {
    ++NumRuns;
    return Q.Command == "new" ? 1100 : 1000;
  }
  bool hasCounters() const override { return false; }
  bool hasValgrind() const override { return HasValgrind; }
  TimePoint now() const override { return Now; }

  Machine M;
  /// One for each side, so that the random order of a pair changes nothing.
  Random Noise[2] = {Random(1), Random(2)};
  TimePoint Now;
  /// The growth of each workload.
  std::map<std::string, double> Factors;
  std::function<void(Profile &, bool IsNew)> Amend;
  unsigned NumRuns = 0, HangsAt = 0;
  bool IsPartial = false, HasValgrind = true;
};

GatePlan planFor(unsigned NumWorkloads = 0) {
  GatePlan Plan;
  Plan.Commands[0] = "base";
  Plan.Commands[1] = "new";
  if (NumWorkloads)
    Plan.Workloads.clear();
  for (unsigned I = 0; I != NumWorkloads; ++I)
    Plan.Workloads.push_back({std::to_string(I), std::to_string(I)});
  return Plan;
}

std::string errorOf(const GatePlan &Plan, Runner &Host) {
  return toString(runGate(Plan, Host).takeError());
}

TEST(Schedule, ASuiteSharesOneTimeLimitEvenly) {
  FakeRunner Host({0.3, 0});
  SuiteResult Suite = cantFail(runGate(planFor(4), Host));
  EXPECT_LE(Host.Now, TimePoint(60s));
  EXPECT_GE(Host.Now, TimePoint(55s));
  for (const GateResult &W : Suite.Workloads)
    EXPECT_NEAR(W.NumPairs, 13, 3);
}

TEST(Schedule, ASuiteSharesOneRiskOfAFalseAlarm) {
  GatePlan Plan = planFor(10);
  Plan.MaxNs *= 10;
  Plan.MaxPairs = 10;
  FakeRunner Host({0.2, 0});
  unsigned Alarms = 0;
  for (unsigned I = 0; I != 4 * numTrials(); ++I)
    Alarms += cantFail(runGate(Plan, Host)).Status == Verdict::Fail;
  // With a whole risk for each workload, a fifth of the suites would fail.
  EXPECT_LE(Alarms, atMost(4 * 5));
}

TEST(Schedule, OneSlowerWorkloadFailsTheSuite) {
  FakeRunner Host(Exact);
  Host.Factors["1"] = 0.1;
  SuiteResult Suite = cantFail(runGate(planFor(3), Host));
  EXPECT_EQ(Suite.Status, Verdict::Fail);
  EXPECT_EQ(Suite.Workloads[0].Status, Verdict::Pass);
  EXPECT_EQ(Suite.Workloads[1].Status, Verdict::Fail);
  EXPECT_NEAR(Suite.Mean->Growth->Value, std::cbrt(1.1) - 1, 1e-6);
}

TEST(Schedule, TheMeanFailsWhereNoWorkloadIsSureAlone) {
  SuiteResult Suite;
  Suite.Workloads.resize(16);
  for (GateResult &W : Suite.Workloads)
    W.Overall = {0.08, 0.06, 10};
  concludeSuite(Suite, {});
  EXPECT_EQ(Suite.Status, Verdict::Fail);
  EXPECT_NEAR(Suite.Mean->Growth->Lower, 0.046, 0.001);
}

TEST(Schedule, ACommandThatHungCannotPass) {
  FakeRunner Host({0.001, 0});
  // That is after the warm-up and four pairs, which would pass.
  Host.HangsAt = 11;
  SuiteResult Suite = cantFail(runGate(planFor(), Host));
  EXPECT_EQ(Suite.Status, Verdict::Undecided);
  EXPECT_EQ(Suite.Workloads[0].Rows[0].Status, Verdict::Pass);
  EXPECT_EQ(Suite.Warnings.size(), 1u);
}

TEST(Schedule, ACommandThatWorksOnlyOnceIsAnError) {
  GatePlan Plan = planFor();
  auto Run = [&](unsigned Period) {
    FakeRunner Host(Exact);
    Host.Amend = [&](Profile &P, bool) {
      P.Phases.clear();
      bool Works = (Host.NumRuns - 1) / 2 % Period == 0;
      P.ElapsedNs = P.ProcessCpuNs = Works ? 100'000'000 : 5'000'000;
    };
    return errorOf(Plan, Host);
  };
  EXPECT_TRUE(StringRef(Run(1000)).contains("--prepare"));
  // The warm-up may have been one of several slow runs.
  EXPECT_EQ(Run(8), "");
}

TEST(Schedule, AFailureNamesItsCause) {
  FakeRunner Host(Steady);
  Host.Factors[""] = 0.2;
  Host.Amend = [](Profile &P, bool IsNew) {
    std::string Top = IsNew ? "/new/" : "/old/";
    P.NumInputs = 2;
    P.SlowestInputs = {{"1.json", P.TotalNs - 200'000'000, Top + "a.cc"},
                       {"2.json", 200'000'000, Top + "b.cc"}};
    auto AddHeader = [&](const std::string &Name, uint64_t Ms) {
      SubjectTotals &Header = P.Subjects.emplace_back();
      Header.Kind = "header";
      Header.Name = Name;
      Header.InclusiveNs = Ms * 1'000'000;
    };
    AddHeader(Top + "big.h", 300);
    if (IsNew) {
      AddHeader("regex", 90);
      AddHeader("bits/regex.h", 60);
    }
  };
  std::vector<Cause> Causes =
      cantFail(runGate(planFor(), Host)).Workloads[0].Causes;
  ASSERT_EQ(Causes.size(), 2U);
  EXPECT_EQ(Causes[0].Kind + ' ' + Causes[0].Name, "file a.cc");
  EXPECT_EQ(Causes[1].Kind + ' ' + Causes[1].Name, "header regex");
  EXPECT_EQ(Causes[1].AddedNs, 90e6);
}

TEST(Schedule, APartialReportIsAnError) {
  FakeRunner Host(Exact);
  Host.IsPartial = true;
  EXPECT_TRUE(StringRef(errorOf(planFor(), Host)).contains("is partial"));
}

TEST(Schedule, ValgrindCountsWhereTheMachineDoesNot) {
  GatePlan Plan = planFor();
  Plan.Options.By = Measure::Instructions;
  FakeRunner Host(Noisy);
  EXPECT_EQ(cantFail(runGate(Plan, Host)).Status, Verdict::Fail);
  EXPECT_EQ(Host.NumRuns, 2u);
  Host.HasValgrind = false;
  EXPECT_TRUE(StringRef(errorOf(Plan, Host)).contains("valgrind is not in"));
}

} // namespace
