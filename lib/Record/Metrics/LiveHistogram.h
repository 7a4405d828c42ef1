//===- LiveHistogram.h - A histogram that is read as it grows ---*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_METRICS_LIVEHISTOGRAM_H
#define PHASETIME_LIB_RECORD_METRICS_LIVEHISTOGRAM_H

#include "Profile/Fields.h"
#include "Record/ThreadSlot.h"
#include "phasetime/Profile/Histogram.h"

namespace phasetime::detail {

/// A Histogram that one thread adds to while others read it.
class LiveHistogram {
public:
  ~LiveHistogram() {
    for (auto &Counts : Octaves)
      delete Counts.get();
  }

  /// Drops the value if memory runs out.
  void add(uint64_t Ns) {
    unsigned Bucket = Histogram::bucketOf(Ns);
    SingleWriter<Octave *> &Counts = Octaves[Bucket / OctaveSize];
    if (PHASETIME_UNLIKELY(!Counts.get()) &&
        !allocating([&] { Counts.publish(new Octave); }))
      return;
    if (Ns < MinNs.get())
      MinNs.set(Ns);
    if (Ns > MaxNs.get())
      MaxNs.set(Ns);
    SumNs.set(saturatingAdd(SumNs.get(), Ns));
    Counts.get()->Buckets[Bucket % OctaveSize].add(1);
  }

  Histogram read() const {
    Histogram Result;
    for (unsigned First = 0; First != Histogram::NumBuckets;
         First += OctaveSize) {
      const Octave *Counts = Octaves[First / OctaveSize].acquire();
      for (unsigned I = 0; Counts && I != OctaveSize; ++I) {
        if (uint64_t Count = Counts->Buckets[I].acquire()) {
          Result.Buckets[First + I] = Count;
          Result.Count += Count;
        }
      }
    }
    if (Result.Count) {
      Result.SumNs = SumNs.get();
      Result.MinNs = MinNs.get();
      Result.MaxNs = MaxNs.get();
    }
    return Result;
  }

private:
  static constexpr unsigned OctaveSize = Histogram::BucketsPerOctave;
  struct Octave {
    SingleWriter<uint64_t> Buckets[OctaveSize];
  };

  SingleWriter<uint64_t> SumNs;
  SingleWriter<uint64_t> MinNs{UINT64_MAX};
  SingleWriter<uint64_t> MaxNs;
  /// Each is allocated when a value first falls in it.
  SingleWriter<Octave *> Octaves[Histogram::NumBuckets / OctaveSize];
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_METRICS_LIVEHISTOGRAM_H
