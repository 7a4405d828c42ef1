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

/// Appends the subjects to \p Into, which must then be canonicalized. Leaves
/// out those in the hands of a thread that has been stopped.
void collectSubjects(Profile &Into);

/// Returns a number that clearSubjects() changes.
uint64_t subjectGeneration() noexcept;

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_SUBJECTS_SUBJECTS_H
