//===- RowTable.h - A profile from the rows of a table ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_ROWTABLE_H
#define PHASETIME_LIB_IMPORT_INPUT_ROWTABLE_H

#include "Profile/Builder.h"

#include "llvm/ADT/StringRef.h"

namespace phasetime::importer {

/// A row of an indented table.
struct IndentedRow {
  /// A row lies within the last before it that is less indented.
  size_t Indent = 0;
  std::string Name;
  std::string Group;
  uint64_t InclusiveNs = 0;
  /// Whether its time is in its siblings' too.
  bool Overlaps = false;
};

/// Sums rows by name, without any " #N".
class RowTable {
public:
  /// Adds a row whose time no other such row holds.
  void addSelf(llvm::StringRef Name, llvm::StringRef Group, uint64_t Ns,
               Figure CpuNs = {});
  /// Adds a row that overlaps others.
  void addInclusive(llvm::StringRef Name, llvm::StringRef Group, uint64_t Ns);

  /// Adds rows and their tree. A row's self time is what its children leave.
  /// Where they exceed it by more than \p SlackNs a row, they must overlap, so
  /// neither they nor it have a self time.
  /// No row may be indented by more than MaxTreeDepth.
  void addTree(const std::vector<IndentedRow> &Rows, uint64_t SlackNs);

  bool empty() const { return !Phases.size(); }

  Profile finish(const char *Source, uint64_t TotalNs) &&;

private:
  PhaseIndex intern(llvm::StringRef Name, llvm::StringRef Group);

  detail::PhaseTable Phases;
  detail::TreeBuilder Tree;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_ROWTABLE_H
