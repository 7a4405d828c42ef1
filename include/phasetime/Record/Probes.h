//===- Probes.h - What the inline probes call -------------------*- C++ -*-===//
//
// Nothing here is for hosts to call.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_RECORD_PROBES_H
#define PHASETIME_RECORD_PROBES_H

#include <atomic>
#include <cstdint>
#include <string_view>

// With PHASETIME_DISABLE defined, scopes and counters compile to nothing. The
// two versions live in different inline namespaces, so a program may mix them.
#ifdef PHASETIME_DISABLE
#define PHASETIME_DETAIL_PROBES compiled_out
#else
#define PHASETIME_DETAIL_PROBES compiled_in
#endif

// Marks a constructor, so that `Scope("parse");` draws a warning. GCC before 10
// would warn of the attribute itself.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 10
#define PHASETIME_DETAIL_MUST_KEEP
#else
#define PHASETIME_DETAIL_MUST_KEEP [[nodiscard]]
#endif

// Left to itself, a compiler calls a scope's few tests instead of inlining
// them.
#ifdef __GNUC__
#define PHASETIME_DETAIL_INLINE [[gnu::always_inline]]
#define PHASETIME_DETAIL_LIKELY(Condition) __builtin_expect(Condition, true)
#else
#define PHASETIME_DETAIL_INLINE
#define PHASETIME_DETAIL_LIKELY(Condition) (Condition)
#endif

namespace phasetime {

class Handoff;
class Phase;
class Unit;

namespace detail {

class UnitState;

/// Identifies one activation. It points to nothing, so a stale one is harmless.
using Token = uint64_t;
/// The scope began while nothing was being recorded.
inline constexpr Token UntimedToken = 0;
/// The scope has ended, or was filtered out.
inline constexpr Token InactiveToken = 1;
constexpr bool namesScope(Token T) { return T > InactiveToken; }

/// 0 while nothing is being recorded; changes when threads must look again at
/// what to record.
extern std::atomic<uint32_t> Epoch;

Token enter(const Phase &P) noexcept;
/// Does the same for a phase whose group is known to be on in epoch \p Current.
Token enterShown(const Phase &P, uint32_t Current) noexcept;
Token enter(std::string_view Name, std::string_view Group) noexcept;
/// \p From and \p For may each be null.
Token enter(const Phase &P, const Handoff *From, Unit *For) noexcept;
Token switchTo(Token T, const Phase &P) noexcept;
/// These return false if the call was counted as misuse.
bool leave(Token T) noexcept;
bool setSuspended(Token T, bool Suspended) noexcept;
/// Returns InactiveToken if there is no open scope, or it is already suspended.
Token suspendInnermost() noexcept;

bool wantsDetail() noexcept;
void setDetail(Token T, std::string_view Text) noexcept;

/// Time a unit while nothing is being recorded. stopStopwatch() takes what
/// startStopwatch() returned, unless that was null.
UnitState *startStopwatch(Unit &U) noexcept;
void stopStopwatch(UnitState *State) noexcept;

/// \p Name is the counter's or the gauge's name and group.
void addToCounter(const Phase &Name, const char *Description,
                  uint64_t Amount) noexcept;
void setGauge(const Phase &Name, const char *Description,
              uint64_t Value) noexcept;

inline namespace PHASETIME_DETAIL_PROBES {
#ifdef PHASETIME_DISABLE
inline constexpr bool CompiledIn = false;
#else
inline constexpr bool CompiledIn = true;
#endif

inline uint32_t currentEpoch() {
  return CompiledIn ? Epoch.load(std::memory_order_relaxed) : 0;
}
inline bool probesOn() { return currentEpoch(); }
} // namespace PHASETIME_DETAIL_PROBES

} // namespace detail
} // namespace phasetime

#endif // PHASETIME_RECORD_PROBES_H
