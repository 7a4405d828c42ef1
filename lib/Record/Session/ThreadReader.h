//===- ThreadReader.h - Reading a recorder from another thread --*- C++ -*-===//
//
// The reader and the recorder's thread never wait for each other. Each total is
// one word, and the reader adds the time since the thread's last event to the
// running node's. Figures are read one after another, so those of a busy thread
// are from slightly different moments.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_SESSION_THREADREADER_H
#define PHASETIME_LIB_RECORD_SESSION_THREADREADER_H

#include "Record/Thread/ThreadRecorder.h"

namespace phasetime::detail {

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
};

/// Returns the figures of a phase that has not run.
Figures zeroFigures();

/// A view of one recorder at one moment. Use it under the session's lock.
class ThreadReader {
public:
  explicit ThreadReader(ThreadRecorder &Recorder);

  /// Returns the thread's tree and open scopes, with NameIds for phases and no
  /// inclusive times, and adds the rest to \p Side.
  ThreadRecord read(SideTotals &Side, bool UseMemoryHook) const;
  /// Does the same for the spans that the thread began. Count is their number.
  ThreadRecord readSpans(SideTotals &Side) const;

  /// Adds all the self time so far, whatever the window, to \p Self. Returns
  /// the time since the recording began.
  uint64_t readSeries(SeriesTable &Self) const;
  void readLevels(SeriesTable &Levels) const;

  /// Appends the open scopes, innermost first, and the open spans.
  void readOpenEvents(std::vector<Event> &Open) const;
  /// Returns the phase of the open scope \p T, or 0.
  NameId phaseOf(Token T) const;

  /// Call this just before the window changes. It does not allocate.
  void change(WindowChange C) const;

private:
  /// Calls \p Visit on each frame that times a phase, innermost first.
  template <typename Fn> void forEachFrame(Fn Visit) const {
    for (const Frame *F = R.Top.acquire(); F->Tag.get() != Frame::BottomTag;
         --F)
      if (const Node *N = F->Running.acquire();
          N->Name && !(F->Tag.get() & Frame::Transparent))
        Visit(*F, *N);
  }

  template <typename Fn> void forEachSpan(Fn Visit) const {
    for (SpanSlot *Slot = R.NewestSpan.acquire(); Slot; Slot = Slot->Older)
      if (Slot->Target->Name)
        Visit(*Slot);
  }

  void readOpenScopes(std::vector<Event> &Open) const;

  bool isRunning(const Node &N) const { return &N == Running || &N == Leaf; }
  uint64_t timeOf(const Node &N) const;
  uint64_t usedBy(const Node &N, unsigned Meter) const;
  uint64_t inclusiveOf(const PhaseRow &Row) const;
  uint64_t timeOf(const SpanSlot &Slot) const;
  Ticks offCpuOf(const Node &N) const;
  TreeNode readNode(const Node &N, bool UseMemoryHook) const;
  void readSide(SideTotals &Side, const std::string &Name) const;

  ReadGuard KeepsUnits;
  ThreadRecorder &R;
  const TimeSource &Time;
  const Window In;
  /// The clock's reading now, and at the thread's last event.
  Ticks Now, Last;
  /// The nodes that have been running since Last, with their totals then. They
  /// are null if the thread has had an event meanwhile.
  const Node *Running, *Leaf = nullptr;
  uint64_t RunningTicks, LeafTicks = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_SESSION_THREADREADER_H
