//===- Span.h - An activation that any thread may end -----------*- C++ -*-===//
//
//   phasetime::Span Linking(Link);
//   Linker.start([Linking = std::move(Linking)]() mutable { Linking.end(); });
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_RECORD_SPAN_H
#define PHASETIME_RECORD_SPAN_H

#include "phasetime/Record/Probes.h"

namespace phasetime {

namespace detail {
struct SpanSlot;
} // namespace detail

/// One activation that may end on another thread than it began on, such as an
/// asynchronous link. It runs beside the calling thread, like work handed to
/// another: it appears under the phases open when it began, takes no time from
/// them, and has nothing nested in it. It has no thread, so it has no metrics,
/// and each phase around it counts once toward its depth.
class [[nodiscard]] Span {
public:
  /// Makes a span that times nothing.
  Span() = default;
  PHASETIME_DETAIL_MUST_KEEP explicit Span(const Phase &P) : Span(P, nullptr) {}
  /// Also adds the time to \p For.
  PHASETIME_DETAIL_MUST_KEEP Span(const Phase &P, Unit &For) : Span(P, &For) {}

  Span(Span &&Other) noexcept;
  /// Ends the span that this object held.
  Span &operator=(Span &&Other) noexcept;
  ~Span() { end(); }

  /// Ends the span. Does nothing if it has ended.
  void end();

private:
  Span(const Phase &P, Unit *For);

  detail::SpanSlot *Slot = nullptr;
  detail::UnitState *Stopwatch = nullptr;
};

} // namespace phasetime

#endif // PHASETIME_RECORD_SPAN_H
