//===- StatisticsTest.cpp - Tests of estimates and fits -------------------===//

#include "Compare/Stats/Statistics.h"
#include "Compare/Growth/Growth.h"
#include "Compare/Stats/Changes.h"

#include "gtest/gtest.h"

#include <cmath>

using namespace phasetime::compare;

TEST(Statistics, StudentQuantilesMatchTheTables) {
  EXPECT_NEAR(studentQuantile(0.025, 1), 12.706, 1e-3);
  EXPECT_NEAR(studentQuantile(0.025, 2), 4.303, 1e-3);
  EXPECT_NEAR(studentQuantile(0.005, 5), 4.032, 1e-3);
  EXPECT_NEAR(studentQuantile(0.0005, 10), 4.587, 1e-3);
  EXPECT_NEAR(studentQuantile(0.05, 120), 1.658, 1e-3);
  // With one degree of freedom it is Cauchy's: 1 / tan(pi * tail).
  EXPECT_NEAR(studentQuantile(1e-7, 1), 3183099, 5000);
}

TEST(Statistics, Median) {
  EXPECT_EQ(median({7}), 7);
  EXPECT_EQ(median({9, 1, 4}), 4);
  EXPECT_EQ(median({9, 1, 4, 2}), 3);
}

TEST(Statistics, TrimmedMeanIgnoresOutliers) {
  // Winsorized, these are 2, 2, 3, 4, 4.
  Estimate E = trimmedMean({1000, 2, 3, 4, -50});
  EXPECT_DOUBLE_EQ(E.Value, 3);
  EXPECT_DOUBLE_EQ(E.StandardError, std::sqrt(4.0 / 6));
  EXPECT_EQ(E.DegreesOfFreedom, 2u);
}

TEST(Statistics, EqualValuesHaveNoError) {
  Estimate E = trimmedMean({0.1, 0.1, 0.1});
  EXPECT_EQ(E.lower(1e-6), 0.1);
  EXPECT_EQ(E.upper(1e-6), 0.1);
}

TEST(Changes, TheControlTakesOutTheMachinesSpeed) {
  PerRun Old = {100, 100, 100, 100};
  Paired Same = {Old, {200, 50, 125, 80}};
  Paired Slower = {Old, {220, 55, 137.5, 88}};
  Control Speed({{0, Same}, {1, Slower}, {2, Same}});
  EXPECT_GT(contrastOf(Slower).StandardError, 0.1);
  Estimate Relative = Speed.estimate(Slower, 1).Contrast;
  EXPECT_NEAR(Relative.StandardError, 0, 1e-12);
  EXPECT_NEAR(growthOf(Relative.Value), 0.1, 1e-12);
  EXPECT_NEAR(Speed.estimate(Same, 0).Contrast.Value, 0, 1e-12);

  EXPECT_FALSE(Control({{0, Same}, {1, Slower}}).estimate(Same, 0).Controlled);
}

TEST(Changes, AnAbsentPhaseHasABoundedContrast) {
  EXPECT_EQ(contrastOf({{0, 0, 0, 9}, {5, 0, 7, 0}}).Value, 0.25);
  EXPECT_EQ(growthOf(-1), -1);
}

static GrowthFit fit(uint64_t (*Count)(uint64_t),
                     std::vector<uint64_t> Sizes = {2, 3, 5, 8, 13}) {
  std::vector<uint64_t> Values;
  for (uint64_t Size : Sizes)
    Values.push_back(Count(Size));
  return fitCounts(Sizes, Values).value();
}

static int exactDegree(const GrowthFit &Fit) {
  return Fit.Exact ? int(Fit.Exponent) : -1;
}

TEST(Growth, PolynomialsAreExact) {
  EXPECT_EQ(exactDegree(fit([](uint64_t) { return uint64_t(7); })), 0);
  EXPECT_EQ(exactDegree(fit([](uint64_t N) { return N * (N - 1) / 2; })), 2);
  EXPECT_EQ(exactDegree(fit([](uint64_t N) { return N * N * N; })), 3);
}

TEST(Growth, LowerTermsNeitherHideASquareNorPassForOne) {
  EXPECT_EQ(exactDegree(fit([](uint64_t N) { return 99999 * N + N * N; })), 2);
  EXPECT_EQ(exactDegree(fit([](uint64_t N) { return 10 * N - 19; })), 1);
}

TEST(Growth, HugeValuesStayExact) {
  auto Square = [](uint64_t N) { return N * N + 1; };
  EXPECT_EQ(exactDegree(fit(Square, {1, 77777, 3000000019, 4294967295})), 2);
}

TEST(Growth, OtherCountsGetASlope) {
  // n log2 n, whose slope is log2(64 / 8) / log2(16 / 4).
  GrowthFit Fit = fitCounts({4, 8, 16}, {8, 24, 64}).value();
  EXPECT_FALSE(Fit.Exact);
  EXPECT_NEAR(Fit.Exponent, 1.5, 1e-12);
  // A parabola that bends down is no square.
  EXPECT_LT(fit([](uint64_t N) { return N * (40 - N); }).Exponent, 1);
  EXPECT_FALSE(fitCounts({4, 8, 16}, {0, 0, 5}));
}

namespace {
/// Takes a command for its size. Times grow as its square, and CPU times as it.
struct SizedRunner final : Runner {
  llvm::Expected<std::optional<phasetime::Profile>>
  run(const RunRequest &Q) override {
    uint64_t N = std::stoi(Q.Command);
    phasetime::Profile P;
    for (uint64_t CpuNs : {1000000, 1000}) {
      P.Phases.emplace_back().Name = CpuNs == 1000 ? "waits" : "preempted";
      P.Phases.back().SelfNs = 1000000 * N * N;
      P.Phases.back().SelfCpuNs = CpuNs * N;
    }
    return P;
  }
  llvm::Expected<phasetime::Figure>
  countInstructions(const RunRequest &) override {
    return std::nullopt;
  }
  bool hasCounters() const override { return false; }
  bool hasValgrind() const override { return false; }
};
} // namespace

TEST(Growth, CpuTimeIsFittedUnlessThePhaseWaits) {
  SizedRunner Host;
  std::vector<GrowthRow> Rows =
      llvm::cantFail(fitGrowth({"{n}", {1, 2, 4}}, Host));
  EXPECT_NEAR(Rows[0].Time.value().Exponent, 1, 1e-9);
  EXPECT_NEAR(Rows[1].Time.value().Exponent, 2, 1e-9);
}
