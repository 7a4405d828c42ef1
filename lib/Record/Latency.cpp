//===- Latency.cpp - Durations of one thread's activations ----------------===//

#include "Record/Latency.h"

using namespace phasetime;
using namespace phasetime::detail;

LiveHistogram::~LiveHistogram() {
  for (auto &Octave : Octaves)
    delete[] Octave.get();
}

void LiveHistogram::add(uint64_t Ns, uint32_t InGeneration) {
  if (Generation.get() != InGeneration) {
    for (auto &Octave : Octaves)
      for (unsigned I = 0; Octave.get() && I != OctaveSize; ++I)
        Octave.get()[I].set(0);
    SumNs.set(0);
    MinNs.set(~uint64_t(0));
    MaxNs.set(0);
    Newest.set(Ns);
    return Generation.publish(InGeneration);
  }
  auto &Octave = Octaves[Histogram::bucketOf(Newest.get()) / OctaveSize];
  if (!Octave.get())
    Octave.publish(new SingleWriter<uint64_t>[OctaveSize]);
  tryAdd(Ns, InGeneration);
}

Histogram LiveHistogram::read(uint32_t InGeneration) const {
  Histogram Result;
  if (Generation.acquire() != InGeneration)
    return Result;
  for (unsigned First = 0; First != Histogram::NumBuckets;
       First += OctaveSize) {
    const SingleWriter<uint64_t> *Octave =
        Octaves[First / OctaveSize].acquire();
    for (unsigned I = 0; Octave && I != OctaveSize; ++I) {
      if (uint64_t Count = Octave[I].acquire()) {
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
  // Last, so that a value cannot be seen both here and in a bucket.
  Result.add(Newest.get());
  return Result;
}

LiveHistogram &LatencyTable::of(NameId Phase) {
  auto [It, IsNew] = ByPhase.try_emplace(Phase, Phase, First.get());
  if (IsNew)
    First.publish(&It->second);
  return It->second;
}
