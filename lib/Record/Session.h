//===- Session.h - One recording, across all threads ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_SESSION_H
#define PHASETIME_LIB_RECORD_SESSION_H

#include "Record/EventStore.h"
#include "Record/ThreadGroups.h"
#include "Record/ThreadReader.h"
#include "phasetime/Record/RecordOptions.h"

namespace phasetime::detail {

/// Whether noteAllocation() has been called in the running session.
enum class MemoryHook : uint8_t { Unwanted, Unused, Used };
extern std::atomic<MemoryHook> MemoryHookState;

/// The recorders of one recording, and what exited threads left behind. It
/// starts no thread: its owner calls tick() and drainTimeline(). Call every
/// member inside a LibraryCall.
class Session : public std::enable_shared_from_this<Session> {
public:
  /// Makes a session the running one, until stop(), which must come before it
  /// is destroyed. Returns null if there is one already.
  static std::shared_ptr<Session> start(RecordOptions Options);
  /// Stops new scopes from being recorded. Snapshots still work.
  void stop();
  ~Session();

  struct Running {
    std::shared_ptr<Session> Current;
    std::shared_ptr<const GroupFilter> Groups;
    uint32_t Epoch = 0;
  };
  /// Returns the running session, if any, with what its threads must obey.
  static Running running();

  /// Call these around fork(). In the child, the running session is replaced by
  /// an empty one like it, which is returned.
  static void beforeFork();
  static void afterForkInParent();
  static std::shared_ptr<Session> afterForkInChild();
  /// Returns whether it belongs to an ancestor of this process. Its locks may
  /// be held for good.
  bool isInherited() const;

  /// Neither of these waits for a snapshot. The recorder stays valid until it
  /// is retired, which ends its open scopes.
  ThreadRecorder &addRecorder(std::string Name, Figure ThreadId);
  static void retire(ThreadRecorder &R);
  /// Counts a scope that found no memory for a recorder.
  void countLostScope() { ++LostScopes; }

  Profile snapshot();
  void reset();
  void setSuspended(bool Suspended);
  void setGroupEnabled(std::string_view Group, bool Enabled);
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
  using Member = SessionMember;

  explicit Session(RecordOptions Chosen);
  const Clock &chooseClock();
  bool usesMemoryHook() const;
  Ticks elapsedTicks() const;
  void describeOrigin(Profile &P);
  Figure estimateOverhead(const Profile &P);

  // These need Lock.
  void warnOfMetric(Metric M, const std::string &Cause);
  void admitArrivals();
  void tidyMembers();
  void fold(Member &Gone);
  void prepareToChangeWindow();
  double drainTimeline(Member &M);
  std::vector<ThreadRecord> readThreads(SideTotals &Side);
  Timeline readTimeline(const TickScale &Scale);

  const RecordOptions Options;
  RecorderConfig Config;
  /// Null if every group is on. Guarded as the running session is.
  std::shared_ptr<const GroupFilter> Groups;
  /// Tells it from the sessions of this process's ancestors.
  uint32_t Lineage = 0;
  Ticks StartTicks = 0;

  /// On a cache line of their own, since every sampled probe reads the first.
  alignas(64) SingleWriter<Ticks> SampledTime;
  SingleWriter<uint64_t> NumSamples;
  Ticks LastTick = 0;

  /// Recorders not yet in Members.
  alignas(64) std::atomic<Member *> Arrivals{nullptr};
  /// Retired recorders, not yet folded into the totals.
  std::atomic<Member *> Departures{nullptr};
  std::atomic<uint64_t> LostScopes{0};
  std::atomic<uint32_t> NumRecorders{0};
  /// 0 until it has been measured.
  std::atomic<double> ProbeCostNs{0};

  /// Guards the rest. No scope ever waits for it.
  std::mutex Lock;
  std::vector<std::unique_ptr<Member>> Members;
  ThreadGroups Exited;
  SideTotals ExitedSide;
  EventStore Events;
  Baseline ElapsedBase;
  Baseline SamplesBase;
  std::set<Metric> WarnedMetrics;
  std::vector<std::string> Warnings;
};

/// A recorder, as its session holds it.
struct SessionMember : ThreadReader {
  using ThreadReader::ThreadReader;

  SessionMember *NextArrival = nullptr;
  SessionMember *NextDeparture = nullptr;
  /// Its place in Members.
  size_t Position = 0;
  /// Its number in the timeline.
  uint32_t Number = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_SESSION_H
