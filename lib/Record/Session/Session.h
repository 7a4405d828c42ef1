//===- Session.h - One recording, across all threads ------------*- C++ -*-===//
//
// Session::Lock orders snapshots, window changes and the merging of exited
// threads. The Driver takes its own locks before it. No scope, unit, span,
// subject or counter waits for any lock.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_SESSION_SESSION_H
#define PHASETIME_LIB_RECORD_SESSION_SESSION_H

#include "Profile/Builder.h"
#include "Record/Thread/ThreadRecorder.h"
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

/// A scope that was misused on one thread.
struct MisuseOnThread : WindowState::MisusedScope {
  uint32_t Track;
  std::string Thread;
};

/// What threads have recorded apart from their trees. Phases are NameIds.
struct SideTotals {
  std::map<NameId, uint64_t> Counters;
  /// Each phase's latency and slowest units, and its figures while folded.
  std::map<NameId, PhaseTotals> Phases;
  UnitSum Units;
  uint64_t PreemptedNs = 0;
  MisuseCounts Misuse;
  std::vector<MisuseOnThread> Misused;
  /// The meters that stopped counting on some thread.
  std::array<bool, NumMeters> Unreliable = {};
  /// Under Metric::Series: each phase's self time, each gauge's level, and the
  /// latest time that a thread has reached.
  std::map<NameId, Series> SelfSeries, Levels;
  uint64_t EndNs = 0;
  /// For the timeline, the scopes and the spans that are open.
  std::vector<Event> OpenEvents;
};

/// Returns the figures of a phase that has not run.
Figures zeroFigures();

/// Sums the trees of threads that share a name, in bounded memory. Phases are
/// NameIds.
class ThreadGroups {
public:
  explicit ThreadGroups(size_t TreeNodes)
      : MaxNodes(TreeNodes * limits::ExitedTrees) {}

  /// Folds the nodes that there is no room for, as a thread's tree does, and
  /// adds their figures to the phases in \p Side.
  void add(ThreadRecord Thread, SideTotals &Side);

  /// Appends a record for each name.
  void appendTo(std::vector<ThreadRecord> &Threads, bool Alive) const;

private:
  struct Group {
    uint64_t Count = 0;
    TreeBuilder Tree;
  };

  std::map<std::string, Group> Groups;
  size_t NumNodes = 0;
  size_t MaxNodes;
};

/// The recorders of one recording, and what exited threads left behind. It
/// starts no thread: its owner calls tick() and drainTimeline(). Call every
/// member inside a LibraryCall.
class Session {
public:
  /// Makes a session the running one, until stop(). Returns null if there is
  /// one already. A test may give a \p System to go with its own clock.
  static std::shared_ptr<Session> start(const RecordOptions &Options,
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
  bool isReproducible() const { return isReproducibleClock(clockName()); }
  const char *clockName() const;

private:
  friend void depart(ThreadRecorder &R);

  Session(const RecordOptions &Options, const Scheduler *System);
  bool usesMemoryHook() const;
  Ticks elapsedTicks() const;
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
    if (ownRecorder() && ownRecorder()->Watch && ThisThread.CallDepth <= 1)
      ownRecorder()->advanceInGeneral(/*TakeStep=*/false);
    tidyMembers();
    Action();
    return true;
  }

  // These need Lock.
  void warnOfMetric(Metric M, const std::string &Cause);
  void tidyMembers();
  void changeWindow(Window To);
  ThreadRecord readMember(Member &M, ThreadGroups &Spans, SideTotals &Side);
  std::vector<ThreadRecord> readThreads(SideTotals &Side);
  void readAll(Profile &P, SideTotals &Side);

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
  std::atomic<uint64_t> DroppedScopes{0};
  /// 0 until it has been measured.
  std::atomic<double> ScopeCostNs{0};
  std::atomic<bool> GaveUpOnLock{false};

  /// Guards the rest.
  PatientLock Lock;
  /// The list, oldest first, as tidyMembers() left it.
  std::vector<Member *> Members;
  ThreadGroups Exited;
  /// Its series also hold what window changes added and subtracted.
  SideTotals ExitedSide;
  EventStore Events;
  Baseline ElapsedBase, ProcessCpuBase;
  std::string SourceFile;
  std::set<std::pair<std::string, std::string>> Notes;
  std::set<Metric> WarnedMetrics;
  std::vector<std::string> Warnings;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_SESSION_SESSION_H
