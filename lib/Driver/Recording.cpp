//===- Recording.cpp - Switching timing on, and reporting -----------------===//
//
// A Recording holds only a serial number. All else is kept here, where exit()
// and fork() can reach it even if longjmp or pthread_exit took the object away.
//
//===----------------------------------------------------------------------===//

#include "phasetime/Driver/Recording.h"
#include "Driver/ActiveRecording.h"
#include "Driver/Diagnostics.h"
#include "Driver/Integration.h"
#include "Host/Machine.h"
#include "Host/OutputFile.h"
#include "Record/Sharing.h"
#include "Record/ThreadSlot.h"

#include <cstdlib>

using namespace phasetime;
using namespace phasetime::detail;

#ifdef __ELF__
/// By this ELF note the plugin's loader sees that its host has a recorder.
#ifdef __clang__
// A red zone after it would be part of the segment that the loader searches.
[[clang::no_sanitize("address")]]
#endif
[[gnu::section(".note.phasetime"), gnu::used,
  gnu::aligned(4)]] static const struct {
  uint32_t NameSize, DescriptionSize, Type;
  char Name[12];
} RecorderNote = {sizeof("PhaseTime"), 0, 1, "PhaseTime"};
#endif

static SharedSlot<ActiveRecording> TheRecording;
static std::atomic<uint64_t> LastSerial;
static PHASETIME_THREAD_LOCAL bool IsReporting;

static constexpr size_t DefaultTimelineEvents = 500000;

static constexpr std::string_view NoMemoryToStart =
    "phasetime: warning: out of memory; not recording\n";
static constexpr std::string_view NoMemoryToReport =
    "phasetime: warning: out of memory for the report\n";

/// Returns the recording with this serial number, or with any if it is 0.
static std::shared_ptr<ActiveRecording> findRecording(uint64_t Serial) {
  std::shared_ptr<ActiveRecording> Active = TheRecording.get();
  return Active && (!Serial || Serial == Active->Plan.Serial) ? Active
                                                              : nullptr;
}

template <typename Fn> static void makeReport(Fn Make) {
  IsReporting = true;
  if (!tryAllocating(Make))
    writeToStandardError(NoMemoryToReport);
  IsReporting = false;
}

static void finishRecording(uint64_t Serial) {
  NoCancellation Guard;
  LibraryCall Call;
  std::shared_ptr<ActiveRecording> Ending = findRecording(Serial);
  if (!Ending)
    return;
  // From OnProfile, reporting or joining the thread would wait for ourselves.
  // A signal handler that only interrupted the recorder may go on, since that
  // can be read while a thread is stopped anywhere in it.
  if (Call.isNested() && (IsReporting || ThisThread.Excluded)) {
    TheRecording.abandon();
    return Ending->stop();
  }

  // It stays findable until it is done, so that exit() waits.
  makeReport([&] { Ending->finish(); });
  // Scopes that are still open go on timing their units.
  if (!Call.isNested())
    retireThisThreadIfIdle();
  TheRecording.clear(Ending.get());
}

/// Makes \p Started the active session, or stops it if memory runs out.
static bool activate(const std::shared_ptr<Session> &Started,
                     const RecordingPlan &Plan, ActiveRecording *Inherited) {
  if (tryAllocating([&] {
        TheRecording.set(
            std::make_shared<ActiveRecording>(Started, Plan, Inherited));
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
  // The parent's recording has lost its threads, and its locks may be held.
  std::shared_ptr<ActiveRecording> Old = TheRecording.get();
  TheRecording.abandon();
  if (Fresh && Old)
    activate(Fresh, Old->Plan, Old.get());
  else if (Fresh)
    Fresh->stop();
  LibraryCall::end();
}

/// Returns the new recording's serial number, or 0 after a warning.
static uint64_t startRecording(Settings &Chosen) {
  if (Chosen.Report.Kind != Format::Trace && !Chosen.OnProfile)
    Chosen.Record.TimelineEvents = 0;
  else if (Chosen.Report.Kind == Format::Trace && !Chosen.Record.TimelineEvents)
    Chosen.Record.TimelineEvents = DefaultTimelineEvents;

  uint64_t Serial = ++LastSerial;
  if (Serial == 1) {
    std::atexit([] { finishRecording(0); });
    callAroundFork(beforeFork, afterForkInParent, afterForkInChild);
  }
  RecordingPlan Plan{std::move(Chosen), Serial, workingDirectory(),
                     summarizeMachine()};
  trackStatistics();
  if (std::shared_ptr<Session> Started = Session::start(Plan.Chosen.Record))
    return activate(Started, Plan, nullptr) ? Serial : 0;
  printDiagnostic("warning", "another Recording is active; ignoring this one");
  return 0;
}

/// \p Argc is null if there are no arguments to take flags from.
static Settings settingsOfProcess(int *Argc, char **Argv, int End) {
  Settings Found;
  if (!tryAllocating([&] {
        printDiagnostic("error", Found.applyProcessFlags());
        if (Argc)
          printDiagnostic("error", Found.takeFlags(*Argc, Argv, End));
      })) {
    Found.Enabled = false;
    writeToStandardError(NoMemoryToStart);
  }
  return Found;
}

Recording::Recording() : Recording(settingsOfProcess(nullptr, nullptr, 0)) {}

Recording::Recording(int &Argc, char **Argv) : Recording(Argc, Argv, Argc) {}

Recording::Recording(int &Argc, char **Argv, int End)
    : Recording(settingsOfProcess(&Argc, Argv, End)) {}

Recording::Recording(Settings Chosen) {
  expectSandbox(!Chosen.Enabled);
  if (!Chosen.Enabled)
    return;
  NoCancellation Guard;
  LibraryCall Call;
  if (!tryAllocating([&] { Serial = startRecording(Chosen); }))
    writeToStandardError(NoMemoryToStart);
}

bool Recording::isActive() const { return Serial && findRecording(Serial); }

void Recording::report() {
  NoCancellation Guard;
  LibraryCall Call;
  if (!Serial || Call.isNested())
    return;
  if (std::shared_ptr<ActiveRecording> Active = findRecording(Serial))
    makeReport([&] { Active->report(); });
}

void Recording::finish() {
  if (Serial)
    finishRecording(Serial);
}
