//===- LiveHistogram.cpp - A histogram that is read as it grows -----------===//

#include "Record/Metrics/LiveHistogram.h"

using namespace phasetime;
using namespace phasetime::detail;

LiveHistogram::~LiveHistogram() {
  for (auto &Counts : Octaves)
    delete Counts.get();
}

LiveHistogram::Octave *LiveHistogram::addOctave(unsigned Bucket) {
  SingleWriter<Octave *> &Counts = Octaves[Bucket / OctaveSize];
  allocating([&] { Counts.publish(new Octave); });
  return Counts.get();
}

Histogram LiveHistogram::read() const {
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
