//===- Lit.cpp - Having lit run a test ------------------------------------===//
//
// Scripts/lit.cfg does the work inside lit, and says what it leaves where.
//
//===----------------------------------------------------------------------===//

#include "Console.h"
#include "Process/Workspace.h"
#include "UpdateChecks/FileCheckCalls.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

#include "LitScripts.inc"

static std::string absolute(StringRef Path) {
  SmallString<128> Result(Path);
  if (sys::fs::make_absolute(Result))
    return Path.str();
  sys::path::remove_dots(Result);
  return Result.str().str();
}

static Expected<std::string> findLit(const LitOptions &Options) {
  if (!Options.Program.empty())
    return Options.Program;
  std::vector<StringRef> Path(Options.Path.begin(), Options.Path.end());
  // An empty list stands for PATH.
  for (ArrayRef<StringRef> Folders :
       {ArrayRef<StringRef>(Path), ArrayRef<StringRef>()})
    for (const char *Name : {"lit", "llvm-lit"})
      if (ErrorOr<std::string> Found = sys::findProgramByName(Name, Folders))
        return *Found;
  if (sys::fs::exists(PackagedLit))
    return PackagedLit;
  return makeError("lit is not in PATH; install it, or name it with --lit");
}

static Expected<ChildOptions> commandFor(const std::string &Test,
                                         const LitOptions &Options,
                                         const Workspace &Space) {
  Expected<std::string> Lit = findLit(Options);
  if (!Lit)
    return Lit.takeError();
  ChildOptions Command;
  if (sys::path::extension(*Lit) == ".py")
    Command.Args = {"python3"};
  Command.Args.insert(Command.Args.end(), {*Lit, Space.path("")});
  auto Define = [&](const Twine &Name, StringRef Value) {
    Command.Args.push_back(("-Dphasetime-" + Name + "=" + Value).str());
  };
  Define("test", Test);
  Define("tool", toolPath());
  Define("plugin", findLibrary(PluginName));
  if (!Options.Site.empty())
    Define("site", absolute(Options.Site));
  for (size_t I = 0; I != Options.Path.size(); ++I)
    Define("path-" + Twine(I), absolute(Options.Path[I]));
  for (size_t I = 0; I != Options.Substitutions.size(); ++I)
    Define("substitute-" + Twine(I), Options.Substitutions[I]);
  return Command;
}

/// Returns nothing if FileCheck was given the directives of another file.
static std::optional<FileCheckCall> parseCall(StringRef Saved, StringRef Test) {
  SmallVector<StringRef, 8> Args, Prefixes;
  Saved.drop_back().split(Args, '\0');
  if (!is_contained(Args, Test))
    return std::nullopt;
  FileCheckCall Call;
  auto [Line, Order] = Args[0].split(',');
  Line.getAsInteger(10, Call.Line);
  Call.Style.SortedByName = Order == "by-name";
  for (size_t I = 1; I != Args.size(); ++I) {
    auto [Name, Value] = Args[I].ltrim('-').split('=');
    Call.Style.MatchFullLines |= Name == "match-full-lines";
    Call.Style.StrictWhitespace |= Name == "strict-whitespace";
    if (Name != "check-prefix" && Name != "check-prefixes")
      continue;
    if (Value.empty() && I + 1 != Args.size())
      Value = Args[++I];
    Value.split(Prefixes, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  }
  if (Prefixes.empty())
    Prefixes.push_back("CHECK");
  Call.Prefixes = {Prefixes.begin(), Prefixes.end()};
  return Call;
}

static Expected<std::vector<FileCheckCall>> readCalls(const Workspace &Space,
                                                      StringRef Test) {
  std::vector<FileCheckCall> Calls;
  for (unsigned N = 0;; ++N) {
    auto Read = [&](unsigned Run, const char *Suffix) {
      return readIfPresent(
          Space.path("calls-" + Twine(Run) + "/" + Twine(N) + Suffix));
    };
    std::optional<std::string> Args = Read(0, ".args");
    if (Args.has_value() != Read(1, ".args").has_value())
      return makeError("the calls of FileCheck change from run to run");
    if (!Args)
      return Calls;
    std::optional<FileCheckCall> Call = parseCall(*Args, Test);
    if (!Call)
      continue;
    for (unsigned Run : {0, 1})
      Call->Inputs[Run] = Read(Run, ".input").value_or("");
    Call->Style.Folders = {Space.path("run/Output"), Space.path("run"),
                           sys::path::parent_path(Test).str()};
    Calls.push_back(std::move(*Call));
  }
}

Expected<std::vector<FileCheckCall>>
tool::recordFileCheckCalls(StringRef File, const LitOptions &Options) {
  Workspace Space;
  if (Error E = Space.open())
    return E;
  for (const auto &Script : LitScripts)
    if (Error E = writeOutput(Space.path(Script.first),
                              [&](raw_ostream &OS) { OS << Script.second; }))
      return E;
  std::string Test = absolute(File);
  Expected<ChildOptions> Command = commandFor(Test, Options, Space);
  if (!Command)
    return Command.takeError();
  if (Error E = Space.run(*Command, "lit").takeError())
    return E;

  if (std::optional<std::string> Text = readIfPresent(Space.path("warning")))
    printWarning(File + ": " + *Text);
  if (std::optional<std::string> Text = readIfPresent(Space.path("error")))
    return makeError(*Text);
  Expected<std::vector<FileCheckCall>> Calls = readCalls(Space, Test);
  if (Calls && Calls->empty() && sys::fs::exists(Space.path("calls-1")))
    printWarning(File + ": no RUN line has 'FileCheck %s'");
  return Calls;
}
