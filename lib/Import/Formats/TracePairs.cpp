//===- TracePairs.cpp - Matching a trace's begin and end events -----------===//

#include "Import/Formats/TracePairs.h"
#include "Profile/Sort.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

/// Returns a key that all the processes share in which a span may end.
static PairKey widen(PairKey Key) {
  if (Key.Kind == PairKey::AnyId)
    Key.Process = 0;
  return Key;
}

void TracePairs::begin(PairKey Key, PairedSpan Begun) {
  Open[std::move(Key)].push_back(std::move(Begun));
}

std::optional<PairedSpan> TracePairs::end(const PairKey &Key, int64_t TimeNs) {
  // An end without a name fits a span of any name.
  auto Stack = Key.Name.empty() ? Open.lower_bound(Key) : Open.find(Key);
  if (Stack == Open.end() || Stack->first.id() != Key.id() ||
      TimeNs < Stack->second.back().Interval.StartNs) {
    LoneEnds[widen(Key)].insert(TimeNs);
    return std::nullopt;
  }
  PairedSpan Ended = std::move(Stack->second.back());
  Ended.Interval.EndNs = TimeNs;
  Stack->second.pop_back();
  if (Stack->second.empty())
    Open.erase(Stack);
  return Ended;
}

uint64_t TracePairs::finish(function_ref<void(const PairedSpan &)> Visit) && {
  uint64_t NumUnpaired = 0;
  for (auto &[Key, Stack] : Open) {
    std::multiset<int64_t> &Ends = LoneEnds[widen(Key)];
    phasetime::detail::sortBy(Stack,
                              [](const PairedSpan &A, const PairedSpan &B) {
                                return A.Interval.StartNs < B.Interval.StartNs;
                              });
    for (PairedSpan &Begun : reverse(Stack)) {
      auto End = Ends.lower_bound(Begun.Interval.StartNs);
      if (End == Ends.end()) {
        ++NumUnpaired;
        continue;
      }
      Begun.Interval.EndNs = *End;
      Visit(Begun);
      Ends.erase(End);
    }
  }
  for (const auto &Entry : LoneEnds)
    NumUnpaired += Entry.second.size();
  return NumUnpaired;
}
