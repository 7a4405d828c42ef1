//===- Workspace.cpp - A scratch folder, and child processes --------------===//

#include "Process/Workspace.h"
#include "Console.h"

#include "Import/Import.h"
#include "Profile/Shell.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <unistd.h>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

Error Workspace::open() {
  SmallString<128> Temporary, Path;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Temporary);
  // A command may change its directory.
  std::error_code Failure = sys::fs::make_absolute(Temporary);
  // LLVM's own function would fill in any '%' in the path.
  std::string Made = (Temporary + "/phasetime-XXXXXX").str();
  if (!Failure && !mkdtemp(Made.data()))
    Failure = {errno, std::generic_category()};
  if (!Failure) {
    Outer = Made;
    sys::fs::createUniquePath("%%%%%%%%%%%%%%%%", Path, /*MakeAbsolute=*/false);
    Folder = (Outer + "/" + Path).str();
    Failure = sys::fs::create_directory(Folder);
  }
  if (Failure)
    return makeError("cannot make a folder in " + Temporary + ": " +
                     Failure.message() + "; set TMPDIR");
  return Error::success();
}

Workspace::~Workspace() {
  clearProgress();
  if (Outer.empty())
    return;
  if (std::error_code Failure =
          sys::fs::remove_directories(Outer, /*IgnoreErrors=*/false))
    printWarning("cannot remove " + Outer + ": " + Failure.message());
}

std::string Workspace::path(const Twine &Name) const {
  return (Folder + "/" + Name).str();
}

Expected<std::string> Workspace::freshFolder(const Twine &Name) const {
  std::string Path = path(Name);
  std::error_code Failure = sys::fs::remove_directories(Path);
  if (!Failure)
    Failure = sys::fs::create_directory(Path, /*IgnoreExisting=*/false);
  if (Failure)
    return importer::errorAt(Path, Failure.message());
  return Path;
}

Error Workspace::share(const std::string &Path) const {
  using namespace sys::fs;
  std::error_code Failure = setPermissions(Path, all_all | sticky_bit);
  for (const std::string &Above : {Folder, Outer})
    if (!Failure)
      Failure = setPermissions(Above, owner_all | all_exe);
  return Failure ? importer::errorAt(Path, Failure.message())
                 : Error::success();
}

Expected<ChildResult> Workspace::run(ChildOptions Options, const Twine &What) {
  if (std::error_code Failure =
          sys::fs::openFileForWrite(outputPath(), Options.OutputFD))
    return importer::errorAt(outputPath(), Failure.message());
  Options.ErrorFD = Options.OutputFD;
  Options.Background = true;
  Expected<ChildResult> Result = runChild(Options, Signals);
  if (std::error_code Failure =
          sys::Process::SafelyCloseFileDescriptor(Options.OutputFD))
    printWarning(outputPath() + ": " + Failure.message());
  if (!Result || Result->TimedOut)
    return Result;
  if (Signals.interrupted())
    return makeError("interrupted");
  if (Result->Signal)
    return makeError(What + " was ended by signal " + Twine(Result->Signal) +
                     quoteOutput());
  if (Result->ExitCode)
    return makeError(What + " failed with exit code " +
                     Twine(Result->ExitCode) + quoteOutput());
  return Result;
}

std::string Workspace::quoteOutput() const {
  constexpr size_t MaxLines = 10, MaxBytes = 2000;
  auto File = MemoryBuffer::getFile(outputPath());
  if (!File || (*File)->getBuffer().rtrim().empty())
    return "";
  SmallVector<StringRef, 0> Lines;
  (*File)->getBuffer().rtrim().take_back(MaxBytes).split(Lines, '\n');
  return "\nIts output ended:\n  " +
         join(ArrayRef<StringRef>(Lines).take_back(MaxLines), "\n  ");
}

std::vector<std::string> tool::listFolder(const Twine &Path) {
  std::vector<std::string> Paths;
  consumeError(importer::walkFolder(Path, [&](const std::string &Entry) {
    Paths.push_back(Entry);
    return false;
  }));
  llvm::sort(Paths);
  return Paths;
}

std::vector<int> tool::listNumbers(const Twine &Path) {
  std::vector<int> Numbers;
  for (const std::string &Entry : listFolder(Path))
    if (int Number = 0; !sys::path::filename(Entry).getAsInteger(10, Number))
      Numbers.push_back(Number);
  return Numbers;
}

void tool::forEachFileBelow(
    const Twine &Folder, ArrayRef<StringRef> Skipped,
    function_ref<void(const std::string &, sys::TimePoint<>)> Visit) {
  consumeError(importer::walkFolder(Folder, [&](const std::string &Path) {
    if (sys::fs::file_status Status;
        !sys::fs::status(Path, Status) && sys::fs::is_regular_file(Status))
      Visit(Path, Status.getLastModificationTime());
    return !is_contained(Skipped, sys::path::filename(Path));
  }));
}

std::optional<FileVersion> tool::versionOfFile(const Twine &Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status))
    return std::nullopt;
  return FileVersion(Status.getUniqueID(), Status.getLastModificationTime(),
                     Status.getSize());
}

Error tool::makeKeptFolder(const Twine &Path) {
  if (std::error_code Failure = sys::fs::create_directories(Path))
    return makeError("--keep: " + Path + ": " + Failure.message());
  if (!sys::fs::is_directory(Path) || !listFolder(Path).empty())
    return makeError("--keep: " + Path + " is not an empty folder; remove it " +
                     "or name another, so that two runs are not added up");
  return Error::success();
}

std::optional<std::string> tool::readIfPresent(const Twine &Path) {
  if (auto File = MemoryBuffer::getFileAsStream(Path))
    return (*File)->getBuffer().str();
  return std::nullopt;
}

std::string tool::shellQuote(StringRef Word) {
  if (!Word.empty() && all_of(Word, [](char C) {
        return isAlnum(C) || StringRef("+,-./:=_").contains(C);
      }))
    return Word.str();
  return phasetime::detail::singleQuoted(Word);
}
