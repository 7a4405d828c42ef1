//===- TextTest.cpp - Names and numbers as text ---------------------------===//

#include "Report/Text.h"
#include "Report/JSONWriter.h"
#include "Report/Tables/MarkdownTable.h"

#include <gtest/gtest.h>

using namespace phasetime::detail;

static std::string asJSON(std::string_view Text) {
  std::string Result;
  writeJSONString(Result, Text);
  return Result;
}

TEST(Text, InvalidBytesAreEscapedOneByOne) {
  // A stray byte, an overlong form, a surrogate and a truncated character.
  const char *Bytes = "\xff|\xc0\x80|\xed\xa0\x80|\xc3\xa9|\xe2\x82";
  EXPECT_EQ(terminalSafe(Bytes),
            "\\xff|\\xc0\\x80|\\xed\\xa0\\x80|\xc3\xa9|\\xe2\\x82");
  EXPECT_EQ(asJSON(Bytes), "\"\\ufffd|\\ufffd\\ufffd|\\ufffd\\ufffd\\ufffd|"
                           "\xc3\xa9|\\ufffd\\ufffd\"");
}

TEST(Text, UnicodeEndsWhereTheStandardSays) {
  EXPECT_EQ(terminalSafe("\xf4\x8f\xbf\xbf"), "\xf4\x8f\xbf\xbf");
  EXPECT_EQ(terminalSafe("\xf4\x90\x80\x80"), "\\xf4\\x90\\x80\\x80");
}

TEST(Text, TheJSONWriterEscapesEachByteInEachPlace) {
  for (size_t Size : {1, 7, 8, 9, 16, 17, 2000})
    for (size_t Place = 0; Place < Size; Place += 1 + Size / 20)
      for (int Byte = 0; Byte != 256; ++Byte) {
        std::string Text(Size, 'a'), Written;
        Text[Place] = char(Byte);
        JSONWriter(Written).string(Text);
        ASSERT_EQ(Written, asJSON(Text)) << Byte << " at " << Place;
      }
}

TEST(Text, JSONKeepsControlCharacters) {
  EXPECT_EQ(asJSON({"\0\n\"\\\x7f", 5}), R"("\u0000\n\"\\\u007f")");
}

TEST(Text, ScaledNumbersAreExact) {
  EXPECT_EQ(NumberText::scaled(0, 3).str(), "0");
  EXPECT_EQ(NumberText::scaled(10, 3).str(), "0.01");
  EXPECT_EQ(NumberText::scaled(100000, 3).str(), "100");
  EXPECT_EQ(NumberText::scaled(100, 0).str(), "100");
  EXPECT_EQ(NumberText::scaled(UINT64_MAX, 9).str(), "18446744073.709551615");
}

TEST(Text, DurationsAreNoFinerThanTheirClock) {
  constexpr uint64_t Ms = 1000000;
  EXPECT_EQ(formatDuration(0, Ms), "<1 ms");
  EXPECT_EQ(formatDuration(1010000, Ms), "1 ms");
  EXPECT_EQ(formatDuration(1234 * Ms, Ms), "1.23 s");
  EXPECT_EQ(formatDuration(1234 * Ms, 100 * Ms), "1.2 s");
}

TEST(Text, DurationsHaveThreeDigits) {
  EXPECT_EQ(formatDuration(999), "999 ns");
  EXPECT_EQ(formatDuration(1000), "1.00 us");
  EXPECT_EQ(formatDuration(9999), "10.0 us");
  EXPECT_EQ(formatDuration(999999), "1.00 ms");
  EXPECT_EQ(formatDuration(86400000000000), "24.0 h");
}

TEST(Text, SizesHaveThreeDigits) {
  EXPECT_EQ(formatBytes(999), "999 B");
  EXPECT_EQ(formatBytes(12500000), "12.5 MB");
}

TEST(Text, MarkdownMentionsNobody) {
  EXPECT_EQ(markdownSafe("@me #12 !3 C# a!"),
            "@&#8203;me #&#8203;12 !&#8203;3 C# a!");
}

TEST(Text, OnlySymbolsAreDemangled) {
  EXPECT_EQ(demangled("_Z3fibi"), "fib(int)");
  // These are also the manglings of types.
  EXPECT_EQ(demangled("i"), "i");
  EXPECT_EQ(demangled("3a_Z"), "3a_Z");
  EXPECT_EQ(demangled("_Z3fi"), "_Z3fi");
}

TEST(Text, SymbolsThatWouldExplodeStayMangled) {
  // Each parameter is a function type that names the previous one four times.
  std::string Name = "_Z1fFvvEFvS_S_S_S_E";
  for (char Id : std::string("0123456789ABCDEFGHIJKLMNOPQRSTUV")) {
    std::string Previous = {'S', Id, '_'};
    Name.append("Fv").append(Previous).append(Previous);
    Name.append(Previous).append(Previous).append("E");
    if (Id == '0') {
      EXPECT_EQ(demangled(Name).substr(0, 9), "f(void ()");
    }
  }
  EXPECT_EQ(demangled(Name), Name);

  std::string Deep = "_Z1f" + std::string(1000000, 'P') + "i";
  EXPECT_EQ(demangled(Deep), Deep);
}
