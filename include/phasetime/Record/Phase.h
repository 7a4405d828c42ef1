//===- Phase.h - A named kind of work ---------------------------*- C++ -*-===//
//
//   static constexpr phasetime::Phase Parse("parse", "front end");
//   const phasetime::Phase &Pass = phasetime::Phase::get(PassName);
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_RECORD_PHASE_H
#define PHASETIME_RECORD_PHASE_H

#include <atomic>
#include <cstdint>
#include <string_view>

namespace phasetime {

namespace detail {
class Names;
} // namespace detail

/// A named kind of work. A phase is its group and name, so objects that give
/// the same pair share their figures. Declare one `static constexpr`, which
/// needs no constructor, or ask get() for one.
class Phase {
public:
  /// The strings must outlive this object; reports keep their own copies.
  constexpr explicit Phase(const char *Name, const char *Group = "")
      : Name(Name), Group(Group) {}
  Phase(const Phase &) = delete;
  Phase &operator=(const Phase &) = delete;

  /// Returns a phase named at run time, which lives as long as the process.
  /// Takes no lock unless the phase is new.
  static const Phase &get(std::string_view Name, std::string_view Group = {});

  /// Returns how many activations of this phase are open on the calling
  /// thread; 0 when nothing is being recorded.
  unsigned depth() const;

private:
  friend class detail::Names;

  /// 0 until first use.
  mutable std::atomic<uint32_t> Id{0};
  /// Remembers whether the group is on.
  mutable std::atomic<uint32_t> Verdict{0};
  const char *Name;
  const char *Group;
};

} // namespace phasetime

#endif // PHASETIME_RECORD_PHASE_H
