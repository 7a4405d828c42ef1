//===- LLVMTimers.h - What LLVM's timer groups mean -------------*- C++ -*-===//
//
// LLVM prints its groups of timers side by side, though some run within others:
//
//   frontend, clang          a whole compile
//     irparse                reading IR
//     pass                   the passes of either pass manager
//       analysis             the analyses that they asked for
//       sdag                 the steps of instruction selection
//       regalloc, dwarf      parts of two other passes
//
// For Swift, swift-frontend is a whole compile, and the rows of swift nest.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_IMPORT_FORMATS_LLVMTIMERS_H
#define PHASETIME_LIB_IMPORT_FORMATS_LLVMTIMERS_H

#include "Import/Formats.h"

namespace phasetime::importer {

/// The groups and the rows that only these readers know.
inline constexpr llvm::StringLiteral RegisterGroup = "regalloc";
inline constexpr llvm::StringLiteral DwarfGroup = "dwarf";
inline constexpr llvm::StringLiteral IRParseGroup = "irparse";
inline constexpr llvm::StringLiteral SwiftGroup = "swift";
inline constexpr llvm::StringLiteral SwiftCompileGroup = "swift-frontend";
inline constexpr llvm::StringLiteral FrontEndRow = "Front end";
inline constexpr llvm::StringLiteral BackEndRow = "Code Generation Time";

struct TimerTable {
  /// The group's name in LLVM's JSON or, for one of a host's own, its title.
  llvm::StringRef Group;
  llvm::ArrayRef<TableRow> Rows;
  TableRow Total;
  /// Whether dots stand around its title, as up to LLVM 15.
  bool HasDottedTitle = false;
};

/// Sums the tables of one process or, if parallel jobs mixed theirs, of many.
class LLVMTimers {
public:
  /// Returns whether \p Next, if printed next, is from another process.
  bool endsBefore(const TimerTable &Next) const;
  void add(const TimerTable &Table);

  /// Returns the time of the passes, if they ran in no known program.
  uint64_t hostlessNs() const;
  /// \p IsPartial says that rows or tables are missing.
  Profile finish(bool IsPartial) &&;

private:
  TableRow partsOfCompiles() const;

  RowTable Rows;
  std::set<std::string> Sources;
  /// The time of whole compiles, and that of each other group.
  TableRow Compiles;
  llvm::StringMap<TableRow> Groups;
  /// Up to clang 19, the name of the one row, which is of the whole compile.
  llvm::StringRef FrontEndName;
  TableRow IRGeneration;
  /// The number of tables of whole compiles, and of clang's back end.
  unsigned NumCompiles = 0, NumBackEnds = 0;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_FORMATS_LLVMTIMERS_H
