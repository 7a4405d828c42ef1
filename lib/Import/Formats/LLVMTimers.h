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
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_IMPORT_FORMATS_LLVMTIMERS_H
#define PHASETIME_LIB_IMPORT_FORMATS_LLVMTIMERS_H

#include "Import/Input/RowTable.h"

#include "llvm/ADT/StringMap.h"

namespace phasetime::importer {

struct TimerTable {
  /// The group's name in LLVM's JSON or, for one of a host's own, its title.
  llvm::StringRef Group;
  std::vector<FlatRow> Rows;
  uint64_t TotalNs = 0;
  /// Whether it may be from LLVM 15 or before, whose new pass manager timed
  /// passes inclusively.
  bool MayBeOld = false;
};

/// Sums the tables of any number of runs, given in the order they were printed.
class LLVMTimers {
public:
  void add(const TimerTable &Table);
  /// Adds all the tables of one run, in any order.
  void addRun(std::vector<TimerTable> Tables);
  /// Says that jobs printed at once, so any table may be part of a compile.
  void distrustOrder() { InOrder = false; }
  /// Returns the time of the passes that ran in no known program.
  uint64_t hostlessNs() const;
  Profile finish() &&;

private:
  /// The time in each group, over tables that may overlap.
  using GroupTimes = llvm::StringMap<uint64_t>;

  void addToTotal(llvm::StringRef Group, uint64_t Ns);

  RowTable Rows;
  std::set<std::string> Sources;
  /// The tables since the last that ends a run.
  GroupTimes Open;
  /// The total of the runs of opt and llc.
  uint64_t ToolsNs = 0;
  /// The total of the runs of clang, and their other tables.
  uint64_t CompilesNs = 0;
  GroupTimes InCompiles;
  bool InOrder = true;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_FORMATS_LLVMTIMERS_H
