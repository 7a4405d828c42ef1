//===- ThreadRecorder.h - Recording one thread ------------------*- C++ -*-===//
//
// Exactly one node of a thread is running at any moment: that of the innermost
// frame. Every event reads the clock once, charges the time since the last
// event to the running node, and then pushes or pops frames. ShortPath.h has
// those three steps, and is the place to start reading.
//
// No event takes a lock. A signal handler may jump out of one at any point
// outside the host's allocator: a frame is pushed before what depends on it and
// popped after, and what a pop undoes it can undo twice.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_THREAD_THREADRECORDER_H
#define PHASETIME_LIB_RECORD_THREAD_THREADRECORDER_H

#include "Record/Metrics/Series.h"
#include "Record/Thread/Frame.h"
#include "Record/Thread/OffCpu.h"
#include "Record/Thread/RecorderConfig.h"
#include "Record/Timeline/EventRing.h"
#include "Record/Units/UnitLog.h"
#include "phasetime/Record/Handoff.h"

namespace phasetime::detail {

/// A way to record an event with no call: Frame::Sampled if the clock is the
/// ticker's and not the CPU's counter, plus Frame::ForUnit if a unit is being
/// charged. A thread has no lane if it has another clock, or meters, latencies
/// or a timeline to look after.
using Lane = Token;
inline constexpr Lane PlainLane = 0, NoLane = Frame::General;

/// Indexes MisuseFields.
enum class Misuse { StrayLeave, SkippedScope, UntimedScope, ClockStep };

/// What a thread has recorded since the last reset, other than sums.
struct WindowState {
  /// A stray leave has only its token, from which a snapshot finds the phase.
  struct MisusedScope {
    Token Id;
    NameId Phase;
  };

  /// By NameId.
  Registry<LiveHistogram, 4> Latencies;
  SeriesTable Levels;
  UnitLog Units;
  MisusedScope Misused[Profile::MaxMisusedPhases];
  SingleWriter<uint32_t> NumMisused;
};

/// Records one thread. Only that thread calls its members, unless they say
/// otherwise; other threads read it through a ThreadReader.
class ThreadRecorder : public Cursor {
public:
  ThreadRecorder(RecorderConfig &Config, std::string_view Name);
  ThreadRecorder(const ThreadRecorder &) = delete;
  ~ThreadRecorder();

  /// Each of these does what its namesake below does, without a call, or else
  /// does nothing and returns false or 0.
  Token tryEnter(Lane L, NameId Phase);
  bool tryLeave(Lane L, Frame &Innermost, bool IsReentry);
  bool trySwitch(Lane L, Token T, NameId Phase);
  bool trySetSuspended(Lane L, Frame &Innermost, bool Suspended);
  Lane lane() const { return CurrentLane; }

  /// Those that take a token return false if it names no open scope.
  Token enter(const Phase &P);
  Token enter(const Phase &P, const HandoffPath *From, UnitState *For);
  bool leave(Token T);
  /// There must be an open scope. Returns true, for its caller to return.
  bool leaveInnermost();
  bool switchTo(Token T, const Phase &P);
  bool setSuspended(Token T, bool Suspended);
  /// Returns whether there is an innermost activation that is not suspended.
  bool canSuspend() const { return running().Name && !running().IsSuspension; }
  void setDetail(Token T, std::string_view Text);
  /// Returns the innermost frame's token, or 0 if there is none.
  Token mark() const { return &top() == Bottom ? 0 : top().token(); }
  bool unwind(Token Mark);
  /// Ends every open scope, as skipped. The thread then records nothing more.
  void retire();

  void resume(FiberState &Fiber);
  /// Returns false if an enclosing scope has ended the fiber's.
  bool park(FiberState &Fiber);
  /// Takes over the scopes that \p Other has open, without counting them again.
  void inheritScopes(ThreadRecorder &Other);
  /// Returns the distinct phases that are open, outermost first.
  std::vector<NameId> openPath() const;
  static const HandoffPath *pathOf(const Handoff *From) {
    return From ? &From->Path : nullptr;
  }

  /// Returns null if the span is not recorded.
  SpanSlot *beginSpan(const Phase &P, UnitState *For);
  /// Any thread may call this, with its own recorder or null as \p Caller. It
  /// must then release the slot's owner to its session.
  static void endSpan(SpanSlot &Span, ThreadRecorder *Caller);

  /// Brings the total of unit() up to now.
  void settleUnit();
  void logUnit(UnitState &Finished);

  void addToCounter(const Phase &Name, const char *Description,
                    uint64_t Amount);
  void setGauge(const Phase &Name, const char *Description, uint64_t Value);
  void countMisuse(Misuse Kind, Token Id = 0, NameId Phase = 0);
  /// Counts a call whose token named no open scope.
  void countUnmatched(Token T);
  void noteAllocation(size_t Bytes);

  /// Has the recorder obey the groups of epoch \p Current.
  void setEpoch(uint32_t Current);
  void setName(std::string_view New);
  unsigned depth(NameId Phase) const;
  /// Returns the time since the recording began, even in sampled mode.
  uint64_t nowNs() const;
  /// Does the same, less the time for which the thread was preempted.
  uint64_t ownNs();
  /// Takes out of the running scope any preemption since the last event.
  void settle();

  /// Any thread may call these.
  std::string name() const;
  bool isRetired() const { return IsRetired; }
  bool observesSpans() const { return IsObserved || WantsSeries; }
  uint32_t track() const { return Track; }
  EventRing *events() const { return Events.get(); }
  const Meters &meters() const { return Used; }

  /// These are safe in a signal handler. leaf() is null unless the innermost
  /// scope is folded.
  Node &running() const { return top().node(); }
  Node *leaf() const { return running().IsSpare ? Leaf.get() : nullptr; }
  const UnitState *unit() const { return Unit.get(); }

  /// Returns the nanoseconds that a scope takes on a recorder like this one.
  static double measureScopeNs(RecorderConfig &Config);
  /// Returns a token above those of all existing recorders' first scopes.
  static Token nextFirstToken();

  /// The thread, until it retires, and its spans in flight.
  std::atomic<size_t> NumUsers{1};

private:
  friend class ThreadReader;

  /// How a frame leaves the stack.
  enum class Ending { Finished, Skipped, Parked };

  Frame &top() const { return *Top.get(); }
  Token newToken() { return LastToken += Frame::TokenStep; }

  // ShortPath.h
  bool charge(Node &Running, Ticks Now);
  void chargeUnit(Node &Running, Ticks Now);
  bool tryAdvance(Lane L, Node &Running, Ticks &Now);
  void pushFrame(Frame &Below, Node &Running, Token Tag, Ticks Now);
  void push(Frame &Below, Node &To, Token Tag, Ticks Now);
  void pop(Frame &F, bool IsReentry);
  bool reserveFrame() { return &top() != Limit || growStack(); }
  Frame *findFrame(Token T) const;
  bool isFiltered() const { return GroupsMayBeOff | HasRoot; }
  bool isOn(const Phase &P);
  bool isOn(NameId Phase);
  bool isUnderRoot(const Node &Running, NameId Phase) const;
  Node &place(Node &Running, NameId Phase);
  void advance(bool TakeStep);
  void activate(Node &To, Token Tag, bool Counted);

  // ThreadRecorder.cpp
  bool growStack();
  bool askWhetherOn(const Phase &P);
  void advanceInGeneral(bool TakeStep);
  Ticks chargeUnusually(Node &Running, Ticks &Now);
  Ticks takePreempted(Ticks Now, Ticks Interval);
  Ticks ownTime() const { return Present + Skew.get() - Lost.get(); }
  Ticks lengthOf(const Frame &F) const {
    return Present - F.Start.get() - (Lost.get() - F.LostBefore);
  }
  Ticks preciseOwnTime();
  void chargeExtras(Node &Running, Ticks Gained, Ticks Earlier);
  Token enter(Node &To);
  void open(NameId Phase, Token Tag, FrameNote *Note, bool Counted);
  FrameNote *close(Ending How);
  void closeDownTo(const Frame &NewTop, Ending How);
  void setSuspended(Frame &F, bool Suspended);
  FrameNote *newNote();
  FrameNote *noteOf(Frame &F);
  void recycle(FrameNote *Note);
  void chooseLane();

  // Folding.cpp
  Node &placeAnew(Node &Running, NameId Phase);
  bool isOpen(const Node &Running, NameId Phase) const;
  template <typename Fn> void forEachOpenSpare(Fn Visit) const;
  void setScopesOpen(bool AreOpen);
  bool isUnderRoot(const FrameNote &HandedOver, NameId Phase);
  Node &lend(FrameNote &HandedOver, Node &Running, NameId Phase);
  Node &takeOver(FrameNote &HandedOver);
  void handBack(FrameNote &HandedOver);

  // MovingScopes.cpp and Spans.cpp
  void parkDownTo(const Frame &Base, FiberState &Fiber);
  void restore(FiberState &Fiber);
  SpanSlot *startSlot(Node &Target, bool IsLender, Ticks Now, SpanSlot *Next);

  // Observers.cpp
  WindowState *windowState();
  uint64_t nsAt(Ticks Reading) const;
  void observe(const Frame &F, Ending How);
  static constexpr uint64_t NoLatency = ~uint64_t(0);
  void observe(Event Interval, uint64_t LatencyNs = NoLatency,
               std::string_view Detail = {}, const UnitState *For = nullptr);
  void setUnit(UnitState *New);
  void fillSeries(Node &Running, Ticks Before, Ticks Now);
  void beginSlice(Ticks Now);
  static bool hasSeries(const Node &N) {
    return N.Name && N.Name != Names::Deeper && !N.IsSuspension;
  }

  // What a lane touches comes first.
  /// The last frame of the stack's array.
  Frame *Limit = nullptr;
  Token LastToken;
  /// The clock's reading at the last event. When the window changes, the
  /// session takes the time since then for itself, and moves this on.
  std::atomic<Ticks> Last;
  /// The reading at which the series' present slice ends.
  Ticks SliceEnd = ~Ticks(0);
  /// An interval this long may hold a preemption, or be a step backward.
  Ticks LongInterval = ~Ticks(0) / 2;
  const SingleWriter<Ticks> *const SampledTime;
  ThreadTree Tree;

  RecorderConfig &Config;
  Lane CurrentLane = NoLane;
  /// The clock's reading at the last event that was off the lanes, or was for
  /// a unit.
  Ticks Present;
  /// How far the clock has run backward. Added to a reading, it gives a time
  /// that does not.
  SingleWriter<Ticks> Skew;
  std::optional<OffCpuWatch> Watch;
  /// The preempted time that was kept from the nodes; the part of it that fell
  /// in scopes; and, in sampled mode, what is left for later ticks to give up.
  SingleWriter<Ticks> Lost;
  Sum Preempted;
  Ticks Owed = 0;
  /// Whether there are meters or a timeline, and so chargeExtras() has work.
  bool HasExtras = false;
  /// Whether there are latencies or a timeline, and so observe() has work.
  bool IsObserved = false;
  bool WantsLatency, WantsSeries;
  bool GroupsMayBeOff = false;
  /// The thread's lane while it has no unit.
  Lane UsualLane = NoLane;
  const bool HasRoot;
  std::atomic<bool> IsRetired{false};

  Frame *Bottom = nullptr;
  /// Outgrown arrays stay, since another thread may be looking at one.
  std::vector<std::unique_ptr<Frame[]>> Stacks;
  FrameNote *FreeNotes = nullptr;
  unsigned NumFreeNotes = 0;
  /// The "(deeper)" leaf of the innermost scope, if that is folded.
  SingleWriter<Node *> Leaf;
  SingleWriter<SpanSlot *> NewestSpan;

  /// The unit that is being charged, since when, and the nodes that have time
  /// for it.
  SingleWriter<UnitState *> Unit;
  Ticks UnitStart = 0, UnitStartLost = 0;
  uint64_t UnitStartCpuNs = 0;
  Node *Charged = nullptr;

  Meters Used;
  std::unique_ptr<EventRing> Events;
  const uint32_t Track;
  SeriesTable SelfSeries;
  SingleWriter<uint64_t> SliceStartNs;
  /// By NameId.
  Registry<Sum> Counters;
  Sum Misuses[4];
  /// A reader uses State only while its generation is the present one.
  std::unique_ptr<WindowState> State;
  SingleWriter<uint32_t> StateGeneration{~uint32_t(0)};
  SingleWriter<char> Name[limits::ThreadNameLength + 1];
};

template <typename Fn> void ThreadRecorder::forEachOpenSpare(Fn Visit) const {
  for (const Frame *F = &top(); F->node().IsSpare; --F) {
    if (!F->is(Frame::Transparent) && !F->is(Frame::Reentered))
      Visit(F->node().activation());
    // The scopes below a handoff are not open for the work above it.
    if (F->is(Frame::HandedOver)) {
      for (size_t I = F->Note->Lenders.size(); I--;)
        Visit(*F->Note->Lenders[I]);
      return;
    }
  }
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREAD_THREADRECORDER_H
