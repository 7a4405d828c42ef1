//===- Import.h - Reading timing reports, ours and others' ------*- C++ -*-===//
//
// A report's format is found from its content, never from its name. An error
// or a warning about one file names it, and may quote its text.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_IMPORT_IMPORT_H
#define PHASETIME_LIB_IMPORT_IMPORT_H

#include "phasetime/Profile/Profile.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <functional>

namespace phasetime::importer {

/// Says that a file is no report at all, as opposed to a damaged one.
class NotAReport final : public llvm::ErrorInfo<NotAReport, llvm::StringError> {
public:
  static inline char ID = 0;
  using ErrorInfo::ErrorInfo;
};

/// Says that a file ends inside a report, as when its writer was stopped.
class CutOff final : public llvm::ErrorInfo<CutOff, llvm::StringError> {
public:
  static inline char ID = 0;
  using ErrorInfo::ErrorInfo;
};

/// Returns the error "Place: Cause".
template <typename Kind = llvm::StringError>
llvm::Error errorAt(const llvm::Twine &Place, const llvm::Twine &Cause) {
  return llvm::make_error<Kind>(Place + ": " + Cause,
                                llvm::inconvertibleErrorCode());
}

/// Marks \p P as partial, since it lacks \p What.
void noteCutOff(Profile &P, const llvm::Twine &What);

/// Receives one warning, without a prefix or a final newline.
using WarningHandler = llvm::function_ref<void(const llvm::Twine &)>;

/// Says whether a unit is to count. Several threads may call it at once.
using UnitFilter = std::function<bool(const UnitRecord &)>;

/// Reads the report in \p Bytes, or the sum of all that a log holds. The result
/// is canonical, and all its indices are valid. \p Name is for messages. With
/// \p Keep, the result is the sum of the units that it accepts.
llvm::Expected<Profile> readProfile(llvm::StringRef Bytes, llvm::StringRef Name,
                                    WarningHandler Warn,
                                    const UnitFilter &Keep = {});

/// Does the same for one file, or for standard input if \p Path is "-".
llvm::Expected<Profile> readProfileFile(llvm::StringRef Path,
                                        WarningHandler Warn,
                                        const UnitFilter &Keep = {});

/// Where a report stands. Those that parallel jobs printed at once overlap.
struct ReportPlace {
  /// The indices of its lines in the file. A log may end past the last line.
  size_t FirstLine, LastLine;
  /// The same, once each writer's lines have been put together.
  uint64_t Begin, End;
};

/// Says whether a report is to count.
using ReportFilter =
    llvm::function_ref<bool(const Profile &Report, ReportPlace)>;

class CompileLines;

/// Returns the sum of the reports in a command's output that \p Keep accepts,
/// which is empty if there are none. A report is that of one process, where its
/// format tells. One that is damaged gives a warning, and a partial sum.
/// \p Compiles, if given, reads the other lines.
llvm::Expected<Profile> readOutput(llvm::StringRef Text, llvm::StringRef Name,
                                   WarningHandler Warn, ReportFilter Keep,
                                   CompileLines *Compiles = nullptr);

/// Returns the row of rustc's report that \p Line ends in, or else nothing.
llvm::StringRef findRustcRow(llvm::StringRef Line);

/// Returns what messages call the file at \p Path.
llvm::StringRef displayName(llvm::StringRef Path);

/// Calls \p Visit on the path of each entry of \p Folder, and does the same in
/// each folder for which that returns true. Links to folders are not followed,
/// since they could loop, or show a file twice.
llvm::Error walkFolder(const llvm::Twine &Folder,
                       llvm::function_ref<bool(const std::string &Path)> Visit);

/// Calls \p Visit on each file that \p Folder stands for as an input: all below
/// it but the hidden ones, which may be reports that are still being written.
llvm::Error
forEachReportFile(const llvm::Twine &Folder,
                  llvm::function_ref<void(const std::string &Path)> Visit);

/// How to read many files.
struct InputOptions {
  /// The most files to read at once; 0 for one on each core.
  unsigned Jobs = 0;
  /// Whether mergeInputs() gives even a single report the form of a merge.
  bool AlwaysMerge = false;
  /// What mergeInputs() does to each report first, on the calling thread.
  std::function<void(Profile &)> Filter;
  /// Called if some of those must be left out, so that it starts again.
  std::function<void()> BeforeRereading;
  /// If set, each report is the sum of the units that this accepts.
  UnitFilter KeepUnit;
  /// A file to pass over in directories: the output, left by an earlier run.
  std::string Ignore;
  /// Told how many files are done, after each, on the calling thread.
  std::function<void(size_t Done, size_t Total)> Progress;
};

/// Returns the sum of the reports that ReportSet::read() finds, with the
/// slowest inputs, keeping only a few words for each. An input whose run
/// another holds too is left out, with a warning; see Overlaps.h. A single
/// report is returned as it is, with its timeline and its process.
llvm::Expected<Profile> mergeInputs(llvm::ArrayRef<std::string> Paths,
                                    WarningHandler Warn,
                                    const InputOptions &Options = {});

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_IMPORT_H
