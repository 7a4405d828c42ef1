//===- Trace.h - The spans of a Chrome trace --------------------*- C++ -*-===//
//
//   events ──► TraceDialect::describe() ──► spans ──► summarize() ──► Profile
//
// The format says when each event ran, and on which thread. What it stands for
// is up to its producer, and a dialect knows that for one producer.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_IMPORT_TRACE_TRACE_H
#define PHASETIME_LIB_IMPORT_TRACE_TRACE_H

#include "Import/JSON/JSON.h"
#include "Profile/SubjectSum.h"

#include <deque>

namespace phasetime::importer {

/// An event that begins a span, ends one, or is a whole one.
struct TraceEvent {
  llvm::StringRef Name, Category;
  /// The letter in "ph": 'X' for a whole span, 'B' and 'E' for the ends of one
  /// on a thread, and 'b' and 'e' for those of an async one.
  char Type = 0;
  JSONValue Object;
  std::optional<JSONValue> Args;

  bool isEnd() const { return Type == 'E' || Type == 'e'; }

  /// Returns a member of "args", if it has this type.
  template <typename T> std::optional<T> arg(std::string_view Key) const {
    T Value;
    if (!Args || Args->at_key(Key).get(Value))
      return std::nullopt;
    return Value;
  }
};

/// One activation. A trace holds millions, so it is small.
struct TraceSpan {
  static constexpr uint32_t None = ~uint32_t(0);

  int64_t StartNs = 0, EndNs = 0;
  /// Its thread's CPU time in it; negative if the trace does not say.
  int64_t CpuNs = -1;
  /// A position in Trace::Phases. A span that has none is left out.
  PhaseIndex Phase = None;
  /// A position in Trace::Units. The spans within it inherit that.
  uint32_t Unit = None;
  /// For the dialect that described it, and that dialect's number.
  uint32_t Tag = None, Dialect = 0;

  uint64_t durationNs() const { return EndNs - StartNs; }
};

struct TraceThread {
  /// Returns the spans that \p Dialect gave a tag, each after those that hold
  /// it.
  std::vector<TraceSpan *> tagged(uint32_t Dialect);

  std::string Name;
  Figure Id;
  /// Spans that lie within or beside each other, in any order.
  std::vector<TraceSpan> Nested;
  /// Spans that may cut across others, and so have no self time.
  std::vector<TraceSpan> Async;
};

struct Trace {
  detail::PhaseTable Phases;
  /// By process and thread.
  std::map<std::pair<int64_t, int64_t>, TraceThread> Threads;
  /// summarize() gives each the self time of the spans that lie innermost in
  /// it: their CPU time, if the trace has that.
  std::deque<UnitRecord> Units;
  detail::SubjectSum Subjects{detail::SubjectSum::Merging};
};

/// Says what the events of one producer mean. A new one is a file and a line in
/// Formats.def.
class TraceDialect {
public:
  virtual ~TraceDialect() = default;

  /// Returns whether \p E is this producer's, and if so sets the phase, unit
  /// and tag of \p S, which has its times. For an end, \p S is an instant, and
  /// its tag counts if the beginning got none.
  virtual bool describe(const TraceEvent &E, TraceSpan &S, Trace &T) = 0;
  /// May change the spans, now that all are known and before they are nested.
  virtual void prepare(Trace &T, uint32_t OwnNumber, const Input &In) = 0;
  /// May add to the trace's subjects, and to its profile.
  virtual void finish(Trace &, Profile &) {}
};

#define TRACE_DIALECT(Name)                                                    \
  std::unique_ptr<TraceDialect> create##Name##Dialect();
#include "Import/Formats.def"

/// Returns a span that holds all the others. There must be one.
TraceSpan extentOf(const Trace &T);

/// Gives \p Unit one entry for each of its phases, and their sum as its time.
/// \p Positions is scratch space, with an element for each phase.
void sumByPhase(UnitRecord &Unit, std::vector<uint32_t> &Positions);

/// Returns the trace's tree, totals, threads and units, and takes its phases.
/// \p Place is where in \p In it began, for messages.
llvm::Expected<Profile> summarize(Trace &T, const Input &In, const char *Place);

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_TRACE_TRACE_H
