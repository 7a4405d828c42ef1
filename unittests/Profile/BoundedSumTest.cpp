//===- BoundedSumTest.cpp - Tests of subjects and repeated units ----------===//

#include "Profile/FieldLists.h"
#include "Profile/SubjectSum.h"
#include "Profile/UnitSum.h"

#include <gtest/gtest.h>
#include <random>

using namespace phasetime;
using namespace phasetime::detail;

static SubjectTotals header(const std::string &Name, uint64_t Ns) {
  return {"header", Name, "", 1, Ns, 2 * Ns};
}

static std::string subjectsOf(const Profile &P) {
  std::string Text;
  for (const SubjectTotals &S : P.Subjects)
    Text += S.Name + "@" + S.File + "=" + std::to_string(S.SelfNs.value_or(0)) +
            " ";
  return Text;
}

TEST(Subjects, ThoseBeyondTheLimitShareOneRow) {
  Profile P;
  for (uint64_t Ns = 1; Ns <= Profile::MaxMerged + 3; ++Ns)
    P.Subjects.push_back(header("h" + std::to_string(Ns), Ns));
  P.Subjects.push_back({"function", "f", "", 1, 1, 1});
  canonicalize(P);

  ASSERT_EQ(P.Subjects.size(), Profile::MaxMerged + 2);
  EXPECT_EQ(P.Subjects[0].Name, "f");
  EXPECT_EQ(P.Subjects[1].Name, "h20003");
  const SubjectTotals &Rest = P.Subjects.back();
  EXPECT_EQ(Rest.Name, "(others)");
  EXPECT_EQ(Rest.Count, 3U);
  EXPECT_EQ(Rest.SelfNs, 1U + 2 + 3);
  EXPECT_EQ(Rest.InclusiveNs, std::nullopt);
}

TEST(Subjects, MergeInAnyOrderAndKeepTheirFiles) {
  Profile A, B, C;
  A.SourceFile = "a.c";
  A.Subjects = {{"function", "f", "", 1, 1, 1}, header("x.h", 5)};
  B.SourceFile = "b.c";
  B.Subjects = {{"function", "f", "", 1, 2, 2}, header("y.h", 7)};
  C.Subjects = {header("x.h", 4)};
  EXPECT_EQ(subjectsOf(merge(merge(A, B), C)), "f@=3 x.h@=9 y.h@=7 ");
  EXPECT_EQ(subjectsOf(merge(A, merge(C, B))), "f@=3 x.h@=9 y.h@=7 ");
  EXPECT_EQ(subjectsOf(difference(merge(B, C), B)), "x.h@=4 ");
}

static Profile profileOf(const SubjectSum &Sum) {
  Profile P;
  Sum.writeTo(P);
  return P;
}

static std::string marksOf(const Profile &P) {
  std::string Text;
  for (const SubjectTotals &S : P.Subjects)
    Text += S.Name + "+" + std::to_string(S.MaxMissing) + " ";
  for (const SubjectCut &Cut : P.SubjectCuts)
    Text += "cut@" + Cut.File + "+" + std::to_string(Cut.MaxMissing) + " ";
  return Text;
}

TEST(Subjects, LocalOnesHaveARowForEachFile) {
  SubjectSum Sum;
  Sum.add("function", "f", {1, 1, 1}, "a.c");
  Sum.add("function", "f", {1, 9, 9}, "z.c");
  Sum.add("function", "f", {1, 4, 4});
  Profile P = profileOf(Sum);
  EXPECT_EQ(subjectsOf(P), "f@z.c=9 f@=4 f@a.c=1 ");
  EXPECT_EQ(subjectsOf(merge(P, P)), "f@z.c=18 f@=8 f@a.c=2 ");
  EXPECT_EQ(subjectsOf(difference(merge(P, P), P)), subjectsOf(P));
}

TEST(Subjects, ANameThatIsHeavyOnlyInSumClimbsAboveTheCut) {
  SubjectSum Sum({/*Followed=*/64, 1 << 20, /*Listed=*/1, /*Kinds=*/1});
  for (int I = 0; I != 40; ++I)
    Sum.add("k", "early" + std::to_string(I), {1, 200, 200});
  for (int Round = 0; Round != 300; ++Round) {
    Sum.add("k", "heavy", {1, 100, 100});
    for (int I = 0; I != 40; ++I)
      Sum.add("k", std::to_string(Round * 40 + I), {1, 1, 1});
  }
  Profile P = profileOf(Sum);
  // It was cut once, after its first 100 ns.
  EXPECT_EQ(subjectsOf(P), "heavy@=29900 (others)@=20100 ");
  EXPECT_TRUE(countIsLowerBound(P, P.Subjects[0]));
}

TEST(Subjects, AMergeMarksWhatAPartMayHaveCut) {
  Profile Cut, Whole;
  Cut.SourceFile = "big.c";
  Cut.Subjects = {{"function", "both", "", 1, 50, 50},
                  {"function", "(others)", "", 3, 9, {}}};
  Cut.SubjectCuts = {{"function", "", 4}};
  Whole.SourceFile = "small.c";
  Whole.Subjects = {{"function", "both", "", 1, 50, 50},
                    {"function", "shared", "", 1, 20, 20},
                    {"function", "static", "", 1, 10, 10, /*IsLocal=*/true}};
  EXPECT_EQ(marksOf(merge(Cut, Whole)),
            "both+0 shared+4 static+0 (others)+0 cut@big.c+4 ");
  const char *Twice = "both+0 shared+8 static+0 (others)+0 cut@big.c+8 ";
  EXPECT_EQ(marksOf(merge(merge(Cut, Whole), Cut)), Twice);
  EXPECT_EQ(marksOf(merge(Whole, merge(Cut, Cut))), Twice);
}

TEST(Subjects, ADifferenceDoesNotBlameTheIntervalForWhatWasCutBefore) {
  Profile Earlier, Later;
  Earlier.SubjectCuts = {{"header", "", 6}};
  Later.Subjects = {header("risen.h", 10)};
  Profile P = difference(Later, Earlier);
  EXPECT_EQ(subjectsOf(P) + marksOf(P), "risen.h@=4 risen.h+6 ");
}

/// Checks what \p P claims against the true times.
static void expectTrueBounds(const Profile &P,
                             std::map<std::string, uint64_t> Truth) {
  uint64_t TrueNs = 0, SummedNs = 0;
  for (const auto &Entry : Truth)
    TrueNs += Entry.second;
  for (const SubjectTotals &S : P.Subjects) {
    uint64_t Ns = S.SelfNs.value_or(0);
    SummedNs += Ns;
    if (S.Name == OthersName)
      continue;
    EXPECT_LE(Ns, Truth[S.Name]) << S.Name;
    EXPECT_GE(Ns + S.MaxMissing, Truth[S.Name]) << S.Name;
    Truth.erase(S.Name);
  }
  EXPECT_EQ(SummedNs, TrueNs);
  for (const auto &[Name, Ns] : Truth)
    EXPECT_LE(Ns, maxUnlisted(P, "k")) << Name;
}

TEST(Subjects, BoundsHoldForRandomStreamsInEveryGrouping) {
  std::mt19937 Random(1);
  for (int Trial = 0; Trial != 40; ++Trial) {
    constexpr SubjectSum::Limits Small = {16, 1 << 20, 12, 1};
    std::map<std::string, uint64_t> Truth;
    SubjectSum OfTables(Small), OfProfiles(Small);
    Profile Parts[3];
    for (Profile &Part : Parts) {
      SubjectSum Sum(Small);
      uint64_t TotalNs = 0, NumNames = 4 + Random() % 60;
      for (int I = 0; I != 200; ++I) {
        std::string Name = std::to_string(Random() % (1 + Random() % NumNames));
        uint64_t Ns = 1 + Random() % 100;
        Sum.add("k", Name, {1, Ns, Ns});
        Truth[Name] += Ns;
        TotalNs += Ns;
      }
      Part = profileOf(Sum);
      for (const SubjectTotals &S : Part.Subjects)
        EXPECT_LE(S.MaxMissing, TotalNs / (Small.Followed / 2));
      OfTables.add(Sum);
      OfProfiles.add(Part);
    }
    Profile Left = merge(merge(Parts[0], Parts[1]), Parts[2]);
    Profile Right = merge(Parts[1], merge(Parts[2], Parts[0]));
    EXPECT_EQ(subjectsOf(Left) + marksOf(Left),
              subjectsOf(Right) + marksOf(Right));
    for (const Profile &P : {Left, profileOf(OfTables), profileOf(OfProfiles)})
      expectTrueBounds(P, Truth);
  }
}

TEST(SlowestInPhase, KeepsTheLeadersAndBreaksTiesByName) {
  std::vector<UnitShare> Slowest;
  for (const char *Name : {"g", "f", "e", "d", "c", "b"})
    keepIfSlowest(Slowest, {Name, "", "", 1});
  keepIfSlowest(Slowest, {"z", "", "", 2});
  EXPECT_TRUE(mayBeSlowest(Slowest, 1, "a"));
  EXPECT_FALSE(mayBeSlowest(Slowest, 1, "g"));
  // The bar rises when the list is next cut.
  for (const char *Name : {"e1", "e2", "e3", "e4"})
    keepIfSlowest(Slowest, {Name, "", "", 1});
  EXPECT_FALSE(mayBeSlowest(Slowest, 1, "f"));
  sortBy(Slowest, isSlowerShare, Profile::MaxSlowestInPhase);
  std::string Names;
  for (const UnitShare &Share : Slowest)
    Names += Share.Name;
  EXPECT_EQ(Names, "zbcde");
}

TEST(RepeatTable, FindsANameAcrossKindsAndTables) {
  RepeatTable Main, Worker;
  Main.add("once", "baseline", 100);
  Main.add("twice", "baseline", 1);
  Worker.add("twice", "optimized", 10);
  Main.add(Worker);
  Profile P;
  Main.writeTo(P);

  ASSERT_EQ(P.RepeatedUnits.size(), 1U);
  const RepeatedUnit &Unit = P.RepeatedUnits[0];
  EXPECT_EQ(Unit.Name, "twice");
  EXPECT_EQ(Unit.Count, 2U);
  EXPECT_EQ(Unit.TotalNs, 11U);
  EXPECT_EQ(Unit.Kinds, (std::set<std::string>{"baseline", "optimized"}));
  EXPECT_FALSE(P.RepeatsAreLowerBounds);
}

TEST(RepeatTable, ForgetsRareNamesFirstAndSaysSo) {
  RepeatTable Table;
  for (size_t I = 0; I != 3 * RepeatTable::MaxNames; ++I) {
    Table.add("rare" + std::to_string(I), "baseline", 1);
    if (I % 1024 == 0)
      Table.add("frequent", "baseline", 1);
  }
  Profile P;
  Table.writeTo(P);

  ASSERT_EQ(P.RepeatedUnits.size(), 1U);
  EXPECT_EQ(P.RepeatedUnits[0].Count, 96U);
  EXPECT_TRUE(P.RepeatsAreLowerBounds);
}

static Profile
unitsAt(std::initializer_list<std::pair<const char *, uint64_t>> Starts) {
  UnitSum Sum;
  UnitRecord Unit;
  Unit.TotalNs = 5;
  for (auto [Name, StartNs] : Starts) {
    Unit.Name = Name;
    Unit.StartNs = StartNs;
    Sum.add(Unit);
  }
  return Sum.toProfile({});
}

TEST(Repeats, AMergeMarksANameThatAPartMayHaveHadOnce) {
  Profile Twice = unitsAt({{"f", 0}, {"f", 0}}), Once = unitsAt({{"f", 0}});
  EXPECT_EQ(merge(Twice, Twice).RepeatedUnits.at(0).MaxMissing, 0U);
  RepeatedUnit Merged = merge(Once, Twice).RepeatedUnits.at(0);
  EXPECT_EQ(Merged.Count, 2U);
  EXPECT_EQ(Merged.MaxMissing, 1U);
}

TEST(UnitActivity, SlicesWidenAndMergeFromTheStart) {
  constexpr uint64_t SliceNs = 1 << 20;
  Profile Short = unitsAt({{"a", 0}, {"b", SliceNs}, {"c", 2 * SliceNs}});
  Profile Long = unitsAt({{"d", 128 * SliceNs}});
  EXPECT_EQ(Short.UnitKinds[""].ByStart.Ns, (std::vector<uint64_t>{5, 5, 5}));

  std::vector<uint64_t> Expected(65);
  Expected[0] = 10;
  Expected[1] = Expected[64] = 5;
  UnitActivity Sum = merge(Short, Long).UnitKinds[""].ByStart;
  EXPECT_EQ(Sum.IntervalNs, 2 * SliceNs);
  EXPECT_EQ(Sum.Ns, Expected);
  EXPECT_EQ(merge(Long, Short).UnitKinds[""].ByStart.Ns, Expected);
  EXPECT_EQ(difference(merge(Short, Long), Short).UnitKinds[""].ByStart.Ns,
            Long.UnitKinds[""].ByStart.Ns);
}

TEST(UnitSum, KeepsExactlyTheSlowestOfAStream) {
  UnitSum Sum;
  UnitRecord Unit;
  for (uint64_t I = 0; I != 1000; ++I) {
    Unit.TotalNs = I * 7 % 1000;
    Sum.add(Unit);
  }
  Profile P = Sum.toProfile({});
  ASSERT_EQ(P.Units.size(), Profile::MaxSlowest);
  for (size_t I = 0; I != P.Units.size(); ++I)
    EXPECT_EQ(P.Units[I].TotalNs, 999 - I);
}

/// Calls \p Visit with the key and the value of each stored figure of \p Row.
template <typename T, typename Fn> static void forEachFigure(T &Row, Fn Visit) {
  field::list(field::Of<T>(),
              [&](const char *Key, auto Member, unsigned Traits) {
                using Type = std::decay_t<decltype(Row.*Member)>;
                if constexpr (std::is_same_v<Type, Figure> ||
                              std::is_same_v<Type, uint64_t>)
                  if (!(Traits & field::NotSubtracted))
                    Visit(Key, Row.*Member);
              });
}

TEST(BoundedSum, KeepsEveryStoredFigure) {
  auto Check = [](auto List) {
    Profile One;
    auto &Row = (One.*List).emplace_back();
    Row.Name = "f";
    forEachFigure(Row, [](const char *, auto &Value) { Value = 2; });
    Profile Two = merge(One, One), Rest = difference(merge(Two, One), One);
    for (Profile *P : {&Two, &Rest})
      forEachFigure((P->*List).at(0), [](const char *Key, auto &Value) {
        EXPECT_EQ(Value, 4U) << Key;
      });
  };
  Check(&Profile::Subjects);
  Check(&Profile::RepeatedUnits);
}
