//===- Win32.h - Helpers for the Windows API --------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_WINDOWS_WIN32_H
#define PHASETIME_LIB_HOST_WINDOWS_WIN32_H

#include "phasetime/Host/Threads.h"

#include <memory>
#include <string_view>

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#ifdef _MSC_VER
#pragma comment(lib, "advapi32")
#endif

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

/// Returns a function that old versions of Windows lack, or that hosts would
/// need a linker flag for; null if there is none.
template <typename Fn>
Fn *findSystemFunction(const wchar_t *Library, const char *Name) {
  HMODULE Module =
      LoadLibraryExW(Library, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  FARPROC Address = Module ? GetProcAddress(Module, Name) : nullptr;
  return reinterpret_cast<Fn *>(reinterpret_cast<void (*)()>(Address));
}

/// A FILETIME counts steps of 100 ns, and a date counts them from the year
/// 1601.
inline uint64_t fileTimeToNs(FILETIME Time, uint64_t Zero = 0) {
  return ((uint64_t(Time.dwHighDateTime) << 32 | Time.dwLowDateTime) - Zero) *
         100;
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
