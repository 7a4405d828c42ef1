//===- Session.h - One recording, across all threads ------------*- C++ -*-===//
//
// Session::Lock is the recorder's only lock. The Driver takes its own before
// it, and none is taken under it. It orders snapshots, window changes and the
// folding of exited threads; no scope, unit, span or counter waits for it.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_SESSION_SESSION_H
#define PHASETIME_LIB_RECORD_SESSION_SESSION_H

#include "Record/Session/ThreadGroups.h"
#include "Record/Timeline/EventStore.h"

#include <mutex>

namespace phasetime::detail {

/// Whether noteAllocation() has been called in the running session.
enum class MemoryHook : uint8_t { Unwanted, Unused, Used };
extern std::atomic<MemoryHook> MemoryHookState;

/// The recorders of one recording, and what exited threads left behind. It
/// starts no thread: its owner calls tick() and drainTimeline(). Call every
/// member but release() inside a LibraryCall.
class Session {
public:
  /// Makes a session the running one, until stop(). Returns null if there is
  /// one already. A test may give a \p System to go with its own clock.
  static std::shared_ptr<Session> start(RecordOptions Options,
                                        const Scheduler *System = nullptr);
  /// Stops new scopes from being recorded. Snapshots still work.
  void stop();
  ~Session();

  struct Running {
    std::shared_ptr<Session> Current;
    uint32_t Epoch = 0;
  };
  /// Returns the running session, if any.
  static Running running();

  /// Call this in the child of a fork. It replaces the running session with an
  /// empty one like it, and returns that. The old one's lock may be held for
  /// good, so it must not be used.
  static std::shared_ptr<Session> afterForkInChild();

  /// Adds a recorder for the calling thread. Unless \p IsNewThread, the thread
  /// has had one before, and is not counted again.
  static ThreadRecorder &addRecorder(const std::shared_ptr<Session> &Owner,
                                     std::string_view Name, bool IsNewThread);
  bool owns(const ThreadRecorder &R) const;
  /// Drops one of the users of \p R. After the last, it is folded and freed.
  static void release(ThreadRecorder &R) {
    if (--R.NumUsers == 0)
      depart(R);
  }
  /// Counts a scope that found no memory for a recorder.
  void countLostScope() { ++LostScopes; }

  /// If the lock's holder has been stopped, these give up after two seconds,
  /// with a warning; the profile is then empty, and marked as partial.
  Profile snapshot();
  void reset();
  void setSuspended(bool Suspended);

  void setGroupEnabled(std::string_view Group, bool Enabled);
  bool isGroupEnabled(std::string_view Group) const {
    return Config.Groups.isOn(Group);
  }
  void setSourceFile(NameId Path) { SourceFile = Path; }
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
  /// A recorder, as its session holds it.
  struct Member : ThreadRecorder {
    using ThreadRecorder::ThreadRecorder;

    /// Set while the recorder has users.
    std::shared_ptr<Session> Owner;
    uint64_t ThreadId = 0;
    bool IsNewThread = true;
    Member *NextArrival = nullptr;
    Member *NextDeparture = nullptr;
    /// Its place in Members.
    size_t Position = 0;
  };

  explicit Session(RecordOptions Chosen);
  void chooseClock();
  bool usesMemoryHook() const;
  Ticks elapsedTicks() const;
  void describeOrigin(Profile &P);
  Figure estimateOverhead(const Profile &P);
  static void depart(ThreadRecorder &R);
  /// Returns a lock that owns nothing if the holder makes no progress.
  std::unique_lock<std::timed_mutex> lock();

  // These need Lock.
  void warnOfMetric(Metric M, const std::string &Cause);
  void admitArrivals();
  void tidyMembers();
  void fold(Member &Gone);
  ThreadRecord readMember(Member &M, ThreadGroups &Spans, SideTotals &Side);
  void changeWindow(Window To);
  double drainTimeline(Member &M);
  std::vector<ThreadRecord> readThreads(SideTotals &Side);
  std::vector<MisuseRecord> nameMisuses(const SideTotals &Side);
  Timeline readTimeline(const SideTotals &Side);
  uint64_t readSeries(SeriesTable &Self);
  uint64_t readWindowSeries(SeriesTable &Self);
  void readGauges(Profile &P, uint64_t EndNs);

  const RecordOptions Options;
  RecorderConfig Config;
  std::shared_ptr<UnitListener> Listener;
  /// Keeps it alive while running() may find it.
  std::shared_ptr<Session> Self;

  /// On a cache line of their own, since every sampled scope reads the first.
  alignas(64) SingleWriter<Ticks> SampledTime;
  Sum NumSamples;
  Ticks LastTick = 0;

  /// Recorders not yet in Members.
  alignas(64) std::atomic<Member *> Arrivals{nullptr};
  /// Recorders with no users, not yet folded into the totals.
  std::atomic<Member *> Departures{nullptr};
  std::atomic<uint64_t> LostScopes{0};
  std::atomic<NameId> SourceFile{0};
  /// 0 until it has been measured.
  std::atomic<double> ScopeCostNs{0};
  /// Rises while the lock's holder works.
  std::atomic<uint64_t> Progress{0};
  std::atomic<bool> GaveUpOnLock{false};

  /// Guards the rest.
  std::timed_mutex Lock;
  std::vector<std::unique_ptr<Member>> Members;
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
  std::set<Metric> WarnedMetrics;
  std::vector<std::string> Warnings;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_SESSION_SESSION_H
