//===- Win32.h - Helpers for the Windows API --------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_WINDOWS_WIN32_H
#define PHASETIME_LIB_HOST_WINDOWS_WIN32_H

#include "phasetime/Host/Threads.h"

#include <memory>
#include <string_view>

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

namespace phasetime::detail {

struct HandleCloser {
  void operator()(HANDLE H) const { CloseHandle(H); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

/// Restores GetLastError() at the end of a block, since the host may be about
/// to read it.
class LastErrorKeeper {
public:
  ~LastErrorKeeper() { SetLastError(Saved); }

private:
  DWORD Saved = GetLastError();
};

/// Returns a handle for asking about a thread, or null.
inline Handle openThread(ThreadId Thread) {
  if (Thread > MAXDWORD)
    return nullptr;
  return Handle(OpenThread(THREAD_QUERY_LIMITED_INFORMATION | SYNCHRONIZE,
                           FALSE, DWORD(Thread)));
}

/// Returns whether a thread or a process has not yet ended.
inline bool isRunning(HANDLE H) {
  return WaitForSingleObject(H, 0) == WAIT_TIMEOUT;
}

struct ThreadTimes {
  uint64_t StartUnixNs, UserNs, SystemNs;
};
std::optional<ThreadTimes> readThreadTimes(HANDLE Thread);
std::optional<uint64_t> readThreadCycles(HANDLE Thread);
std::string readThreadName(HANDLE Thread);

std::string toUTF8(std::wstring_view Text);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_WINDOWS_WIN32_H
