//===- Kernel.cpp - Reading /proc and /sys --------------------------------===//

#include "Host/Linux/Kernel.h"

#include <algorithm>
#include <charconv>
#include <fcntl.h>
#include <unistd.h>

using namespace phasetime;

std::string_view detail::readShortFile(const char *Path, char *Buffer,
                                       size_t Size) {
  ErrnoKeeper Keeper;
  NoCancellation Guard;
  int File = open(Path, O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return {};
  std::string_view Text = reread(File, Buffer, Size);
  close(File);
  return trim(Text);
}

std::string_view detail::reread(int File, char *Buffer, size_t Size) {
  NoCancellation Guard;
  return {Buffer, size_t(std::max<ssize_t>(pread(File, Buffer, Size, 0), 0))};
}

std::optional<std::string> detail::readKernelFile(const std::string &Path,
                                                  size_t Limit) {
  NoCancellation Guard;
  int File = open(Path.c_str(), O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return std::nullopt;
  std::string Text;
  char Buffer[4096];
  ssize_t Count;
  do {
    Count = read(File, Buffer, std::min(sizeof(Buffer), Limit - Text.size()));
    Text.append(Buffer, std::max<ssize_t>(Count, 0));
  } while (Count < 0 ? errno == EINTR : Count > 0 && Text.size() < Limit);

  ErrnoKeeper Keeper;
  close(File);
  if (Count < 0)
    return std::nullopt;
  return Text;
}

std::optional<int64_t> detail::leadingInteger(std::string_view Text) {
  int64_t Value = 0;
  if (std::from_chars(Text.data(), Text.data() + Text.size(), Value).ec !=
      std::errc())
    return std::nullopt;
  return Value;
}
