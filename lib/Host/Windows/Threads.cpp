//===- Threads.cpp - Native threads on Windows ----------------------------===//

#include "Host/Windows/Win32.h"

#include <algorithm>
#include <tlhelp32.h>

using namespace phasetime;
using namespace phasetime::detail;

std::optional<ThreadTimes> detail::readThreadTimes(HANDLE Thread) {
  FILETIME Start, End, System, User;
  if (!GetThreadTimes(Thread, &Start, &End, &System, &User))
    return std::nullopt;
  constexpr uint64_t UnixEpoch = 116444736000000000;
  return ThreadTimes{fileTimeToNs(Start, UnixEpoch), fileTimeToNs(User),
                     fileTimeToNs(System)};
}

std::optional<uint64_t> detail::readThreadCycles(HANDLE Thread) {
  ULONG64 Cycles;
  if (!QueryThreadCycleTime(Thread, &Cycles))
    return std::nullopt;
  return Cycles;
}

std::optional<CpuTime> phasetime::threadCpuTime(ThreadId Thread) {
  LastErrorKeeper Keeper;
  Handle H = openThread(Thread);
  if (!H || GetProcessIdOfThread(H.get()) != GetCurrentProcessId() ||
      !isRunning(H.get()))
    return std::nullopt;
  std::optional<ThreadTimes> Times = readThreadTimes(H.get());
  if (!Times)
    return std::nullopt;
  return CpuTime{Times->UserNs + Times->SystemNs, Times->UserNs,
                 Times->SystemNs};
}

static NativeThread describe(const THREADENTRY32 &Entry) {
  NativeThread Thread;
  Thread.Id = Entry.th32ThreadID;
  Thread.Priority = Entry.tpBasePri;
  Handle H = openThread(Thread.Id);
  if (!H) {
    Thread.Alive = GetLastError() == ERROR_ACCESS_DENIED;
    return Thread;
  }
  Thread.Name = readThreadName(H.get());
  Thread.Cycles = readThreadCycles(H.get());
  Thread.Alive = isRunning(H.get());
  if (std::optional<ThreadTimes> Times = readThreadTimes(H.get())) {
    Thread.StartUnixNs = Times->StartUnixNs;
    Thread.UserNs = Times->UserNs;
    Thread.SystemNs = Times->SystemNs;
  }
  return Thread;
}

std::error_code phasetime::listThreads(std::vector<NativeThread> &Threads,
                                       std::optional<uint64_t> ProcessId) {
  Threads.clear();
  HANDLE Raw = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
  if (Raw == INVALID_HANDLE_VALUE)
    return {int(GetLastError()), std::system_category()};
  Handle Snapshot(Raw);

  uint64_t Owner = ProcessId.value_or(GetCurrentProcessId());
  THREADENTRY32 Entry;
  Entry.dwSize = sizeof(Entry);
  for (BOOL More = Thread32First(Raw, &Entry); More;
       More = Thread32Next(Raw, &Entry))
    if (Entry.th32OwnerProcessID == Owner)
      Threads.push_back(describe(Entry));
  if (Threads.empty())
    return std::make_error_code(std::errc::no_such_process);

  std::sort(Threads.begin(), Threads.end(),
            [](const auto &A, const auto &B) { return A.Id < B.Id; });
  return {};
}
