//===- Run.cpp - phasetime run --------------------------------------------===//

#include "Commands/Inputs.h"
#include "Commands/ShowOptions.h"
#include "Console.h"
#include "Run/BuildWatcher.h"
#include "Run/Plugin.h"
#include "Run/Relay.h"
#include "Subcommand.h"

#include "Host/Process.h"
#include "Report/Text.h"
#include "phasetime/Report/Report.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <cstdlib>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
namespace fs = sys::fs;

namespace {
class Run final : public Command {
public:
  void addOptions(OptionParser &Parser) override;
  Expected<ExitCode> run(ArrayRef<std::string> Operands) override;

private:
  /// Runs the command and reports on it. Sets Result if the command ran.
  Error measure(ArrayRef<std::string> Args, Workspace &Space);
  /// Returns the absolute path of an empty folder for the profiles.
  Expected<std::string> makeFolder(const Workspace &Space) const;
  Expected<Profile> gather(const std::string &Folder, BuildWatcher &Watcher);
  Error report(Profile Sum);

  ShowOptions Options;
  std::string Keep;
  std::string Plugin;
  std::optional<ChildResult> Result;
};
} // namespace

void Run::addOptions(OptionParser &Parser) {
  Options.Report.Kind = Format::Summary;
  Options.addOptions(Parser);
  Parser.addString("keep", "FOLDER",
                   "Keep each process's profile in this new or empty folder",
                   Keep);
  Parser.addString("plugin", "FILE",
                   "The plugin for clang, if not the one beside this program",
                   Plugin);
}

Expected<std::string> Run::makeFolder(const Workspace &Space) const {
  if (Keep.empty())
    return Space.freshFolder("profiles");
  SmallString<128> Folder;
  std::error_code Failure = fs::create_directories(Keep);
  if (!Failure)
    Failure = fs::real_path(Keep, Folder);
  if (Failure)
    return makeError("--keep: " + Keep + ": " + Failure.message());
  if (!fs::is_directory(Folder) || !isEmptyFolder(Folder))
    return makeError("--keep: " + Keep + " is not an empty folder; remove it " +
                     "or name another, so that two runs are not added up");
  return Folder.str().str();
}

static void showRunProgress(const std::string &Folder, Deadline Start) {
  if (!sys::Process::StandardErrIsDisplayed())
    return;
  uint64_t NumFiles = 0;
  std::error_code Failure;
  for (fs::directory_iterator It(Folder, Failure), End; It != End && !Failure;
       It.increment(Failure))
    ++NumFiles;
  auto Seconds = (Deadline::clock::now() - Start) / std::chrono::seconds(1);
  showProgress("phasetime: " + Twine(Seconds) + " s, " +
               phasetime::detail::plural(NumFiles, "profile") + " so far");
}

static ProcessInfo describeCommand(ArrayRef<std::string> Args,
                                   uint64_t ElapsedNs) {
  ProcessInfo Info;
  Info.Id = phasetime::detail::currentProcessId();
  Info.Program = join(Args, " ");
  Info.HostName = phasetime::detail::hostName();
  Info.TakenUnixNs = std::chrono::system_clock::now().time_since_epoch() /
                     std::chrono::nanoseconds(1);
  Info.StartUnixNs = Info.TakenUnixNs - ElapsedNs;
  Info.Finished = true;
  return Info;
}

Error Run::measure(ArrayRef<std::string> Args, Workspace &Space) {
  Expected<std::string> Folder = makeFolder(Space);
  if (!Folder)
    return Folder.takeError();

  ChildOptions Child;
  Child.Args = Args;
  // Later flags win, so the user's can add metrics but not move the profiles.
  Child.Environment["PHASETIME_OPTIONS"] =
      StringRef(std::getenv("PHASETIME_OPTIONS")).str() +
      " -time-phases -time-phases-format=json -time-phases-output=" +
      shellQuote(*Folder);
  if (Plugin.empty())
    Plugin = findPlugin();
  if (!Plugin.empty())
    if (Error E = loadPluginInClang(Plugin, Space, Child))
      return E;
  BuildWatcher Watcher(Child, Space);

  Deadline Start = Deadline::clock::now();
  Expected<ChildResult> Ended = relayChild(
      Child, Space.signals(), [&](StringRef Line) { Watcher.read(Line); },
      [&] { showRunProgress(*Folder, Start); });
  if (!Ended) {
    // As a shell has it.
    Result.emplace().ExitCode = 127;
    return Ended.takeError();
  }
  Result = *Ended;

  Expected<Profile> Sum = gather(*Folder, Watcher);
  if (!Sum)
    return Sum.takeError();
  if (!Sum->Process)
    Sum->Process = describeCommand(Args, Result->ElapsedNs);
  return report(std::move(*Sum));
}

Expected<Profile> Run::gather(const std::string &Folder,
                              BuildWatcher &Watcher) {
  if (Error E = Watcher.saveReports(Folder))
    return E;
  Profile Sum;
  uint64_t NumTimed = 0;
  if (!isEmptyFolder(Folder)) {
    Options.Reading.Filter = [&](Profile &P) {
      NumTimed += !P.SourceFile.empty();
    };
    if (Error E = readInputs(Folder, Options.Reading).moveInto(Sum))
      return E;
  }
  if (Watcher.describe(Sum, NumTimed) && Plugin.empty())
    printWarning("PhaseTimePlugin.so is not installed, so no clang was timed; "
                 "name it with --plugin");
  if (Sum.Phases.empty() && Sum.Counters.empty())
    printNote("no compile or profile was seen; if a build was up to date, "
              "clean it first");
  if (Sum.find("back end", "backend") && !Sum.groupTotalNs("codegen"))
    printNote("clang generated no machine code; under -flto the linker does, "
              "so link with -fuse-ld=lld -Wl,--load-pass-plugin=" +
              Plugin + " to time it");
  // These include the processes that wrote no profile.
  Sum.ElapsedNs = Result->ElapsedNs;
  Sum.ProcessCpuNs = Result->CpuNs;
  Sum.PeakMemoryBytes = Result->PeakMemoryBytes;
  return Sum;
}

/// Saves \p Sum where the summary's last command can read it, since a second
/// build would find nothing to do. Returns the path, or nothing on a failure.
static std::vector<std::string> saveAsLastRun(const Profile &Sum) {
  SmallString<128> Path;
  if (Sum.Phases.empty() || !sys::path::cache_directory(Path))
    return {};
  sys::path::append(Path, "phasetime", "last-run.json");
  ReportOptions AsJSON;
  AsJSON.Kind = Format::JSON;
  if (fs::create_directories(sys::path::parent_path(Path)) ||
      errorToBool(writeOutput(
          Path, [&](raw_ostream &OS) { writeReport(Sum, OS, AsJSON); })))
    return {};
  return {Path.str().str()};
}

Error Run::report(Profile Sum) {
  std::vector<std::string> Inputs = saveAsLastRun(Sum);
  if (!Keep.empty())
    Inputs = {Keep};
  Options.applyFilters(Sum);

  // Standard output is the command's, unless a report is asked for there.
  bool ToFile = !Options.Output.empty() && Options.Output != "-";
  bool IsPlain =
      Options.Output.empty() && Options.Report.Kind == Format::Summary;
  if (!IsPlain)
    if (Error E = Options.write(Sum, Inputs))
      return E;
  if (!IsPlain && !ToFile)
    return Error::success();
  Options.Report.Kind = Format::Summary;
  Options.Output = "/dev/stderr";
  return Options.write(Sum, Inputs);
}

Expected<ExitCode> Run::run(ArrayRef<std::string> Operands) {
  if (Operands.empty())
    return makeError("no command; try 'phasetime run -- ninja'");
  if (Error E = Options.check())
    return E;
  Expected<std::unique_ptr<Workspace>> Space = Workspace::create();
  if (!Space)
    return Space.takeError();
  Error Failure = measure(Operands, **Space);
  if (!Result || !(Result->ExitCode || Result->Signal)) {
    if (Failure)
      return Failure;
    return ExitCode::Success;
  }

  // The command's own failure is the one to pass on.
  if (Failure)
    printError(toString(std::move(Failure)));
  Space->reset();
  if (!Result->Signal)
    return ExitCode(Result->ExitCode);
  sys::Process::PreventCoreFiles();
  std::signal(Result->Signal, SIG_DFL);
  std::raise(Result->Signal);
  return ExitCode(128 + Result->Signal);
}

const Subcommand tool::RunSubcommand = {
    "run",
    "time a build or a program, and print a summary",
    "[OPTION]... -- COMMAND [ARGUMENT]...",
    R"(Runs a command, and adds up what its processes tell of their time:

  clang        loads PhaseTime's plugin, with no change to the build
  GCC, rustc   print a report under -ftime-report and -Z time-passes
  ninja        logs how long each step took
  any program  that records with PhaseTime writes its profile

The command's output, signals and exit status are passed on. The summary goes to
standard error. --format and -o write a report as they do for 'show'. The sum is
also saved as phasetime/last-run.json in the user's cache folder.)",
    R"(phasetime run -- ninja -C build
phasetime run --format=html -o report.html -- make -j8
phasetime run --keep=profiles -- clang++ -O2 -c main.cpp)",
    create<Run>};
