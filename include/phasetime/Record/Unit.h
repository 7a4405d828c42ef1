//===- Unit.h - One piece of work, such as a compile ------------*- C++ -*-===//
//
//   phasetime::Unit Method(Name, "baseline");
//   {
//     phasetime::Scope Work(Compile, Method);
//     compile();
//   }
//   Method.finish();
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_RECORD_UNIT_H
#define PHASETIME_RECORD_UNIT_H

#include "phasetime/Profile/Outcome.h"
#include "phasetime/Record/Probes.h"

#include <chrono>

namespace phasetime {

/// One piece of work, such as the compilation of a function. It adds up the
/// time of every scope that is opened for it, on any thread, until it is
/// finished. Reports give the latency of each kind of unit, and name the
/// slowest units with the phases that took their time.
class Unit {
public:
  /// Copies both strings. \p Kind is one of a few, such as a JIT's tiers.
  explicit Unit(std::string_view Name, std::string_view Kind = "function");
  Unit(Unit &&Other) noexcept;
  /// Abandons the unit that this object held, unless it was finished.
  Unit &operator=(Unit &&Other) noexcept;
  /// Finishes the unit as abandoned, unless it was finished.
  ~Unit();

  /// Set the sizes before and after: bytecodes, instructions or code bytes.
  void setInputSize(uint64_t Size);
  void setOutputSize(uint64_t Size);
  /// Sets how long the unit waited for a thread. That is no part of its cost.
  void setQueueWait(std::chrono::nanoseconds Wait);
  /// Names the source file that it came from.
  void setFile(std::string_view Path);

  /// Counts the unit in the profile and returns its cost. Scopes that are open
  /// on the calling thread count up to now; after that it gains no more time.
  /// Only the first call has any effect.
  std::chrono::nanoseconds finish(Outcome Result = Outcome::Succeeded);
  /// Also says why it ended so. Reports sum counts and wasted time by reason,
  /// so give one of a few, such as "too large".
  std::chrono::nanoseconds finish(Outcome Result, std::string_view Reason);

  /// Returns the time gathered so far, suspended time included. With nothing
  /// being recorded this still works, as the time for which any of its scopes
  /// was open.
  std::chrono::nanoseconds cost() const;

private:
  friend class detail::UnitState;

  /// Null if moved from, or if memory ran out.
  detail::UnitState *State;
};

} // namespace phasetime

#endif // PHASETIME_RECORD_UNIT_H
