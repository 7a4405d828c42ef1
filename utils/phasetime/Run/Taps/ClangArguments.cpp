//===- ClangArguments.cpp - Giving every clang more arguments -------------===//

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include "Import/Input/CompileLines.h"
#include "Profile/Words.h"
#include "Run/Tap.h"
#include <cstdlib>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::tool;

/// Adds the real path of each clang that a word of \p Text names.
static void findClangs(StringRef Text, std::set<std::string> &Found) {
  SmallVector<StringRef, 0> Words;
  SplitString(Text, Words, std::string(ShellSeparators) + "'\"=:{}");
  erase_if(Words, std::not_fn(importer::isClang));
  for (StringRef Word : std::set<StringRef>(Words.begin(), Words.end())) {
    ErrorOr<std::string> Program = sys::findProgramByName(Word.ltrim("-@"));
    if (SmallString<128> Real; Program && !sys::fs::real_path(*Program, Real) &&
                               sys::fs::is_regular_file(Real))
      Found.insert(Real.str().str());
  }
}

/// Does the same for the build files in the folder \p Path, or for the script
/// or makefile that it names.
static void findClangsInFiles(StringRef Path, std::set<std::string> &Found) {
  std::vector<std::string> Files = listFolder(Path);
  Regex IsBuildFile("([Mm]akefile|CMakeCache\\.txt|\\.(mk|mak|ninja))$");
  erase_if(Files, [&](StringRef File) { return !IsBuildFile.match(File); });
  Files.insert(Files.end(),
               {Path.str(), (Path + "/CMakeFiles/rules.ninja").str()});
  // A file chooses its compilers before it lists its steps.
  constexpr size_t MaxBytes = 256 << 10;
  for (const std::string &File : Files)
    if (sys::fs::is_regular_file(File))
      if (auto Text = MemoryBuffer::getFile(File, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false))
        findClangs((*Text)->getBuffer().take_front(MaxBytes), Found);
}

/// Goes by the file's name, or by a folder such as "llvm13" or "clang-9.0". One
/// such as "llvm3" or "llvm-12-31" is no version's.
static bool isOldClang(StringRef Path) {
  return any_of(split(Path, '/'), [&](StringRef Part) {
    auto [Name, Major] = importer::splitVersion(Part);
    StringRef Number = Part.drop_front(Name.size()).split('.').first;
    bool IsVersion =
        (Number.consume_front("-") || Major >= 10) && !Number.contains('-');
    return Major >= 3 && Major <= 13 &&
           (Name == "llvm" || importer::isClang(Name)) &&
           (IsVersion || Part.end() == Path.end());
  });
}

static std::string findOldClang(const Collector &C) {
  std::set<std::string> Clangs;
  findClangs(join(C.Words, " "), Clangs);
  if (Clangs.empty())
    for (StringRef Path : C.Paths)
      findClangsInFiles(Path, Clangs);
  for (const char *Variable : {"CC", "CXX"})
    findClangs(std::getenv(Variable), Clangs);
  if (Clangs.empty())
    findClangs("clang", Clangs);

  auto Old = find_if(Clangs, isOldClang);
  return Old == Clangs.end() ? "" : *Old;
}

std::string tool::addClangArguments(Collector &C,
                                    ArrayRef<StringRef> Arguments) {
  if (C.Options.Plugin.empty())
    if (std::string Old = findOldClang(C); !Old.empty())
      return Old;
  // A leading '#' keeps clang from printing the edits, and each '^' prepends.
  if (StringRef(std::getenv(ClangEditsVariable)).empty())
    C.set(ClangEditsVariable, "#");
  C.append(ClangEditsVariable, FirstAddedEdit);
  for (StringRef Argument : reverse(Arguments))
    C.append(ClangEditsVariable, "^" + Argument);
  C.append(ClangEditsVariable, "^--start-no-unused-arguments");
  // The plugin takes them out of what clang records of its command line.
  C.set(AddedArgumentsVariable, join(Arguments, " "));
  return "";
}
