//===- Footprint.cpp - Memory after many threads and units ----------------===//

#include "Stress.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <thread>

using namespace phasetime;

void stress::runFootprint(const Plan &Size) {
  Recording Active(publishingTo(Size.Directory + "/footprint.json", {}));
  for (unsigned I = 0; I != Size.ShortThreads; ++I)
    std::thread([I] {
      setThreadName("worker " + std::to_string(I));
      PHASETIME_SCOPE("thread");
      PHASETIME_SCOPE("work");
    }).join();
  double AfterThreads = peakMegabytes();

  for (uint64_t I = 0; I != Size.Units; ++I) {
    Unit Function("function " + std::to_string(I));
    Scope Compile(Phase::get("compile"), Function);
    Function.finish();
  }

  Profile P = snapshot();
  check(countOf(P, "work") == Size.ShortThreads &&
            P.UnitKinds["function"].Latency.Count == Size.Units,
        "counts are exact");
  llvm::outs()
      << llvm::format(
             "footprint: peak %.1f MB after %u threads, %.1f MB after ",
             AfterThreads, Size.ShortThreads, peakMegabytes())
      << Size.Units << " units\n";
  check(!Size.CheckMemory || peakMegabytes() < 32, "memory stays under 32 MB");
}
