//===- Recording.cpp - Switching timing on, and reporting -----------------===//
//
// A Recording holds only a serial number. Its Run is kept here, where exit()
// and fork() can reach it even if longjmp or pthread_exit took the object away.
//
//===----------------------------------------------------------------------===//

#include "phasetime/Driver/Recording.h"
#include "Driver/Diagnostics.h"
#include "Driver/Integration.h"
#include "Driver/Run.h"
#include "Driver/SharedSlot.h"
#include "Host/OutputFile.h"
#include "Record/ThreadSlot.h"

#include <cstdlib>

using namespace phasetime;
using namespace phasetime::detail;

static SharedSlot<Run> ActiveRun;
static std::atomic<uint64_t> LastRunSerial;
static PHASETIME_THREAD_LOCAL bool IsReporting;

static constexpr size_t DefaultTimelineEvents = 500000;

static constexpr std::string_view NoMemoryToStart =
    "phasetime: warning: out of memory; not recording\n";
static constexpr std::string_view NoMemoryToReport =
    "phasetime: warning: out of memory for the report\n";

/// Returns the run with this serial number, or with any if it is 0.
static std::shared_ptr<Run> findRun(uint64_t Serial) {
  std::shared_ptr<Run> Active = ActiveRun.get();
  return Active && (!Serial || Serial == Active->Serial) ? Active : nullptr;
}

template <typename Fn> static void makeReport(Fn Make) {
  IsReporting = true;
  if (!tryAllocating(Make))
    writeToStandardError(NoMemoryToReport);
  IsReporting = false;
}

static void finishRun(uint64_t Serial) {
  NoCancellation Guard;
  LibraryCall Call;
  std::shared_ptr<Run> Ending = findRun(Serial);
  if (!Ending)
    return;
  // From OnProfile, reporting or joining the thread would wait for ourselves.
  // A signal handler that only interrupted the recorder may go on, since that
  // can be read while a thread is stopped anywhere in it.
  if (Call.isNested() && (IsReporting || ThisThread.Excluded)) {
    ActiveRun.abandon();
    return Ending->stop();
  }

  // The run stays findable until it is done, so that exit() waits.
  makeReport([&] { Ending->finish(); });
  // Scopes that are still open go on timing their units.
  if (!Call.isNested())
    retireThisThreadIfIdle();
  ActiveRun.clear(Ending.get());
}

/// Makes \p Started the active run's session, or stops it if memory runs out.
static bool activateRun(const std::shared_ptr<Session> &Started,
                        const RunPlan &Plan, bool IsForkedChild,
                        uint64_t Serial) {
  if (tryAllocating([&] {
        RunPlan Own = Plan;
        Own.IsForkedChild = IsForkedChild;
        ActiveRun.set(std::make_shared<Run>(Started, std::move(Own), Serial));
      }))
    return true;
  Started->stop();
  writeToStandardError(NoMemoryToStart);
  return false;
}

/// The call lasts until after the fork, since other handlers may allocate.
static void beforeFork() {
  LibraryCall::begin();
  holdBackLLVMCalls();
}

static void afterForkInParent() {
  allowLLVMCalls();
  LibraryCall::end();
}

static void afterForkInChild() {
  NoCancellation Guard;
  allowLLVMCalls();
  std::shared_ptr<Session> Fresh = Session::afterForkInChild();
  // The parent's run has lost its threads, and its locks may be held.
  std::shared_ptr<Run> Old = ActiveRun.get();
  ActiveRun.abandon();
  if (Fresh && Old)
    activateRun(Fresh, Old->Plan, /*IsForkedChild=*/true, Old->Serial);
  else if (Fresh)
    Fresh->stop();
  LibraryCall::end();
}

/// Returns the new run's serial number, or 0 after a warning.
static uint64_t startRun(Settings &Chosen) {
  if (Chosen.Report.Kind != Format::Trace && !Chosen.OnProfile)
    Chosen.Record.TimelineEvents = 0;
  else if (Chosen.Report.Kind == Format::Trace && !Chosen.Record.TimelineEvents)
    Chosen.Record.TimelineEvents = DefaultTimelineEvents;
  RunPlan Plan{std::move(Chosen), workingDirectory()};

  uint64_t Serial = ++LastRunSerial;
  if (Serial == 1) {
    std::atexit([] { finishRun(0); });
    callAroundFork(beforeFork, afterForkInParent, afterForkInChild);
  }
  trackStatistics();
  if (std::shared_ptr<Session> Started = Session::start(Plan.Chosen.Record))
    return activateRun(Started, Plan, /*IsForkedChild=*/false, Serial) ? Serial
                                                                       : 0;
  printDiagnostic("warning", "another Recording is active; ignoring this one");
  return 0;
}

/// \p Argc is null if there are no arguments to take flags from.
static Settings settingsOfProcess(int *Argc, char **Argv) {
  Settings Found;
  if (!tryAllocating([&] {
        printDiagnostic("error", Found.applyProcessFlags());
        if (Argc)
          printDiagnostic("error", Found.takeFlags(*Argc, Argv));
      })) {
    Found.Enabled = false;
    writeToStandardError(NoMemoryToStart);
  }
  return Found;
}

Recording::Recording() : Recording(settingsOfProcess(nullptr, nullptr)) {}

Recording::Recording(int &Argc, char **Argv)
    : Recording(settingsOfProcess(&Argc, Argv)) {}

Recording::Recording(Settings Chosen) {
  if (!Chosen.Enabled)
    return;
  NoCancellation Guard;
  LibraryCall Call;
  if (!tryAllocating([&] { Serial = startRun(Chosen); }))
    writeToStandardError(NoMemoryToStart);
}

bool Recording::isActive() const { return Serial && findRun(Serial); }

void Recording::report() {
  NoCancellation Guard;
  LibraryCall Call;
  if (!Serial || Call.isNested())
    return;
  if (std::shared_ptr<Run> Active = findRun(Serial))
    makeReport([&] { Active->report(); });
}

void Recording::finish() {
  if (Serial)
    finishRun(Serial);
}
