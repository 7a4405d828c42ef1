//===- Identity.cpp - Names and ids on Windows ----------------------------===//

#include "Host/Process.h"
#include "Host/Windows/Win32.h"

using namespace phasetime;

std::string detail::toUTF8(std::wstring_view Text) {
  // No UTF-16 unit takes more than three bytes.
  std::string Result(3 * Text.size(), '\0');
  Result.resize(WideCharToMultiByte(CP_UTF8, 0, Text.data(), int(Text.size()),
                                    Result.data(), int(Result.size()), nullptr,
                                    nullptr));
  return Result;
}

std::string detail::programName() {
  std::wstring Path(UNICODE_STRING_MAX_CHARS, L'\0');
  Path.resize(GetModuleFileNameW(nullptr, Path.data(), DWORD(Path.size())));
  return toUTF8(Path.substr(Path.find_last_of(L"\\/") + 1));
}

ThreadId phasetime::currentThreadId() { return GetCurrentThreadId(); }

std::string detail::readThreadName(HANDLE Thread) {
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
