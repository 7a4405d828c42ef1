//===- CcacheLog.cpp - The compiles that ccache answered ------------------===//
//
// Each call adds "# SOURCE", and then a line for each statistic that it raised.
//
//===----------------------------------------------------------------------===//

#include "Run/CcacheLog.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstdlib>

using namespace llvm;
using namespace phasetime::tool;

CcacheLog::CcacheLog(ChildOptions &Child, const Workspace &Space) {
  constexpr const char *Variable = "CCACHE_STATSLOG";
  const char *UserPath = std::getenv(Variable);
  Path = UserPath && *UserPath ? UserPath : Space.path("ccache.log");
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
    if (Line.consume_front("# "))
      Source = Line;
    else if (Line == "cache_miss" || Line == "direct_cache_hit" ||
             Line == "preprocessed_cache_hit")
      Calls.push_back({Source.str(), Line != "cache_miss"});
  }
}

uint64_t CcacheLog::numHits() const {
  return count_if(Calls, [](const Call &C) { return C.IsHit; });
}
