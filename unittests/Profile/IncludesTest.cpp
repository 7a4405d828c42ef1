//===- IncludesTest.cpp - Tests of chains of includes ---------------------===//

#include "Profile/Includes.h"
#include "Profile/Builder.h"
#include "Profile/Filter.h"

#include <gtest/gtest.h>

using namespace phasetime;
using namespace phasetime::detail;

static Profile
buildWith(std::initializer_list<std::pair<const char *, uint64_t>> Includes) {
  Profile P;
  for (auto [Name, Ns] : Includes)
    P.Subjects.push_back({IncludeKind, Name, "", 1, Ns, Ns});
  P.Subjects.push_back({"header", "lost.h", "", 1, 1, 1});
  canonicalize(P);
  return P;
}

static std::string chainsOf(const Profile &P, const char *Header) {
  std::string Text;
  for (const IncludeChain &Chain : IncludeGraph(P).chainsTo(Header))
    Text += Chain.str() + "; ";
  return Text;
}

TEST(IncludeChains, LeadFromEachSourceFileDespiteCycles) {
  Profile P = buildWith({{"a.c -> x.h", 9},
                         {"x.h -> y.h", 8},
                         {"y.h -> x.h", 1},
                         {"y.h -> z.h", 7},
                         {"b.c -> z.h", 20},
                         {"lost.h -> z.h", 2},
                         {"c.c -> other.h", 30}});
  EXPECT_EQ(chainsOf(P, "z.h"),
            "b.c -> z.h; a.c -> x.h -> y.h -> z.h; ... -> lost.h -> z.h; ");
  EXPECT_EQ(chainsOf(P, "a.c"), "");
}

TEST(IncludeChains, AFilterAddsThemWithTheTimeOfTheHeader) {
  Profile P = buildWith({{"a.c -> x.h", 9}, {"x.h -> y.h", 8}});
  keepSubjects(P, [](auto Name, auto) { return Name == "y.h"; });
  ASSERT_EQ(P.Subjects.size(), 2U);
  EXPECT_EQ(P.Subjects[1].Kind, IncludeChainKind);
  EXPECT_EQ(P.Subjects[1].Name, "a.c -> x.h -> y.h");
  EXPECT_EQ(P.Subjects[1].InclusiveNs, 8U);
  EXPECT_EQ(P.TotalNs, 8U);
}
