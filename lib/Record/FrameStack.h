//===- FrameStack.h - One thread's open scopes ------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_FRAMESTACK_H
#define PHASETIME_LIB_RECORD_FRAMESTACK_H

#include "Record/ThreadTree.h"
#include "Record/UnitState.h"
#include "phasetime/Record/Handoff.h"

namespace phasetime::detail {

/// The clocks that a recorder can read without a call.
enum class FastPath : uint8_t { None, Counter, Sampled };

/// An open scope. Nothing in it points into the host's stack, which longjmp may
/// have unwound.
struct Frame {
  /// Any of these keeps the frame off the fastest path.
  enum Flag : Token {
    /// Its end goes to the latency histogram or the timeline.
    Observed = 1,
    /// Its phase was already open.
    Reentered = 2,
    /// It has a FrameNote.
    Noted = 4,
    /// It is no activation, and runs the node below: the base of a fiber, or a
    /// scope that is filtered out but has a note.
    Transparent = 8,
    /// Its recorder is not on FastPath::Counter.
    NoFastPath = 16,
    SampledPath = 32,
    AllFlags = 63
  };
  static constexpr Token flagFor(FastPath Path) {
    return Path == FastPath::Counter   ? Token(0)
           : Path == FastPath::Sampled ? SampledPath
                                       : NoFastPath;
  }

  /// Tokens are odd multiples of half of this, so none is a special value.
  static constexpr Token TokenStep = (AllFlags + 1) * 2;

  static bool isToken(Token T) { return T % TokenStep == TokenStep / 2; }

  Token token() const { return Tag.get() & ~Token(AllFlags); }
  bool is(Flag F) const { return Tag.get() & F; }
  Node &node() const { return *Running.get(); }

  /// The node that gains time while this frame is innermost.
  SingleWriter<Node *> Running;
  /// The token and the flags.
  SingleWriter<Token> Tag;
  SingleWriter<Ticks> Start;
};

/// What few frames need. It also describes a frame that is off its thread.
struct FrameNote {
  Token Id = 0;
  /// 0 for the base of a fiber.
  NameId Phase = 0;
  bool Suspended = false;
  /// The activation's length before it was last parked.
  uint64_t EarlierNs = 0;
  UnitRef Unit;
  std::optional<Handoff> From;
  std::string Detail;
};

/// The stack. Its owner pushes and pops; any thread may look, and sees frames
/// that were each open at some moment while it looked.
class FrameStack {
public:
  /// The bottom frame is never popped. The owner must give it a node.
  FrameStack();

  Frame &top() const { return *Top.get(); }
  bool isEmpty() const { return &top() == Bottom; }
  bool hasRoom(const Frame &Innermost) const { return &Innermost != Limit; }
  /// Makes room for a frame. Returns false at the cap or out of memory.
  bool reserve() { return hasRoom(top()) || grow(); }

  /// These take top(), to spare the compiler an atomic load that it cannot
  /// drop.
  void push(Frame &Innermost, Node &Running, Token Tag, Ticks Start) {
    Frame *New = &Innermost + 1;
    New->Running.publish(&Running);
    New->Tag.set(Tag);
    New->Start.set(Start);
    Top.publish(New);
  }
  void pop(Frame &Innermost) { Top.publish(&Innermost - 1); }

  /// Returns the open frame with this token, or null.
  Frame *find(Token T) const;
  Frame &bottom() const { return *Bottom; }

  /// Calls \p Visit on each frame but the bottom, innermost first. Any thread
  /// may call it.
  template <typename Fn> void forEach(Fn Visit) const {
    for (const Frame *F = Top.acquire(); F->Tag.get() != BottomTag; --F)
      Visit(*F);
  }

  /// Returns the note of \p F, or null.
  FrameNote *noteOf(const Frame &F);
  FrameNote &innermostNote() { return Notes.back().Note; }
  /// Makes room for a note. Returns false if memory ran out.
  bool reserveNote();
  /// Gives \p Note to \p F, which has none.
  FrameNote &addNote(Frame &F, FrameNote Note);
  /// Removes and returns the innermost note.
  FrameNote popNote();

  /// Returns the unit of the innermost frame that has one.
  UnitState *unit() const {
    return Notes.empty() ? nullptr : Notes.back().InnermostUnit;
  }

private:
  /// Equals no token, with any flags that a fast path expects.
  static constexpr Token BottomTag = Frame::Transparent;

  struct PlacedNote {
    size_t Depth;
    UnitState *InnermostUnit;
    FrameNote Note;
  };

  bool grow();
  std::vector<PlacedNote>::iterator firstNoteFrom(const Frame &F);

  SingleWriter<Frame *> Top;
  /// The last and the first frame of the current array.
  Frame *Limit = nullptr;
  Frame *Bottom = nullptr;
  /// Outgrown arrays stay, since another thread may be looking at one.
  std::vector<std::unique_ptr<Frame[]>> Arrays;
  /// Outermost first.
  std::vector<PlacedNote> Notes;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_FRAMESTACK_H
