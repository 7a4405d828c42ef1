//===- TemplateNameTest.cpp - Tests of the names of templates -------------===//

#include "Profile/TemplateName.h"

#include "gtest/gtest.h"

using phasetime::detail::dropTemplateArguments;

TEST(TemplateName, DropsEveryListOfArguments) {
  EXPECT_EQ(dropTemplateArguments("std::vector<std::pair<int, int>>::at<>"),
            "std::vector::at");
  EXPECT_EQ(dropTemplateArguments("(anonymous namespace)::f<(1 > 2)>"),
            "(anonymous namespace)::f");
  EXPECT_EQ(dropTemplateArguments("f<auto () -> int, (lambda at <stdin>:1:2)>"),
            "f");
}

TEST(TemplateName, KeepsOperators) {
  for (std::string Symbol : {"<", "<<", "<=", "<=>", ">", ">>", "->", "()"}) {
    std::string Name = "operator" + Symbol;
    EXPECT_EQ(dropTemplateArguments("A<int>::" + Name), "A::" + Name);
    EXPECT_EQ(dropTemplateArguments(Name + "<char>"), Name);
  }
}

TEST(TemplateName, LeavesAnUnbalancedNameAlone) {
  EXPECT_EQ(dropTemplateArguments("f<'>'>"), "f<'>'>");
}
