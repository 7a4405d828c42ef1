//===- CcacheLog.cpp - The compiles that ccache answered ------------------===//
//
// Each call adds "# SOURCE", and then a line for each statistic that it raised.
//
//===----------------------------------------------------------------------===//

#include "Run/CcacheLog.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <cstdlib>

using namespace llvm;
using namespace phasetime::tool;
namespace path = sys::path;

CcacheLog::CcacheLog(ChildOptions &Child, const std::string &DefaultPath) {
  constexpr const char *Variable = "CCACHE_STATSLOG";
  const char *UserPath = std::getenv(Variable);
  Path = UserPath && *UserPath ? UserPath : DefaultPath;
  Child.Environment[Variable] = Path;
  if (sys::fs::file_size(Path, OldSize))
    OldSize = 0;
}

void CcacheLog::read() {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return;
  StringRef Source;
  for (StringRef Rest = (*Buffer)->getBuffer().substr(OldSize), Line;
       !Rest.empty();) {
    std::tie(Line, Rest) = Rest.split('\n');
    if (Line.consume_front("# ")) {
      Source = Line;
    } else if (Line == "cache_miss") {
      ++NumMisses;
    } else if (Line == "direct_cache_hit" || Line == "preprocessed_cache_hit") {
      ++NumHits;
      HitFolders[path::stem(Source)].emplace_back(path::parent_path(Source));
    }
  }
}

bool CcacheLog::takeHit(StringRef Source) {
  auto Entry = HitFolders.find(path::stem(Source));
  if (Entry == HitFolders.end())
    return false;
  StringRef Folder = path::filename(path::parent_path(Source));
  std::vector<std::string> &Folders = Entry->second;
  auto Hit = find_if(Folders, [&](StringRef Other) {
    return Folder.empty() || Other.empty() || Folder == path::filename(Other);
  });
  if (Hit == Folders.end())
    return false;
  Folders.erase(Hit);
  return true;
}
