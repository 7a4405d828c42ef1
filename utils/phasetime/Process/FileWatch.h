//===- FileWatch.h - The files that a command wrote -------------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_PROCESS_FILEWATCH_H
#define PHASETIME_UTILS_PHASETIME_PROCESS_FILEWATCH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/Error.h"

#include <map>

namespace phasetime::tool {

/// Tells new files from those that an earlier run left, and removes neither.
class FileWatch {
public:
  /// Notes the files at, or below, each of \p Paths. These need not exist yet,
  /// and must outlive the watch.
  explicit FileWatch(llvm::ArrayRef<std::string> Paths);

  /// Puts a link in \p Folder to each file that has been written since.
  llvm::Error linkWrittenFiles(const std::string &Folder) const;

private:
  llvm::ArrayRef<std::string> Paths;
  std::map<std::string, llvm::sys::TimePoint<>> Before;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_PROCESS_FILEWATCH_H
