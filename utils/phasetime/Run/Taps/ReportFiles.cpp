//===- ReportFiles.cpp - The files that a command writes at --report ------===//

#include "Console.h"
#include "Run/Tap.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <thread>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

/// The longest tick of the clock by which Linux stamps files.
static constexpr std::chrono::milliseconds Tick(10);

/// Returns the version of each file, by its real path.
static std::map<std::string, FileVersion>
listFiles(ArrayRef<std::string> Paths) {
  std::map<std::string, FileVersion> Files;
  auto Add = [&](const std::string &Path) {
    std::optional<FileVersion> Version = versionOfFile(Path);
    if (SmallString<128> Real; Version && !sys::fs::real_path(Path, Real))
      Files[Real.str().str()] = *Version;
  };
  for (const std::string &Path : Paths) {
    Add(Path);
    consumeError(importer::forEachReportFile(Path, Add));
  }
  return Files;
}

/// Tells new files from those that an earlier run left, and removes neither.
Error tool::tapReportFiles(Collector &C) {
  auto Before = listFiles(C.Options.ReportPaths);
  // A file that is written again must get a later stamp.
  if (!Before.empty())
    std::this_thread::sleep_for(Tick);
  C.AtEnd.emplace_back([&C, Before]() -> Error {
    unsigned NumLinks = 0;
    for (const auto &[Path, Version] : listFiles(C.Options.ReportPaths)) {
      if (auto Old = Before.find(Path);
          Old != Before.end() && Old->second == Version)
        continue;
      std::string Link = (C.folder() + "/" + Twine(++NumLinks) + "-" +
                          sys::path::filename(Path))
                             .str();
      if (std::error_code Failure = sys::fs::create_link(Path, Link))
        return importer::errorAt(Link, Failure.message());
    }
    return Error::success();
  });
  return Error::success();
}
