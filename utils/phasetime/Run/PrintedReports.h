//===- PrintedReports.h - The reports in a command's output -----*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_PRINTEDREPORTS_H
#define PHASETIME_UTILS_PHASETIME_RUN_PRINTEDREPORTS_H

#include "Run/Caches.h"
#include "Run/NinjaLog.h"

#include "Import/Import.h"
#include "Import/Input/CompileLines.h"

namespace phasetime::tool {

/// What the profiles that a command wrote have timed.
struct TimedWork {
  void add(const Profile &P);

  /// The source file and the total of each compile.
  std::set<std::pair<std::string, uint64_t>> Compiles;
  /// The formats whose printed reports would repeat some of that work.
  std::set<std::string> Formats;
  bool HasClang = false;
  /// Whether a clang generated no machine code, and another program did.
  bool HasBitcode = false, HasCodeGenOutsideClang = false;
};

/// Finds the reports in a command's output, and tells which are of new work and
/// what was compiled.
class PrintedReports {
public:
  /// \p Words must outlive this.
  PrintedReports(llvm::ArrayRef<std::string> Args,
                 llvm::ArrayRef<llvm::StringRef> Words);

  /// Takes one clean line; see Collector::read().
  void read(llvm::StringRef Line, Figure AtNs);

  /// Calls \p Add on the report of each compile of C or C++, and on the sum of
  /// the others. It leaves out those that a cache printed again, and those of
  /// work that is \p Timed already. Call it once.
  llvm::Error forEachNew(const TimedWork &Timed, const Caches &Cached,
                         const NinjaLogs &Ninja, importer::WarningHandler Warn,
                         llvm::function_ref<llvm::Error(const Profile &)> Add);

  /// Call this in place of that, if the reports are not wanted.
  void readAnnouncements();

  /// Returns how many compiles the output told of.
  uint64_t numAnnounced() const;
  /// Return how many compiles printed a new report, and how many printed an old
  /// one that did not come from ccache.
  uint64_t numTimed() const { return NumTimed; }
  uint64_t numReplayed() const { return NumReplayed; }

private:
  struct Report;

  struct OutputLine {
    size_t Offset;
    Figure AtNs;
  };

  /// Returns the lines from \p First to \p Last.
  llvm::StringRef text(size_t First, size_t Last) const;
  void append(llvm::StringRef Line, Figure AtNs);
  /// Keeps only the announcements of the latest lines, unless they have a
  /// report.
  void dropOutputWithoutReports();
  void eraseWhatCargoStored(const Caches &Cached);
  llvm::Expected<std::vector<Report>> findReports(const TimedWork &Timed);
  /// Returns whether parallel jobs kept some report from being named.
  bool nameSources(const TimedWork &Timed);
  void markTooQuick(llvm::ArrayRef<Report *> Reports, const NinjaLogs &Ninja);
  static void markSccacheHits(llvm::MutableArrayRef<Report> Reports,
                              const Caches &Cached);
  static void markCcacheHits(llvm::ArrayRef<Report *> Reports,
                             const Caches &Cached,
                             importer::WarningHandler Warn);

  const llvm::ArrayRef<llvm::StringRef> Words;
  importer::CompileLines Compiles;

  std::string Text;
  std::vector<OutputLine> Lines;
  /// The lines before this one are there to stay.
  size_t NumKeptLines = 0;
  uint64_t NumTimed = 0, NumReplayed = 0;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_PRINTEDREPORTS_H
