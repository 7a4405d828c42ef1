//===- Control.h - Reading and steering the recorder ------------*- C++ -*-===//
//
// Any thread may call these at any time, also while others are inside scopes.
// With nothing being recorded, they do nothing and return empty results.
//
//   warmUp();
//   phasetime::resetRecording();
//   run();
//   phasetime::Profile Steady = phasetime::snapshot();
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_RECORD_CONTROL_H
#define PHASETIME_RECORD_CONTROL_H

#include "phasetime/Profile/Profile.h"
#include "phasetime/Record/Phase.h"

#include <cstddef>

namespace phasetime {

/// Returns whether a Recording is switched on.
bool isRecording();

/// Returns all that has been recorded, with open scopes up to now. It stops no
/// other thread and changes nothing. See difference() to compare two.
Profile snapshot();

/// Returns one phase's figures so far. It costs as much as a snapshot.
Figures totals(const Phase &P);

/// Drops all that has been recorded, such as warm-up. Open scopes stay open and
/// gain time from now on, but are not counted again. A unit, a latency or a
/// timeline event is kept whole or not at all, by the moment that it ends.
void resetRecording();

/// Leave out of the profile all that happens, on any thread, between these two
/// calls. Scopes still track their nesting meanwhile, so they cost the same.
/// Units, subjects, latencies and events are kept whole, by their end.
/// The calls nest: recording goes on once each suspension has been resumed. A
/// call of resumeRecording() beyond those does nothing.
void suspendRecording();
void resumeRecording();

/// Switches the phases of \p Group on or off, for scopes begun from now on. The
/// time of a phase that is off goes to the scope around it.
void setGroupEnabled(std::string_view Group, bool Enabled);

/// Names the calling thread in reports, in place of the system's name for it.
void setThreadName(std::string_view Name);

/// For the host's allocator or arena to call: charges \p Bytes to the innermost
/// scope, under Metric::Memory. It never allocates or locks. If it is never
/// called, that metric counts the pages that each phase touched first.
void noteAllocation(size_t Bytes) noexcept;

/// Describes what the calling thread is doing, as in "while compiling f, in
/// optimize > GVNPass". Writes at most \p Size bytes, the closing null
/// included, and returns the length: 0 outside any scope. Safe in a signal
/// handler.
size_t describeOpenScopes(char *Buffer, size_t Size) noexcept;

} // namespace phasetime

#endif // PHASETIME_RECORD_CONTROL_H
