//===- Top.cpp - phasetime top --------------------------------------------===//

#include "Console.h"
#include "Subcommand.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include "Host/Process.h"
#include "Host/Ticks.h"
#include "Process/Workspace.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"
#include "Profile/TableWords.h"
#include "Report/Rows.h"
#include "Report/Tables/Sections.h"
#include "Report/Tables/TextTable.h"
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

/// A report is stale once it is this many intervals old, plus a second.
static constexpr uint64_t StaleIntervals = 3;
/// The room for a counter or a gauge.
static constexpr size_t NumberWidth = 12;

namespace {
/// The reports that one file has held.
struct TopView {
  /// In the order that processes are listed in.
  enum class State { Running, Stale, Died, Finished, Unknown };

  /// Takes the file's new contents.
  void update(Profile P);
  State state(uint64_t NowUnixNs) const;
  std::string name() const;
  /// Writes one line that names the process and gives its state.
  void writeStatus(raw_ostream &OS, uint64_t NowUnixNs) const;
  /// Writes its threads, and at most \p MaxRows phases and slowest units.
  void writeTables(raw_ostream &OS, unsigned MaxRows) const;

  /// Empty until the file has held a report.
  std::string Path;
  /// Changes whenever the file does.
  std::optional<FileVersion> Version;
  Profile Latest;
  /// What happened between the last two reports, if two have been seen.
  std::optional<Profile> Recent;
};
} // namespace

using WatchedFiles = std::map<std::string, TopView>;

/// Returns whether \p Later continues \p Earlier: the same recording, with no
/// reset between them.
static bool continues(const Profile &Later, const Profile &Earlier) {
  auto Identity = [](const Profile &P) {
    return runId(P.Process.value_or(ProcessInfo()));
  };
  return isRecordedOr(Later.Origin, source::PhaseTimeTable) &&
         Later.Origin.Sources == Earlier.Origin.Sources &&
         Identity(Later) == Identity(Earlier) && Earlier.ElapsedNs &&
         Later.ElapsedNs >= Earlier.ElapsedNs &&
         Later.TotalNs >= Earlier.TotalNs;
}

void TopView::update(Profile P) {
  if (!continues(P, Latest) || (P.ElapsedNs == Latest.ElapsedNs &&
                                P.Counters.size() != Latest.Counters.size()))
    Recent.reset();
  else if (P.ElapsedNs != Latest.ElapsedNs)
    Recent = difference(P, Latest);
  Latest = std::move(P);
}

TopView::State TopView::state(uint64_t NowUnixNs) const {
  const std::optional<ProcessInfo> &Process = Latest.Process;
  if (!Process)
    return State::Unknown;
  if (Process->Finished)
    return State::Finished;
  if (Process->HostName == hostName() && !isProcessAlive(Process->Id))
    return State::Died;
  uint64_t Late = saturatingSub(NowUnixNs - NsInSecond, Process->TakenUnixNs);
  return Late / StaleIntervals > Process->IntervalNs.value_or(NsInSecond)
             ? State::Stale
             : State::Running;
}

std::string TopView::name() const {
  if (!Latest.Process)
    return terminalSafe(Path);
  const ProcessInfo &Process = *Latest.Process;
  std::string Name = Process.Program + " (pid " + std::to_string(Process.Id);
  if (Process.HostName != hostName())
    Name += " on " + Process.HostName;
  return terminalSafe(Name + ")");
}

void TopView::writeStatus(raw_ostream &OS, uint64_t NowUnixNs) const {
  static constexpr const char *Descriptions[] = {
      "running", "stale", "gone without a final report", "gone, finished",
      "names no process; use -time-phases-format=json and a real clock"};
  OS << name() << ": " << Descriptions[size_t(state(NowUnixNs))];
  if (Latest.Process)
    OS << ", reported "
       << formatDuration(saturatingSub(NowUnixNs, Latest.Process->TakenUnixNs))
       << " ago";
  OS << '\n';
}

static Table busyThreads(const Profile &P) {
  Table T;
  PhaseLabels Labels(P);
  std::vector<std::string_view> Idle;
  for (const ThreadRecord &Thread : P.Threads) {
    std::string Open = describeActivity(Thread, Labels);
    if (!Open.empty())
      T.Notes.push_back(
          ("Thread " + Twine(orUnnamed(Thread.Name)) + ": " + Open).str());
    else if (Thread.Alive)
      Idle.push_back(orUnnamed(Thread.Name));
  }
  if (!Idle.empty())
    T.Notes.push_back("Idle threads: " + joined(Idle, ", "));
  return T;
}

static Table busiestPhases(const Profile &P, unsigned MaxRows) {
  Table T = tableOf(P, "", "Phase");
  PhaseLabels Labels(P);
  PhaseRows Rows(P, {}, MaxRows);
  auto AddRow = [&](const Figures &F, StringRef Name) {
    T.addRow(Name).share(SelfTimeTitle, F.SelfNs, P.TotalNs);
    T.rate("Count/s", F.Count, wallClockNs(P).value_or(0));
  };
  for (PhaseIndex I : Rows.Shown)
    AddRow(P.Phases[I], Labels[I]);
  if (Rows.NumFolded)
    AddRow(Rows.Folded, foldedName(Rows.NumFolded));
  return T;
}

static Table unitLatencies(const Profile &P) {
  Table T = tableOf(P, "", "Kind");
  for (const auto &[Kind, Totals] : P.UnitKinds) {
    T.addRow(orUnnamed(Kind)).number("Units", Totals.Latency.Count);
    T.percentiles(Totals.Latency);
  }
  return T;
}

static Table slowestUnits(const Profile &P, unsigned MaxRows) {
  Table T = tableOf(P, "", "Slowest units so far", "Phases");
  PhaseLabels Labels(P);
  for (const UnitRecord &U : firstFew(P.Units, MaxRows))
    addUnitRow(T, P, U, Labels);
  return T;
}

static Table busiestCounters(const Profile &Latest, const Profile &Window,
                             unsigned MaxRows) {
  // difference() keeps every counter, so the two lists agree.
  std::vector<uint32_t> Busiest =
      sortedOrder(Window.Counters.size(), [&](uint32_t A, uint32_t B) {
        return Window.Counters[A].Value > Window.Counters[B].Value;
      });
  Table T("", "Counter");
  for (uint32_t I : firstFew(Busiest, MaxRows)) {
    const CounterValue &C = Latest.Counters[I];
    T.addRow(withGroup(C.Name, C.Group));
    T.number("Total", C.Value).width(NumberWidth);
    T.rate("Per Second", Window.Counters[I].Value,
           wallClockNs(Window).value_or(0));
  }
  return T;
}

static Table gaugeLevels(const Profile &P, unsigned MaxRows) {
  Table T("", "Gauge");
  for (const GaugeValue &G : firstFew(P.Gauges, MaxRows)) {
    T.addRow(withGroup(G.Name, G.Group));
    T.number("Now", G.Last).width(NumberWidth);
    T.number("Peak", G.Peak).width(NumberWidth);
  }
  return T;
}

void TopView::writeTables(raw_ostream &OS, unsigned MaxRows) const {
  const Profile &Window = Recent ? *Recent : Latest;
  OS << "\n=== " << name();
  if (Figure Ns = wallClockNs(Window))
    OS << (Recent ? ": the last " : ": all ") << formatDuration(*Ns);
  OS << " ===\n";

  writeTextTables(OS, {busyThreads(Latest), busiestPhases(Window, MaxRows),
                       unitLatencies(Window), gaugeLevels(Latest, MaxRows),
                       busiestCounters(Latest, Window, MaxRows),
                       slowestUnits(Latest, MaxRows)});
}

static Error waitForPath(const std::string &Path) {
  constexpr milliseconds Step(50);
  fs::file_status Status;
  for (milliseconds Waited(0); std::error_code EC = fs::status(Path, Status);
       Waited += Step) {
    if (Waited >= StartupWait)
      return importer::errorAt(Path, EC.message());
    std::this_thread::sleep_for(Step);
  }
  if (!fs::is_regular_file(Status) && !fs::is_directory(Status))
    return makeError(Path + ": not a regular file or a directory");
  return Error::success();
}

/// Brings \p Files up to date with the file or the directory \p Root.
static Error refreshFiles(WatchedFiles &Files, const std::string &Root) {
  WatchedFiles Old = std::exchange(Files, {});
  auto Read = [&](const std::string &Path) -> Error {
    std::optional<FileVersion> Version = versionOfFile(Path);
    if (!Version)
      return Error::success();
    TopView &File = Files[Path] = std::move(Old[Path]);
    if (std::exchange(File.Version, Version) == Version)
      return Error::success();
    Expected<Profile> P = importer::readProfileFile(Path, [](const Twine &) {});
    if (!P)
      return P.takeError();
    File.Path = Path;
    File.update(std::move(*P));
    return Error::success();
  };
  if (!fs::is_directory(Root))
    return Read(Root);
  // drawFiles() counts the bad ones.
  return importer::forEachReportFile(
      Root, [&](const std::string &Path) { consumeError(Read(Path)); });
}

/// Returns whether a process may yet report.
static bool drawFiles(raw_ostream &OS, const WatchedFiles &Files,
                      unsigned MaxRows) {
  uint64_t Now = unixNs();
  std::multimap<TopView::State, const TopView *> Views;
  for (const auto &[Path, File] : Files)
    if (!File.Path.empty())
      Views.emplace(File.state(Now), &File);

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
static void paint(raw_ostream &OS, StringRef Frame, ScreenSize Size) {
  // Go home; each line first erases the one that it replaces.
  OS << "\033[H";
  for (unsigned Row = 1; Row < Size.Rows && !Frame.empty(); ++Row) {
    auto [Line, Rest] = Frame.split('\n');
    // No character is wider than its bytes, so this cannot wrap.
    OS << "\033[K" << firstBytes(Line, Size.Columns) << '\n';
    Frame = Rest;
  }
  OS << "\033[J";
}

static Error topMain(Invocation &Call) {
  uint64_t IntervalNs = NsInSecond;
  unsigned Count = 0, MaxRows = 10;
  Call.add("interval", "DURATION", "Time between refreshes (default 1s)",
           IntervalNs, readDuration);
  Call.add("count", "N", "Stop after N refreshes", Count);
  Call.add("rows", "N", "Rows in each table of a process (default 10)",
           MaxRows);
  if (!Call.parse())
    return Error::success();

  if (Call.Operands.size() != 1)
    return makeError("top needs one file or directory to watch");
  if (!IntervalNs)
    return makeError("--interval must be more than 0");
  if (Error E = waitForPath(Call.Operands[0]))
    return E;

  WatchedFiles Files;
  for (unsigned Done = 1;; ++Done) {
    if (Error E = refreshFiles(Files, Call.Operands[0]))
      return E;
    const std::optional<ScreenSize> Screen = screenOf(STDOUT_FILENO);
    std::string Frame;
    raw_string_ostream FrameOS(Frame);
    bool IsLive = drawFiles(FrameOS, Files, MaxRows);
    if (Error E = writeOutput("", [&](raw_ostream &OS) {
          if (Screen)
            paint(OS, Frame, *Screen);
          else
            OS << (Done > 1 ? "\n" : "") << Frame;
        }))
      return E;
    if (Count ? Done == Count : !Screen && !IsLive)
      return Error::success();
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
    topMain};
