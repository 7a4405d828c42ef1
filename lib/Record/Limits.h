//===- Limits.h - Caps on what the recorder keeps ---------------*- C++ -*-===//
//
// What is past one of these goes to a row named OverflowName or, in a tree, to
// a leaf named DeeperName, so totals still add up. A subject past its cap is
// part of the one around it.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_LIMITS_H
#define PHASETIME_LIB_RECORD_LIMITS_H

#include "Profile/UTF8.h"
#include <cstddef>
#include <cstdint>

namespace phasetime::detail::limits {

/// Distinct phases and counters in a process, and the bytes of their names.
inline constexpr uint32_t Names = 1 << 18;
inline constexpr size_t NameStorage = 64 << 20;
/// Bytes in the name of a phase, group, unit or file, and of a thread. A longer
/// one is cut between two characters.
inline constexpr size_t NameLength = 16 << 10;
inline constexpr size_t ThreadNameLength = 63;
/// Bytes in a unit's reason, and in each label of a timeline event.
inline constexpr size_t DetailLength = 1024;
/// Bytes in the kind, the name or the file of a subject.
inline constexpr size_t SubjectLength = 4096;

/// The trees of all exited threads may hold this many times the nodes of one.
inline constexpr size_t ExitedTrees = 4;
/// Distinct phases on one path. Recursion does not lengthen a path.
inline constexpr uint32_t PathLength = 4096;
/// Scopes, and subjects, open on one thread.
inline constexpr size_t OpenScopes = 1 << 22;
inline constexpr size_t OpenSubjects = (1 << 16) - 1;
/// Open scopes that a snapshot lists for one thread.
inline constexpr size_t ListedScopes = 256;

/// Live threads, and names of exited threads, that get a record of their own.
inline constexpr size_t ListedThreads = 1024;

} // namespace phasetime::detail::limits

#endif // PHASETIME_LIB_RECORD_LIMITS_H
