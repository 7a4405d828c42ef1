//===- SeriesTest.cpp - Tests of merging series ---------------------------===//

#include "phasetime/Profile/Profile.h"

#include <gtest/gtest.h>

using namespace phasetime;

using Slices = std::vector<uint64_t>;

/// Returns a profile whose one phase and one gauge both have \p Series.
static Profile withSeries(uint64_t IntervalNs, const Slices &Series) {
  Profile P;
  P.SeriesIntervalNs = IntervalNs;
  P.Phases.emplace_back().SeriesNs = Series;
  P.Gauges.push_back({"queue", "", "", Series.back(), 9, Series});
  return P;
}

TEST(Series, NarrowSlicesAreSummedIntoWideOnes) {
  Profile A = withSeries(1, {1, 2, 3, 4, 5}), B = withSeries(2, {6, 7}),
          C = withSeries(4, {1});
  for (const Profile &Sum : {merge(merge(A, B), C), merge(A, merge(C, B))}) {
    EXPECT_EQ(Sum.SeriesIntervalNs, 4U);
    EXPECT_EQ(Sum.Phases[0].SeriesNs, (Slices{24, 5}));
    EXPECT_EQ(Sum.Gauges[0].Series, (Slices{7, 5}));
    EXPECT_EQ(Sum.Gauges[0].Last, 7U);
  }
}

TEST(Series, SlicesThatDoNotDivideStillAddUp) {
  Profile Sum = merge(withSeries(2, {1, 2, 3, 4}), withSeries(3, {0}));
  EXPECT_EQ(Sum.Phases[0].SeriesNs, (Slices{3, 3, 4}));
}
