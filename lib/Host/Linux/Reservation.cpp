//===- Reservation.cpp - Keeping processes out of each other's files ------===//

#include "Host/OutputFile.h"
#include "Host/Process.h"

#include <cerrno>
#include <chrono>
#include <fcntl.h>
#include <limits>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace phasetime;
using namespace phasetime::detail;

/// Returns whether \p Path has been written since clang's driver began, if that
/// is the parent of this process. The driver runs a job for each source file
/// and one to link. It loads no plugin, so it cannot hold a reservation for
/// them.
static bool wasWrittenByEarlierJob(const std::string &Path) {
  char Buffer[4096];
  ssize_t Size =
      readlink(("/proc/" + std::to_string(getppid()) + "/exe").c_str(), Buffer,
               sizeof(Buffer));
  std::string_view Parent(Buffer, Size > 0 ? Size : 0);
  struct stat File;
  std::vector<NativeThread> Threads;
  if (Parent.substr(Parent.rfind('/') + 1, 5) != "clang" ||
      stat(Path.c_str(), &File) != 0 || listThreads(Threads, getppid()) ||
      !Threads.front().StartUnixNs)
    return false;

  using namespace std::chrono;
  // The kernel rounds a process's start down to a hundredth of a second.
  auto Began = nanoseconds(*Threads.front().StartUnixNs) + milliseconds(10);
  auto Written =
      seconds(File.st_mtim.tv_sec) + nanoseconds(File.st_mtim.tv_nsec);
  return Written >= Began && Written <= system_clock::now().time_since_epoch();
}

/// Returns a number that is the same for each spelling of \p Path.
static off_t keyOfPath(const std::string &Path) {
  size_t Name = Path.rfind('/') + 1;
  std::string Key = Path;
  if (struct stat Folder;
      stat((Path.substr(0, Name) + ".").c_str(), &Folder) == 0)
    Key = std::to_string(Folder.st_dev) + ' ' + std::to_string(Folder.st_ino) +
          ' ' + Path.substr(Name);
  return off_t(std::hash<std::string>()(Key) %
               std::numeric_limits<off_t>::max());
}

/// A report's own file cannot be locked, since it is made late and replaced
/// often. So a byte of /dev/zero stands for it, which every process may lock.
/// A mapping holds the lock in place of a descriptor that the host could close,
/// and the kernel lets go of both however the process ends.
bool detail::reserveFile(const std::string &Path) {
  if (wasWrittenByEarlierJob(Path))
    return false;
  struct flock Byte = {};
  Byte.l_type = F_WRLCK;
  Byte.l_start = keyOfPath(Path);
  Byte.l_len = 1;

  NoCancellation Guard;
  int FD = open("/dev/zero", O_RDWR | O_CLOEXEC);
  if (FD < 0)
    return true;
  bool IsFree = fcntl(FD, F_OFD_SETLK, &Byte) == 0 || errno != EAGAIN;
  if (void *Holder =
          IsFree ? mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, FD, 0) : MAP_FAILED;
      Holder != MAP_FAILED)
    // A forked child has files of its own, and may outlive this command.
    madvise(Holder, 1, MADV_DONTFORK);
  close(FD);
  return IsFree;
}
