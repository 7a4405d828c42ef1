//===- Stopwatches.h - C scopes that time a unit by themselves --*- C++ -*-===//
//
// A unit has a cost even when its scopes are not recorded. A C++ Scope then
// holds the unit's stopwatch. A C scope is only a number, so it names an entry
// in a table that holds the stopwatch for it. Any thread may call these.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_ADAPTERS_C_STOPWATCHES_H
#define PHASETIME_LIB_ADAPTERS_C_STOPWATCHES_H

#include "Adapters/C/Convert.h"

namespace phasetime::detail::capi {

/// Returns a scope that stands for \p T, and times \p For until it is released.
/// If the table is full, the scope only stands for \p T.
phasetime_scope holdStopwatch(detail::Token T, Unit &For);

/// Such scopes are even, and the recorder's tokens wrap to odd numbers.
inline bool mayHoldStopwatch(phasetime_scope Scope) {
  return Scope % 2 == 0 && Scope > wrapToken(detail::InactiveToken);
}

/// Returns where the token of \p Scope is kept, or null if the scope holds no
/// stopwatch.
std::atomic<detail::Token> *findHeldToken(phasetime_scope Scope);

/// Stops the stopwatch that \p Scope holds, if it holds one.
void releaseStopwatch(phasetime_scope Scope);

} // namespace phasetime::detail::capi

#endif // PHASETIME_LIB_ADAPTERS_C_STOPWATCHES_H
