//===- Subject.h - What the time was spent on -------------------*- C++ -*-===//
//
// A phase says what kind of work was done. A subject says what it was done to:
// a header, a script, a query. The profile sums subjects by kind and name.
//
//   void load(const std::string &Path) {
//     phasetime::SubjectScope On("script", Path);
//     parse(Path);
//     compile(Path);
//   }
//
// A profile lists the slowest subjects of each kind, and sums the rest in one
// row. With nothing being recorded, these calls do nothing.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_RECORD_SUBJECT_H
#define PHASETIME_RECORD_SUBJECT_H

#include "phasetime/Record/Probes.h"

#include <utility>

namespace phasetime {

namespace detail {
/// Returns 0 if the subject is not timed.
uint64_t enterSubject(std::string_view Kind, std::string_view Name) noexcept;
/// Does nothing unless \p Id is that of a subject open on the calling thread.
void leaveSubject(uint64_t Id) noexcept;
} // namespace detail

/// Adds \p Count activations that the host has timed itself, and their summed
/// times, to a subject. A host whose names are costly to make can keep its own
/// totals, and then name only the slowest. An empty \p Name stands for the
/// rest, and \p InclusiveNs is then the most that one of them can have taken.
void addSubject(std::string_view Kind, std::string_view Name, uint64_t Count,
                uint64_t SelfNs, uint64_t InclusiveNs) noexcept;
/// Does the same for a subject that is local to \p File, as a static function
/// is. Subjects of its name in other files have rows of their own.
void addSubject(std::string_view Kind, std::string_view Name,
                std::string_view File, uint64_t Count, uint64_t SelfNs,
                uint64_t InclusiveNs) noexcept;

inline namespace PHASETIME_DETAIL_PROBES {

/// Charges the time for which it lives, waits included, to one subject. Self
/// time leaves out the subjects of the same kind inside it, and inclusive time
/// counts recursion once. Subject scopes nest with each other, and need not
/// nest with the scopes of phases. But a Scope that is skipped, as by longjmp,
/// ends the subjects that began in it.
///
/// It belongs to its thread, and does not follow a Fiber. It is counted when it
/// ends, unless the recording is then suspended or was reset since it began.
class [[nodiscard]] SubjectScope {
public:
  /// Copies both strings. \p Kind is one of a few words.
  [[nodiscard]] SubjectScope(std::string_view Kind, std::string_view Name)
      : Id(detail::probesOn() ? detail::enterSubject(Kind, Name) : 0) {}
  SubjectScope(SubjectScope &&Other) noexcept
      : Id(std::exchange(Other.Id, 0)) {}
  SubjectScope &operator=(SubjectScope &&) = delete;
  ~SubjectScope() { end(); }

  /// Ends this scope early, and any left open inside it. Does nothing if it has
  /// ended.
  void end() {
    if (detail::CompiledIn && Id)
      detail::leaveSubject(std::exchange(Id, 0));
  }

private:
  uint64_t Id;
};

} // namespace PHASETIME_DETAIL_PROBES
} // namespace phasetime

#endif // PHASETIME_RECORD_SUBJECT_H
