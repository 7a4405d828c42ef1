//===- OptionsTest.cpp - Report options as text ---------------------------===//

#include "Report/OptionTable.h"
#include "llvm/ADT/StringRef.h"

#include <gtest/gtest.h>

using namespace phasetime;
using namespace phasetime::detail;

/// Returns the error's text, or "" if there is none.
static std::string setOption(ReportOptions &Options, llvm::StringRef Name,
                             llvm::StringRef Value) {
  OptionTable Table(OptionTable::Style::GNU);
  addReportOptions(Table, Options);
  const Option *Named = Table.find("--" + Name.str());
  return Named ? Named->Apply(Value).Message : "no such option";
}

template <typename T>
static std::optional<T> valueOf(BadValue (*Read)(std::string_view, T &),
                                std::string_view Text) {
  T Value{};
  return Read(Text, Value) ? std::nullopt : std::optional(Value);
}

TEST(Options, DurationsTakeEveryUnit) {
  EXPECT_EQ(valueOf(readDuration, "7ns"), 7U);
  EXPECT_EQ(valueOf(readDuration, "1.1us"), 1100U);
  EXPECT_EQ(valueOf(readDuration, "1.5 ms"), 1500000U);
  EXPECT_EQ(valueOf(readDuration, "0s"), 0U);
  EXPECT_EQ(valueOf(readDuration, "2m"), 120000000000U);
  EXPECT_EQ(valueOf(readDuration, "1h"), 3600000000000U);
}

TEST(Options, BadDurationsAreRefused) {
  for (const char *Text :
       {"", "5", "ms", "-1s", "nans", "infs", "99999999999s", "1e999s", "5sec"})
    EXPECT_EQ(valueOf(readDuration, Text), std::nullopt) << Text;
}

TEST(Options, PercentSignIsOptional) {
  EXPECT_EQ(valueOf(readPercent, "2.5%"), 2.5);
  EXPECT_EQ(valueOf(readPercent, "5"), 5.0);
  for (const char *Text :
       {"", "%", "-1", "nan", ".", "e", "1e", "1.2.3", "5%%", "5x"})
    EXPECT_EQ(valueOf(readPercent, Text), std::nullopt) << Text;
}

TEST(Options, EachSetsItsMember) {
  ReportOptions O;
  EXPECT_EQ(setOption(O, "format", "html"), "");
  EXPECT_EQ(setOption(O, "sort", "count"), "");
  EXPECT_EQ(setOption(O, "unit", "us"), "");
  EXPECT_EQ(setOption(O, "fold", "1.5%"), "");
  EXPECT_EQ(setOption(O, "slowest", "3"), "");
  EXPECT_EQ(setOption(O, "threads", ""), "");
  EXPECT_EQ(setOption(O, "subtract-overhead", "true"), "");
  EXPECT_EQ(O.Kind, Format::HTML);
  EXPECT_EQ(O.Sort, SortKey::Count);
  EXPECT_EQ(O.Unit, TimeUnit::Microseconds);
  EXPECT_EQ(O.FoldPercent, 1.5);
  EXPECT_EQ(O.NumSlowest, 3U);
  EXPECT_TRUE(O.ShowThreads);
  EXPECT_TRUE(O.SubtractOverhead);
}

TEST(Options, AnErrorListsTheChoicesAndChangesNothing) {
  ReportOptions O;
  EXPECT_EQ(setOption(O, "sort", "size\n"),
            "invalid value 'size\\n'; expected one of: self, inclusive, count, "
            "name");
  EXPECT_EQ(setOption(O, "fold", "101"),
            "invalid value '101'; expected a percentage from 0 to 100");
  EXPECT_EQ(setOption(O, "slowest", "-1"),
            "invalid value '-1'; expected a number from 0 to 100");
  EXPECT_EQ(O.Sort, SortKey::Self);
  EXPECT_EQ(O.FoldPercent, 0);
  EXPECT_EQ(O.NumSlowest, 10U);
}
