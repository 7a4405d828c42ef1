//===- Win32.h - Helpers for the Windows API --------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_WINDOWS_WIN32_H
#define PHASETIME_LIB_HOST_WINDOWS_WIN32_H

#include <cstdint>
#include <memory>
#include <string>
#include <system_error>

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

inline std::error_code lastWindowsError() {
  return {int(GetLastError()), std::system_category()};
}

inline std::string toUTF8(std::wstring_view Text) {
  // No UTF-16 unit takes more than three bytes.
  std::string Result(3 * Text.size(), '\0');
  Result.resize(WideCharToMultiByte(CP_UTF8, 0, Text.data(), int(Text.size()),
                                    Result.data(), int(Result.size()), nullptr,
                                    nullptr));
  return Result;
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_WINDOWS_WIN32_H
