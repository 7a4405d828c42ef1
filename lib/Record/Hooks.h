//===- Hooks.h - Calls for adapters that cannot use Scope -------*- C++ -*-===//
//
// These go with the token calls in phasetime/Record/Probes.h, which may all be
// made while nothing is being recorded, and with any value as a token.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_HOOKS_H
#define PHASETIME_LIB_RECORD_HOOKS_H

#include "phasetime/Profile/Outcome.h"
#include "phasetime/Record/Probes.h"

#include <optional>

namespace phasetime::detail {

/// Returns a mark for unwind(): a place among the open scopes and subjects.
uint64_t mark() noexcept;

/// Ends the scopes and the subjects begun since \p Mark, which is no misuse.
/// Returns false, and ends none, if the scope that was innermost at the mark is
/// not open on this thread.
bool unwind(uint64_t Mark) noexcept;

/// Returns the time since the recording began, less that for which the calling
/// thread was preempted, or 0 if there is none. It does not move the step
/// clock.
uint64_t recordingNowNs() noexcept;

/// Does what Unit::finish() does. Returns false if another call did it first.
bool finishUnit(Unit &U, Outcome Result, std::string_view Reason) noexcept;

/// Returns the time that reports give a finished unit. Unlike its cost, that
/// leaves out the groups that are off, and is absent if it had no others.
std::optional<uint64_t> reportedNs(const Unit &Finished) noexcept;

/// Returns whether a recording is running, with this group switched on.
bool isGroupEnabled(std::string_view Group) noexcept;

/// Sets Profile::SourceFile for the running recording.
void setSourceFile(std::string_view Path) noexcept;

/// Adds to Profile::Notes, unless the running recording has this note already.
void addNote(std::string_view Label, std::string_view Text) noexcept;

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_HOOKS_H
