//===- TaskFiles.cpp - What /proc says of threads -------------------------===//

#include "Host/Linux/TaskFiles.h"
#include "Host/Linux/KernelFile.h"
#include "Host/POSIX/ClockTime.h"

#include <algorithm>
#include <dirent.h>
#include <memory>
#include <unistd.h>

using namespace phasetime;
using namespace phasetime::detail;

TaskClock TaskClock::ofThisMachine() {
  return {uint64_t(sysconf(_SC_CLK_TCK)),
          readClockNs(CLOCK_REALTIME).value_or(0) -
              readClockNs(CLOCK_BOOTTIME).value_or(0)};
}

std::optional<NativeThread> detail::parseTaskStat(std::string_view Text,
                                                  const TaskClock &Clock) {
  // The name may hold anything, but no bracket follows it.
  size_t Open = Text.find('('), Close = Text.rfind(')');
  std::optional<int64_t> Id = leadingInteger(Text);
  if (!Id || Close == std::string_view::npos || Close < Open)
    return std::nullopt;

  // As numbered in proc(5).
  enum {
    State = 3,
    Flags = 9,
    User = 14,
    System = 15,
    Priority = 18,
    Start = 22
  };
  std::string_view Fields[Start + 1];
  std::string_view Rest = trim(Text.substr(Close + 1));
  for (int I = State; I <= Start; ++I)
    Fields[I] = takeUntil(Rest, ' ');

  auto ToNs = [&](int Field, uint64_t Base) -> std::optional<uint64_t> {
    std::optional<int64_t> Count = leadingInteger(Fields[Field]);
    if (!Count || *Count < 0)
      return std::nullopt;
    uint64_t Rate = Clock.TicksPerSecond, Second = 1000000000;
    return Base + *Count / Rate * Second + *Count % Rate * Second / Rate;
  };

  NativeThread Thread;
  Thread.Id = *Id;
  Thread.Name = Text.substr(Open + 1, Close - Open - 1);
  Thread.StartUnixNs = ToNs(Start, Clock.BootUnixNs);
  Thread.UserNs = ToNs(User, 0);
  Thread.SystemNs = ToNs(System, 0);
  Thread.Priority = leadingInteger(Fields[Priority]);
  // A thread that has just been joined may still be running its exit.
  constexpr int64_t Exiting = 4;
  Thread.Alive = Fields[State] != "Z" && Fields[State] != "X" &&
                 !(leadingInteger(Fields[Flags]).value_or(0) & Exiting);
  return Thread;
}

std::optional<NativeThread> detail::readTask(const std::string &Folder) {
  return parseTaskStat(readKernelFile(Folder + "/stat").value_or(""),
                       TaskClock::ofThisMachine());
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
  if (Found.empty())
    return std::make_error_code(std::errc::no_such_process);

  std::sort(Found.begin(), Found.end(),
            [](const auto &A, const auto &B) { return A.Id < B.Id; });
  Threads = std::move(Found);
  return {};
}
