//===- ThreadRecorder.h - Recording one thread ------------------*- C++ -*-===//
//
// Exactly one node of a thread gains time at any moment. Every event reads the
// clock once, changes the stack, and hands the time over from the node that was
// running to the one now on top. The try* members, in FastPaths.h, do that
// for the common cases without a call; the rest do it for every case.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_THREADRECORDER_H
#define PHASETIME_LIB_RECORD_THREADRECORDER_H

#include "Record/EventRing.h"
#include "Record/FrameStack.h"
#include "Record/Latency.h"
#include "Record/PhaseFilter.h"
#include "Record/RecorderConfig.h"
#include "Record/UnitLog.h"

#include <mutex>

namespace phasetime::detail {

class Session;
struct SessionMember;

/// A fiber's place on its thread or, while it is parked, its scopes.
struct FiberState {
  /// The slot of the thread that runs it; null while it is parked.
  const void *Thread = nullptr;
  /// The token of its base frame; 0 if it was resumed with timing off.
  Token Base = 0;
  /// Outermost first.
  std::vector<FrameNote> Parked;
};

/// Records one thread, or one Span. Only that thread calls its members, inside
/// a LibraryCall except for try*; others read it through a ThreadReader.
class alignas(64) ThreadRecorder {
public:
  /// A recorder with no \p ThreadId belongs to a Span.
  ThreadRecorder(const RecorderConfig &Config, std::string Name,
                 Figure ThreadId);

  /// Each of these does its job, or else nothing and returns false or 0. The
  /// Plain ones take only a phase last entered from the same place and a frame
  /// with no flags; the others add recursion, units, latency and the timeline.
  template <FastPath Path> Token tryEnterPlain(NameId Phase);
  template <FastPath Path> Token tryEnter(NameId Phase);
  template <FastPath Path> bool tryLeavePlain(Token T);
  template <FastPath Path> bool tryLeave(Token T);
  template <FastPath Path> bool trySwitchPlain(Token T, NameId Phase);
  template <FastPath Path> bool trySwitchInUnit(Token T, NameId Phase);
  bool tryAddToCounter(NameId Counter, uint64_t Amount);
  FastPath fastPath() const {
    return Filter.groups() ? FastPath::None : BestPath;
  }

  /// Those that take a token return false if it names no open scope.
  Token enter(NameId Phase);
  Token enter(NameId Phase, const Handoff *From, UnitState *For);
  bool leave(Token T);
  bool switchTo(Token T, NameId Phase);
  bool setSuspended(Token T, bool Suspended);
  Token suspendInnermost();
  void setDetail(Token T, std::string_view Text);
  Token mark() const { return Stack.top().token(); }
  bool unwind(Token Mark);
  /// Ends every open scope, as skipped.
  void leaveAll();

  void resume(FiberState &Fiber);
  /// Returns false if an enclosing scope has ended the fiber's.
  bool park(FiberState &Fiber);
  /// Opens the scopes that \p Other has open, without counting them again.
  void inheritScopes(ThreadRecorder &Other);
  Handoff capture() const;

  /// Brings the total of \p Unit up to now, if this thread is working on it.
  void settle(const UnitState &Unit);
  void logUnit(UnitState &Finished, Outcome Result);

  void addToCounter(NameId Counter, uint64_t Amount);
  void countMisuse(uint64_t MisuseCounts::*Kind, uint64_t Times = 1);
  /// Counts a call whose token named no open scope.
  void countUnmatched(Token T);
  void noteAllocation(size_t Bytes);

  unsigned depth(NameId Phase) const;
  bool hasTimeline() const { return Events != nullptr; }
  void setName(std::string New);
  const std::shared_ptr<const GroupFilter> &groupFilter() const {
    return Filter.groups();
  }
  void setGroupFilter(std::shared_ptr<const GroupFilter> Groups) {
    Filter.setGroups(std::move(Groups));
  }

  /// These are safe in a signal handler.
  const ThreadTree &tree() const { return Tree; }
  const Node &innermost() const { return Tree.activationOf(running()); }
  const UnitState *unit() const { return Unit.get(); }

  /// Returns a token greater than those of all existing recorders' first
  /// scopes.
  static Token nextFirstToken();

  Session &session() const { return *Owner; }

private:
  friend class Session;
  friend class ThreadReader;

  /// How a frame leaves the stack.
  enum class Ending { Finished, Parked };

  Node &running() const { return Stack.top().node(); }
  Token newToken() { return LastToken += Frame::TokenStep; }

  template <FastPath Path> bool tryAdvance(Node &Running, Ticks &Now);
  void advanceTo(Node &Running, Ticks Last, Ticks Now) {
    if (PHASETIME_UNLIKELY(Unit.get()) && Now != Last) {
      if (!Running.UnitTicks)
        Running.NextCharged = std::exchange(Charged, &Running);
      Running.UnitTicks += Now - Last;
    }
    Time.setLast(Now);
  }
  template <FastPath Path>
  Token tryPush(Frame &Top, Node &From, Node &To, Token Flags);
  template <FastPath Path> bool tryReplace(Frame &Top, NameId Phase);
  void noteReentry(Node &N) {
    uint32_t Depth = ++Reentries[N.name()] + 1;
    if (Depth > N.MaxDepth.get() && !Config.window().Suspended)
      N.MaxDepth.set(Depth);
  }
  Node &advance(bool TakeStep);
  static void handOverTime(Node &From, Node &To, Ticks Now) {
    From.Time.stop(Now);
    To.Time.start(Now);
  }
  void handOver(Node &From);
  void endStretch();

  uint32_t contextOf(const Handoff &From);
  void push(Node &N, Token T);
  void push(FrameNote Note, bool Counted);
  void pop(Ending How);
  void popTo(const Frame &NewTop, bool Skipped);
  void observe(const Frame &F, const FrameNote *Note, Ending How);
  void setSuspended(Frame &F, bool Suspended);
  std::vector<FrameNote> describeFramesAbove(const Frame &Base);
  void restore(std::vector<FrameNote> &Frames);

  // What the fast paths touch comes first.
  Token LastToken;
  /// The flags of every new frame.
  Token FrameFlags = 0;
  /// The unit that is being charged. Changes under Lock.
  UnitRef Unit;
  /// The list of nodes with time for it.
  Node *Charged = nullptr;
  ThreadClock Time;
  FrameStack Stack;
  ThreadTree Tree;

  FastPath BestPath = FastPath::None;
  bool WantsLatency;
  const RecorderConfig &Config;
  std::unique_ptr<EventRing> Events;

  Gauges Meters;
  LatencyTable Latencies;
  PhaseFilter Filter;
  /// The open Reentry frames of each phase, by NameId.
  std::vector<uint32_t> Reentries;
  Ticks StretchStart = 0;
  std::vector<PhaseDuration> StretchPhases;

  /// Guards Unit and the two members below. Scopes without a unit never take
  /// it, and a reader holds it only to copy them.
  std::mutex Lock;
  std::string Name;
  UnitLog Units;

  const Figure ThreadId;
  /// Set by the session: it lives while its recorders are in use.
  std::shared_ptr<Session> Owner;
  SessionMember *Membership = nullptr;
  /// Why a gauge did not open, by gauge.
  std::map<unsigned, std::string> GaugeFailures;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREADRECORDER_H
