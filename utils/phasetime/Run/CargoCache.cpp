//===- CargoCache.cpp - The reports that cargo prints again ---------------===//

#include "Run/CargoCache.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <cstdlib>
#include <set>

using namespace llvm;
using namespace phasetime;
namespace fs = sys::fs;
namespace path = sys::path;

static std::set<std::string> findTargetFolders(ArrayRef<StringRef> Words) {
  SmallVector<StringRef> Hints = {".", std::getenv("CARGO_TARGET_DIR"),
                                  std::getenv("CARGO_BUILD_TARGET_DIR"),
                                  std::getenv("CARGO_BUILD_BUILD_DIR")};
  // Such as the operands of cd, --manifest-path= and --target-dir.
  for (StringRef Word : Words)
    Hints.push_back(Word.substr(Word.find('=') + 1));

  std::set<std::string> Folders;
  for (StringRef Hint : Hints) {
    SmallString<128> Real;
    if (fs::real_path(Hint, Real))
      continue;
    for (StringRef Above = Real; !Above.empty();
         Above = path::parent_path(Above))
      for (const std::string &Folder : {Above.str(), (Above + "/target").str()})
        if (fs::exists(Folder + "/.rustc_info.json"))
          Folders.insert(Folder);
  }
  return Folders;
}

void tool::forEachStoredByCargo(
    ArrayRef<StringRef> CommandWords, sys::TimePoint<> Start,
    function_ref<void(ArrayRef<StringRef> Rows)> Visit) {
  for (const std::string &Folder : findTargetFolders(CommandWords)) {
    std::error_code Failure;
    for (fs::recursive_directory_iterator
             Entry(Folder, Failure, /*follow_symlinks=*/false),
         End;
         !Failure && Entry != End; Entry.increment(Failure)) {
      StringRef Name = path::filename(Entry->path());
      if (Name == "deps" || Name == "incremental")
        Entry.no_push();
      fs::file_status Status;
      if (!Name.consume_front("output-") || fs::status(Entry->path(), Status) ||
          Status.getLastModificationTime() >= Start)
        continue;
      auto File = MemoryBuffer::getFile(Entry->path());
      if (!File)
        continue;
      SmallVector<StringRef, 0> Rows;
      for (line_iterator Line(**File); !Line.is_at_eof(); ++Line)
        if (isRustcRow(*Line))
          Rows.push_back(Line->rtrim());
      if (!Rows.empty())
        Visit(Rows);
    }
  }
}
