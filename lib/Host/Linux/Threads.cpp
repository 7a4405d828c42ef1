//===- Threads.cpp - Native threads on Linux ------------------------------===//

#include "Host/Linux/Kernel.h"
#include "Host/Ticks.h"

#include <dirent.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace phasetime;
using namespace phasetime::detail;

ThreadId phasetime::currentThreadId() { return syscall(SYS_gettid); }

std::string detail::currentThreadName() {
  char Name[16] = {};
  prctl(PR_GET_NAME, Name);
  return Name;
}

void detail::setCurrentThreadName(const std::string &Name) {
  prctl(PR_SET_NAME, Name.c_str());
}

TaskClock TaskClock::ofThisMachine() {
  return {uint64_t(sysconf(_SC_CLK_TCK)),
          readClockNs(CLOCK_REALTIME).value_or(0) -
              readClockNs(CLOCK_BOOTTIME).value_or(0)};
}

std::optional<TaskStat> detail::parseTaskStat(std::string_view Text,
                                              const TaskClock &Clock) {
  // The name may hold anything, but no bracket follows it.
  size_t Open = Text.find('('), Close = Text.rfind(')');
  std::optional<int64_t> Id = leadingInteger(Text);
  if (!Id || Close == std::string_view::npos || Close < Open)
    return std::nullopt;

  // As numbered in proc(5).
  constexpr int State = 3, Parent = 4, Foreground = 8, Flags = 9, User = 14,
                System = 15, Priority = 18, Start = 22;
  std::string_view Fields[Start + 1];
  std::string_view Rest = trim(Text.substr(Close + 1));
  for (int I = State; I <= Start; ++I)
    Fields[I] = takeUntil(Rest, ' ');

  auto ToNs = [&](int Field, uint64_t Base) -> std::optional<uint64_t> {
    std::optional<int64_t> Count = leadingInteger(Fields[Field]);
    if (!Count || *Count < 0)
      return std::nullopt;
    return Base + ticksToNs(*Count, Clock.TicksPerSecond);
  };

  TaskStat Thread;
  Thread.Id = *Id;
  Thread.Name = Text.substr(Open + 1, Close - Open - 1);
  Thread.StartUnixNs = ToNs(Start, Clock.BootUnixNs);
  Thread.UserNs = ToNs(User, 0);
  Thread.SystemNs = ToNs(System, 0);
  Thread.Priority = leadingInteger(Fields[Priority]);
  Thread.Parent = leadingInteger(Fields[Parent]).value_or(0);
  Thread.Foreground = leadingInteger(Fields[Foreground]).value_or(0);
  // A thread that has just been joined may still be running its exit.
  constexpr int64_t Exiting = 4;
  Thread.Alive = Fields[State] != "Z" && Fields[State] != "X" &&
                 !(leadingInteger(Fields[Flags]).value_or(0) & Exiting);
  return Thread;
}

TaskStat detail::readTask(const char *Folder, uint64_t Id) {
  auto Text = readKernelFile(Folder + std::to_string(Id) + "/stat");
  return parseTaskStat(Text.value_or(""), TaskClock::ofThisMachine())
      .value_or(TaskStat());
}

static bool meansGone(int Error) { return Error == ENOENT || Error == ESRCH; }

std::error_code detail::readTasks(const std::string &Folder,
                                  const TaskClock &Clock,
                                  std::vector<NativeThread> &Threads) {
  Threads.clear();
  std::unique_ptr<DIR, int (*)(DIR *)> Listing(opendir(Folder.c_str()),
                                               closedir);
  if (!Listing)
    return {meansGone(errno) ? ESRCH : errno, std::generic_category()};

  std::vector<NativeThread> Found;
  while (const dirent *Entry = readdir(Listing.get())) {
    if (!leadingInteger(Entry->d_name))
      continue;
    std::string Path = Folder + "/" + Entry->d_name + "/stat";
    std::optional<std::string> Text = readKernelFile(Path);
    if (!Text && !meansGone(errno))
      return {errno, std::generic_category()};
    if (auto Thread = parseTaskStat(Text.value_or(""), Clock))
      Found.push_back(std::move(*Thread));
  }
  Threads = std::move(Found);
  return finishListing(Threads);
}

std::error_code phasetime::listThreads(std::vector<NativeThread> &Threads,
                                       std::optional<uint64_t> ProcessId) {
  std::string Process = ProcessId ? std::to_string(*ProcessId) : "self";
  return readTasks("/proc/" + Process + "/task", TaskClock::ofThisMachine(),
                   Threads);
}

/// Does what pthread_getcpuclockid does, for a thread known only by its id.
std::optional<uint64_t> detail::readCpuClock(ThreadId Thread) {
  constexpr uint32_t PerThread = 4, SchedulerTime = 2;
  ErrnoKeeper Keeper;
  if (Thread == 0 || Thread >= 1 << 28)
    return std::nullopt;
  return readClockNs(
      clockid_t(~uint32_t(Thread) << 3 | PerThread | SchedulerTime));
}

static Scheduler::Switches countOwnSwitches() {
  const rusage Usage = usageOf(RUSAGE_THREAD);
  return {uint64_t(Usage.ru_nvcsw), uint64_t(Usage.ru_nivcsw),
          uint64_t(Usage.ru_majflt)};
}

const Scheduler *Scheduler::ofSystem() {
  static constexpr Scheduler Linux{readCpuClock, countOwnSwitches};
  ErrnoKeeper Keeper;
  // An emulated kernel may have a coarse clock, and a sandbox may refuse a
  // call.
  ThreadId Own = currentThreadId();
  std::optional<uint64_t> Before = readCpuClock(Own);
  rusage Usage;
  return getrusage(RUSAGE_THREAD, &Usage) == 0 && readCpuClock(Own) > Before
             ? &Linux
             : nullptr;
}

std::optional<CpuTime> phasetime::threadCpuTime(ThreadId Thread) {
  ErrnoKeeper Keeper;
  std::optional<uint64_t> Total = readCpuClock(Thread);
  if (!Total)
    return std::nullopt;

  rusage Usage;
  if (Thread == currentThreadId() && getrusage(RUSAGE_THREAD, &Usage) == 0)
    return CpuTime{*Total, toNs(Usage.ru_utime), toNs(Usage.ru_stime)};
  TaskStat Task = readTask("/proc/self/task/", Thread);
  return CpuTime{*Total, Task.UserNs, Task.SystemNs};
}
