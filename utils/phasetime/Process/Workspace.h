//===- Workspace.h - A scratch folder, and child processes ------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_PROCESS_WORKSPACE_H
#define PHASETIME_UTILS_PHASETIME_PROCESS_WORKSPACE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <csignal>
#include <map>

namespace phasetime::tool {

using Deadline = std::chrono::steady_clock::time_point;

/// Runs programs beside a temporary folder. While it exists, a signal to end
/// the tool is put off until the child is gone and the folder is removed, so
/// there may be only one at a time.
class Workspace {
public:
  static llvm::Expected<std::unique_ptr<Workspace>> create();
  ~Workspace();
  Workspace(const Workspace &) = delete;
  Workspace &operator=(const Workspace &) = delete;

  /// Returns the absolute path of \p Name in the folder.
  std::string path(const llvm::Twine &Name) const;
  /// Returns the same, after making it an empty folder.
  llvm::Expected<std::string> freshFolder(const llvm::Twine &Name) const;

  /// Runs a program from PATH with no input, and returns whether it ended
  /// before \p Limit. If not, it is killed with its process group. A failure
  /// is an error that begins with \p What and quotes the end of the output.
  llvm::Expected<bool> run(llvm::ArrayRef<std::string> Args,
                           const llvm::Twine &What,
                           Deadline Limit = Deadline::max()) const;

  /// Returns the last lines that the last program wrote, to end a message with.
  std::string quoteOutput() const;

private:
  explicit Workspace(std::string Folder);

  std::string Folder;
  sigset_t OldMask;
  std::map<int, struct sigaction> OldActions;
};

/// Returns whether \p Path has nothing in it, or cannot be listed.
bool isEmptyFolder(const llvm::Twine &Path);

/// Returns \p Word as one word for a shell, or for PHASETIME_OPTIONS.
std::string shellQuote(llvm::StringRef Word);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_PROCESS_WORKSPACE_H
