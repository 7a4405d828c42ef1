//===- TracePairs.h - Matching a trace's begin and end events ---*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_FORMATS_TRACEPAIRS_H
#define PHASETIME_LIB_IMPORT_FORMATS_TRACEPAIRS_H

#include "Import/Formats/TraceSpans.h"

namespace phasetime::importer {

/// What the two ends of a span have in common.
struct PairKey {
  enum {
    /// A thread, on which spans nest.
    Thread,
    /// An id and a name, within one process.
    LocalId,
    /// An id and a name, in one process if possible.
    AnyId
  } Kind;
  int64_t Process, ThreadOrId;
  std::string Name;

  auto id() const { return std::tie(Kind, Process, ThreadOrId); }
  bool operator<(const PairKey &Other) const {
    return std::tie(Kind, Process, ThreadOrId, Name) <
           std::tie(Other.Kind, Other.Process, Other.ThreadOrId, Other.Name);
  }
};

/// A span, with what its first event said about it.
struct PairedSpan {
  TraceThread *Thread;
  Span Interval;
  std::string Detail;
  bool IsAsync;
};

class TracePairs {
public:
  void begin(PairKey Key, PairedSpan Begun);
  /// Returns the span that ends at \p TimeNs, if it has been seen to begin
  /// by then.
  std::optional<PairedSpan> end(const PairKey &Key, int64_t TimeNs);

  /// Calls \p Visit on each span that ended in another process, or out of the
  /// file's order. Returns the number of events that have no partner.
  uint64_t finish(llvm::function_ref<void(const PairedSpan &)> Visit) &&;

private:
  std::map<PairKey, std::vector<PairedSpan>> Open;
  std::map<PairKey, std::multiset<int64_t>> LoneEnds;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_FORMATS_TRACEPAIRS_H
