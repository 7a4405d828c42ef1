//===- SlowForSizeTest.cpp - Tests of fitting time to size ----------------===//

#include "Profile/SlowForSize.h"

#include <gtest/gtest.h>

using namespace phasetime::detail;

TEST(UsualCost, AnOutlierDoesNotMoveTheLine) {
  UsualCost Usual({{10, 200},
                   {20, 300},
                   {30, 400},
                   {100, 1100},
                   {200, 2100},
                   {300, 900000}});
  EXPECT_EQ(Usual.ns(0), 110U);
  EXPECT_EQ(Usual.ns(300), 3100U);
}

TEST(UsualCost, UnitsOfOneSizeGiveTheirMedian) {
  UsualCost Usual({{8, 79}, {8, 80}, {8, 80}, {8, 81}, {8, 5000}});
  EXPECT_EQ(Usual.ns(8), 80U);
}

TEST(SlowForSizeFinder, FindsOutliersAnywhereInALongStream) {
  constexpr uint64_t NumUnits = 5 * SlowForSizeFinder::MaxSample;
  SlowForSizeFinder Finder;
  phasetime::UnitRecord Unit;
  for (uint64_t I = 0; I != NumUnits; ++I) {
    // The outliers are small, so they are not among the slowest units.
    bool IsOutlier = I == 0 || I == NumUnits / 2 || I == NumUnits - 1;
    Unit.Name = std::to_string(I);
    Unit.InputSize = IsOutlier ? 10 : 1 + I % 1000;
    Unit.TotalNs = 100 * *Unit.InputSize * (IsOutlier ? 4 : 1);
    Finder.add(Unit, /*MayBeListed=*/true);
  }
  std::string Found;
  for (const phasetime::UnitRecord &U : std::move(Finder).finish())
    Found += U.Name + ":" + std::to_string(U.UsualNs.value_or(0)) + " ";
  EXPECT_EQ(Found, "0:1000 20480:1000 40959:1000 ");
}
