//===- RowTable.h - A profile from the rows of a table ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_ROWTABLE_H
#define PHASETIME_LIB_IMPORT_INPUT_ROWTABLE_H

#include "Profile/Builder.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace phasetime::importer {

/// A row of another tool's table.
struct TableRow {
  /// Adds the figures of \p Other.
  void add(const TableRow &Other);

  llvm::StringRef Name;
  uint64_t Ns = 0;
  /// In a tree, a row lies within the last before it that is less indented.
  size_t Indent = 0;
  /// Whether its time is in that of other rows beside or above it.
  bool IsCountedElsewhere = false;
  /// Whether the rows that came next have been cut out.
  bool PrecedesGap = false;
  Figure CpuNs = {}, MemoryBytes = {}, Instructions = {};
  /// Where Ns is a sum over threads, the elapsed time. It may be negative.
  int64_t WallNs = 0;
};

/// Returns the greater of each time.
TableRow longerOf(const TableRow &A, const TableRow &B);

/// Returns the least times in which \p Rows can have run: that of the longest
/// or, if indentation shows how they nest, that of the least indented ones.
TableRow leastTotal(llvm::ArrayRef<TableRow> Rows, bool IsIndented);

/// Sums rows by name, without any " #N".
class RowTable {
public:
  /// Adds a row whose figures no other such row holds.
  void addSelf(llvm::StringRef Group, const TableRow &Row);
  /// Adds a row that overlaps others.
  void addInclusive(llvm::StringRef Group, const TableRow &Row);

  /// Adds rows and their tree. A row's self time is what its children leave,
  /// and is unknown if some may have been cut out. Where they exceed it by more
  /// than \p SlackNs a row, the longest are taken to overlap the others. No row
  /// may be indented by more than MaxTreeDepth.
  void addTree(llvm::StringRef Group, std::vector<TableRow> Rows,
               uint64_t SlackNs);

  /// \p MemorySource says what the rows' memory counts, if they have any.
  Profile finish(const char *Source, const TableRow &Total,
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
