//===- Profiler.cpp - Running a command for its profile -------------------===//

#include "Process/Profiler.h"
#include "Console.h"
#include "Host/ThreadGauge.h"
#include "Import/Import.h"
#include "Import/Input/Errors.h"
#include "Process/FileWatch.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <cstdlib>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using compare::RunRequest;

static constexpr const char *Variable = "PHASETIME_OPTIONS";
static constexpr std::chrono::seconds NoteInterval(10);

Profiler::Profiler(Workspace &Space, std::vector<std::string> ReportPaths)
    : Space(Space), ReportPaths(std::move(ReportPaths)),
      NextNote(now() + NoteInterval) {}

/// Returns the value for PHASETIME_OPTIONS, in which later flags win.
static std::string flagsFor(const RunRequest &Request, StringRef Folder) {
  std::string Flags;
  for (Metric M : Request.Metrics)
    Flags.append(Flags.empty() ? "-time-phases-metrics=" : ",")
        .append(phasetime::detail::MetricNames[size_t(M)]);
  const char *UserFlags = std::getenv(Variable);
  return Flags + ' ' + (UserFlags ? UserFlags : "") +
         " -time-phases -time-phases-format=json -time-phases-output=" +
         shellQuote(Folder);
}

static ChildOptions shellFor(const RunRequest &Request) {
  ChildOptions Shell;
  Shell.Args = {"/bin/sh", "-c", Request.Command};
  Shell.Limit = Request.Limit;
  return Shell;
}

/// Reads the files in \p Folder, or else the command's output.
Expected<Profile> Profiler::readReport(const std::string &Folder,
                                       const RunRequest &Request) {
  auto Warn = [&](const Twine &Text) {
    if (Warnings.insert(Text.str()).second)
      printWarning(Text);
  };
  bool HasFiles = !isEmptyFolder(Folder);
  if (!HasFiles && !ReportPaths.empty() && Request.NeedsReport)
    return makeError(Request.What + " wrote nothing at --report=" +
                     ReportPaths[0] + Space.quoteOutput());
  Expected<Profile> Sum =
      HasFiles ? importer::mergeInputs(Folder, Warn)
               : importer::readProfileFile(Space.outputPath(), Warn);
  if (!HasFiles && Sum.errorIsA<importer::NotAReport>()) {
    consumeError(Sum.takeError());
    if (!Request.NeedsReport)
      return Profile();
    return makeError(
        Request.What + " wrote no profile, and printed no report; have it " +
        "record with PhaseTime and leave the output to " + Variable +
        ", name its report with --report, or give --allow-no-report" +
        Space.quoteOutput());
  }
  if (!Sum)
    return makeError(Request.What +
                     " wrote a bad profile: " + toString(Sum.takeError()));
  if (Sum->Phases.empty() && Request.NeedsReport)
    return makeError(Request.What + " timed no phase" + Space.quoteOutput());
  return Sum;
}

Expected<std::optional<Profile>> Profiler::run(const RunRequest &Request) {
  Expected<std::string> Folder = Space.freshFolder("profiles");
  if (!Folder)
    return Folder.takeError();
  ChildOptions Shell = shellFor(Request);
  Shell.Environment[Variable] = flagsFor(Request, *Folder);
  FileWatch Watch(ReportPaths);
  Expected<ChildResult> Ended = Space.run(Shell, Request.What);
  if (!Ended)
    return Ended.takeError();
  if (Ended->TimedOut)
    return std::nullopt;

  if (Error E = Watch.linkWrittenFiles(*Folder))
    return E;
  Expected<Profile> P = readReport(*Folder, Request);
  if (!P)
    return P.takeError();
  P->ElapsedNs = Ended->ElapsedNs;
  P->ProcessCpuNs = Ended->CpuNs;
  P->PeakMemoryBytes = Ended->PeakMemoryBytes;
  return std::move(*P);
}

/// Adds up the line "totals: N" of each file.
static uint64_t sumCallgrindFiles(const std::string &Folder) {
  uint64_t Sum = 0;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (auto File = MemoryBuffer::getFile(Entry->path())) {
      StringRef Summary = (*File)->getBuffer().rsplit("\ntotals: ").second;
      if (uint64_t Count = 0; !Summary.consumeInteger(10, Count))
        Sum += Count;
    }
  return Sum;
}

Expected<Figure> Profiler::countInstructions(const RunRequest &Request) {
  Expected<std::string> Folder = Space.freshFolder("counts");
  if (!Folder)
    return Folder.takeError();
  ChildOptions Shell = shellFor(Request);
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

bool Profiler::hasCounters() const {
  using phasetime::detail::ThreadGauge;
  std::string WhyNot;
  return ThreadGauge::open(ThreadGauge::Instructions, WhyNot) != nullptr;
}

bool Profiler::hasValgrind() const {
  return bool(sys::findProgramByName("valgrind"));
}

void Profiler::progress(const Twine &Text) {
  if (sys::Process::StandardErrIsDisplayed())
    return showProgress(Text);
  if (now() < NextNote)
    return;
  printNote(Text);
  NextNote = now() + NoteInterval;
}
