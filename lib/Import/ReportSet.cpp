//===- ReportSet.cpp - The reports in many files --------------------------===//

#include "Import/ReportSet.h"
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
  /// Whether it lies in a directory and was cut off.
  bool IsLeftOut = false;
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
  R.IsLeftOut = F.Directory && P.errorIsA<CutOff>();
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

Error importer::forEachReportFile(
    const Twine &Folder, function_ref<void(const std::string &)> Visit) {
  return walkFolder(Folder, [&](const std::string &Path) {
    if (sys::path::filename(Path).front() == '.')
      return false;
    if (!sys::fs::is_directory(Path))
      Visit(Path);
    return true;
  });
}

/// Adds the files below \p Directory.
static Error listDirectory(const std::string &Directory, StringRef Ignore,
                           std::vector<File> &Files) {
  size_t Begin = Files.size();
  auto Add = [&](const std::string &Path) {
    if (Ignore.empty() || !sys::fs::equivalent(Path, Ignore))
      Files.push_back({Path, &Directory, sys::fs::is_regular_file(Path)});
  };
  if (Error E = forEachReportFile(Directory, Add))
    return E;
  if (Files.size() == Begin)
    return noReports(Directory, 0);
  std::sort(Files.begin() + Begin, Files.end(),
            [](const File &A, const File &B) { return A.Path < B.Path; });
  return Error::success();
}

/// Calls \p Take on what came of each of \p Files, in order, until it fails.
static Error readFiles(ArrayRef<File> Files, const InputOptions &Options,
                       function_ref<Error(size_t, Result)> Take) {
  // Other threads read a bounded distance ahead of this one.
  constexpr unsigned MaxJobs = 256, FilesPerJob = 4;
  ThreadPoolStrategy Jobs =
      hardware_concurrency(std::min(Options.Jobs, MaxJobs));
  const size_t NumJobs =
      std::min<size_t>(Jobs.compute_thread_count(), Files.size());
  std::deque<std::pair<Result, std::shared_future<void>>> Ahead;
  DefaultThreadPool Pool(Jobs);
  auto Read = [&](size_t I) {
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

  for (size_t I = 0; I != Files.size(); ++I) {
    Result R = Read(I);
    if (!R.Failure.empty() && !R.IsLeftOut)
      return make_error<StringError>(R.Failure, inconvertibleErrorCode());
    if (Error E = Take(I, std::move(R)))
      return E;
    if (Options.Progress)
      Options.Progress(I + 1, Files.size());
  }
  return Error::success();
}

Error ReportSet::read(ArrayRef<std::string> Paths, WarningHandler Warn,
                      Visitor Visit, bool WillReadAgain) {
  if (std::count(Paths.begin(), Paths.end(), "-") > 1)
    return errorAt(displayName("-"), "named twice, but can be read only once");
  std::vector<File> Files;
  for (const std::string &Path : Paths) {
    if (Path == "-" || !sys::fs::is_directory(Path))
      Files.push_back({Path, nullptr, true});
    else if (Error E = listDirectory(Path, Options.Ignore, Files))
      return E;
  }

  size_t NumRead = 0, NumLeftOut = 0, NumSkipped = 0;
  return readFiles(Files, Options, [&](size_t I, Result R) -> Error {
    const std::string &Path = Files[I].Path, *Directory = Files[I].Directory;
    if (R.IsLeftOut) {
      Warn("left out a file, so the report is partial: " + R.Failure);
      CutOffPaths.push_back(Path);
    }
    for (const std::string &Warning : R.Warnings)
      Warn(Warning);
    ++(R.Report ? NumRead : R.IsLeftOut ? NumLeftOut : NumSkipped);
    if (R.Report) {
      StringRef Name = displayName(Path);
      // A single report overlaps no other.
      if (Files.size() == 1 ? WillReadAgain : !sys::fs::is_regular_file(Name))
        Kept.emplace(Holders.size(), *R.Report);
      Holders.emplace_back(Name, *R.Report);
      Visit(Holders.size() - 1, Name, std::move(*R.Report));
    }

    if (I + 1 != Files.size() && Files[I + 1].Directory == Directory)
      return Error::success();
    if (!NumRead)
      return noReports(*Directory, NumLeftOut + NumSkipped);
    if (NumSkipped)
      Warn(*Directory + ": skipped " + Twine(NumSkipped) +
           (NumSkipped == 1 ? " file that is not a timing report"
                            : " files that are not timing reports"));
    NumRead = NumLeftOut = NumSkipped = 0;
    return Error::success();
  });
}

Error ReportSet::readAgain(Visitor Visit) const {
  std::vector<File> Files;
  for (size_t I = 0; I != size(); ++I)
    Files.push_back(
        {Holders[I].Path, nullptr, !isDropped(I) && !Kept.count(I)});
  return readFiles(Files, Options, [&](size_t I, Result R) {
    if (!isDropped(I))
      Visit(I, Files[I].Path,
            R.Report ? std::move(*R.Report) : Profile(Kept.at(I)));
    return Error::success();
  });
}
