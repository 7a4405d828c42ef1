//===- ReportSet.h - The reports in many files ------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_REPORTSET_H
#define PHASETIME_LIB_IMPORT_REPORTSET_H

#include "Import/Overlaps.h"

namespace phasetime::importer {

/// Reads files in parallel, and can read them again, keeping only a few words
/// for each. Visitors and warnings come in input order, on the calling thread.
class ReportSet {
public:
  /// \p Index counts the reports of the first reading.
  using Visitor =
      llvm::function_ref<void(size_t Index, llvm::StringRef Path, Profile P)>;

  explicit ReportSet(InputOptions Options = {}) : Options(std::move(Options)) {}

  /// Calls \p Visit on each report that \p Paths name. A directory stands for
  /// the files that forEachReportFile() finds, in name order. Of those, any
  /// that is no report or was cut off is left out with a warning. Stops at the
  /// first other bad file; a directory with no report is one. \p WillReadAgain
  /// says that readAgain() will be called even if no report is left out.
  llvm::Error read(llvm::ArrayRef<std::string> Paths, WarningHandler Warn,
                   Visitor Visit, bool WillReadAgain = false);

  /// Leaves out each report whose run another holds too; see Overlaps.h.
  llvm::Error dropOverlaps(WarningHandler Warn) {
    return findOverlaps(Holders, Warn);
  }

  size_t size() const { return Holders.size(); }
  bool isDropped(size_t Index) const { return Holders[Index].Replacement; }

  /// Calls \p Visit on the reports that were not dropped, with no warning.
  llvm::Error readAgain(Visitor Visit) const;

  /// Returns the files that were cut off.
  llvm::ArrayRef<std::string> cutOff() const { return CutOffPaths; }

private:
  InputOptions Options;
  std::vector<RunHolder> Holders;
  /// By index, the reports that are not to be read again, as a pipe cannot be.
  std::map<size_t, Profile> Kept;
  std::vector<std::string> CutOffPaths;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_REPORTSET_H
