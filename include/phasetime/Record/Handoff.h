//===- Handoff.h - Handing work to another thread ---------------*- C++ -*-===//
//
//   Pool.async([From = phasetime::Handoff::capture()] {
//     phasetime::Scope Task(Codegen, From);
//     emit();
//   });
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_RECORD_HANDOFF_H
#define PHASETIME_RECORD_HANDOFF_H

#include "phasetime/Record/Probes.h"

#include <memory>
#include <vector>

namespace phasetime {

namespace detail {
struct ThreadRecorder;
} // namespace detail

/// A place in the call tree, as a value that any thread may use at any later
/// time. A Scope made with it adds to the inclusive time of the phases there,
/// and never to their count or self time. Until it ends, those phases take the
/// place of its own thread's: they decide what is recursive, and scopes that
/// the thread had open elsewhere gain no time.
class Handoff {
public:
  /// Makes the top level.
  Handoff() = default;

  /// Returns the place of the calling thread's innermost scope.
  static Handoff capture();

  /// Returns the place of \p Child under this one, without entering it.
  Handoff child(const Phase &Child) const;

private:
  friend struct detail::ThreadRecorder;

  /// Outermost first; null for the top level.
  std::shared_ptr<const std::vector<uint32_t>> Path;
};

} // namespace phasetime

#endif // PHASETIME_RECORD_HANDOFF_H
