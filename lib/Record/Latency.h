//===- Latency.h - Durations of one thread's activations --------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_LATENCY_H
#define PHASETIME_LIB_RECORD_LATENCY_H

#include "Record/Names.h"
#include "Record/Support.h"
#include "phasetime/Profile/Histogram.h"

#include <unordered_map>

namespace phasetime::detail {

/// A Histogram that one thread adds to while others read it. A reset starts a
/// new generation; the writer clears an older one, and readers ignore it.
class LiveHistogram {
public:
  LiveHistogram(NameId Phase, LiveHistogram *Next) : Phase(Phase), Next(Next) {}
  LiveHistogram(const LiveHistogram &) = delete;
  LiveHistogram &operator=(const LiveHistogram &) = delete;
  ~LiveHistogram();

  /// Adds a value, unless that takes allocating or clearing.
  bool tryAdd(uint64_t Ns, uint32_t InGeneration) {
    uint64_t Previous = Newest.get();
    unsigned Bucket = Histogram::bucketOf(Previous);
    SingleWriter<uint64_t> *Octave = Octaves[Bucket / OctaveSize].get();
    if (PHASETIME_UNLIKELY(!Octave || Generation.get() != InGeneration))
      return false;
    Newest.set(Ns);
    if (PHASETIME_UNLIKELY(Previous < MinNs.get()))
      MinNs.set(Previous);
    if (PHASETIME_UNLIKELY(Previous > MaxNs.get()))
      MaxNs.set(Previous);
    SumNs.add(Previous);
    SingleWriter<uint64_t> &Count = Octave[Bucket % OctaveSize];
    Count.publish(Count.get() + 1);
    return true;
  }
  void add(uint64_t Ns, uint32_t InGeneration);

  Histogram read(uint32_t InGeneration) const;

  const NameId Phase;
  LiveHistogram *const Next;

private:
  static constexpr unsigned OctaveSize = Histogram::BucketsPerOctave;

  /// Starts as none that a session reaches, for a histogram with no values.
  SingleWriter<uint32_t> Generation{~uint32_t(0)};
  /// The last value, which is in none of the figures below. Bucketing it at
  /// once would stall the thread until the clock's reading arrives.
  SingleWriter<uint64_t> Newest;
  SingleWriter<uint64_t> SumNs;
  SingleWriter<uint64_t> MinNs{~uint64_t(0)};
  SingleWriter<uint64_t> MaxNs;
  /// Each is allocated when a value first falls in it.
  SingleWriter<SingleWriter<uint64_t> *>
      Octaves[Histogram::NumBuckets / OctaveSize];
};

/// One thread's histograms, one for each phase.
class LatencyTable {
public:
  LiveHistogram &of(NameId Phase);

  /// Returns the head of their list. Any thread may call it.
  const LiveHistogram *first() const { return First.acquire(); }

private:
  std::unordered_map<NameId, LiveHistogram> ByPhase;
  SingleWriter<LiveHistogram *> First;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_LATENCY_H
