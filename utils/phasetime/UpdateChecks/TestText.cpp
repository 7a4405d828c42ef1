//===- TestText.cpp - Replacing the CHECK lines of a test -----------------===//

#include "UpdateChecks/TestText.h"
#include "Console.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

static constexpr StringLiteral Note =
    "NOTE: Written by phasetime update-checks, from here on.";

/// Returns \p Line without any indentation and comment marks.
static StringRef uncommented(StringRef Line) { return Line.ltrim(" \t#;/"); }

Expected<TestText> TestText::parse(StringRef Text) {
  SmallVector<StringRef, 0> Lines;
  Text.split(Lines, '\n');
  for (StringRef Line : Lines)
    if (uncommented(Line).consume_front("RUN:"))
      return TestText(Text, Line.split("RUN:").first.trim());
  return makeError("no RUN line in a '#', ';' or '//' comment");
}

static bool isDirective(StringRef Line, StringRef Prefix) {
  if (!Line.consume_front(Prefix) || !Line.contains(':'))
    return false;
  StringRef Suffix = Line.split(':').first;
  Suffix.consume_back("{LITERAL}");
  if (Suffix.consume_front("-COUNT-"))
    return all_of(Suffix, isDigit);
  static constexpr StringLiteral Suffixes[] = {
      "", "-NEXT", "-SAME", "-NOT", "-DAG", "-LABEL", "-EMPTY"};
  return is_contained(Suffixes, Suffix);
}

std::string TestText::withChecks(const std::set<std::string> &Prefixes,
                                 ArrayRef<std::string> Directives) const {
  SmallVector<StringRef, 0> Lines;
  Text.split(Lines, '\n');
  StringRef Newline = Lines[0].take_back() == "\r" ? "\r\n" : "\n";
  erase_if(Lines, [&](StringRef Line) {
    Line = uncommented(Line).rtrim();
    return Line == Note || any_of(Prefixes, [&](const std::string &Prefix) {
             return isDirective(Line, Prefix);
           });
  });

  std::string Result = StringRef(join(Lines, "\n")).rtrim("\r\n").str();
  auto AddLine = [&](StringRef Line) {
    Result += Newline;
    if (!Line.empty())
      Result += (Comment + (Comment.empty() ? "" : " ") + Line).str();
  };
  AddLine("");
  AddLine(Note);
  for_each(Directives, AddLine);
  AddLine("");
  return Result;
}
