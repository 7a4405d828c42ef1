//===- Scope.h - Timing a phase ---------------------------------*- C++ -*-===//
//
//   void parse() {
//     PHASETIME_SCOPE("parse");
//     ...
//   }
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_RECORD_SCOPE_H
#define PHASETIME_RECORD_SCOPE_H

#include "phasetime/Record/Phase.h"
#include "phasetime/Record/Probes.h"

#include <utility>

/// Times the rest of the enclosing block. Takes a constant name and,
/// optionally, a constant group. Use Scope itself for a name made at run time.
#define PHASETIME_SCOPE(...) PHASETIME_DETAIL_SCOPE(__COUNTER__, __VA_ARGS__)

#define PHASETIME_DETAIL_JOIN(A, B) A##B
#define PHASETIME_DETAIL_SCOPE(N, ...)                                         \
  static constexpr ::phasetime::Phase PHASETIME_DETAIL_JOIN(TimedPhase,        \
                                                            N){__VA_ARGS__};   \
  ::phasetime::Scope PHASETIME_DETAIL_JOIN(TimedScope, N)(                     \
      PHASETIME_DETAIL_JOIN(TimedPhase, N))

namespace phasetime {
inline namespace PHASETIME_DETAIL_PROBES {

/// One activation of a phase. Scopes nest, and may recurse to any depth. A
/// scope ends on the thread, or in the Fiber, where it began; for work that
/// does not, use a Span. Ending a scope also ends any left open inside it, and
/// the report counts those as misuse.
class [[nodiscard]] Scope {
public:
  /// Makes a scope that times nothing.
  Scope() = default;

  PHASETIME_DETAIL_MUST_KEEP
  PHASETIME_DETAIL_INLINE explicit Scope(const Phase &P) : Id(begin(P)) {}

  /// Looks the phase up by name, but only while recording.
  PHASETIME_DETAIL_MUST_KEEP explicit Scope(std::string_view Name,
                                            std::string_view Group = {})
      : Id(detail::probesOn() ? detail::enter(Name, Group)
                              : detail::UntimedToken) {}

  /// Also adds the time to \p For, less that of other units' scopes inside.
  PHASETIME_DETAIL_MUST_KEEP Scope(const Phase &P, Unit &For)
      : Scope(P, nullptr, &For) {}

  /// Appears under the phases that were open where \p From was captured.
  PHASETIME_DETAIL_MUST_KEEP Scope(const Phase &P, const Handoff &From)
      : Scope(P, &From, nullptr) {}
  PHASETIME_DETAIL_MUST_KEEP Scope(const Phase &P, const Handoff &From,
                                   Unit &For)
      : Scope(P, &From, &For) {}

  Scope(Scope &&Other) noexcept
      : Id(std::exchange(Other.Id, detail::InactiveToken)),
        Stopwatch(std::exchange(Other.Stopwatch, nullptr)) {}
  /// Not assignable: `S = Scope(P)` would begin P before ending S. Use
  /// switchTo(), or std::optional.
  Scope &operator=(Scope &&) = delete;

  PHASETIME_DETAIL_INLINE ~Scope() { end(); }

  /// Ends the scope early. Does nothing if it has ended.
  PHASETIME_DETAIL_INLINE void end() {
    detail::Token T = std::exchange(Id, detail::InactiveToken);
    if (isTimed(T) || (T == detail::UntimedToken && detail::probesOn()))
      detail::leave(T);
    if (Stopwatch)
      detail::stopStopwatch(std::exchange(Stopwatch, nullptr));
  }

  /// Ends this activation and begins one of \p Next in its place, for the same
  /// unit, with one clock read. If the scope has ended, it just begins one.
  void switchTo(const Phase &Next) {
    if (isTimed(Id) || detail::probesOn())
      Id = detail::switchTo(Id, Next);
  }

  /// Stops this activation's clocks until resume(), to wait for a lock or I/O.
  /// Enclosing scopes keep gaining inclusive time, and a scope begun meanwhile
  /// is timed as usual. Repeating either call does nothing.
  void suspend() {
    if (isTimed(Id))
      detail::setSuspended(Id, true);
  }
  void resume() {
    if (isTimed(Id))
      detail::setSuspended(Id, false);
  }

  /// Labels this activation in the timeline with the string that \p Compute
  /// returns. Calls it only if a timeline is being recorded.
  template <typename Fn> void setDetail(Fn &&Compute) {
    if (isTimed(Id) && detail::wantsDetail())
      detail::setDetail(Id, Compute());
  }

private:
  Scope(const Phase &P, const Handoff *From, Unit *For)
      : Id(detail::probesOn() ? detail::enter(P, From, For)
                              : detail::UntimedToken),
        Stopwatch(For && !isTimed(Id) ? detail::startStopwatch(*For)
                                      : nullptr) {}

  PHASETIME_DETAIL_INLINE static detail::Token begin(const Phase &P) {
    uint32_t Current = detail::currentEpoch();
    if (!Current)
      return detail::UntimedToken;
    uint32_t Verdict = detail::verdictOn(P);
    if (PHASETIME_DETAIL_LIKELY(Verdict == Current))
      return detail::enterShown(P, Current);
    return Verdict == ~Current ? detail::InactiveToken : detail::enter(P);
  }

  static bool isTimed(detail::Token T) {
    return detail::CompiledIn && detail::namesScope(T);
  }

  detail::Token Id = detail::InactiveToken;
  detail::UnitState *Stopwatch = nullptr;
};

/// Suspends the calling thread's innermost scope, if it has one, for the life
/// of this object. It suits a lock or I/O wrapper that cannot see that scope.
class [[nodiscard]] Suspension {
public:
  PHASETIME_DETAIL_MUST_KEEP Suspension()
      : Id(detail::probesOn() ? detail::suspendInnermost()
                              : detail::InactiveToken) {}
  Suspension(const Suspension &) = delete;
  Suspension &operator=(const Suspension &) = delete;
  ~Suspension() {
    if (Id != detail::InactiveToken)
      detail::setSuspended(Id, false);
  }

private:
  detail::Token Id;
};

} // namespace PHASETIME_DETAIL_PROBES
} // namespace phasetime

#endif // PHASETIME_RECORD_SCOPE_H
