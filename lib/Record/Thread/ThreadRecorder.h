//===- ThreadRecorder.h - Recording one thread ------------------*- C++ -*-===//
//
// Scopes.cpp has the life of a scope, and is the place to start reading. Each
// other file here defines the probes of one more feature. This is the state
// that they share, and the steps that more than one of them takes.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_THREAD_THREADRECORDER_H
#define PHASETIME_LIB_RECORD_THREAD_THREADRECORDER_H

#include "Record/Thread/Frame.h"
#include "Record/Thread/OffCpuWatch.h"
#include "Record/Thread/RecorderConfig.h"
#include "Record/Units/LiveUnits.h"
#include "phasetime/Record/Handoff.h"

#include <cassert>

namespace phasetime::detail {

/// What an event must do besides charging a node, if it can do so with no call:
/// a set of Frame::Sampled, for the ticker's clock in place of the CPU's;
/// Frame::ForUnit; and Frame::Observed, for latencies or a timeline. A thread
/// has no lane if it has another clock, or meters to read.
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
  Registry<Series> Levels;
  LiveUnits Units;
  MisusedScope Misused[Profile::MaxMisusedPhases];
  SingleWriter<uint32_t> NumMisused;
};

/// Records one thread. Other threads may call name() and nsAt(), and read the
/// members that are constant, atomic or single-writer.
struct ThreadRecorder : Cursor {
  ThreadRecorder(RecorderConfig &Config, std::string_view Name);
  ThreadRecorder(const ThreadRecorder &) = delete;
  ~ThreadRecorder();

  /// These are safe in a signal handler. leaf() is null unless the innermost
  /// scope is folded.
  Frame &top() const { return *Top.own(); }
  Node &running() const { return top().node(); }
  Node *leaf() const { return running().IsSpare ? Leaf.get() : nullptr; }

  bool reserveFrame() { return &top() != Limit || growStack(); }
  Token newToken() {
    LastToken.add(Frame::TokenStep);
    return LastToken.own();
  }
  /// Counts what memory ran out for.
  void countOverflow() { Tree.overflow().Count.add(1); }
  WindowState *windowState() { return State.forWriter(Config.window()); }

  /// A thread's *own* time stands still while the thread is preempted. This
  /// returns it at Present.
  Ticks ownTime() const { return Present + Skew.own() - Lost.own(); }
  /// Returns a reading of the clock as if that had never stepped back.
  Ticks steadied(Ticks Reading) const { return Reading + Skew.get(); }
  /// Converts a reading of the clock to the time since the recording began.
  uint64_t nsAt(Ticks Reading) const {
    return Config.Time.sinceOriginNs(steadied(Reading));
  }

  bool isFiltered() const { return GroupsMayBeOff | HasRoot; }
  /// Return whether the phase's group is on.
  bool isOn(const Phase &P) {
    return verdictOn(P) == SeenEpoch || askWhetherOn(P);
  }
  bool isOn(NameId Phase) {
    return !GroupsMayBeOff || isOn(Names::entry(Phase).Descriptor);
  }
  /// Returns whether RecordOptions::Root admits \p Phase while \p Running runs.
  bool isUnderRoot(const Node &Running, NameId Phase) const {
    return !HasRoot || Running.Name ||
           Names::entry(Phase).Name == Config.Options.Root;
  }
  /// Returns the node for entering \p Phase while \p Running runs.
  Node &place(Node &Running, NameId Phase) {
    Node *Known = Tree.find(Running, Phase);
    return PHASETIME_LIKELY(Known) ? *Known : placeAnew(Running, Phase);
  }
  void chooseLane(bool HasUnit) {
    CurrentLane = HasUnit ? UsualLane | Frame::ForUnit : UsualLane;
    PlainEpoch = CurrentLane == PlainLane ? SeenEpoch : NoEpoch;
  }
  /// Gives \p Running its \p Share of the unit's time since the last event.
  void chargeUnit(Node &Running, Ticks Share) {
    if (Share && !Running.UnitTicks)
      Running.NextCharged = std::exchange(Charged, &Running);
    Running.UnitTicks += Share;
  }
  /// Gives the unit its time up to Present, and goes on with \p New.
  void setUnit(UnitState *New) {
    // Most units are shorter than the period of sampled mode's ticker.
    Ticks OwnNow = PHASETIME_UNLIKELY(SampledTime) ? ownNow() : ownTime();
    if (Unit.own() || HasCpuTime)
      payUnit(OwnNow);
    beginUnit(New, OwnNow);
  }
  void beginUnit(UnitState *New, Ticks OwnNow) {
    // A signal handler that jumps out in between must not leave a unit on the
    // plain lane.
    if (New) {
      UnitOwnStart = OwnNow;
      UnitStart = OwnNow + Lost.own() + Owed;
      chooseLane(/*HasUnit=*/true);
    }
    Unit.publish(New);
    if (!New)
      chooseLane(/*HasUnit=*/false);
  }
  void addEvent(const Event &E, const UnitState *For = nullptr,
                std::string_view Detail = {}) {
    if (!Events || Config.window().Suspended)
      return;
    if (PHASETIME_LIKELY(!For && Detail.empty()))
      return Events->push(E);
    Events->push(E, For ? firstBytes(For->name(), limits::DetailLength) : "",
                 Detail);
  }
  void addLatency(NameId Phase, uint64_t Ns) {
    if (WindowState *In = windowState())
      if (LiveHistogram *Latency = In->Latencies.findOrAdd(Phase))
        Latency->add(Ns);
  }

  // ThreadRecorder.cpp
  /// Has the recorder obey the groups of epoch \p Current.
  void setEpoch(uint32_t Current);
  void setName(std::string_view New);
  std::string name() const;
  bool growStack();
  bool askWhetherOn(const Phase &P);

  // Scopes.cpp
  /// Ends all that is open. The thread then records nothing more.
  void retire();
  /// Takes over the scopes that \p Other has open, without counting them again.
  void inheritScopes(ThreadRecorder &Other);

  // Charging.cpp
  /// Reads any clock into Present, and charges all that is being measured.
  void advanceInGeneral(bool TakeStep);
  /// Between events, these return the precise clock's reading, even in sampled
  /// mode, and the thread's own time by that clock.
  Ticks now();
  Ticks ownNow();
  void beginSlice();

  // Folding.cpp
  static const HandoffPath &pathOf(const Handoff &From) { return From.Path; }
  Node &placeAnew(Node &Running, NameId Phase);
  template <typename Fn> void forEachOpenSpare(Fn Visit) const;
  bool isUnderRoot(const FrameNote &HandedOver, NameId Phase);
  Node &takeOver(FrameNote &HandedOver);
  void handBack(FrameNote &HandedOver);

  // Counters.cpp, Subjects.cpp and Units.cpp
  void countMisuse(Misuse Kind, Token Id = 0, NameId Phase = 0);
  size_t numSubjectsFrom(const Frame &F) const;
  void endSubjects(size_t Count);
  void payUnit(Ticks OwnNow);

  // What a lane touches comes first.
  /// The last frame of the stack's array.
  Frame *Limit = nullptr;
  SingleWriter<Token> LastToken;
  /// The clock's reading at the last event. When the window changes, the
  /// session takes the time since then for itself, and moves this on.
  std::atomic<Ticks> Last;
  /// A lane leaves to advanceInGeneral() an interval this long, which may hold
  /// a preemption or be a step backward, and a scope that begins at Due or
  /// later.
  Ticks LongInterval, Due = ~Ticks(0);
  const SingleWriter<Ticks> *const SampledTime;
  RecorderConfig &Config;
  /// The thread's lane now, and while it has no unit.
  Lane CurrentLane = NoLane, UsualLane = NoLane;
  /// The clock's reading at the last event that was off the plain and the
  /// sampled lane.
  Ticks Present;
  /// How far the clock has run backward. Added to a reading, it gives a time
  /// that does not.
  SingleWriter<Ticks> Skew;
  const bool WantsLatency, WantsSeries, HasRoot;
  bool HasCpuTime = false, GroupsMayBeOff = false;
  ThreadTree Tree;

  /// The thread, until it retires, and its spans in flight.
  std::atomic<size_t> NumUsers{1};
  std::atomic<bool> IsRetired{false};

  Frame *Bottom = nullptr;
  /// Outgrown arrays stay, since another thread may be looking at one.
  std::vector<std::unique_ptr<Frame[]>> Stacks;
  std::vector<OpenSubject> Subjects;
  /// The "(deeper)" leaf of the innermost scope, if that is folded.
  SingleWriter<Node *> Leaf;
  SingleWriter<SpanSlot *> NewestSpan;

  std::optional<OffCpuWatch> Watch;
  /// The preempted time that no node gained, and the part of it that fell in a
  /// scope or a subject.
  SingleWriter<Ticks> Lost;
  Sum Preempted;
  /// In sampled mode, the preempted time that later ticks have yet to give up.
  Ticks Owed = 0;
  /// The time off the CPU that nodes did gain.
  Ticks Waited = 0;

  /// The unit that is being charged, the thread's clocks when that began, and
  /// the nodes that have time for it.
  SingleWriter<UnitState *> Unit;
  Ticks UnitStart = 0, UnitOwnStart = 0;
  uint64_t UnitCpuStartNs = 0;
  Node *Charged = nullptr;

  Meters Used;
  std::unique_ptr<EventRing> Events;
  const uint32_t Track;
  Registry<Series> SelfSeries;
  /// When the series' present slice began, and the reading at which it ends.
  SingleWriter<uint64_t> SliceStartNs;
  Ticks SliceEnd = ~Ticks(0);
  /// By NameId.
  Registry<Sum> Counters;
  Sum Misuses[std::size(MisuseFields)];
  SinceReset<WindowState> State;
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

/// Returns the nanoseconds that a scope takes on a recorder of this session.
double measureScopeNs(RecorderConfig &Config);
/// Returns a token above those of all existing recorders' first scopes.
Token nextFirstToken();

//===----------------------------------------------------------------------===//
// The calling thread's recorder
//===----------------------------------------------------------------------===//

/// Brings the calling thread up to date with the running session.
ThreadRecorder *catchUp();
/// Hands a recorder that has no more users back to its session.
void depart(ThreadRecorder &R);

inline ThreadRecorder &recorderAt(Cursor *C) {
  assert(C != &ClosedCursor && "the cursor has not passed a test");
  return *static_cast<ThreadRecorder *>(C);
}

/// Returns the thread's recorder in the running session, making it if need be.
/// Returns null if there is no session, or during a LibraryCall.
inline ThreadRecorder *currentRecorder() {
  Cursor *C = ThisThread.Current;
  if (PHASETIME_LIKELY(C->SeenEpoch == Epoch.load(std::memory_order_relaxed)))
    return &recorderAt(C);
  return catchUp();
}

/// Returns the thread's recorder, if it has one, even during a LibraryCall.
inline ThreadRecorder *ownRecorder() {
  Cursor *C = ThisThread.Own;
  return C == &ClosedCursor ? nullptr : &recorderAt(C);
}

/// Returns the recorder that holds the thread's open scopes, even if its
/// session has stopped. Returns null if there is none, or during a LibraryCall.
inline ThreadRecorder *existingRecorder() {
  if (PHASETIME_UNLIKELY(ThisThread.Current == &ClosedCursor) &&
      isInLibraryCall())
    return nullptr;
  return ownRecorder();
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREAD_THREADRECORDER_H
