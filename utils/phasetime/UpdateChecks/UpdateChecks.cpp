//===- UpdateChecks.cpp - phasetime update-checks -------------------------===//
//
// The RUN lines run in bash, as under lit, but with a function in FileCheck's
// place that saves its arguments and its input.
//
//===----------------------------------------------------------------------===//

#include "Console.h"
#include "Process/Workspace.h"
#include "Subcommand.h"
#include "UpdateChecks/CheckLines.h"
#include "UpdateChecks/LitTest.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <optional>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

/// Each call leaves N.args, with the RUN line's number first, and N.input.
/// Debian names the program after its version.
static constexpr const char *Prologue = R"(
set -o pipefail
unset PHASETIME_OPTIONS
FileCheck() {
  local n=0 input=- previous= arg
  while [ -e "$phasetime_calls/$n.args" ]; do n=$((n + 1)); done
  printf '%s\0' "$phasetime_line" "$@" > "$phasetime_calls/$n.args"
  for arg; do
    case $arg in -input-file=* | --input-file=*) input=${arg#*=} ;; esac
    case $previous in -input-file | --input-file) input=$arg ;; esac
    previous=$arg
  done
  cat -- "$input" | tee "$phasetime_calls/last" > "$phasetime_calls/$n.input"
}
for version in {14..40}; do eval "FileCheck-$version() { FileCheck \"\$@\"; }"; done
phasetime_begin() {
  phasetime_line=$1
  : > "$phasetime_calls/last"
}
# The cause of a failure may have gone down the pipe.
phasetime_fail() {
  cat "$phasetime_calls/last"
  echo "at line $phasetime_line"
  exit "$1"
}
)";

namespace {
/// One call of FileCheck on the test's own directives.
struct Call {
  unsigned Line = 0;
  std::vector<std::string> Prefixes;
  CheckStyle Style;
  std::string Input;
  std::vector<std::string> Checks;
};

class UpdateChecks final : public Command {
public:
  void addOptions(OptionParser &Parser) override {
    Parser.addSwitch("check", "Change nothing; exit with 1 if a test is stale",
                     OnlyCheck);
    Parser.addList("path", "DIR", "Look for programs in DIR first", Path);
    Parser.add("substitute", "FROM=TO",
               "Add one of the test suite's own substitutions",
               [this](StringRef Value) -> Error {
                 auto [From, To] = Value.split('=');
                 if (From.empty() || From == Value)
                   return makeError("expected FROM=TO, such as %vm=build/vm");
                 Own.emplace_back(From, To);
                 return Error::success();
               });
  }

  Expected<ExitCode> run(ArrayRef<std::string> Operands) override;

private:
  std::string makeScript(const LitTest &Test, StringRef File,
                         const Workspace &Space) const;
  Expected<std::vector<Call>> runTest(const LitTest &Test, StringRef File,
                                      Workspace &Space) const;
  Expected<std::string> refresh(StringRef Text, StringRef File) const;
  Expected<bool> update(const std::string &File) const;

  bool OnlyCheck = false;
  std::vector<std::string> Path;
  std::vector<Substitution> Own;
};
} // namespace

static std::string absolute(StringRef Path) {
  SmallString<128> Result(Path);
  if (sys::fs::make_absolute(Result))
    return Path.str();
  sys::path::remove_dots(Result);
  return Result.str().str();
}

static Expected<std::string> readFile(const Twine &Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return errorCodeToError(File.getError());
  return (*File)->getBuffer().str();
}

std::string UpdateChecks::makeScript(const LitTest &Test, StringRef File,
                                     const Workspace &Space) const {
  std::string Tool = sys::fs::getMainExecutable("phasetime", nullptr);
  std::string Tools = sys::path::parent_path(Tool).str();
  std::string Folder = sys::path::parent_path(File).str();
  std::string Scratch = Space.path("run");
  std::vector<Substitution> All = Own;
  // The first four are those of cmake/phasetime_lit.py.in.
  All.insert(All.end(),
             {{"%{phasetime}", shellQuote(Tool)},
              {"%{phasetime-plugin}",
               shellQuote(Tools + "/../lib/PhaseTimePlugin.so")},
              {"%{step-timed}",
               "env PHASETIME_OPTIONS='-time-phases -time-phases-clock=step'"},
              {"%{real-timed}",
               "env PHASETIME_OPTIONS='-time-phases -time-phases-sort=name'"},
              {"%s", File.str()},
              {"%S", Folder},
              {"%p", Folder},
              {"%t", Scratch + '/' + sys::path::filename(File).str() + ".tmp"},
              {"%T", Scratch}});

  std::string Script = Prologue;
  raw_string_ostream OS(Script);
  OS << "phasetime_calls=" << shellQuote(Space.path("calls")) << "\nPATH=";
  for (const std::string &Directory : Path)
    OS << shellQuote(absolute(Directory)) << ':';
  OS << shellQuote(Tools) << ":$PATH\ncd " << shellQuote(Scratch) << '\n';
  for (const RunLine &Run : Test.runLines())
    OS << "phasetime_begin " << Run.Number << "\n{ :;"
       << substitute(Run.Command, All) << "\n} || phasetime_fail $?\n";
  return OS.str();
}

/// Returns nothing if FileCheck was given the directives of another file.
static std::optional<Call> parseCall(StringRef Saved, StringRef File) {
  SmallVector<StringRef, 8> Args, Prefixes;
  Saved.drop_back().split(Args, '\0');
  Call C;
  Args[0].getAsInteger(10, C.Line);
  for (size_t I = 1; I != Args.size(); ++I) {
    auto [Name, Value] = Args[I].ltrim('-').split('=');
    C.Style.MatchFullLines |= Name == "match-full-lines";
    C.Style.StrictWhitespace |= Name == "strict-whitespace";
    if (Name != "check-prefix" && Name != "check-prefixes")
      continue;
    if (Value.empty() && I + 1 != Args.size())
      Value = Args[++I];
    Value.split(Prefixes, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  }
  if (Prefixes.empty())
    Prefixes.push_back("CHECK");
  C.Prefixes = {Prefixes.begin(), Prefixes.end()};
  if (!is_contained(Args, File))
    return std::nullopt;
  return C;
}

Expected<std::vector<Call>> UpdateChecks::runTest(const LitTest &Test,
                                                  StringRef File,
                                                  Workspace &Space) const {
  for (const char *Name : {"run", "calls"})
    if (Error E = Space.freshFolder(Name).takeError())
      return E;
  ChildOptions Shell;
  Shell.Args = {"bash", "-c", makeScript(Test, File, Space)};
  if (Error E = Space.run(Shell, "a RUN line").takeError())
    return E;

  std::vector<Call> Calls;
  for (unsigned N = 0;; ++N) {
    std::string Stem = Space.path("calls/" + Twine(N));
    if (!sys::fs::exists(Stem + ".args"))
      return Calls;
    Expected<std::string> Args = readFile(Stem + ".args");
    if (!Args)
      return Args.takeError();
    Expected<std::string> Input = readFile(Stem + ".input");
    if (!Input)
      return Input.takeError();
    std::optional<Call> C = parseCall(*Args, File);
    if (!C)
      continue;
    C->Input = std::move(*Input);
    C->Style.Folders = {Space.path("run"), sys::path::parent_path(File).str()};
    for (const RunLine &Run : Test.runLines())
      if (StringRef Command = Run.Command; Run.Number == C->Line)
        C->Style.SortedByName =
            Command.contains("sort=name") || Command.contains("%{real-timed}");
    Calls.push_back(std::move(*C));
  }
}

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

Expected<std::string> UpdateChecks::refresh(StringRef Text,
                                            StringRef File) const {
  Expected<LitTest> Test = LitTest::parse(Text);
  if (!Test)
    return Test.takeError();
  Expected<std::unique_ptr<Workspace>> Space = Workspace::create();
  if (!Space)
    return Space.takeError();
  Expected<std::vector<Call>> Calls = runTest(*Test, File, **Space);
  if (!Calls)
    return Calls.takeError();
  if (Calls->empty()) {
    printWarning(File + ": no RUN line has 'FileCheck %s'");
    return Text.str();
  }
  Expected<std::vector<Call>> Again = runTest(*Test, File, **Space);
  if (!Again)
    return Again.takeError();
  if (Again->size() != Calls->size())
    return makeError("the calls of FileCheck change from run to run");

  std::set<std::string> Prefixes;
  for (size_t I = 0; I != Calls->size(); ++I) {
    Call &C = (*Calls)[I];
    Expected<std::vector<std::string>> Checks =
        makeChecks(C.Input, (*Again)[I].Input, C.Style);
    if (!Checks)
      return makeError("line " + Twine(C.Line) + ": " +
                       toString(Checks.takeError()));
    C.Checks = std::move(*Checks);
    Prefixes.insert(C.Prefixes.begin(), C.Prefixes.end());
  }
  Expected<std::vector<std::string>> Directives = assignPrefixes(*Calls);
  if (!Directives)
    return Directives.takeError();
  return Test->withChecks(Prefixes, *Directives);
}

/// Returns whether the test was stale.
Expected<bool> UpdateChecks::update(const std::string &File) const {
  Expected<std::string> Old = readFile(File);
  Expected<std::string> New =
      Old ? refresh(*Old, absolute(File)) : Old.takeError();
  if (!New)
    return makeError(File + ": " + toString(New.takeError()));
  if (*New == *Old)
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
    "Runs each test's RUN lines twice, and replaces its CHECK lines with ones "
    "that\n"
    "pin what 'FileCheck %s' was given: exactly under the step or the manual\n"
    "clock, and with times masked and rows in name order under a real one. It\n"
    "knows %s, %S, %p, %t, %T and %%, and the installed package's "
    "substitutions.",
    "phasetime update-checks --path=build/bin test/*.test\n"
    "phasetime update-checks --check --substitute=%vm=$PWD/vm test/gc.js",
    create<UpdateChecks>};
