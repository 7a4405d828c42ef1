//===- Run.cpp - phasetime run --------------------------------------------===//

#include "Commands/ShowOptions.h"
#include "Console.h"
#include "Run/Collector.h"

#include "Driver/Publisher.h"
#include "Host/Process.h"
#include "Profile/Fields.h"
#include "Report/Text.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using namespace phasetime::detail;
namespace fs = sys::fs;

namespace {
struct RunCommand {
  /// Runs the command and reports on it. Sets Result if the command ran.
  Error measure(ArrayRef<std::string> Args, Workspace &Space);
  Error report(Profile Sum, const OnceEach &Said);

  ShowOptions Options;
  CollectorOptions Collecting;
  std::string Keep;
  std::optional<ChildResult> Result;
  bool IsSaved = false;
};
} // namespace

static void showRunProgress(const std::string &Folder, Deadline Start) {
  if (!showsProgress())
    return;
  size_t NumFiles = listFolder(Folder).size();
  auto Seconds = (Deadline::clock::now() - Start) / std::chrono::seconds(1);
  showProgress("phasetime: " + Twine(Seconds) + " s, " +
               plural(NumFiles, "profile") + " so far");
}

static ProcessInfo describeCommand(ArrayRef<std::string> Args,
                                   uint64_t ElapsedNs) {
  // Its arguments may hold secrets, and `env` is followed by variables.
  ProcessInfo Info =
      describeThisProcess(sys::path::filename(Args.front()).str());
  Info.StartUnixNs = Info.TakenUnixNs - ElapsedNs;
  Info.Finished = true;
  return Info;
}

/// Returns where the sum is saved for the summary's last command, since a
/// second build would find nothing to do; or else an empty string.
static std::string lastRunPath() {
  SmallString<128> Path;
  if (!sys::path::cache_directory(Path))
    return "";
  sys::path::append(Path, "phasetime", "last-run.json");
  return Path.str().str();
}

static bool save(const Profile &Sum) {
  std::string Path = lastRunPath();
  return !Path.empty() &&
         !fs::create_directories(sys::path::parent_path(Path)) &&
         !errorToBool(writeProfile(Path, Sum));
}

Error RunCommand::measure(ArrayRef<std::string> Args, Workspace &Space) {
  ChildOptions Child;
  Child.Args = Args;
  OnceEach Warn;
  Collector Reports(Collecting, Space, Child, Warn);
  if (Error E = Reports.attach())
    return E;

  Child.Meanwhile = [&] { Reports.compress(); };
  Child.Scratch = Space.outerPath();
  Deadline Start = Deadline::clock::now();
  auto Read = [&](StringRef Lines) {
    Reports.read(Lines, (Deadline::clock::now() - Start) /
                            std::chrono::nanoseconds(1));
  };
  Expected<ChildResult> Ended = relayChild(Child, Space.signals(), Read, [&] {
    showRunProgress(Reports.folder(), Start);
  });
  // The exit codes are those of a shell.
  if (!Ended) {
    return handleErrors(Ended.takeError(),
                        [&](std::unique_ptr<ErrorInfoBase> Why) {
                          bool IsDenied = Why->convertToErrorCode() ==
                                          std::errc::permission_denied;
                          Result.emplace().ExitCode = IsDenied ? 126 : 127;
                          return Error(std::move(Why));
                        });
  }
  Result = *Ended;
  if (Result->LeftProcesses)
    Space.giveUp();

  Options.Reading.Progress = showReadingProgress;
  Profile Sum;
  if (Error E = Reports.finish(*Result, Options.Reading).moveInto(Sum))
    return E;
  auto Describe = [&](const importer::InputOptions &Reading) {
    Reports.describeBuild(Sum, Reading);
    if (!Sum.Process)
      Sum.Process = describeCommand(Args, Result->ElapsedNs);
  };
  const bool TimedNothing = phasetime::detail::isEmpty(Sum);
  Describe({});
  if (TimedNothing && Sum.Counters.empty() && Sum.Notes.empty())
    printNote("no compile or profile was seen; if a build was up to date, "
              "clean it first" +
              Twine(Collecting.Jit ? "" : ", and to time a JIT, give --jit"));
  IsSaved = save(Sum);

  // A sum has lost much of what filters go by, so they need the reports.
  if (Options.Reading.KeepUnit || Options.Reading.Filter) {
    if (Error E = Reports.sum(Options.Reading).moveInto(Sum))
      return E;
    Describe(Options.Reading);
  }
  // A daemon may keep the workspace for hours, so empty the folder.
  if (Result->LeftProcesses)
    consumeError(Reports.emptyFolder().takeError());
  return report(std::move(Sum), Warn);
}

Error RunCommand::report(Profile Sum, const OnceEach &Said) {
  std::vector<std::string> Inputs;
  if (IsSaved || !Keep.empty())
    Inputs = {Keep.empty() ? lastRunPath() : Keep};

  // Standard output is the command's, unless a report is asked for there.
  bool ToFile = !isStandardOutput(Options.Output);
  bool IsPlain =
      Options.Output.empty() && Options.Report.Kind == Format::Summary;
  if (!IsPlain)
    if (Error E = Options.write(Sum, Inputs))
      return E;
  if (!IsPlain && !ToFile)
    return Error::success();
  Options.Report.Kind = Format::Summary;
  Options.Output = "/dev/stderr";
  erase_if(Sum.Notes, [&](const ProfileNote &Note) {
    return Said.hasPrinted(StringRef(Note.Text).drop_back());
  });
  return Options.write(Sum, Inputs);
}

static Error runMain(Invocation &Call) {
  RunCommand Run;
  Run.Options.Report.Kind = Format::Summary;
  Run.Options.addOptions(Call);
  Call.add("keep", "FOLDER",
           "Keep each process's profile in this new or empty folder", Run.Keep);
  Run.Collecting.addOptions(Call);
  if (!Call.parse())
    return Error::success();

  if (Call.Operands.empty())
    return makeError("no command; try 'phasetime run -- ninja'");
  if (Error E = Run.Options.prepare())
    return E;
  if (!Run.Keep.empty()) {
    if (Error E = makeKeptFolder(Run.Keep))
      return E;
    SmallString<128> Folder;
    if (std::error_code Failure = fs::real_path(Run.Keep, Folder))
      return makeError("--keep: " + Run.Keep + ": " + Failure.message());
    Run.Collecting.KeptFolder = Folder.str().str();
  }
  auto Space = std::make_unique<Workspace>();
  if (Error E = Space->open())
    return E;
  Error Failure = Run.measure(Call.Operands, *Space);
  const std::optional<ChildResult> &Result = Run.Result;
  // The run before must not pass for this one.
  if (Result && !Run.IsSaved)
    std::ignore = fs::remove(lastRunPath());
  if (!Result || !(Result->ExitCode || Result->Signal))
    return Failure;

  // The command's own failure is the one to pass on.
  if (Failure)
    printError(toString(std::move(Failure)));
  Space.reset();
  Call.Code =
      ExitCode(Result->Signal ? 128 + Result->Signal : Result->ExitCode);
  if (Result->Signal)
    endBySignal(Result->Signal);
  return Error::success();
}

const Subcommand tool::RunSubcommand = {
    "run",
    "time a build or a program, and print a summary",
    "[OPTION]... -- COMMAND [ARGUMENT]...",
    R"(Runs a command, and adds up what its processes tell of their time:

  clang        loads PhaseTime's plugin, with no change to the build
  JITs, VMs    are timed under --jit: hosts of libLLVM, java and node
  ninja        logs how long each step took
  any program  that records with PhaseTime writes its profile
  any tool     prints a report that 'show' reads, as under gcc -ftime-report

The command's output, signals and exit status are passed on. The summary goes to
standard error. --format and -o write a report as they do for 'show'. The sum is
also saved as phasetime/last-run.json in the user's cache folder.)",
    R"(phasetime run -- ninja -C build
phasetime run --format=html -o report.html -- make -j8
phasetime run --keep=profiles -- clang++ -O2 -c main.cpp)",
    runMain};
