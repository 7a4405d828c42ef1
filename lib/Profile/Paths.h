//===- Paths.h - Paths, as reports give them --------------------*- C++ -*-===//
//
// A report may come from another machine, so these look at no file, and take
// either kind of slash, except in the folders that CMake makes.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_PROFILE_PATHS_H
#define PHASETIME_LIB_PROFILE_PATHS_H

#include "Profile/Fields.h"

#include <algorithm>
#include <string>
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
  // A folder's name is followed by either kind of slash.
  auto LastName = [](std::string_view Path) {
    Path.remove_prefix(folderOf(Path).size());
    return std::pair(Path.substr(0, Path.find_first_of("/\\")), Path.size());
  };
  size_t Size = A.size();
  while (!A.empty() && LastName(A) == LastName(B)) {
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

/// Returns \p Path without the ending of its file's name, such as ".cpp".
inline std::string_view dropExtension(std::string_view Path) {
  size_t Dot = baseName(Path).rfind('.');
  if (Dot != std::string_view::npos)
    Path.remove_suffix(baseName(Path).size() - Dot);
  return Path;
}

/// Returns whether \p Path names a source file of the C family.
inline bool isSourceFile(std::string_view Path) {
  std::string_view Extension = Path.substr(dropExtension(Path).size());
  for (std::string_view Known :
       {".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".cppm", ".m", ".mm"})
    if (Extension == Known)
      return true;
  return false;
}

/// Returns as much of a source's path as that of its object tells. CMake makes
/// lib/CMakeFiles/name.dir/src/a.cpp.o of lib/src/a.cpp.
inline std::string sourceOfObject(std::string_view Object) {
  constexpr size_t None = std::string_view::npos;
  constexpr std::string_view TargetEnd = ".dir/";
  if (!isSourceFile(dropExtension(Object)))
    return std::string(Object);
  Object = dropExtension(Object);
  // On a terminal, ninja leaves out the middle of a long line.
  size_t Gap = Object.find("..."), Target = Object.find(TargetEnd);
  if (Target == None || (Gap != None && Gap >= Target))
    return std::string(Object.substr(Gap == None ? 0 : Gap));
  std::string_view Folder = folderOf(Object.substr(0, Target));
  std::string Source(
      Gap != None ? ".../" : Folder.substr(0, Folder.find("CMakeFiles/")));
  return Source.append(Object.substr(Target + TargetEnd.size()));
}

/// Finds the source files that a path may name, each of which stands for a \p
/// T. Any path may lack leading folders, or be what sourceOfObject() returns.
template <typename T> class SourceIndex {
public:
  /// \p IsComplete says that every source of the build will be added.
  explicit SourceIndex(bool IsComplete = false) : IsComplete(IsComplete) {}

  /// \p Path must outlive this.
  void add(std::string_view Path, T Value) {
    ByStem[stemOf(Path)].emplace_back(Path, Value);
  }

  /// Returns them in the order in which they were added.
  std::vector<T> find(std::string_view Path) const {
    std::vector<T> Found;
    auto Namesakes = ByStem.find(stemOf(Path));
    if (Namesakes == ByStem.end())
      return Found;
    // Some builds keep all objects in one folder.
    const bool NameWillDo = IsComplete && Namesakes->second.size() == 1;
    const std::string_view Folder = lastFolder(Path);
    for (const auto &[Source, Value] : Namesakes->second) {
      // Only an object's name may lack its source's extension.
      if (isSourceFile(Path) && isSourceFile(Source) &&
          baseName(Path) != baseName(Source))
        continue;
      std::string_view Other = lastFolder(Source);
      if (NameWillDo || Folder.empty() || Other.empty() || Folder == Other)
        Found.push_back(Value);
    }
    return Found;
  }

private:
  static std::string_view stemOf(std::string_view Path) {
    return baseName(dropExtension(Path));
  }

  /// An object's further folders are those of the build. CMake spells ".." as
  /// "__".
  static std::string_view lastFolder(std::string_view Path) {
    Path.remove_suffix(std::min(baseName(Path).size() + 1, Path.size()));
    Path = baseName(Path);
    return Path.find_first_not_of("._") == std::string_view::npos ? "" : Path;
  }

  std::map<std::string_view, std::vector<std::pair<std::string_view, T>>>
      ByStem;
  bool IsComplete;
};

/// Returns an index of the inputs of \p P.
inline SourceIndex<const InputRecord *> indexInputs(const Profile &P) {
  SourceIndex<const InputRecord *> Index(/*IsComplete=*/!cutsInputs(P));
  for (const InputRecord &Input : P.SlowestInputs)
    Index.add(Input.SourceFile, &Input);
  return Index;
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_PATHS_H
