//===- UpdateChecks.cpp - phasetime update-checks -------------------------===//

#include "Console.h"
#include "Subcommand.h"
#include "UpdateChecks/Lit.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <set>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

namespace {
/// A call of FileCheck, with the directives that pin its input.
struct Call : FileCheckCall {
  std::vector<std::string> Checks;
};

class UpdateChecks final : public Command {
public:
  void addOptions(OptionParser &Parser) override {
    Parser.add("check", "Change nothing; exit with 1 if a test is stale",
               OnlyCheck);
    Parser.add("lit-site", "DIR",
               "The build folder that has the suite's lit.site.cfg.py",
               Lit.Site);
    Parser.add("lit", "PROGRAM",
               "The lit to run (default: lit or llvm-lit, or else LLVM's)",
               Lit.Program);
    Parser.add("path", "DIR", "Look for programs in DIR first", Lit.Path);
    Parser.add("substitute", "FROM=TO", "Add a substitution to the suite's",
               [this](StringRef Value) -> BadValue {
                 StringRef From = Value.split('=').first;
                 if (From.empty() || From == Value)
                   return {"expected FROM=TO, such as %vm=build/vm"};
                 Lit.Substitutions.push_back(Value.str());
                 return {};
               });
  }

  Expected<ExitCode> run(ArrayRef<std::string> Operands) override;

private:
  Expected<std::string> refresh(StringRef Text, StringRef File) const;
  Expected<bool> update(const std::string &File) const;

  bool OnlyCheck = false;
  LitOptions Lit;
};
} // namespace

/// Puts each call's checks under a prefix whose calls all want the same ones.
static Expected<std::vector<std::string>> assignPrefixes(ArrayRef<Call> Calls) {
  std::vector<std::string> Directives;
  std::set<std::string> Written;
  auto IsWritten = [&](const std::string &P) { return Written.count(P); };
  for (const Call &C : Calls) {
    if (any_of(C.Prefixes, IsWritten))
      continue;
    auto Prefix = find_if(C.Prefixes, [&](const std::string &P) {
      return all_of(Calls, [&](const Call &Other) {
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

/// Returns \p Text without the directives that have one of \p Prefixes, and
/// with
/// \p Directives at its end, each after \p Comment. An empty one is a blank
/// line.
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

Expected<std::string> UpdateChecks::refresh(StringRef Text,
                                            StringRef File) const {
  Expected<StringRef> Comment = findCommentMark(Text);
  if (!Comment)
    return Comment.takeError();
  Expected<std::vector<FileCheckCall>> Recorded =
      recordFileCheckCalls(File, Lit);
  if (!Recorded)
    return Recorded.takeError();
  if (Recorded->empty())
    return Text.str();

  std::vector<Call> Calls;
  std::set<std::string> Prefixes;
  for (FileCheckCall &C : *Recorded) {
    Expected<std::vector<std::string>> Checks =
        makeChecks(C.Inputs[0], C.Inputs[1], C.Style);
    if (!Checks)
      return makeError("line " + Twine(C.Line) + ": " +
                       toString(Checks.takeError()));
    Prefixes.insert(C.Prefixes.begin(), C.Prefixes.end());
    Calls.push_back({std::move(C), std::move(*Checks)});
  }
  Expected<std::vector<std::string>> Directives = assignPrefixes(Calls);
  if (!Directives)
    return Directives.takeError();
  return withChecks(Text, *Comment, Prefixes, *Directives);
}

/// Returns whether the test was stale.
Expected<bool> UpdateChecks::update(const std::string &File) const {
  auto Buffer = MemoryBuffer::getFile(File);
  if (!Buffer)
    return makeError(File + ": " + Buffer.getError().message());
  StringRef Old = (*Buffer)->getBuffer();
  Expected<std::string> New = refresh(Old, File);
  if (!New)
    return makeError(File + ": " + toString(New.takeError()));
  if (*New == Old)
    return false;
  if (!OnlyCheck)
    if (Error E = writeOutput(File, [&](raw_ostream &OS) { OS << *New; }))
      return E;
  outs() << (OnlyCheck ? "stale: " : "updated: ") << File << '\n';
  return true;
}

Expected<ExitCode> UpdateChecks::run(ArrayRef<std::string> Operands) {
  if (Operands.empty())
    return makeError("update-checks needs at least one test");
  bool AnyStale = false;
  Error Errors = Error::success();
  for (const std::string &File : Operands) {
    if (Expected<bool> Stale = update(File))
      AnyStale |= *Stale;
    else
      Errors = joinErrors(std::move(Errors), Stale.takeError());
  }
  if (Errors)
    return Errors;
  return OnlyCheck && AnyStale ? ExitCode::CheckFailed : ExitCode::Success;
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
    create<UpdateChecks>};
