//===- RowTable.h - A profile from the rows of a table ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_ROWTABLE_H
#define PHASETIME_LIB_IMPORT_INPUT_ROWTABLE_H

#include "Profile/Builder.h"

#include "llvm/ADT/StringRef.h"

namespace phasetime::importer {

/// A row of a table that does not show which row lies within which.
struct FlatRow {
  llvm::StringRef Name;
  uint64_t Ns = 0;
  Figure CpuNs = {};
  Figure MemoryBytes = {};
  Figure Instructions = {};

  /// Adds the figures of \p Other.
  void add(const FlatRow &Other);
};

/// A row of an indented table.
struct IndentedRow {
  /// A row lies within the last before it that is less indented.
  size_t Indent = 0;
  llvm::StringRef Name;
  uint64_t InclusiveNs = 0;
  /// Whether its time is in that of other rows beside or above it.
  bool Overlaps = false;
  /// Whether the rows that came next have been cut out.
  bool PrecedesGap = false;
};

/// Sums rows by name, without any " #N".
class RowTable {
public:
  /// Adds a row whose figures no other such row holds.
  void addSelf(llvm::StringRef Group, const FlatRow &Row);
  /// Adds a row that overlaps others.
  void addInclusive(llvm::StringRef Group, const FlatRow &Row);

  /// Adds rows and their tree. A row's self time is what its children leave,
  /// and is unknown if some may have been cut out. Where they exceed it by more
  /// than \p SlackNs a row, the longest are taken to overlap the others. No row
  /// may be indented by more than MaxTreeDepth.
  void addTree(llvm::StringRef Group, std::vector<IndentedRow> Rows,
               uint64_t SlackNs);

  /// \p MemorySource says what the rows' memory counts, if they have any.
  Profile finish(const char *Source, const FlatRow &Total,
                 const char *MemorySource = "") &&;

private:
  PhaseIndex intern(llvm::StringRef Name, llvm::StringRef Group);

  detail::PhaseTable Phases;
  detail::TreeBuilder Tree;
  bool HasMemory = false;
  /// Whether a row follows a gap, and so may have any parent.
  bool TreeIsUnsure = false;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_ROWTABLE_H
