//===- TraceSpans.h - From spans of time to a profile -----------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_FORMATS_TRACESPANS_H
#define PHASETIME_LIB_IMPORT_FORMATS_TRACESPANS_H

#include "Import/Formats/TraceSubjects.h"
#include "Import/Input/Input.h"

namespace phasetime::importer {

/// One activation. A trace holds millions, so it is small.
struct Span {
  static constexpr uint32_t NoUnit = ~uint32_t(0);

  int64_t StartNs = 0;
  int64_t EndNs = 0;
  PhaseIndex Phase = 0;
  /// The unit that it names or, once nested, that it lies in.
  uint32_t Unit = NoUnit;
  /// Set by nesting.
  uint64_t SelfNs = 0;

  uint64_t durationNs() const { return EndNs - StartNs; }
};

struct TraceThread {
  std::string Name;
  Figure Id;
  /// Spans that lie within or beside each other, in the order of the file.
  std::vector<Span> Nested;
  /// Spans that may cut across others, and so have no self time.
  std::vector<Span> Async;
  SubjectIntervals Headers, Instantiations;
};

struct TraceUnit {
  llvm::StringRef Name;
  const char *Kind;
};

/// What a trace holds.
struct TraceSpans {
  detail::PhaseTable Phases;
  std::map<std::pair<int64_t, int64_t>, TraceThread> Threads;
  std::vector<TraceUnit> Units;
  /// Whether the outer of two equal spans is known to come first.
  bool ParentsFirst = false;
};

/// Returns the trace's tree, totals, threads, units and subjects. \p Place is
/// where in \p In it began, for messages.
llvm::Expected<Profile> summarize(TraceSpans Trace, const Input &In,
                                  const char *Place);

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_FORMATS_TRACESPANS_H
