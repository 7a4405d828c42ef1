//===- Frame.h - An open scope ----------------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_THREAD_FRAME_H
#define PHASETIME_LIB_RECORD_THREAD_FRAME_H

#include "Record/Thread/ThreadTree.h"
#include "Record/Timeline/EventRing.h"
#include "Record/Units/UnitState.h"

namespace phasetime::detail {

struct ThreadRecorder;

/// The phases that handed work over, outermost first.
using HandoffPath = std::shared_ptr<const std::vector<NameId>>;

/// What few scopes need. It stays at its place in the stack for later scopes,
/// but goes with its scope when a fiber is parked.
struct FrameNote {
  /// Forgets what belongs to one activation, and not to a sibling after it.
  void beginActivation() {
    EarlierNs = 0;
    Detail.clear();
  }
  void clear() {
    Unit = OuterUnit = nullptr;
    IsHandedOver = false;
    beginActivation();
  }

  NameId Phase = 0;
  /// The unit that the scope was made for, with a reference; or null.
  UnitState *Unit = nullptr;
  /// From is left as it is when a note is reused, since it often stays equal.
  bool IsHandedOver = false;
  HandoffPath From;
  /// The activation's length before it was last parked.
  uint64_t EarlierNs = 0;
  std::string Detail;

  /// What the thread goes back to when the scope ends.
  UnitState *OuterUnit = nullptr;
  Node *OuterLeaf = nullptr;
  /// The spare nodes of the phases in From that the tree had no room for.
  std::vector<Node *> Lenders;
};

/// An open scope. Nothing in it points into the host's stack, which longjmp may
/// have unwound.
struct Frame {
  enum Flag : Token {
    /// Its phase was already open.
    Reentered = 1,
    /// The Lane that it ends on.
    Sampled = 2,
    ForUnit = 4,
    Observed = 8,
    /// It ends on no lane.
    General = 16,
    /// Note is in use.
    Noted = 32,
    /// It is no activation, and runs the node below: the base of a fiber, or a
    /// scope that is filtered out but has to be remembered.
    Transparent = 64,
    /// It is transparent because its group is off.
    Hidden = 128,
    /// It runs in the place that its note's Handoff names.
    HandedOver = 256,
    /// The timeline has a part of it from before its fiber was last resumed.
    Resumed = 512,
    AllFlags = 1023
  };

  /// Tokens are multiples of this, so that a tag can hold the flags too.
  static constexpr Token TokenStep = AllFlags + 1;
  /// The tag of the frame below all scopes. No token is anywhere near it.
  static constexpr Token BottomTag = 0xb0770ff5ca1ab000 | Transparent | General;

  static bool isToken(Token T) { return T && T % TokenStep == 0; }

  static Event::Kind eventKind(Token Tag) {
    return Tag & Resumed ? Event::Continuation : Event::Activation;
  }

  /// These are for the frame's own thread.
  Token token() const { return Tag.own() & ~Token(AllFlags); }
  bool is(Flag F) const { return Tag.own() & F; }
  /// Returns whether ending it takes no more than a pop.
  bool isPlain() const { return !(Tag.own() & (Observed | General | Noted)); }
  FrameNote *note() const { return is(Noted) ? Note : nullptr; }
  /// Returns the phase that it times, or 0.
  NameId phase() const { return is(Transparent) ? 0 : node().Name; }
  Node &node() const { return *Running.own(); }

  /// The token and the flags.
  SingleWriter<Token> Tag;
  /// The node that gains time while this frame is innermost.
  SingleWriter<Node *> Running{};
  SingleWriter<Ticks> Start{};
  /// Owned by this place in the stack; may be null.
  FrameNote *Note = nullptr;
  /// Under Metric::Latency, what the thread had lost to preemption at Start.
  Ticks LostBefore = 0;
  /// Under Reentered, what PhaseRow::Reentries was before.
  uint32_t OuterReentries = 0;
};

/// A subject that is open on a thread.
struct OpenSubject {
  std::string Kind, Name;
  Token Id;
  /// The number of frames that were open when it began.
  size_t Height;
  uint32_t Generation;
  uint64_t StartNs;
  /// The time of the subjects of this kind that began directly inside it.
  uint64_t InnerNs = 0;
};

/// Times one span after another at one node. The thread that owns the node
/// starts it, and any thread stops it and gives it back.
struct SpanSlot {
  /// Returns whether it stands for an open span, as one of a folded span's
  /// does.
  bool isOpenSpan() const {
    return Time.isRunning() && !IsLender && Target->Name != Names::Deeper;
  }

  ThreadRecorder *Owner;
  Node *Target;
  /// Whether it adds to the inclusive time of the target's phase alone.
  bool IsLender;
  uint32_t Track;
  /// The slot that its thread made before this one.
  SpanSlot *Older;

  Tally Time{};
  Sum Count{};
  SingleWriter<Ticks> Start{};
  /// Its owner's skew at that time, which places the span among the scopes.
  SingleWriter<Ticks> Skew{};
  /// The next free slot or, in a folded span, the next slot that it runs.
  SpanSlot *Next = nullptr;
  UnitState *Unit = nullptr;
  Ticks PreciseStart = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREAD_FRAME_H
