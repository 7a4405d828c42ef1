//===- Subjects.h - The subjects of the running recording -------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_SUBJECTS_SUBJECTS_H
#define PHASETIME_LIB_RECORD_SUBJECTS_SUBJECTS_H

#include "phasetime/Profile/Profile.h"

namespace phasetime::detail {

/// Forgets all subjects, open ones included. Takes no lock and frees nothing,
/// so it is safe in the child of a fork.
void clearSubjects() noexcept;

/// While suspended, the subjects that end are not counted.
void setSubjectsSuspended(bool Suspended) noexcept;

/// Appends the subjects to \p Into, which must then be canonicalized. If a
/// thread was stopped while it added a subject, this gives up on that thread's
/// table after a fraction of a second, and marks the profile as partial.
void collectSubjects(Profile &Into);

/// Returns a number that clearSubjects() changes.
uint64_t subjectGeneration() noexcept;

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_SUBJECTS_SUBJECTS_H
