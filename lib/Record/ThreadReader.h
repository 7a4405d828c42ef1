//===- ThreadReader.h - Reading a recorder from another thread --*- C++ -*-===//
//
// A reader never makes the writer wait or retry: each figure is one atomic
// word, exact at some moment while it reads. Resetting and suspending a
// recording happen here too, as offsets, so they cannot race with a writer.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_THREADREADER_H
#define PHASETIME_LIB_RECORD_THREADREADER_H

#include "Record/ThreadRecorder.h"

namespace phasetime::detail {

/// Turns a rising reading into what a profile shows of it.
class Baseline {
public:
  uint64_t shown(uint64_t Reading, Window In) const;
  /// Call with the present reading and the window before the change.
  void reset(uint64_t Reading, Window In) {
    Value = In.Suspended ? 0 : Reading;
  }
  /// The same sum turns the offset into the frozen value, and back.
  void toggleSuspended(uint64_t Reading) { Value = shown(Reading, Window()); }

private:
  /// What to subtract or, while recording is suspended, what to show.
  uint64_t Value = 0;
};

/// What threads have recorded apart from their trees. Phases are NameIds.
struct SideTotals {
  std::map<NameId, uint64_t> Counters;
  std::map<NameId, Histogram> Latencies;
  UnitLog Units;
  MisuseCounts Misuse;
};

/// Returns the figures of a phase that has not run.
Figures zeroFigures();

/// Owns a recorder, and reads it. One thread at a time may use it.
class ThreadReader {
public:
  ThreadReader(const RecorderConfig &Config, std::string Name, Figure ThreadId)
      : Recorder(Config, std::move(Name), ThreadId) {}

  /// Returns the thread's tree and open scopes, with NameIds for phases and no
  /// inclusive times, and adds the rest to \p Side.
  ThreadRecord read(SideTotals &Side, bool UseMemoryHook);

  /// Returns the open scopes as events that end now, innermost first.
  std::vector<EventRing::Event> openEvents() const;
  EventRing *events() { return Recorder.Events.get(); }
  std::string name();

  /// Call these before the window changes. Neither allocates after
  /// reserveBaselines(), so a session changes all its threads or none.
  void reserveBaselines() { Baselines.resize(Recorder.Tree.size()); }
  void reset();
  void toggleSuspended();

  ThreadRecorder Recorder;

private:
  /// A node's readings are its gauges, and then these.
  enum { TimeReading = NumGauges, CountReading, NumReadings };

  uint64_t reading(const Node &N, unsigned Which) const;
  uint64_t shown(const Node &N, unsigned Which) const;
  template <typename Fn> void forEachBaseline(Fn Visit);
  TreeNode readNode(const Node &N, const TickScale &Scale,
                    bool UseMemoryHook) const;
  void readOpenScopes(ThreadRecord &Record,
                      const std::vector<uint32_t> &NodeMap,
                      const TickScale &Scale) const;

  /// By node; empty until the recording is first reset or suspended.
  std::vector<std::array<Baseline, NumReadings>> Baselines;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREADREADER_H
