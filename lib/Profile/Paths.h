//===- Paths.h - Paths, as reports give them --------------------*- C++ -*-===//
//
// A report may come from another machine, so these look at no file, and take
// either kind of slash.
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

/// Returns the name of a file without its folders and its ending.
inline std::string_view stemOf(std::string_view Path) {
  return baseName(dropExtension(Path));
}

/// Returns whether two paths may name one source file. Either may lack leading
/// folders, or be what sourceOfObject() returns.
inline bool mayBeSameSource(std::string_view A, std::string_view B) {
  if (stemOf(A) != stemOf(B))
    return false;
  // An object's further folders are those of the build. CMake spells ".." as
  // "__".
  auto LastFolder = [](std::string_view Path) {
    Path.remove_suffix(std::min(baseName(Path).size() + 1, Path.size()));
    Path = baseName(Path);
    return Path.find_first_not_of("._") == std::string_view::npos ? "" : Path;
  };
  A = LastFolder(A);
  B = LastFolder(B);
  return A.empty() || B.empty() || A == B;
}

/// Returns the inputs of \p P that \p Object may have been compiled from. Some
/// builds keep all objects in one folder, so a name will do if \p P lists all
/// its inputs, and only one has it.
inline std::vector<const InputRecord *> inputsOfObject(std::string_view Object,
                                                       const Profile &P) {
  const std::string Source = sourceOfObject(Object);
  std::vector<const InputRecord *> Namesakes, Found;
  for (const InputRecord &Input : P.SlowestInputs) {
    if (stemOf(Source) == stemOf(Input.SourceFile))
      Namesakes.push_back(&Input);
    if (mayBeSameSource(Source, Input.SourceFile))
      Found.push_back(&Input);
  }
  return Namesakes.size() == 1 && !cutsInputs(P) ? Namesakes : Found;
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_PATHS_H
