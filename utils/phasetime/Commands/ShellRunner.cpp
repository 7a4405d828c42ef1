//===- ShellRunner.cpp - Running the commands of gate and scale -----------===//

#include "Commands/Verdicts.h"
#include "Console.h"
#include "Host/ResourceMeter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using compare::RunRequest;

static constexpr std::chrono::seconds NoteInterval(10);

void RunnerOptions::addOptions(Invocation &Call) {
  Collecting.addOptions(Call);
  Call.add("allow-no-report", "Judge a command that reports nothing as a whole",
           AllowNoReport);
}

namespace {
struct ShellRunner final : compare::Runner {
  Expected<std::optional<Profile>> run(const RunRequest &Request) override;
  Expected<Figure> countInstructions(const RunRequest &Request) override;
  Error prepare(const RunRequest &Request);
  void progress(const Twine &Text) override;

  bool hasCounters() const override {
    using phasetime::detail::ResourceMeter;
    std::string WhyNot;
    return ResourceMeter::openIfReadable(ResourceMeter::Instructions, WhyNot) !=
           nullptr;
  }
  bool hasValgrind() const override {
    return bool(sys::findProgramByName("valgrind"));
  }

  Workspace Space;
  RunnerOptions Options;
  /// When a log that is no terminal next hears of the progress.
  Deadline NextNote = Deadline::clock::now() + NoteInterval;
  OnceEach Warn;
};
} // namespace

Error tool::withShellRunner(const RunnerOptions &Options,
                            function_ref<Error(compare::Runner &)> Use) {
  ShellRunner Host;
  Host.Options = Options;
  if (Error E = Host.Space.open())
    return E;
  return Use(Host);
}

static ChildOptions shellFor(const std::string &Command, Deadline Limit) {
  ChildOptions Shell;
  Shell.Args = {"/bin/sh", "-c", Command};
  Shell.Limit = Limit;
  return Shell;
}

Error ShellRunner::prepare(const RunRequest &Request) {
  if (Request.Preparation.empty())
    return Error::success();
  ChildOptions Shell = shellFor(Request.Preparation, Request.Limit);
  return Space.run(Shell, "--prepare for " + Request.What).takeError();
}

Expected<std::optional<Profile>> ShellRunner::run(const RunRequest &Request) {
  if (Error E = prepare(Request))
    return E;
  ChildOptions Shell = shellFor(Request.Command, Request.Limit);
  CollectorOptions &Collecting = Options.Collecting;
  Collecting.Metrics = Request.Metrics;
  Collector Reports(Collecting, Space, Shell, Warn);
  if (Error E = Reports.attach())
    return E;
  Expected<ChildResult> Ended = Space.run(Shell, Request.What);
  if (!Ended)
    return Ended.takeError();
  if (Ended->TimedOut)
    return std::nullopt;

  if (auto Output = MemoryBuffer::getFile(Space.outputPath()))
    Reports.read((*Output)->getBuffer(), std::nullopt);
  std::optional<Profile> Sum;
  if (Error E = Reports.finish(*Ended).moveInto(Sum))
    return makeError(Request.What +
                     " wrote a bad profile: " + toString(std::move(E)));
  if (Request.NeedsReport && !Options.AllowNoReport && Sum->Phases.empty()) {
    std::string Cause =
        !listFolder(Reports.folder()).empty() ? " timed no phase"
        : !Collecting.ReportPaths.empty()
            ? " wrote nothing at --report=" + Collecting.ReportPaths.front()
            : " wrote no profile, and printed no new report; have it record "
              "with PhaseTime and leave the output to PHASETIME_OPTIONS, name "
              "its report with --report, or give --allow-no-report; if it had "
              "nothing to do, give --prepare";
    return makeError(Request.What + Cause + Space.quoteOutput());
  }
  return Sum;
}

/// Adds up the line "totals: N" of each file.
static uint64_t sumCallgrindFiles(const std::string &Folder) {
  uint64_t Sum = 0;
  for (const std::string &Path : listFolder(Folder))
    if (auto File = MemoryBuffer::getFile(Path)) {
      StringRef Summary = (*File)->getBuffer().rsplit("\ntotals: ").second;
      if (uint64_t Count = 0; !Summary.consumeInteger(10, Count))
        Sum += Count;
    }
  return Sum;
}

Expected<Figure> ShellRunner::countInstructions(const RunRequest &Request) {
  if (Error E = prepare(Request))
    return E;
  Expected<std::string> Folder = Space.freshFolder("counts");
  if (!Folder)
    return Folder.takeError();
  ChildOptions Shell = shellFor(Request.Command, Request.Limit);
  // Valgrind would expand any '%' in the folder's name, but not a variable's.
  Shell.Environment["PHASETIME_COUNTS"] = *Folder;
  // A dump saves the count and zeroes it. Without one, an exec would lose the
  // count so far, and a forked child would report it a second time.
  Shell.Args.insert(Shell.Args.begin(),
                    {"valgrind", "--tool=callgrind", "--quiet", "--vgdb=no",
                     "--dump-before=execve", "--dump-before=fork",
                     "--dump-before=vfork", "--dump-before=posix_spawn*",
                     "--trace-children=yes",
                     "--callgrind-out-file=%q{PHASETIME_COUNTS}/%p"});
  Expected<ChildResult> Ended = Space.run(Shell, Request.What);
  if (!Ended)
    return Ended.takeError();
  if (Ended->TimedOut)
    return std::nullopt;
  if (uint64_t Count = sumCallgrindFiles(*Folder))
    return Count;
  return makeError("Valgrind counted no instructions in " + Request.What +
                   Space.quoteOutput());
}

void ShellRunner::progress(const Twine &Text) {
  if (showsProgress())
    return showProgress(Text);
  if (now() < NextNote)
    return;
  printNote(Text);
  NextNote = now() + NoteInterval;
}
