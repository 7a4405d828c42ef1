//===- TracePairs.h - Matching a trace's begin and end events ---*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_TRACE_TRACEPAIRS_H
#define PHASETIME_LIB_IMPORT_TRACE_TRACEPAIRS_H

#include "Import/Trace/Trace.h"

namespace phasetime::importer {

/// Makes spans of events that may come in any order.
class TracePairs {
public:
  /// Where the two ends of a span must both lie.
  enum Reach {
    /// On one thread, where spans nest.
    Thread,
    /// In one process, under one id and name.
    LocalId,
    /// Under one id and name, in one process if possible.
    AnyId
  };
  /// A reach, a process, and a thread or an id.
  using Track = std::tuple<Reach, int64_t, int64_t>;

  /// The beginning or the end of a span.
  struct Edge {
    /// An instant, whose CpuNs is a reading of its thread's CPU clock.
    TraceSpan At;
    /// Where a span that begins here belongs; null for an end.
    std::vector<TraceSpan> *Home;
    /// A hash; 0 for an end without a name, which fits any beginning.
    size_t Name;
  };

  void add(Track Where, const Edge &E);
  /// Adds the remaining spans to their homes. Returns the number of edges that
  /// have no partner.
  uint64_t finish() &&;

private:
  std::map<Track, std::vector<Edge>> Waiting;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_TRACE_TRACEPAIRS_H
