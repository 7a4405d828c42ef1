//===- Recording.cpp - Switching timing on, and reporting -----------------===//
//
// A Recording holds only a serial number. Its Run is kept here, where exit()
// and fork() can reach it even if longjmp or pthread_exit took the object away.
//
//===----------------------------------------------------------------------===//

#include "phasetime/Driver/Recording.h"
#include "Driver/LLVM/LLVMCallLock.h"
#include "Driver/LLVM/Statistics.h"
#include "Driver/Run.h"
#include "Record/ThreadSlot.h"

#include <cstdlib>

using namespace phasetime;
using namespace phasetime::detail;

namespace {

struct ActiveRun {
  std::shared_ptr<Run> Current;
  uint64_t Serial;
  /// Runs cut off by a fork or in mid-report, which are not safe to free.
  std::vector<std::shared_ptr<Run>> Abandoned;
};

} // namespace

/// Guards the variables below. It is never held while a report is made.
static std::mutex Lock;
/// Null until the first recording, and never freed.
static ActiveRun *Active;

std::mutex detail::LLVMCallLock;

static constexpr size_t DefaultTimelineEvents = 500000;

/// Returns the run with this serial number, or with any if it is 0.
static std::shared_ptr<Run> findRun(uint64_t Serial) {
  std::lock_guard Guard(Lock);
  return Active && (!Serial || Serial == Active->Serial) ? Active->Current
                                                         : nullptr;
}

static void finishRun(uint64_t Serial) {
  LibraryCall Call;
  std::shared_ptr<Run> Ending = findRun(Serial);
  if (!Ending)
    return;
  // From OnProfile, reporting or joining the thread would wait for ourselves.
  // Otherwise the run stays findable until it is done, so that exit() waits.
  if (Call.isNested())
    Ending->stop();
  else if (!tryAllocating([&] { Ending->finish(); }))
    std::fputs("phasetime: warning: out of memory for the report\n", stderr);

  // Scopes that are still open go on timing their units.
  if (ThreadRecorder *R = Call.existingRecorder(); R && !R->mark())
    retireThisThread();

  std::lock_guard Guard(Lock);
  if (Call.isNested())
    tryAllocating([&] { Active->Abandoned.push_back(Ending); });
  if (Active->Current == Ending)
    Active->Current = nullptr;
}

/// The call lasts until after the fork, since other handlers may allocate.
static void beforeFork() {
  LibraryCall::begin();
  Lock.lock();
  LLVMCallLock.lock();
  Session::beforeFork();
}

static void afterForkInParent() {
  Session::afterForkInParent();
  LLVMCallLock.unlock();
  Lock.unlock();
  LibraryCall::end();
}

static void afterForkInChild() {
  LLVMCallLock.unlock();
  std::shared_ptr<Session> Fresh = Session::afterForkInChild();
  if (Active->Current)
    tryAllocating([&] {
      const Run &Old = *Active->Abandoned.emplace_back(Active->Current);
      Active->Current = nullptr;
      if (Fresh)
        Active->Current = std::make_shared<Run>(Fresh, Old.settings(),
                                                /*IsForkedChild=*/true);
    });
  if (Fresh && !Active->Current)
    Fresh->stop();
  Lock.unlock();
  LibraryCall::end();
}

/// Returns the new run's serial number, or 0 if one is already active.
static uint64_t startRun(Settings &Chosen) {
  if (Chosen.Report.Kind != Format::Trace && !Chosen.OnProfile)
    Chosen.Record.TimelineEvents = 0;
  else if (Chosen.Report.Kind == Format::Trace && !Chosen.Record.TimelineEvents)
    Chosen.Record.TimelineEvents = DefaultTimelineEvents;

  std::lock_guard Guard(Lock);
  if (!Active) {
    Active = new ActiveRun();
    std::atexit([] { finishRun(0); });
    callAroundFork(beforeFork, afterForkInParent, afterForkInChild);
  }
  std::shared_ptr<Session> Started = Session::start(Chosen.Record);
  if (!Started)
    return 0;
  if (!tryAllocating([&] {
        Active->Current =
            std::make_shared<Run>(Started, Chosen, /*IsForkedChild=*/false);
      })) {
    Started->stop();
    return 0;
  }
  return ++Active->Serial;
}

static Settings settingsOfProcess() {
  Settings Found;
  handleAllErrors(Found.parseProcessFlags(), [](const llvm::ErrorInfoBase &E) {
    printDiagnostic("error", E.message());
  });
  return Found;
}

Recording::Recording() : Recording(settingsOfProcess()) {}

Recording::Recording(Settings Chosen) {
  if (!Chosen.Enabled)
    return;
  LibraryCall Call;
  trackStatistics();
  if (!tryAllocating([&] { Serial = startRun(Chosen); }))
    std::fputs("phasetime: warning: out of memory; not recording\n", stderr);
  else if (!Serial)
    printDiagnostic("warning",
                    "another Recording is active; ignoring this one");
}

bool Recording::isActive() const { return Serial && findRun(Serial); }

void Recording::report() {
  LibraryCall Call;
  if (Serial && !Call.isNested())
    if (std::shared_ptr<Run> Current = findRun(Serial))
      tryAllocating([&] { Current->report(); });
}

void Recording::finish() {
  if (Serial)
    finishRun(Serial);
}
