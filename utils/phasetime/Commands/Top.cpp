//===- Top.cpp - phasetime top --------------------------------------------===//

#include "Commands/TopView.h"
#include "Console.h"
#include "Subcommand.h"

#include "Import/Import.h"
#include "Report/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include "Host/Process.h"
#include <sys/ioctl.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using namespace phasetime::detail;
using namespace std::chrono;
namespace fs = llvm::sys::fs;

/// How long a process that has just started may take to write its first file.
static constexpr milliseconds StartupWait(2000);

namespace {

struct WatchedFile {
  /// Changes whenever the file does.
  std::tuple<fs::UniqueID, sys::TimePoint<>, uint64_t> Version;
  /// Absent until the file has held a report.
  std::optional<TopView> View;
};

class Top final : public Command {
public:
  void addOptions(OptionParser &Parser) override {
    Parser.add("interval", "DURATION", "Time between refreshes (default 1s)",
               IntervalNs, readDuration);
    Parser.add("count", "N", "Stop after N refreshes", Count);
    Parser.add("rows", "N", "Rows in each table of a process (default 10)",
               MaxRows);
  }

  Expected<ExitCode> run(ArrayRef<std::string> Operands) override;

private:
  Error refresh(const std::string &Path);
  Error read(const std::string &Path, std::map<std::string, WatchedFile> &Old);
  /// Returns whether a process may yet report.
  bool draw(raw_ostream &OS) const;

  uint64_t IntervalNs = 1000000000;
  unsigned Count = 0;
  unsigned MaxRows = 10;
  std::map<std::string, WatchedFile> Files;
};

} // namespace

static Error waitForPath(const std::string &Path) {
  constexpr milliseconds Step(50);
  fs::file_status Status;
  for (milliseconds Waited(0); std::error_code EC = fs::status(Path, Status);
       Waited += Step) {
    if (Waited >= StartupWait)
      return makeError(Path + ": " + EC.message());
    std::this_thread::sleep_for(Step);
  }
  if (!fs::is_regular_file(Status) && !fs::is_directory(Status))
    return makeError(Path + ": not a regular file or a directory");
  return Error::success();
}

Error Top::read(const std::string &Path,
                std::map<std::string, WatchedFile> &Old) {
  fs::file_status Status;
  if (fs::status(Path, Status) || !fs::is_regular_file(Status))
    return Error::success();
  WatchedFile &File = Files[Path] = std::move(Old[Path]);
  std::tuple Version(Status.getUniqueID(), Status.getLastModificationTime(),
                     Status.getSize());
  if (std::exchange(File.Version, Version) == Version)
    return Error::success();

  Expected<Profile> P = importer::readProfileFile(Path, [](const Twine &) {});
  if (!P)
    return P.takeError();
  (File.View ? *File.View : File.View.emplace(Path)).update(std::move(*P));
  return Error::success();
}

Error Top::refresh(const std::string &Path) {
  std::map<std::string, WatchedFile> Old = std::exchange(Files, {});
  if (!fs::is_directory(Path))
    return read(Path, Old);

  return importer::walkFolder(Path, [&](const std::string &Entry) {
    // A hidden file is one still being written. draw() counts the bad ones.
    if (sys::path::filename(Entry).front() != '.')
      consumeError(read(Entry, Old));
    return false;
  });
}

bool Top::draw(raw_ostream &OS) const {
  uint64_t Now = unixNs();
  std::multimap<TopView::State, const TopView *> Views;
  for (const auto &[Path, File] : Files)
    if (File.View)
      Views.emplace(File.View->state(Now), &*File.View);

  for (const auto &Entry : Views)
    Entry.second->writeStatus(OS, Now);
  if (Views.empty())
    OS << "No reports yet; a process publishes them with -time-phases-interval "
          "and\n-time-phases-format=json.\n";
  if (size_t Skipped = Files.size() - Views.size())
    OS << "Skipped " << plural(Skipped, "file") << " with no report.\n";
  for (const auto &Entry : Views)
    Entry.second->writeTables(OS, MaxRows);
  return Views.empty() || Views.begin()->first <= TopView::State::Stale;
}

/// Draws as much of \p Frame as fits over what the terminal shows.
static void paint(raw_ostream &OS, StringRef Frame) {
  winsize Size = {};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &Size) != 0 || !Size.ws_row ||
      !Size.ws_col)
    Size = {/*ws_row=*/24, /*ws_col=*/80};
  // Go home; each line first erases the one that it replaces.
  OS << "\033[H";
  for (unsigned Row = 1; Row < Size.ws_row && !Frame.empty(); ++Row) {
    auto [Line, Rest] = Frame.split('\n');
    // No character is wider than its bytes, so this cannot wrap.
    OS << "\033[K" << firstBytes(Line, Size.ws_col) << '\n';
    Frame = Rest;
  }
  OS << "\033[J";
}

Expected<ExitCode> Top::run(ArrayRef<std::string> Operands) {
  if (Operands.size() != 1)
    return makeError("top needs one file or directory to watch");
  if (!IntervalNs)
    return makeError("--interval must be more than 0");
  if (Error E = waitForPath(Operands[0]))
    return E;

  const char *Term = std::getenv("TERM");
  bool IsScreen = outs().is_displayed() && Term && StringRef(Term) != "dumb";
  for (unsigned Done = 1;; ++Done) {
    if (Error E = refresh(Operands[0]))
      return E;
    std::string Frame;
    raw_string_ostream FrameOS(Frame);
    bool IsLive = draw(FrameOS);
    if (Error E = writeOutput("", [&](raw_ostream &OS) {
          if (IsScreen)
            paint(OS, Frame);
          else
            OS << (Done > 1 ? "\n" : "") << Frame;
        }))
      return E;
    if (Count ? Done == Count : !IsScreen && !IsLive)
      return ExitCode::Success;
    std::this_thread::sleep_for(nanoseconds(IntervalNs));
  }
}

const Subcommand tool::TopSubcommand = {
    "top",
    "watch running processes",
    "[OPTION]... FILE|DIR",
    "Follows the JSON reports that processes publish with "
    "-time-phases-interval:\n"
    "what each thread is in, each phase's share and rate since the last "
    "refresh,\n"
    "units, gauges and counters. On a terminal it runs until Ctrl-C. Into a "
    "pipe\n"
    "it prints plain lines until every process is gone.",
    "vm -time-phases -time-phases-format=json -time-phases-interval=1s \\\n"
    "   -time-phases-output=live/ &\n"
    "phasetime top live/\n"
    "phasetime top --count=1 live/ | grep stale",
    create<Top>};
