//===- Convert.h - Values as the C API passes them --------------*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_C_CONVERT_H
#define PHASETIME_LIB_ADAPTERS_C_CONVERT_H

#include "Record/Support.h"
#include "phasetime/Adapters/CAPI.h"
#include "phasetime/Record/Handoff.h"
#include "phasetime/Record/Phase.h"
#include "phasetime/Record/Unit.h"

#include <optional>

struct phasetime_unit : phasetime::Unit {
  using Unit::Unit;
};
struct phasetime_handoff : phasetime::Handoff {};

namespace phasetime::detail::capi {

inline const Phase &unwrap(const phasetime_phase *P) {
  return *reinterpret_cast<const Phase *>(P);
}

inline const char *orEmpty(const char *Text) { return Text ? Text : ""; }

inline phasetime_status inOrder(bool Fits) {
  return Fits ? PHASETIME_OK : PHASETIME_BAD_ORDER;
}

/// Runs \p Act, unless the \p Required argument is null.
template <typename T, typename Fn>
phasetime_status ifGiven(T Required, Fn Act) {
  if (!Required)
    return PHASETIME_BAD_ARGUMENT;
  Act();
  return PHASETIME_OK;
}

/// Returns what \p Make does, or null if memory runs out: C cannot catch.
template <typename Fn> auto orNull(Fn Make) {
  decltype(Make()) Made = nullptr;
  detail::tryAllocating([&] { Made = Make(); });
  return Made;
}

/// Returns what \p Act does, or UNAVAILABLE if memory runs out.
template <typename Fn> phasetime_status orUnavailable(Fn Act) {
  phasetime_status Status = PHASETIME_UNAVAILABLE;
  detail::tryAllocating([&] { Status = Act(); });
  return Status;
}

/// Stores a figure, if the caller wants it.
inline void give(uint64_t *Result, std::optional<uint64_t> Value) {
  if (Result)
    *Result = Value.value_or(PHASETIME_ABSENT);
}

} // namespace phasetime::detail::capi

#endif // PHASETIME_LIB_ADAPTERS_C_CONVERT_H
