//===- LiveHistogram.h - A histogram that is read as it grows ---*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_METRICS_LIVEHISTOGRAM_H
#define PHASETIME_LIB_RECORD_METRICS_LIVEHISTOGRAM_H

#include "Record/ThreadSlot.h"
#include "phasetime/Profile/Histogram.h"

namespace phasetime::detail {

/// A Histogram that one thread adds to while others read it.
class LiveHistogram {
public:
  ~LiveHistogram();

  /// Drops the value if memory runs out.
  void add(uint64_t Ns) {
    unsigned Bucket = Histogram::bucketOf(Ns);
    Octave *Counts = Octaves[Bucket / OctaveSize].get();
    if (PHASETIME_UNLIKELY(!Counts))
      Counts = addOctave(Bucket);
    if (!Counts)
      return;
    if (Ns < MinNs.get())
      MinNs.set(Ns);
    if (Ns > MaxNs.get())
      MaxNs.set(Ns);
    SumNs.add(Ns);
    Counts->Buckets[Bucket % OctaveSize].add(1);
  }

  Histogram read() const;

private:
  static constexpr unsigned OctaveSize = Histogram::BucketsPerOctave;
  struct Octave {
    SingleWriter<uint64_t> Buckets[OctaveSize];
  };

  Octave *addOctave(unsigned Bucket);

  SingleWriter<uint64_t> SumNs;
  SingleWriter<uint64_t> MinNs{UINT64_MAX};
  SingleWriter<uint64_t> MaxNs;
  /// Each is allocated when a value first falls in it.
  SingleWriter<Octave *> Octaves[Histogram::NumBuckets / OctaveSize];
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_METRICS_LIVEHISTOGRAM_H
