//===- Session.h - One recording, across all threads ------------*- C++ -*-===//
//
// Session::Lock orders snapshots, window changes and the folding of exited
// threads. The Driver takes its own locks before it. No scope, unit, span,
// subject or counter waits for any lock.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_SESSION_SESSION_H
#define PHASETIME_LIB_RECORD_SESSION_SESSION_H

#include "Record/Session/ThreadGroups.h"
#include "Record/Timeline/EventStore.h"

namespace phasetime::detail {

/// Whether noteAllocation() has been called in the running session.
enum class MemoryHook : uint8_t { Unwanted, Unused, Used };
extern std::atomic<MemoryHook> MemoryHookState;

/// A recorder, as its session holds it.
struct Member : ThreadRecorder {
  using ThreadRecorder::ThreadRecorder;

  /// Set while the recorder has users.
  std::shared_ptr<class Session> Owner;
  const uint64_t ThreadId = currentThreadId();
  /// False if its thread has had a recorder before, and was counted then.
  bool IsNewThread = true;
  std::atomic<bool> HasDeparted{false};
  Member *Older = nullptr;
};

/// The recorders of one recording, and what exited threads left behind. It
/// starts no thread: its owner calls tick() and drainTimeline(). Call every
/// member inside a LibraryCall.
class Session {
public:
  /// Makes a session the running one, until stop(). Returns null if there is
  /// one already. A test may give a \p System to go with its own clock.
  static std::shared_ptr<Session> start(RecordOptions Options,
                                        const Scheduler *System = nullptr);
  /// Stops new scopes from being recorded. Snapshots still work.
  void stop();
  ~Session();

  /// Returns the running session, if any.
  static std::shared_ptr<Session> running();

  /// Call this in the child of a fork. It replaces the running session with an
  /// empty one like it, and returns that. The old one's lock may be held for
  /// good, so it must not be used.
  static std::shared_ptr<Session> afterForkInChild();

  /// Gives the calling thread a recorder in the running session, if it can.
  static ThreadRecorder *attachThisThread();
  /// Takes back a recorder that has no more users, to fold and free it.
  static void takeBack(Member &Gone);

  /// If the lock's holder has been stopped, these give up after two seconds,
  /// with a warning; the profile is then empty, and marked as partial.
  Profile snapshot();
  void reset();
  /// Adds \p Change to the number of suspensions in force, which stops at 0.
  void countSuspension(int Change);

  RecorderConfig &config() { return Config; }
  void setGroupEnabled(std::string_view Group, bool Enabled);
  void setSourceFile(std::string_view Path) {
    withLock([&] { SourceFile = Path; });
  }
  void addNote(std::string_view Label, std::string_view Text) {
    withLock([&] { Notes.emplace(Label, Text); });
  }
  /// May be called once.
  void setUnitListener(std::shared_ptr<UnitListener> New);
  uint32_t generation() const { return Config.window().Generation; }

  /// Returns whether it needs calls of tick(), and of drainTimeline().
  bool isSampled() const { return Config.Time.Sampled; }
  bool hasTimeline() const { return Config.Timeline; }
  /// Charges the time since the last tick. One thread at a time may call it.
  void tick();
  /// Empties the threads' event buffers. Returns how full the fullest was.
  double drainTimeline();

  /// Returns the warnings not yet taken. Each is given once.
  std::vector<std::string> takeWarnings();

  /// Returns whether its profiles leave out the machine and the process.
  bool isReproducible() const;

private:
  Session(RecordOptions Chosen, const Scheduler *System);
  void chooseClock();
  bool usesMemoryHook() const;
  Ticks elapsedTicks() const;
  void describeOrigin(Profile &P);
  Figure estimateOverhead(const Profile &P);

  /// Calls \p Action under the lock, with Members up to date. Returns false if
  /// it gave up on the lock.
  template <typename Fn> bool withLock(Fn Action) {
    // A collector may have stopped the holder, and be the one who is asking.
    Turn Mine(Lock, std::chrono::seconds(2));
    if (!Mine) {
      GaveUpOnLock = true;
      return false;
    }
    // Only a thread itself can tell a preemption from a wait.
    if (ownRecorder() && ThisThread.CallDepth <= 1)
      ownRecorder()->noticePreemption();
    tidyMembers();
    Action();
    return true;
  }

  // These need Lock.
  void warnOfMetric(Metric M, const std::string &Cause);
  void tidyMembers();
  void fold(Member &Gone);
  void changeWindow(Window To);
  ThreadRecord readMember(Member &M, ThreadGroups &Spans, SideTotals &Side);
  std::vector<ThreadRecord> readThreads(SideTotals &Side);
  std::vector<MisuseRecord> nameMisuses(const SideTotals &Side);
  void readSums(Profile &P, SideTotals &Side);
  double drainTimeline(Member &M);
  Timeline readTimeline(const SideTotals &Side);
  uint64_t readAllSeries(SeriesTable &Self);
  uint64_t readShownSeries(SeriesTable &Self);
  void readGauges(Profile &P, uint64_t EndNs);

  const RecordOptions Options;
  RecorderConfig Config;
  std::shared_ptr<UnitListener> Listener;

  /// On a cache line of their own, since every sampled scope reads the first.
  alignas(64) SingleWriter<Ticks> SampledTime;
  Sum NumSamples;
  Ticks LastTick = 0;

  /// The list of recorders. Any thread adds to it, and the lock's holder
  /// removes.
  alignas(64) std::atomic<Member *> Newest{nullptr};
  std::atomic<size_t> NumMembers{0}, NumDeparted{0};
  std::atomic<int> NumSuspensions{0};
  std::atomic<uint64_t> LostScopes{0};
  /// 0 until it has been measured.
  std::atomic<double> ScopeCostNs{0};
  std::atomic<bool> GaveUpOnLock{false};

  /// Guards the rest.
  PatientLock Lock;
  /// The list, oldest first, as tidyMembers() left it.
  std::vector<Member *> Members;
  ThreadGroups Exited;
  SideTotals ExitedSide;
  EventStore Events;
  Baseline ElapsedBase;
  /// Of exited threads: all their self time, and their gauges' levels.
  SeriesTable ExitedSeries, ExitedLevels;
  uint64_t ExitedEndNs = 0;
  /// The self time of earlier windows that still counts, and all that there had
  /// been when the present window began.
  SeriesTable KeptSeries, SeriesBase;
  std::string SourceFile;
  std::set<std::pair<std::string, std::string>> Notes;
  std::set<Metric> WarnedMetrics;
  std::vector<std::string> Warnings;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_SESSION_SESSION_H
