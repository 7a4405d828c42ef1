//===- Counter.h - Named counts ---------------------------------*- C++ -*-===//
//
//   static constexpr phasetime::Counter Emitted("bytes", "jit", "Code size");
//   Emitted.add(Code.size());
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_RECORD_COUNTER_H
#define PHASETIME_RECORD_COUNTER_H

#include "phasetime/Record/Phase.h"
#include "phasetime/Record/Probes.h"

namespace phasetime {
inline namespace PHASETIME_DETAIL_PROBES {

/// A named count, such as methods compiled, that works in every build type.
/// It counts only while recording, and threads share no memory to do so.
/// Declare one `static constexpr`; those with one name and group add up.
class Counter {
public:
  /// The strings must outlive this object; reports keep their own copies.
  constexpr explicit Counter(const char *Name, const char *Group = "",
                             const char *Description = "")
      : Label(Name, Group), Description(Description) {}

  /// Adds \p Amount to the count.
  void add(uint64_t Amount = 1) const {
    if (detail::probesOn())
      detail::addToCounter(Label, Description, Amount);
  }

private:
  Phase Label;
  const char *Description;
};

} // namespace PHASETIME_DETAIL_PROBES
} // namespace phasetime

#endif // PHASETIME_RECORD_COUNTER_H
