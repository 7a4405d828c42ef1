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

class Phase;

namespace detail {
class Names;
inline uint32_t verdictOn(const Phase &P);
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
  friend uint32_t detail::verdictOn(const Phase &P);

  /// 0 until first use.
  mutable std::atomic<uint32_t> Id{0};
  /// The last epoch in which its group was found to be on, or the complement of
  /// the last in which it was found to be off.
  mutable std::atomic<uint32_t> Verdict{0};
  const char *Name;
  const char *Group;
};

inline uint32_t detail::verdictOn(const Phase &P) {
  return P.Verdict.load(std::memory_order_relaxed);
}

} // namespace phasetime

#endif // PHASETIME_RECORD_PHASE_H
