//===- UpdateChecks.cpp - phasetime update-checks -------------------------===//

#include "Console.h"
#include "Subcommand.h"
#include "UpdateChecks/FileCheckCalls.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <set>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

/// Puts each call's checks under a prefix whose calls all want the same ones.
static Expected<std::vector<std::string>>
assignPrefixes(ArrayRef<FileCheckCall> Calls) {
  std::vector<std::string> Directives;
  std::set<std::string> Written;
  auto IsWritten = [&](const std::string &P) { return Written.count(P); };
  for (const FileCheckCall &C : Calls) {
    if (any_of(C.Prefixes, IsWritten))
      continue;
    auto Prefix = find_if(C.Prefixes, [&](const std::string &P) {
      return all_of(Calls, [&](const FileCheckCall &Other) {
        return !is_contained(Other.Prefixes, P) ||
               (Other.Checks == C.Checks && none_of(Other.Prefixes, IsWritten));
      });
    });
    if (Prefix == C.Prefixes.end())
      return makeError("line " + Twine(C.Line) +
                       ": another RUN line has the same prefix and another "
                       "output; give each its own --check-prefix");
    if (!Written.empty())
      Directives.emplace_back();
    Written.insert(*Prefix);
    for (const std::string &Check : C.Checks)
      Directives.push_back(*Prefix + Check);
  }
  return Directives;
}

static constexpr StringLiteral NoteLine =
    "NOTE: Written by phasetime update-checks, from here on.";

/// Returns \p Line without any indentation and comment marks.
static StringRef uncommented(StringRef Line) { return Line.ltrim(" \t#;/"); }

/// Returns "#", ";" or "//", or nothing if the RUN lines of a test stand bare.
static Expected<StringRef> findCommentMark(StringRef Text) {
  for (StringRef Line : split(Text, '\n'))
    if (uncommented(Line).consume_front("RUN:"))
      return Line.split("RUN:").first.trim();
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

/// Returns \p Text without the directives that have one of \p Prefixes, but
/// with \p Directives at its end, each after \p Comment, or else blank.
static std::string withChecks(StringRef Text, StringRef Comment,
                              const std::set<std::string> &Prefixes,
                              ArrayRef<std::string> Directives) {
  SmallVector<StringRef, 0> Lines;
  Text.split(Lines, '\n');
  StringRef Newline = Lines[0].take_back() == "\r" ? "\r\n" : "\n";
  erase_if(Lines, [&](StringRef Line) {
    Line = uncommented(Line).rtrim();
    return Line == NoteLine || any_of(Prefixes, [&](const std::string &Prefix) {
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
  AddLine(NoteLine);
  for_each(Directives, AddLine);
  AddLine("");
  return Result;
}

static Expected<std::string> refreshChecks(StringRef Text, StringRef File,
                                           const LitOptions &Lit) {
  Expected<StringRef> Comment = findCommentMark(Text);
  if (!Comment)
    return Comment.takeError();
  Expected<std::vector<FileCheckCall>> Calls = recordFileCheckCalls(File, Lit);
  if (!Calls)
    return Calls.takeError();
  if (Calls->empty())
    return Text.str();

  std::set<std::string> Prefixes;
  for (FileCheckCall &C : *Calls) {
    if (Error E = makeChecks(C))
      return makeError("line " + Twine(C.Line) + ": " + toString(std::move(E)));
    Prefixes.insert(C.Prefixes.begin(), C.Prefixes.end());
  }
  Expected<std::vector<std::string>> Directives = assignPrefixes(*Calls);
  if (!Directives)
    return Directives.takeError();
  return withChecks(Text, *Comment, Prefixes, *Directives);
}

static Error updateChecksMain(Invocation &Call) {
  bool OnlyCheck = false;
  LitOptions Lit;
  Call.add("check", "Change nothing; exit with 1 if a test is stale",
           OnlyCheck);
  Call.add("lit-site", "DIR",
           "The build folder that has the suite's lit.site.cfg.py", Lit.Site);
  Call.add("lit", "PROGRAM",
           "The lit to run (default: lit or llvm-lit, or else LLVM's)",
           Lit.Program);
  Call.add("path", "DIR", "Look for programs in DIR first", Lit.Path);
  Call.add("substitute", "FROM=TO", "Add a substitution to the suite's",
           [&](StringRef Value) -> BadValue {
             StringRef From = Value.split('=').first;
             if (From.empty() || From == Value)
               return {"expected FROM=TO, such as %vm=build/vm"};
             Lit.Substitutions.push_back(Value.str());
             return {};
           });
  if (!Call.parse())
    return Error::success();

  auto Update = [&](const std::string &File) -> Error {
    auto Buffer = MemoryBuffer::getFile(File);
    if (!Buffer)
      return importer::errorAt(File, Buffer.getError().message());
    StringRef Old = (*Buffer)->getBuffer();
    Expected<std::string> New = refreshChecks(Old, File, Lit);
    if (!New)
      return importer::errorAt(File, toString(New.takeError()));
    if (*New == Old)
      return Error::success();
    if (OnlyCheck)
      Call.Code = ExitCode::CheckFailed;
    else if (Error E = writeOutput(File, [&](raw_ostream &OS) { OS << *New; }))
      return E;
    outs() << (OnlyCheck ? "stale: " : "updated: ") << File << '\n';
    return Error::success();
  };
  if (Call.Operands.empty())
    return makeError("update-checks needs at least one test");
  Error Errors = Error::success();
  for (const std::string &File : Call.Operands)
    Errors = joinErrors(std::move(Errors), Update(File));
  return Errors;
}

const Subcommand tool::UpdateChecksSubcommand = {
    "update-checks",
    "write a lit test's CHECK lines from its RUN lines",
    "[OPTION]... TEST...",
    R"(Has lit run each test twice, and replaces the test's CHECK lines with ones that
pin what 'FileCheck %s' was given: exactly under the step or the manual clock,
and with times masked and rows in name order under a real one. A test that is in
no lit suite runs in bash. PhaseTime's own substitutions are always known.)",
    "phasetime update-checks --lit-site=build/test test/*.test\n"
    "phasetime update-checks --check --substitute=%vm=$PWD/vm test/gc.js",
    updateChecksMain};
