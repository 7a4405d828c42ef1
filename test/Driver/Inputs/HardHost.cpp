//===- HardHost.cpp - Hosts that make reporting hard ----------------------===//
//
// Usage: phasetime-test-hard-host [FLAGS] SCENARIO
//
//===----------------------------------------------------------------------===//

#include "phasetime/Adapters/CAPI.h"
#include "phasetime/Host/CPUFrequency.h"
#include "phasetime/Host/Threads.h"
#include "phasetime/PhaseTime.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <future>
#include <pthread.h>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

using namespace phasetime;
using namespace std::chrono_literals;

static constexpr Phase Work("work");

/// Called before each allocation of the thread that sets it.
static thread_local void (*OnAllocation)();

// Sanitizers bring their own operator new.
#ifndef SANITIZED
void *operator new(size_t Size) {
  if (OnAllocation)
    OnAllocation();
  if (void *Block = std::malloc(Size))
    return Block;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void *Block) noexcept {
  std::free(Block);
}
[[gnu::noinline]] void operator delete(void *Block, size_t) noexcept {
  std::free(Block);
}
#endif

static void enterMany(int Count) {
  for (int I = 0; I != Count; ++I)
    Scope Step("phase " + std::to_string(I));
}

static void compile(const std::string &Name) {
  Unit Function(Name);
  Scope Step(Work, Function);
  Function.finish();
}

/// The cancellation takes effect, but only once the library has returned.
static bool cancel(const Settings &Chosen) {
  bool Returned = false, RanOn = false;
  std::thread([&] {
    pthread_cancel(pthread_self());
    {
      Recording Active(Chosen);
      compile("f");
      Active.report();
      std::vector<NativeThread> Threads;
      Returned = !listThreads(Threads);
      CPUFrequency::sample();
    }
    pthread_testcancel();
    RanOn = true;
  }).join();
  return Returned && !RanOn;
}

/// Memory runs out at the first allocation, then at the second, and so on.
static bool failEachAllocation(const Settings &Chosen) {
  static int Left;
  auto Limit = [] {
    if (Left-- <= 0)
      throw std::bad_alloc();
  };
  for (int Allowed = 0;; ++Allowed) {
    Settings Copy = Chosen;
    Left = Allowed;
    OnAllocation = Limit;
    {
      Recording Active(std::move(Copy));
      OnAllocation = nullptr;
      compile("_ZN4llvm5Value4dumpEv");
      OnAllocation = Limit;
    }
    phasetime_format_report("-time-phases-format=json", nullptr, nullptr,
                            nullptr, 0);
    OnAllocation = nullptr;
    if (Left >= 0)
      return Allowed > 20;
  }
}

/// Here malloc() itself fails, with less and less left for each report.
static bool exhaustMemory(const Settings &Chosen) {
  Recording Active(Chosen);
  enterMany(500);
  compile("_ZN4llvm5Value4dumpEv");
  std::vector<void *> Blocks;
  Blocks.reserve(100000);
  rlimit Cap{64 << 20, RLIM_INFINITY};
  setrlimit(RLIMIT_DATA, &Cap);
  while (void *Block = std::malloc(16 << 10))
    Blocks.push_back(Block);
  for (int Step = 0; !Blocks.empty(); ++Step, Blocks.pop_back()) {
    if (Step < 128)
      Active.report();
    std::free(Blocks.back());
  }
  return true;
}

/// Standard error does not block, and is full until the report waits for it.
static bool fullPipe(const Settings &Chosen) {
  int Ends[2];
  if (pipe(Ends) || dup2(Ends[1], 2) < 0 || fcntl(2, F_SETFL, O_NONBLOCK))
    return false;
  close(Ends[1]);
  std::thread Writer([&] {
    {
      Recording Active(Chosen);
      enterMany(3000);
    }
    close(2);
  });
  // A writer that spins never lets the process's CPU time stand still.
  std::clock_t Before;
  do {
    Before = std::clock();
    std::this_thread::sleep_for(200ms);
  } while (std::clock() - Before > CLOCKS_PER_SEC / 500);

  char Buffer[4096];
  for (ssize_t Size; (Size = read(Ends[0], Buffer, sizeof(Buffer))) > 0;)
    std::fwrite(Buffer, 1, Size, stdout);
  Writer.join();
  return true;
}

static std::string repeat(const std::string &Text, int Count) {
  std::string All;
  while (Count--)
    All += Text;
  return All;
}

/// Reports a deep tree and deeply nested symbols, on a thread with 64 KB.
static bool smallStack(const Settings &Chosen) {
  Recording Active(Chosen);
  for (int Depth : {1, 10, 20, 30, 45, 60, 100, 900}) {
    compile("_Z1f" + repeat("P", Depth) + "i");
    compile("_Z1f" + repeat("1aI", Depth) + "i" + repeat("E", Depth));
    compile("_Z1f" + repeat("PFv", Depth) + "i" + repeat("E", Depth));
    compile("_Z1fI" + repeat("J", Depth) + repeat("E", Depth) + "Evv");
    compile("_Z1fIX" + repeat("ng", Depth) + "Li1EEEvv");
    compile("_ZN" + repeat("1a", Depth) + "1fEv");
    compile("_Z" + repeat("Z", Depth) + "1fv" + repeat("E1gv", Depth));
  }
  std::vector<Scope> Open;
  for (int I = 0; I != 1000; ++I)
    Open.emplace_back("level " + std::to_string(I));
  while (!Open.empty())
    Open.pop_back();

  pthread_attr_t Small;
  pthread_attr_init(&Small);
  pthread_attr_setstacksize(&Small,
                            std::max<size_t>(64 << 10, PTHREAD_STACK_MIN));
  auto Finish = [](void *Active) -> void * {
    static_cast<Recording *>(Active)->finish();
    return nullptr;
  };
  pthread_t Thread;
  return !pthread_create(&Thread, &Small, Finish, &Active) &&
         !pthread_join(Thread, nullptr);
}

static bool recordThrice(const Settings &Chosen) {
  for (const char *Name : {"first", "second", "third"}) {
    Recording Active(Chosen);
    Scope Step(Name);
  }
  return true;
}

/// Another thread is stopped as it formats a report, and holds stdout.
static bool stopReporter(const Settings &Chosen) {
  static std::promise<void> Stopped, Released;
  static int Left;
  Recording Active(Chosen);
  compile("f");
  Active.report();
  std::thread Mutator([&] {
    flockfile(stdout);
    // It is stopped at the last allocation but one.
    OnAllocation = [] { ++Left; };
    Active.report();
    OnAllocation = [] {
      if (--Left != 1)
        return;
      Stopped.set_value();
      Released.get_future().wait();
    };
    Active.report();
    funlockfile(stdout);
  });
  Stopped.get_future().wait();
  bool IsActive = Active.isActive();
  Active.finish();
  Released.set_value();
  Mutator.join();
  return IsActive;
}

/// Another thread is stopped inside OnProfile.
static bool stopCallback(const Settings &Given) {
  std::promise<void> Stopped, Released;
  int NumCalls = 0;
  Settings Chosen = Given;
  Chosen.OnProfile = [&](const Profile &) {
    if (NumCalls++)
      return;
    Stopped.set_value();
    Released.get_future().wait();
  };
  Recording Active(Chosen);
  std::thread Mutator([&] { Active.report(); });
  Stopped.get_future().wait();
  Active.report();
  Released.set_value();
  Mutator.join();
  Active.finish();
  return NumCalls == 2;
}

/// A signal arrives while the recorder is allocating, and its handler exits.
static bool exitFromSignal(const Settings &Chosen) {
  Recording Active(Chosen);
  compile("f");
  std::signal(SIGUSR1, [](int) { std::exit(7); });
  OnAllocation = [] {
    OnAllocation = nullptr;
    std::raise(SIGUSR1);
  };
  compile("g");
  return false;
}

/// Four threads finish as many units as the environment says.
static bool manyUnits(const Settings &Chosen) {
  const char *Text = std::getenv("UNITS");
  long Count = Text ? std::atol(Text) : 0;
  Recording Active(Chosen);
  std::thread Workers[4];
  for (long First = 0; First != 4; ++First)
    Workers[First] = std::thread([=] {
      for (long I = First; I < Count; I += 4) {
        Unit Function("f" + std::to_string(I));
        Scope(Work, Function).end();
        Function.finish();
      }
    });
  for (std::thread &Worker : Workers)
    Worker.join();
  return true;
}

int main(int Argc, char **Argv) {
  const std::map<std::string, bool (*)(const Settings &)> Scenarios = {
      {"cancel", cancel},
      {"fail-each-allocation", failEachAllocation},
      {"exhaust-memory", exhaustMemory},
      {"full-pipe", fullPipe},
      {"small-stack", smallStack},
      {"exit-from-signal", exitFromSignal},
      {"many-units", manyUnits},
      {"thrice", recordThrice},
      {"stop-reporter", stopReporter},
      {"stop-callback", stopCallback},
  };
  Settings Chosen;
  Chosen.Enabled = true;
  if (!Chosen.takeFlags(Argc, Argv).empty() || Argc != 2)
    return 2;
  // A scenario that hangs fails.
  alarm(100);
  return !Scenarios.at(Argv[1])(Chosen);
}
