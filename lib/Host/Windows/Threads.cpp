//===- Threads.cpp - Native threads on Windows ----------------------------===//

#include "Host/Process.h"
#include "Host/ResourceMeter.h"
#include "Host/Windows/Win32.h"

#include <algorithm>
#include <process.h>
#include <tlhelp32.h>

using namespace phasetime;
using namespace phasetime::detail;

namespace {

/// Restores GetLastError() at the end of a block, since the host may be about
/// to read it.
class LastErrorKeeper {
public:
  ~LastErrorKeeper() { SetLastError(Saved); }

private:
  DWORD Saved = GetLastError();
};

using Reader = std::optional<uint64_t> (*)(HANDLE);

class HandleMeter final : public ResourceMeter {
public:
  HandleMeter(Handle Thread, Reader Read)
      : Thread(std::move(Thread)), Read(Read) {}

  std::optional<uint64_t> read() const override {
    LastErrorKeeper Keeper;
    std::optional<uint64_t> Value = Read(Thread.get());
    // Wine forgets what an ended thread used.
    if (Value == 0u && !isRunning(Thread.get()))
      return std::nullopt;
    return Value;
  }

private:
  Handle Thread;
  Reader Read;
};

} // namespace

/// Returns a handle for asking about a thread, or null.
static Handle openThread(ThreadId Thread) {
  if (Thread > MAXDWORD)
    return nullptr;
  return Handle(OpenThread(THREAD_QUERY_LIMITED_INFORMATION | SYNCHRONIZE,
                           FALSE, DWORD(Thread)));
}

ThreadId phasetime::currentThreadId() { return GetCurrentThreadId(); }

static std::string readThreadName(HANDLE Thread) {
  auto *Get = findSystemFunction<HRESULT WINAPI(HANDLE, PWSTR *)>(
      L"kernelbase.dll", "GetThreadDescription");
  PWSTR Wide = nullptr;
  if (!Get || FAILED(Get(Thread, &Wide)))
    return "";
  std::string Name = toUTF8(Wide);
  LocalFree(Wide);
  return Name;
}

std::string detail::currentThreadName() {
  return readThreadName(GetCurrentThread());
}

void detail::setCurrentThreadName(const std::string &Name) {
  auto *Set = findSystemFunction<HRESULT WINAPI(HANDLE, PCWSTR)>(
      L"kernelbase.dll", "SetThreadDescription");
  std::wstring Wide(Name.size(), L'\0');
  MultiByteToWideChar(CP_UTF8, 0, Name.data(), int(Name.size()), Wide.data(),
                      int(Wide.size()));
  if (Set)
    Set(GetCurrentThread(), Wide.c_str());
}

BackgroundThread::BackgroundThread(const char *Name, std::function<void()> Body)
    : Name(Name), Body(std::move(Body)) {
  // On 32-bit x86, GCC's lambdas have another calling convention.
  struct Entry {
    static unsigned __stdcall call(void *Self) {
      run(Self);
      return 0;
    }
  };
  Native = _beginthreadex(nullptr, 0, Entry::call, this, 0, nullptr);
}

BackgroundThread::~BackgroundThread() {
  if (Handle Thread{reinterpret_cast<HANDLE>(Native)})
    WaitForSingleObject(Thread.get(), INFINITE);
}

/// Returns a thread with only its times filled in, if those can be read.
static NativeThread readTimes(HANDLE Thread) {
  constexpr uint64_t UnixEpoch = 116444736000000000;
  NativeThread Times;
  if (FILETIME Start, End, System, User;
      GetThreadTimes(Thread, &Start, &End, &System, &User)) {
    Times.StartUnixNs = fileTimeToNs(Start, UnixEpoch);
    Times.UserNs = fileTimeToNs(User);
    Times.SystemNs = fileTimeToNs(System);
  }
  return Times;
}

static std::optional<CpuTime> readCpuTime(HANDLE Thread) {
  NativeThread Times = readTimes(Thread);
  if (!Times.UserNs)
    return std::nullopt;
  return CpuTime{*Times.UserNs + *Times.SystemNs, Times.UserNs, Times.SystemNs};
}

static std::optional<uint64_t> readCpuNs(HANDLE Thread) {
  std::optional<CpuTime> Time = readCpuTime(Thread);
  return Time ? std::optional(Time->TotalNs) : std::nullopt;
}

static std::optional<uint64_t> readCycles(HANDLE Thread) {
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
  return readCpuTime(H.get());
}

static NativeThread describe(const THREADENTRY32 &Entry) {
  NativeThread Thread;
  if (Handle H = openThread(Entry.th32ThreadID)) {
    Thread = readTimes(H.get());
    Thread.Name = readThreadName(H.get());
    Thread.Cycles = readCycles(H.get());
    Thread.Alive = isRunning(H.get());
  } else {
    Thread.Alive = GetLastError() == ERROR_ACCESS_DENIED;
  }
  Thread.Id = Entry.th32ThreadID;
  Thread.Priority = Entry.tpBasePri;
  return Thread;
}

std::error_code phasetime::listThreads(std::vector<NativeThread> &Threads,
                                       std::optional<uint64_t> ProcessId) {
  Threads.clear();
  HANDLE Raw = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
  if (Raw == INVALID_HANDLE_VALUE)
    return lastWindowsError();
  Handle Snapshot(Raw);

  uint64_t Owner = ProcessId.value_or(GetCurrentProcessId());
  THREADENTRY32 Entry;
  Entry.dwSize = sizeof(Entry);
  for (BOOL More = Thread32First(Raw, &Entry); More;
       More = Thread32Next(Raw, &Entry))
    if (Entry.th32OwnerProcessID == Owner)
      Threads.push_back(describe(Entry));
  return finishListing(Threads);
}

bool detail::isOnlyThread() {
  std::vector<NativeThread> Threads;
  return !listThreads(Threads) &&
         std::count_if(Threads.begin(), Threads.end(),
                       [](const NativeThread &T) { return T.Alive; }) == 1;
}

std::unique_ptr<ResourceMeter>
ResourceMeter::open(Resource What, std::string &WhyNot, ThreadId Thread) {
  if (What != CpuNs && What != Cycles) {
    WhyNot = "Windows does not count it per thread";
    return nullptr;
  }
  LastErrorKeeper Keeper;
  Reader Read = What == CpuNs ? readCpuNs : readCycles;
  Handle H = openThread(Thread);
  if (H && Read(H.get()))
    return std::make_unique<HandleMeter>(std::move(H), Read);
  DWORD Error = GetLastError();
  const char *Call = What == CpuNs ? "GetThreadTimes" : "QueryThreadCycleTime";
  WhyNot = std::string(H ? Call : "OpenThread") + " failed with error " +
           std::to_string(Error);
  return nullptr;
}

const Scheduler *Scheduler::ofSystem() { return nullptr; }
