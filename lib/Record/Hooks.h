//===- Hooks.h - Calls for adapters that cannot use Scope -------*- C++ -*-===//
//
// These go with the token calls in phasetime/Record/Probes.h, which may all be
// made while nothing is being recorded, and with any value as a token.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_HOOKS_H
#define PHASETIME_LIB_RECORD_HOOKS_H

#include "phasetime/Record/Probes.h"

namespace phasetime::detail {

/// Returns a mark for unwind(): the place of the innermost open scope.
Token mark() noexcept;

/// Ends the scopes begun since \p Mark, which is no misuse. Returns false, and
/// ends none, if the scope that was marked is not open on this thread.
bool unwind(Token Mark) noexcept;

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_HOOKS_H
