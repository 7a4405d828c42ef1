//===- ForEachInput.cpp - Reading many files at once ----------------------===//

#include "Import/Import.h"
#include "Profile/Words.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"

#include <deque>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

namespace {
struct File {
  std::string Path;
  /// The directory operand that it was found under, if any.
  const std::string *Directory;
  /// Opening a pipe that merely lies in a directory might block for ever.
  bool MayOpen;
};

/// What came of reading one file.
struct Result {
  std::optional<Profile> Report;
  std::vector<std::string> Warnings;
  /// Empty if there is a report, or the file is skipped.
  std::string Failure;
  bool IsCutOff = false;
};

#if LLVM_VERSION_MAJOR < 19
using DefaultThreadPool = ThreadPool;
#endif
} // namespace

static Result readFile(const File &F, const UnitFilter &Keep) {
  Result R;
  if (!F.MayOpen)
    return R;
  Expected<Profile> P = readProfileFile(
      F.Path, [&](const Twine &Text) { R.Warnings.push_back(Text.str()); },
      Keep);
  R.IsCutOff = P.errorIsA<CutOff>();
  if (P)
    R.Report = std::move(*P);
  else if (F.Directory && P.errorIsA<NotAReport>())
    consumeError(P.takeError());
  else
    R.Failure = toString(P.takeError());
  return R;
}

static Error noReports(StringRef Directory, size_t NumFiles) {
  return errorAt(Directory, "no timing report among its " +
                                phasetime::detail::plural(NumFiles, "file"));
}

Error importer::walkFolder(const Twine &Folder,
                           function_ref<bool(const std::string &)> Visit) {
  std::error_code Code;
  std::string Place = Folder.str();
  for (sys::fs::recursive_directory_iterator
           It(Place, Code, /*follow_symlinks=*/false),
       End;
       !Code && It != End; It.increment(Code)) {
    Place = It->path();
    if (!Visit(Place))
      It.no_push();
  }
  return Code ? errorAt(Place, Code.message()) : Error::success();
}

/// Adds the files below \p Directory.
static Error listDirectory(const std::string &Directory, StringRef Ignore,
                           std::vector<File> &Files) {
  size_t Begin = Files.size();
  auto Add = [&](const std::string &Path) {
    if (sys::path::filename(Path).front() == '.')
      return false;
    if (!sys::fs::is_directory(Path) &&
        (Ignore.empty() || !sys::fs::equivalent(Path, Ignore)))
      Files.push_back({Path, &Directory, sys::fs::is_regular_file(Path)});
    return true;
  };
  if (Error E = walkFolder(Directory, Add))
    return E;
  if (Files.size() == Begin)
    return noReports(Directory, 0);
  std::sort(Files.begin() + Begin, Files.end(),
            [](const File &A, const File &B) { return A.Path < B.Path; });
  return Error::success();
}

Error importer::forEachInput(ArrayRef<std::string> Paths, WarningHandler Warn,
                             function_ref<void(StringRef, Profile)> Visit,
                             const InputOptions &Options) {
  if (std::count(Paths.begin(), Paths.end(), "-") > 1)
    return errorAt(displayName("-"), "named twice, but can be read only once");
  std::vector<File> Files;
  for (const std::string &Path : Paths) {
    if (Path == "-" || !sys::fs::is_directory(Path))
      Files.push_back({Path, nullptr, true});
    else if (Error E = listDirectory(Path, Options.Ignore, Files))
      return E;
  }

  // Other threads read a bounded distance ahead of this one.
  constexpr unsigned MaxJobs = 256, FilesPerJob = 4;
  ThreadPoolStrategy Jobs =
      hardware_concurrency(std::min(Options.Jobs, MaxJobs));
  const size_t NumJobs =
      std::min<size_t>(Jobs.compute_thread_count(), Files.size());
  std::deque<std::pair<Result, std::shared_future<void>>> Ahead;
  DefaultThreadPool Pool(Jobs);
  auto Take = [&](size_t I) {
    if (NumJobs < 2)
      return readFile(Files[I], Options.KeepUnit);
    while (Ahead.size() < std::min(NumJobs * FilesPerJob, Files.size() - I)) {
      const File *Next = &Files[I + Ahead.size()];
      Result *Slot = &Ahead.emplace_back().first;
      Ahead.back().second = Pool.async(
          [=, &Options] { *Slot = readFile(*Next, Options.KeepUnit); });
    }
    Ahead.front().second.wait();
    Result First = std::move(Ahead.front().first);
    Ahead.pop_front();
    return First;
  };

  size_t NumRead = 0, NumLeftOut = 0, NumSkipped = 0;
  for (size_t I = 0; I != Files.size(); ++I) {
    Result R = Take(I);
    const std::string *Directory = Files[I].Directory;
    bool IsLeftOut = R.IsCutOff && Directory && Options.OnCutOff;
    if (IsLeftOut) {
      Warn("left out a file, so the report is partial: " + R.Failure);
      Options.OnCutOff(Files[I].Path);
    } else if (!R.Failure.empty()) {
      return make_error<StringError>(R.Failure, inconvertibleErrorCode());
    }
    for (const std::string &Warning : R.Warnings)
      Warn(Warning);
    if (R.Report)
      Visit(displayName(Files[I].Path), std::move(*R.Report));
    ++(R.Report ? NumRead : IsLeftOut ? NumLeftOut : NumSkipped);
    if (Options.Progress)
      Options.Progress(I + 1, Files.size());

    if (I + 1 != Files.size() && Files[I + 1].Directory == Directory)
      continue;
    if (!NumRead)
      return noReports(*Directory, NumLeftOut + NumSkipped);
    if (NumSkipped)
      Warn(*Directory + ": skipped " + Twine(NumSkipped) +
           (NumSkipped == 1 ? " file that is not a timing report"
                            : " files that are not timing reports"));
    NumRead = NumLeftOut = NumSkipped = 0;
  }
  return Error::success();
}
