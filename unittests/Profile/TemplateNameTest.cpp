//===- TemplateNameTest.cpp - Tests of the names of templates -------------===//

#include "Profile/TemplateName.h"

#include "gtest/gtest.h"

using phasetime::detail::templateNameOf;

TEST(TemplateName, DropsEveryListOfArguments) {
  EXPECT_EQ(templateNameOf("std::vector<std::pair<int, int>>::at<>"),
            "std::vector::at");
  EXPECT_EQ(templateNameOf("(anonymous namespace)::f<(1 > 2)>"),
            "(anonymous namespace)::f");
  EXPECT_EQ(templateNameOf("f<auto () -> int, (lambda at <stdin>:1:2)>"), "f");
}

TEST(TemplateName, KeepsOperators) {
  EXPECT_EQ(templateNameOf("W<binary_operator>::operator()"), "W::operator()");
  for (std::string Symbol : {"<", "<<", "<=", "<=>", ">", ">>", "->", "()"}) {
    std::string Name = "operator" + Symbol;
    EXPECT_EQ(templateNameOf("A<int>::" + Name), "A::" + Name);
    EXPECT_EQ(templateNameOf(Name + "<char>"), Name);
  }
}

TEST(TemplateName, TellsAnUnnamedArgumentFromAnOperatorsParameters) {
  EXPECT_EQ(templateNameOf("std::operator<<(anonymous namespace)::K, int>"),
            "std::operator<");
  EXPECT_EQ(templateNameOf("std::operator<<(lambda at a.cpp:1:2)>"),
            "std::operator<");
}

TEST(TemplateName, LeavesAnUnbalancedNameAlone) {
  EXPECT_EQ(templateNameOf("f<'>'>"), "f<'>'>");
}

TEST(TemplateName, GivesAllConversionsOneName) {
  for (std::string Type : {"int", "char *<char>", "void (*)()", "newt"})
    EXPECT_EQ(templateNameOf("A<int>::operator " + Type),
              "A::operator (conversion)");
  for (std::string Word : {"new", "delete[]", "co_await"})
    EXPECT_EQ(templateNameOf("A<int>::operator " + Word),
              "A::operator " + Word);
}

TEST(TemplateName, DropsTheParametersOfAFunctionAroundIt) {
  EXPECT_EQ(templateNameOf("f(A<int>, void (*)())::Local::g"), "f::Local::g");
  EXPECT_EQ(templateNameOf("A::operator()(int)::(lambda)::operator()<int>"),
            "A::operator()::(lambda)::operator()");
  EXPECT_EQ(templateNameOf("A<int>::operator int()::Local::g"),
            "A::operator (conversion)::Local::g");
}
