//===- OutputFile.cpp - Files that appear whole, on Windows ---------------===//
//
// Paths are in the code page that main() and fopen() use. Bytes are written as
// they are, so a report has the same line ends as on other systems.
//
//===----------------------------------------------------------------------===//

#include "Host/OutputFile.h"
#include "Host/Windows/Win32.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

using namespace phasetime;
using namespace phasetime::detail;

static HANDLE handleOf(int FD) {
  // The C library ends the process if it is asked about a closed descriptor.
  if (FD == StandardOutput || FD == StandardError)
    return GetStdHandle(FD == StandardOutput ? STD_OUTPUT_HANDLE
                                             : STD_ERROR_HANDLE);
  return reinterpret_cast<HANDLE>(_get_osfhandle(FD));
}

std::string detail::workingDirectory() {
  std::string Path(UNICODE_STRING_MAX_CHARS, '\0');
  Path.resize(GetCurrentDirectoryA(DWORD(Path.size()), Path.data()));
  return Path.empty() || Path.back() == '\\' ? Path : Path + '\\';
}

bool detail::isAbsolutePath(std::string_view Path) {
  return Path.find_first_of(PathSeparators) == 0 || Path.find(':') == 1;
}

FileKind detail::kindOfFile(const std::string &Path) {
  // The full name of a device or a pipe, such as NUL, is like \\.\NUL.
  char Full[MAX_PATH] = {};
  GetFullPathNameA(Path.c_str(), MAX_PATH, Full, nullptr);
  if (std::string_view(Full, 4) == R"(\\.\)")
    return FileKind::Stream;
  DWORD Attributes = GetFileAttributesA(Path.c_str());
  if (Attributes == INVALID_FILE_ATTRIBUTES)
    return FileKind::Missing;
  return Attributes & FILE_ATTRIBUTE_DIRECTORY ? FileKind::Directory
                                               : FileKind::Regular;
}

void detail::makeDirectory(const std::string &Path) {
  CreateDirectoryA(Path.c_str(), nullptr);
}

std::error_code detail::writeAndConsume(int FD, std::string_view &Contents) {
  while (!Contents.empty()) {
    DWORD Size = DWORD(std::min<size_t>(Contents.size(), 1 << 20));
    if (!WriteFile(handleOf(FD), Contents.data(), Size, &Size, nullptr))
      return lastWindowsError();
    // Only a full pipe that does not block takes nothing.
    if (!Size)
      return std::make_error_code(std::errc::resource_unavailable_try_again);
    Contents.remove_prefix(Size);
  }
  return {};
}

std::error_code detail::writeLines(int FD, std::string_view &Lines,
                                   const std::function<bool()> &) {
  // The file may have been emptied since the last write.
  if (FD != StandardOutput && GetFileType(handleOf(FD)) == FILE_TYPE_DISK)
    SetFilePointer(handleOf(FD), 0, nullptr, FILE_END);
  return writeAndConsume(FD, Lines);
}

static std::error_code openForWriting(const std::string &Path, int Flags,
                                      int &FD) {
  Flags = kindOfFile(Path) == FileKind::Stream ? 0 : Flags | _O_CREAT;
  FD = _open(Path.c_str(), _O_WRONLY | _O_BINARY | _O_NOINHERIT | Flags,
             _S_IREAD | _S_IWRITE);
  return {FD < 0 ? errno : 0, std::generic_category()};
}

std::error_code detail::closeDescriptor(int FD) {
  return {_close(FD) != 0 ? errno : 0, std::generic_category()};
}

// Windows has no way for a host to close descriptors that it does not know.
KeptDescriptor::KeptDescriptor(int Opened) : FD(Opened) {}

int KeptDescriptor::get() const { return FD; }

std::error_code detail::openLog(const std::string &Path, Opening How,
                                KeptDescriptor &Log) {
  int FD;
  std::error_code EC =
      openForWriting(Path, How == Opening::Begin ? _O_TRUNC : _O_APPEND, FD);
  if (!EC)
    Log = KeptDescriptor(FD);
  return EC;
}

bool detail::reserveFile(const std::string &Path) {
  char Name[MAX_PATH] = {};
  GetFullPathNameA(Path.c_str(), MAX_PATH, Name, nullptr);
  size_t Key = std::hash<std::string_view>()(Name);
  // The handle is never closed, so the event lasts as long as the process.
  HANDLE Event = CreateEventA(nullptr, FALSE, FALSE,
                              ("phasetime-" + std::to_string(Key)).c_str());
  if (!Event || GetLastError() != ERROR_ALREADY_EXISTS)
    return true;
  CloseHandle(Event);
  return false;
}

bool detail::isTerminal(int FD) {
  DWORD Modes;
  return GetConsoleMode(handleOf(FD), &Modes) &&
         (Modes & ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool detail::isTerminal(std::string) { return false; }

void detail::flushStandardOutput() { std::fflush(stdout); }

static std::error_code writeInPlace(const std::string &Path,
                                    std::string_view Contents) {
  int FD;
  std::error_code EC = openForWriting(Path, _O_TRUNC, FD);
  return EC ? EC : writeAndClose(FD, Contents);
}

std::error_code detail::replaceFile(const std::string &Path,
                                    std::string_view Contents) {
  if (kindOfFile(Path) == FileKind::Stream)
    return writeInPlace(Path, Contents);

  std::string Temporary = temporaryBeside(Path);
  std::error_code EC = writeInPlace(Temporary, Contents);
  if (!EC &&
      MoveFileExA(Temporary.c_str(), Path.c_str(), MOVEFILE_REPLACE_EXISTING))
    return {};
  DeleteFileA(Temporary.c_str());
  // A file cannot be replaced while a reader has it open.
  return !EC || EC == std::errc::permission_denied
             ? writeInPlace(Path, Contents)
             : EC;
}
