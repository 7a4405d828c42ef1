//===- ForEachInput.cpp - Reading many files at once ----------------------===//

#include "Import/Import.h"
#include "Import/Input/Errors.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

#include <condition_variable>
#include <mutex>
#include <thread>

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

/// Reads files on other threads, a bounded distance ahead of their consumer.
class ReadAhead {
public:
  ReadAhead(ArrayRef<File> Files, unsigned Jobs, const UnitFilter &Keep);
  ~ReadAhead();

  /// Returns the result for the next file.
  Result take();

private:
  void work();

  ArrayRef<File> Files;
  const UnitFilter &Keep;
  std::mutex Lock;
  std::condition_variable Changed;
  /// The result for file I waits in slot I modulo their number.
  std::vector<std::optional<Result>> Slots;
  size_t NumStarted = 0, NumTaken = 0;
  std::vector<std::thread> Workers;
};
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

ReadAhead::ReadAhead(ArrayRef<File> Files, unsigned Jobs,
                     const UnitFilter &Keep)
    : Files(Files), Keep(Keep) {
  constexpr size_t MaxJobs = 256, SlotsPerJob = 4;
  size_t NumWorkers = std::min({size_t(Jobs), Files.size(), MaxJobs});
  if (NumWorkers < 2)
    return;
  Slots.resize(NumWorkers * SlotsPerJob);
  while (NumWorkers--)
    Workers.emplace_back(&ReadAhead::work, this);
}

ReadAhead::~ReadAhead() {
  {
    std::lock_guard<std::mutex> Guard(Lock);
    NumStarted = NumTaken = Files.size();
  }
  Changed.notify_all();
  for (std::thread &Worker : Workers)
    Worker.join();
}

void ReadAhead::work() {
  std::unique_lock<std::mutex> Guard(Lock);
  for (;;) {
    Changed.wait(Guard, [&] { return NumStarted < NumTaken + Slots.size(); });
    if (NumStarted == Files.size())
      return;
    size_t Index = NumStarted++;
    Guard.unlock();
    Result R = readFile(Files[Index], Keep);
    Guard.lock();
    Slots[Index % Slots.size()] = std::move(R);
    Changed.notify_all();
  }
}

Result ReadAhead::take() {
  if (Workers.empty())
    return readFile(Files[NumTaken++], Keep);
  std::unique_lock<std::mutex> Guard(Lock);
  std::optional<Result> &Slot = Slots[NumTaken % Slots.size()];
  Changed.wait(Guard, [&] { return Slot.has_value(); });
  ++NumTaken;
  Changed.notify_all();
  return *std::exchange(Slot, std::nullopt);
}

static Error noReports(StringRef Directory, size_t NumFiles) {
  return errorAt(Directory, "no timing report among its " + Twine(NumFiles) +
                                (NumFiles == 1 ? " file" : " files"));
}

/// Adds the files below \p Directory. Links to directories are not followed,
/// since they could loop, or count a report twice.
static Error listDirectory(const std::string &Directory, StringRef Ignore,
                           std::vector<File> &Files) {
  size_t Begin = Files.size();
  std::error_code Code;
  std::string Place = Directory;
  for (sys::fs::recursive_directory_iterator
           It(Directory, Code, /*follow_symlinks=*/false),
       End;
       !Code && It != End; It.increment(Code)) {
    Place = It->path();
    if (sys::path::filename(Place).front() == '.')
      It.no_push();
    else if (!sys::fs::is_directory(Place) &&
             (Ignore.empty() || !sys::fs::equivalent(Place, Ignore)))
      Files.push_back({Place, &Directory, sys::fs::is_regular_file(Place)});
  }
  if (Code)
    return errorAt(Place, Code.message());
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

  ReadAhead Reader(Files,
                   hardware_concurrency(Options.Jobs).compute_thread_count(),
                   Options.KeepUnit);
  size_t NumRead = 0, NumLeftOut = 0, NumSkipped = 0;
  for (size_t I = 0; I != Files.size(); ++I) {
    Result R = Reader.take();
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
