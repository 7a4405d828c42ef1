//===- HistogramTest.cpp - Tests of latency histograms --------------------===//

#include "phasetime/Profile/Histogram.h"

#include <algorithm>
#include <gtest/gtest.h>
#include <random>

using namespace phasetime;

TEST(Histogram, BucketsTileAllValues) {
  EXPECT_EQ(Histogram::lowerBound(0), 0U);
  EXPECT_EQ(Histogram::upperBound(Histogram::NumBuckets - 1), ~uint64_t(0));
  for (unsigned B = 1; B != Histogram::NumBuckets; ++B) {
    ASSERT_EQ(Histogram::lowerBound(B), Histogram::upperBound(B - 1) + 1);
    ASSERT_EQ(Histogram::bucketOf(Histogram::lowerBound(B)), B);
    ASSERT_EQ(Histogram::bucketOf(Histogram::upperBound(B)), B);
  }
}

// Stored profiles hold these numbers.
TEST(Histogram, BucketNumbersAreFixed) {
  EXPECT_EQ(Histogram::bucketOf(63), 63U);
  EXPECT_EQ(Histogram::bucketOf(65), 64U);
  EXPECT_EQ(Histogram::bucketOf(1000000), 509U);
}

TEST(Histogram, MergedPercentilesAreWithinTwoPercent) {
  std::mt19937_64 Random(1);
  std::vector<uint64_t> Values(10000);
  Histogram Halves[2];
  for (uint64_t &Value : Values) {
    unsigned Shift = 24 + Random() % 36;
    Value = Random() >> Shift;
    Halves[Value % 2].add(Value);
  }
  Halves[0].add(Halves[1]);
  std::sort(Values.begin(), Values.end());
  for (unsigned Percent = 1; Percent <= 100; ++Percent) {
    double Exact = double(Values[Percent * 100 - 1]);
    EXPECT_NEAR(Halves[0].percentile(Percent), Exact, Exact * 0.016);
  }
  EXPECT_EQ(Halves[0].percentile(100), Values.back());
  EXPECT_EQ(Histogram().percentile(50), 0U);
}
