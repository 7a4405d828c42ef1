//===- Paths.h - Paths, as reports give them --------------------*- C++ -*-===//
//
// A report may come from another machine, so these look at no file, and take
// either kind of slash.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_PROFILE_PATHS_H
#define PHASETIME_LIB_PROFILE_PATHS_H

#include <algorithm>
#include <string_view>

namespace phasetime::detail {

/// Returns \p Path without its folders.
inline std::string_view baseName(std::string_view Path) {
  return Path.substr(Path.find_last_of("/\\") + 1);
}

/// Returns the folder that holds \p Path, with its slash, or else nothing.
inline std::string_view folderOf(std::string_view Path) {
  Path.remove_suffix(!Path.empty() && baseName(Path).empty());
  return Path.substr(0, Path.size() - baseName(Path).size());
}

/// Returns the number of bytes in the whole names that both paths end in.
inline size_t commonEnding(std::string_view A, std::string_view B) {
  size_t Size = A.size();
  while (!A.empty() &&
         A.substr(folderOf(A).size()) == B.substr(folderOf(B).size())) {
    A = folderOf(A);
    B = folderOf(B);
  }
  return Size - A.size();
}

/// Returns whether either path is the other without its first folders.
inline bool endAlike(std::string_view A, std::string_view B) {
  size_t Size = commonEnding(A, B);
  return Size && Size == std::min(A.size(), B.size());
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_PATHS_H
