//===- Host.cpp - A host with many ways to live and end -------------------===//
//
// Usage: phasetime-test-host [FLAGS] SCENARIO [PATH]
//
//===----------------------------------------------------------------------===//

#include "phasetime/PhaseTime.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"

#include <csignal>
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#define DEBUG_TYPE "host"
ALWAYS_ENABLED_STATISTIC(NumFolded, "Number of constants folded");

using namespace phasetime;
using namespace std::chrono_literals;
namespace cl = llvm::cl;

namespace {

/// Uses the library before main() and after it.
struct StaticUser {
  StaticUser() {
    if (std::getenv("RECORD_FROM_STATIC_INITIALISER"))
      Early.emplace();
    PHASETIME_SCOPE("static constructor");
  }
  ~StaticUser() { PHASETIME_SCOPE("static destructor"); }
  std::optional<Recording> Early;
} User;

} // namespace

static int plain(const std::string &) {
  Recording Active;
  PHASETIME_SCOPE("parse");
  NumFolded += 3;
  return 0;
}

static int exitInsideScopes(const std::string &) {
  Recording Active;
  PHASETIME_SCOPE("outer");
  PHASETIME_SCOPE("inner");
  std::exit(7);
}

static int exitBesideBusyThread(const std::string &) {
  Recording Active;
  static std::atomic<bool> Started;
  std::thread([] {
    PHASETIME_SCOPE("forever");
    for (;; Started = true)
      Scope("busy").end();
  }).detach();
  while (!Started)
    std::this_thread::yield();
  std::exit(0);
}

static int outliveRecording(const std::string &) {
  auto Active = std::make_unique<Recording>();
  PHASETIME_SCOPE("outlives");
  Recording Second;
  Active.reset();
  return 0;
}

static int changeDirectory(const std::string &Path) {
  Recording Active;
  return chdir(Path.c_str());
}

static int unloadModule(const std::string &Path) {
  Recording Active;
  void *Module = dlopen(Path.c_str(), RTLD_NOW);
  if (!Module)
    return 1;
  reinterpret_cast<void (*)()>(dlsym(Module, "runModule"))();
  dlclose(Module);
  return dlopen(Path.c_str(), RTLD_NOW | RTLD_NOLOAD) != nullptr;
}

static int forkInsideScope(const std::string &) {
  Recording Active;
  Scope("before").end();
  ++NumFolded;
  PHASETIME_SCOPE("across");
  pid_t Child = fork();
  Scope(Child ? "in parent" : "in child").end();
  return Child && waitpid(Child, nullptr, 0) != Child;
}

static int crash(const std::string &Choice) {
  Recording Active;
  if (Choice == "asking")
    addToCrashReport();
  Unit Function("f");
  Scope Optimize(Phase::get("optimize"), Function), Pass("GVNPass");
  std::abort();
}

/// Fails if recording changes the handling of any signal.
static int compareSignalHandlers(const std::string &) {
  auto Handlers = [] {
    std::vector<void (*)(int)> All;
    for (int Signal = 1; Signal != 32; ++Signal) {
      struct sigaction Action = {};
      sigaction(Signal, nullptr, &Action);
      All.push_back(Action.sa_handler);
    }
    return All;
  };
  auto Before = Handlers();
  Recording().report();
  return Handlers() != Before;
}

static int takeProfilesByCallback(const std::string &) {
  Settings Chosen;
  Chosen.Enabled = true;
  Chosen.Interval = 1ms;
  std::atomic<bool> SawOpen{false};
  Chosen.OnProfile = [&](const Profile &P) {
    PHASETIME_SCOPE("in callback");
    if (P.Process->Finished)
      std::printf("last: %zu phase, %zu thread\n", P.Phases.size(),
                  P.Threads.size());
    else if (const PhaseTotals *Wait = P.find("wait"))
      SawOpen = Wait->OpenCount == 1U;
  };
  Recording Active(Chosen);
  PHASETIME_SCOPE("wait");
  while (!SawOpen)
    std::this_thread::sleep_for(1ms);
  return 0;
}

/// Fails if the reports on each side of a reset count some CPU time twice.
static int reportAroundReset(const std::string &) {
  Settings Chosen;
  Chosen.Enabled = true;
  uint64_t ReportedNs = 0;
  Chosen.OnProfile = [&](const Profile &P) {
    ReportedNs += P.ProcessCpuNs.value_or(0);
  };
  Recording Active(Chosen);
  Active.report();
  resetRecording();
  Active.finish();
  timespec Used = {};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &Used);
  return !ReportedNs ||
         ReportedNs > uint64_t(Used.tv_sec) * 1000000000 + Used.tv_nsec;
}

static int exitDuringFinish(const std::string &) {
  static std::atomic<bool> Reporting;
  Settings Chosen;
  Chosen.Enabled = true;
  Chosen.OnProfile = [](const Profile &) {
    Reporting = true;
    std::this_thread::sleep_for(100ms);
    std::puts("reported");
  };
  std::thread([Chosen] { Recording Active(Chosen); }).detach();
  while (!Reporting)
    std::this_thread::yield();
  std::exit(0);
}

static int finishUnitAfterRecording(const std::string &) {
  auto Time = std::make_shared<ManualClock>();
  Settings Chosen;
  Chosen.Enabled = true;
  Chosen.Record.HostClock = Time;
  Recording Active(Chosen);
  Unit Function("f");
  Scope Compile(Phase::get("compile"), Function);
  Active.finish();
  Time->advance(20);
  return Function.finish() != 20ns;
}

static int reportBesideThread(const std::string &) {
  std::thread(pause).detach();
  return plain("");
}

static int exitFromCallback(const std::string &) {
  Settings Chosen;
  Chosen.Enabled = true;
  Chosen.Interval = 1ms;
  Chosen.OnProfile = [](const Profile &) { std::exit(5); };
  Recording Active(Chosen);
  for (;;)
    pause();
}

static bool fileHolds(const std::string &Path, llvm::StringRef Text) {
  auto File = llvm::MemoryBuffer::getFile(Path);
  return File && (*File)->getBuffer().contains(Text);
}

/// A limit on file size fails a write as a full disk does, and needs no root.
static int fillAndFreeDisk(const std::string &Path) {
  auto Await = [&](const char *Text) {
    Scope{Text}.end();
    while (!fileHolds(Path, Text))
      std::this_thread::sleep_for(1ms);
  };
  Recording Active;
  Await("before the disk filled");

  rlimit Room, Full;
  getrlimit(RLIMIT_FSIZE, &Room);
  (Full = Room).rlim_cur = 10;
  setrlimit(RLIMIT_FSIZE, &Full);
  Scope("while it was full").end();
  // The test closes standard input when it has seen the warning.
  std::getchar();
  std::this_thread::sleep_for(50ms);
  bool KeptLastGood = fileHolds(Path, "before the disk filled") &&
                      !fileHolds(Path, "while it was full");

  setrlimit(RLIMIT_FSIZE, &Room);
  Await("after there was room");
  return !KeptLastGood;
}

int main(int Argc, char **Argv) {
  const std::map<std::string, int (*)(const std::string &)> Scenarios = {
      {"nothing", [](const std::string &) { return 0; }},
      {"plain", plain},
      {"exit", exitInsideScopes},
      {"exit-beside-thread", exitBesideBusyThread},
      {"outlive", outliveRecording},
      {"chdir", changeDirectory},
      {"unload", unloadModule},
      {"fork", forkInsideScope},
      {"crash", crash},
      {"signals", compareSignalHandlers},
      {"callback", takeProfilesByCallback},
      {"reset", reportAroundReset},
      {"exit-from-callback", exitFromCallback},
      {"exit-during-finish", exitDuringFinish},
      {"unit-outlives", finishUnitAfterRecording},
      {"beside-thread", reportBesideThread},
      {"full-disk", fillAndFreeDisk},
  };
  cl::opt<std::string> Scenario(cl::Positional, cl::Required);
  cl::opt<std::string> Path(cl::Positional);
  registerOptions();
  cl::ParseCommandLineOptions(Argc, Argv);
  return Scenarios.at(Scenario)(Path);
}
