//===- Caches.cpp - The compiles that caches answered ---------------------===//

#include "Run/Caches.h"
#include "Import/Import.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstdlib>
#include <fcntl.h>
#include <set>
#include <sys/stat.h>

using namespace llvm;
using namespace phasetime::tool;
namespace fs = sys::fs;
namespace path = sys::path;

Caches::Caches(ChildOptions &Child, const Workspace &Space,
               ArrayRef<StringRef> CommandPaths)
    : CommandPaths(CommandPaths) {
  // Ccache has had this log since 4.4.
  constexpr const char *Variable = "CCACHE_STATSLOG";
  const char *UserPath = std::getenv(Variable);
  LogPath = UserPath && *UserPath ? UserPath : Space.path("ccache.log");
  Child.Environment[Variable] = LogPath;
  if (fs::file_size(LogPath, OldLogSize))
    OldLogSize = 0;
}

void Caches::read(sys::TimePoint<> Began) {
  Start = Began;
  // Each call adds "# SOURCE", and a line for each statistic that it raised.
  std::string Log = readIfPresent(LogPath).value_or("");
  StringRef Source;
  for (StringRef Line : split(StringRef(Log).substr(OldLogSize), '\n'))
    if (Line.consume_front("# "))
      Source = Line;
    else if (Line == "cache_miss" || Line == "direct_cache_hit" ||
             Line == "preprocessed_cache_hit")
      Calls.push_back({Source.str(), Line != "cache_miss"});
}

uint64_t Caches::numCcacheHits() const {
  return count_if(Calls, [](const Call &C) { return C.IsHit; });
}

/// Returns false if the system cannot tell.
static bool wasMadeBefore([[maybe_unused]] const std::string &Path,
                          [[maybe_unused]] sys::TimePoint<> Time) {
#ifdef STATX_BTIME
  struct statx File = {};
  return !statx(AT_FDCWD, Path.c_str(), 0, STATX_BTIME, &File) &&
         (File.stx_mask & STATX_BTIME) &&
         sys::toTimePoint(File.stx_btime.tv_sec, File.stx_btime.tv_nsec) < Time;
#else
  return false;
#endif
}

std::vector<uint64_t> Caches::findSccacheHits() const {
  SmallString<128> Folder(StringRef(std::getenv("SCCACHE_DIR")));
  if (Folder.empty() && path::cache_directory(Folder))
    path::append(Folder, "sccache");
  // It stamps an entry whenever it reads one, so as to evict the others first.
  std::vector<uint64_t> Hits;
  forEachFileBelow(Folder, {"preprocessor"},
                   [&](const std::string &Path, sys::TimePoint<> Stamp) {
                     if (Stamp > Start && wasMadeBefore(Path, Start))
                       Hits.push_back((Stamp - Start).count());
                   });
  llvm::sort(Hits);
  return Hits;
}

static std::set<std::string>
findTargetFolders(ArrayRef<StringRef> CommandPaths) {
  SmallVector<StringRef> Hints = {std::getenv("CARGO_TARGET_DIR"),
                                  std::getenv("CARGO_BUILD_TARGET_DIR"),
                                  std::getenv("CARGO_BUILD_BUILD_DIR")};
  append_range(Hints, CommandPaths);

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

void Caches::forEachStoredByCargo(
    function_ref<void(ArrayRef<StringRef> Rows)> Visit) const {
  auto VisitFile = [&](const std::string &Path, sys::TimePoint<> Stamp) {
    if (!path::filename(Path).consume_front("output-") || Stamp >= Start)
      return;
    std::string Output = readIfPresent(Path).value_or("");
    SmallVector<StringRef, 0> Rows;
    for (StringRef Line : split(Output, '\n'))
      if (StringRef Row = importer::findRustcRow(Line); !Row.empty())
        Rows.push_back(Row);
    if (!Rows.empty())
      Visit(Rows);
  };
  for (const std::string &Folder : findTargetFolders(CommandPaths))
    forEachFileBelow(Folder, {"deps", "incremental"}, VisitFile);
}
