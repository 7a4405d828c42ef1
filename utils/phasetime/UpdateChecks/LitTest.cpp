//===- LitTest.cpp - The RUN and CHECK lines of a lit test ----------------===//

#include "UpdateChecks/LitTest.h"
#include "Console.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

static constexpr StringLiteral Note =
    "NOTE: Written by phasetime update-checks, from here on.";

static std::string replaceAll(StringRef Text, StringRef From, StringRef To) {
  SmallVector<StringRef, 4> Parts;
  Text.split(Parts, From);
  return join(Parts, To);
}

std::string tool::substitute(StringRef Text, ArrayRef<Substitution> All) {
  SmallVector<StringRef, 2> Parts;
  Text.split(Parts, "%%");
  std::vector<std::string> Results(Parts.begin(), Parts.end());
  for (std::string &Result : Results)
    for (const auto &[From, To] : All)
      Result = replaceAll(Result, From, To);
  return join(Results, "%");
}

/// Returns \p Line without any indentation and comment marks.
static StringRef uncommented(StringRef Line) { return Line.ltrim(" \t#;/"); }

Expected<LitTest> LitTest::parse(StringRef Text) {
  LitTest Test;
  Test.Text = Text;
  SmallVector<StringRef, 0> Lines;
  Text.split(Lines, '\n');
  bool Continues = false;
  for (size_t I = 0; I != Lines.size(); ++I) {
    StringRef Line = uncommented(Lines[I]).rtrim();
    if (Line == "END.")
      break;
    if (Line.consume_front("DEFINE:") || Line.consume_front("REDEFINE:"))
      return makeError("line " + Twine(I + 1) + ": DEFINE is not supported");
    if (!Line.consume_front("RUN:"))
      continue;
    if (Test.Runs.empty())
      Test.Comment = Lines[I].split("RUN:").first.trim();
    if (!Continues)
      Test.Runs.push_back({unsigned(I + 1), ""});
    Continues = Line.consume_back("\\");
    Test.Runs.back().Command += Line;
  }
  if (Test.Runs.empty())
    return makeError("no RUN line in a '#', ';' or '//' comment");
  if (Continues)
    return makeError("the last RUN line ends in a backslash");
  return Test;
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

std::string LitTest::withChecks(const std::set<std::string> &Prefixes,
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
