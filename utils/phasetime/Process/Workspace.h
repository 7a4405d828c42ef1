//===- Workspace.h - A scratch folder, and child processes ------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_PROCESS_WORKSPACE_H
#define PHASETIME_UTILS_PHASETIME_PROCESS_WORKSPACE_H

#include "Process/Child.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem.h"

#include <optional>

namespace phasetime::tool {

/// Runs programs beside a temporary folder. While it exists, a signal to end
/// the tool is put off until the child is gone and the folder is removed, so
/// there may be only one at a time.
class Workspace {
public:
  ~Workspace();

  /// Makes the folder. It must succeed before anything else is called.
  llvm::Error open();

  /// Returns the absolute path of \p Name in the folder.
  std::string path(const llvm::Twine &Name) const;
  /// Returns the same, after making it an empty folder.
  llvm::Expected<std::string> freshFolder(const llvm::Twine &Name) const;
  /// Lets any user write in \p Path, a folder in this one. Only those that are
  /// told its path can find it.
  llvm::Error share(const std::string &Path) const;

  /// Returns the folder that holds it all, for ChildOptions::Scratch.
  const std::string &outerPath() const { return Outer; }
  /// Leaves it to a supervisor to remove that folder.
  void giveUp() { Outer.clear(); }

  DeferredSignals &signals() { return Signals; }

  /// Runs a program in the background, with all its output in outputPath(). A
  /// failure is an error that begins with \p What and quotes the end of the
  /// output. To be killed at the limit is no failure.
  llvm::Expected<ChildResult> run(ChildOptions Options,
                                  const llvm::Twine &What);

  std::string outputPath() const { return path("output"); }
  /// Returns the last lines that the last program wrote, to end a message with.
  std::string quoteOutput() const;

private:
  DeferredSignals Signals;
  /// Anyone can see the outer folder's name, but not that of the one inside.
  std::string Outer, Folder;
};

/// Returns the paths of what the folder \p Path holds, in order.
std::vector<std::string> listFolder(const llvm::Twine &Path);
/// Returns those of its names that are numbers.
std::vector<int> listNumbers(const llvm::Twine &Path);

/// Calls \p Visit on the path and the time stamp of each file below \p Folder,
/// but not below the folders that have one of the names \p Skipped.
void forEachFileBelow(
    const llvm::Twine &Folder, llvm::ArrayRef<llvm::StringRef> Skipped,
    llvm::function_ref<void(const std::string &, llvm::sys::TimePoint<>)>
        Visit);

/// What changes when a file is written or replaced.
using FileVersion =
    std::tuple<llvm::sys::fs::UniqueID, llvm::sys::TimePoint<>, uint64_t>;
/// Returns nothing unless \p Path is a regular file.
std::optional<FileVersion> versionOfFile(const llvm::Twine &Path);

/// Makes the folder that --keep names, or fails if it has something in it.
llvm::Error makeKeptFolder(const llvm::Twine &Path);

/// Returns the contents of a file, unless it cannot be read.
std::optional<std::string> readIfPresent(const llvm::Twine &Path);

/// Returns \p Word as one word for a shell, or for PHASETIME_OPTIONS.
std::string shellQuote(llvm::StringRef Word);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_PROCESS_WORKSPACE_H
