//===- Span.h - An activation that any thread may end -----------*- C++ -*-===//

#ifndef PHASETIME_RECORD_SPAN_H
#define PHASETIME_RECORD_SPAN_H

#include "phasetime/Record/Probes.h"

namespace phasetime {

namespace detail {
class ThreadRecorder;
} // namespace detail

/// One activation that may end on another thread than it began on, such as an
/// asynchronous link. It runs beside the calling thread, like work handed to
/// another: it appears under the phases open when it began, takes no time from
/// them, and has nothing nested in it. It has no thread, so it has no metrics.
class [[nodiscard]] Span {
public:
  /// Makes a span that times nothing.
  Span() = default;
  explicit Span(const Phase &P) : Span(P, nullptr) {}
  /// Also adds the time to \p For.
  Span(const Phase &P, Unit &For) : Span(P, &For) {}

  Span(Span &&Other) noexcept;
  /// Ends the span that this object held.
  Span &operator=(Span &&Other) noexcept;
  ~Span() { end(); }

  /// Ends the span. Does nothing if it has ended.
  void end();

private:
  Span(const Phase &P, Unit *For);

  detail::ThreadRecorder *Recorder = nullptr;
  detail::UnitState *Stopwatch = nullptr;
};

} // namespace phasetime

#endif // PHASETIME_RECORD_SPAN_H
