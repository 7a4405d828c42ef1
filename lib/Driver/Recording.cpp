//===- Recording.cpp - Switching timing on, and reporting -----------------===//
//
// A Recording holds only a serial number. All else is kept here, where exit()
// and fork() can reach it even if longjmp or pthread_exit took the object away.
//
//===----------------------------------------------------------------------===//

#include "phasetime/Driver/Recording.h"
#include "Driver/Integration.h"
#include "Driver/Publisher.h"
#include "Record/ThreadSlot.h"

#include <condition_variable>
#include <forward_list>
#include <mutex>

using namespace phasetime;
using namespace phasetime::detail;
using namespace std::chrono_literals;

#ifdef __ELF__
/// By this ELF note the plugin's loader sees that its host has a recorder.
#ifdef __clang__
// A red zone after it would be part of the segment that the loader searches.
[[clang::no_sanitize("address")]]
#endif
[[gnu::section(".note.phasetime"), gnu::used,
  gnu::aligned(4)]] static const struct {
  uint32_t NameSize, DescriptionSize, Type;
  decltype(ProductName) Name;
} RecorderNote = {std::string_view(ProductName.data()).size() + 1, 0, 1,
                  ProductName};
#endif

namespace {

/// Repeats tasks, each on a thread of its own so that a slow disk delays no
/// tick. No profile shows those threads.
class Repeater {
public:
  using Duration = std::chrono::nanoseconds;

  ~Repeater() { stop(); }

  /// \p Task first runs after \p Delay, and returns how long after its start it
  /// should run again.
  void add(const char *Name, Duration Delay,
           const std::function<Duration()> &Task) {
    Threads.emplace_front(Name, [this, Delay, Task] { loop(Delay, Task); });
    if (!Threads.front().hasStarted())
      printDiagnostic("warning", std::string("cannot start thread ") + Name);
  }

  /// Waits for the tasks in progress, but not for the next.
  void stop() {
    {
      std::lock_guard Guard(Lock);
      Stopping = true;
    }
    Wake.notify_all();
    Threads.clear();
  }

private:
  void loop(Duration Delay, const std::function<Duration()> &Task) {
    using std::chrono::steady_clock;
    excludeThisThread();
    std::unique_lock Guard(Lock);
    auto Due = steady_clock::now() + Delay;
    while (!Wake.wait_until(Guard, Due, [&] { return Stopping; })) {
      Guard.unlock();
      auto Start = steady_clock::now();
      LibraryCall Call;
      // After running out of memory, try again in as long as last time.
      tryAllocating([&] { Delay = Task(); });
      Due = Start + Delay;
      Guard.lock();
    }
  }

  std::mutex Lock;
  std::condition_variable Wake;
  bool Stopping = false;
  std::forward_list<BackgroundThread> Threads;
};

/// All that a Recording keeps going in one process.
struct ActiveRecording {
  /// Starts the threads that \p Started and the settings call for, if any. In
  /// the child of a fork, \p Inherited is what is left of the parent's.
  ActiveRecording(std::shared_ptr<Session> Started, RecordingPlan Given,
                  ActiveRecording *Inherited);
  ~ActiveRecording() {
    // If memory ran out before finish(), the log's thread may still be waiting.
    if (Log)
      Log->limitWaiting(0s);
  }

  /// Stops recording and the threads, and makes the last report. A second
  /// call only waits for that.
  void finish() {
    std::lock_guard Guard(Finishing);
    Recorded->stop();
    if (Log)
      Log->limitWaiting(5s);
    Tasks.stop();
    if (Log)
      Log->close();
    Reports.publish(*Recorded, Publisher::Occasion::Finish);
  }

  const RecordingPlan Plan;
  const std::shared_ptr<Session> Recorded;
  /// Null unless the settings ask for it.
  const std::shared_ptr<UnitLogFile> Log;
  Publisher Reports;
  std::mutex Finishing;
  Repeater Tasks;
};

} // namespace

static std::shared_ptr<UnitLogFile> makeUnitLog(const RecordingPlan &Plan,
                                                UnitLogFile *Inherited) {
  if (Plan.Chosen.UnitLog.empty())
    return nullptr;
  auto Log =
      std::make_shared<UnitLogFile>(Plan.Chosen.UnitLog, Plan.WorkingDirectory);
  if (Inherited)
    Log->continueAfterFork(*Inherited);
  else
    Log->begin();
  return Log;
}

ActiveRecording::ActiveRecording(std::shared_ptr<Session> Started,
                                 RecordingPlan Given,
                                 ActiveRecording *Inherited)
    : Plan(std::move(Given)), Recorded(std::move(Started)),
      Log(makeUnitLog(Plan, Inherited ? Inherited->Log.get() : nullptr)),
      Reports(Plan, Log.get(), /*IsForkedChild=*/Inherited) {
  if (Log) {
    Recorded->setUnitListener(Log);
    Tasks.add("phasetime-log", 0ms, [this] {
      Log->flush();
      return 10ms;
    });
  }

  // Under a manual clock, ticks at real times would spoil the exact values.
  if (Recorded->isSampled() && !Recorded->isReproducible())
    Tasks.add("phasetime-tick", 0ms, [this, Random = uint32_t(1)]() mutable {
      Recorded->tick();
      // An uneven period cannot fall in step with the host's work.
      Random = Random * 1664525 + 1013904223;
      return 500us + (Random >> 16) % 1000 * 1us;
    });

  if (Recorded->hasTimeline())
    Tasks.add("phasetime-drain", 0ms, [this, Pause = 250us]() mutable {
      bool Busy = Recorded->drainTimeline() > 1.0 / 16;
      return Pause = Busy ? 250us : std::min<decltype(Pause)>(Pause * 2, 4ms);
    });

  if (Plan.Chosen.Interval > 0ns)
    Tasks.add("phasetime-write", Plan.Chosen.Interval, [this] {
      Reports.publish(*Recorded, Publisher::Occasion::Interval);
      return Plan.Chosen.Interval;
    });
}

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
    return Ending->Recorded->stop();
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
  Publisher::holdBackLLVMCalls();
}

static void afterForkInParent() {
  Publisher::allowLLVMCalls();
  LibraryCall::end();
}

static void afterForkInChild() {
  NoCancellation Guard;
  Publisher::allowLLVMCalls();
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
  if (const LLVMSupport *LLVM = llvmSupport())
    LLVM->TrackStatistics();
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
    makeReport([&] {
      Active->Reports.publish(*Active->Recorded, Publisher::Occasion::Request);
    });
}

void Recording::finish() {
  if (Serial)
    finishRecording(Serial);
}
