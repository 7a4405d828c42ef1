//===- Process.cpp - This process and its command on Linux ----------------===//

#include "Host/Linux/Kernel.h"

#include <cstring>
#include <fcntl.h>
#include <limits>
#include <poll.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace phasetime;
using namespace phasetime::detail;

std::string detail::programName() {
  // Not argv[0], which servers overwrite with a title that may name a user.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto *Started = reinterpret_cast<const char *>(getauxval(AT_EXECFN));
  std::string_view Path = Started ? Started : "";
  return std::string(Path.substr(Path.rfind('/') + 1));
}

bool detail::isPrivileged() { return getauxval(AT_SECURE); }

bool detail::isOnlyThread() {
  // The folder has two links, and one for each thread. A thread that has just
  // been joined may need a turn on the CPU to leave it.
  constexpr int Tries = 10;
  struct stat Tasks;
  for (int I = 0; I != Tries && stat("/proc/self/task", &Tasks) == 0; ++I) {
    if (Tasks.st_nlink == 3)
      return true;
    poll(nullptr, 0, 1);
  }
  return false;
}

static uint64_t peakWithInherited() { return peakBytes(usageOf(RUSAGE_SELF)); }

static std::optional<uint64_t> readOwnPeak(int StatusFile) {
  char Buffer[4096];
  for (auto Rest = reread(StatusFile, Buffer, sizeof(Buffer)); !Rest.empty();) {
    std::string_view Line = takeUntil(Rest, '\n');
    if (takeUntil(Line, ':') == "VmHWM")
      if (auto Kilobytes = leadingInteger(trim(Line)))
        return *Kilobytes * 1024;
  }
  return std::nullopt;
}

void PeakMemoryReader::prepare() {
  NoCancellation Guard;
  uint64_t Peak = peakWithInherited();
  Status = KeptDescriptor(open("/proc/self/status", O_RDONLY | O_CLOEXEC));
  if (readOwnPeak(Status.get()) >= Peak)
    Status = KeptDescriptor();
  else
    InheritedPeak = Peak;
}

std::optional<uint64_t> PeakMemoryReader::readBytes() const {
  uint64_t Peak = peakWithInherited();
  return Peak > InheritedPeak ? Peak : readOwnPeak(Status.get());
}

uint64_t detail::parentOfProcess(uint64_t Id) {
  return readTask("/proc/", Id).Parent;
}

/// Returns the parent of \p Process; or 0 if an interactive shell started it as
/// a command, which then leads the terminal's foreground group.
static pid_t parentInCommand(pid_t Process) {
  TaskStat Task = readTask("/proc/", Process);
  return Task.Foreground == Process ? 0 : Task.Parent;
}

/// Returns the process of the command that this process is a job of, or else 0.
/// That is the outermost one that was started with the $PHASETIME_OPTIONS that
/// names \p Path, or else clang's driver, which runs a job for each source
/// file. Neither need record, so neither can hold a reservation for its jobs.
static pid_t findCommand(const std::string &Path) {
  pid_t Command = 0;
  const char *Options = trustedEnvironment(OptionsVariable);
  if (Options && std::strstr(Options, &Path[Path.rfind('/') + 1])) {
    std::string Entry = std::string(OptionsVariable) + '=' + Options + '\0';
    auto WasGiven = [&](pid_t Process) {
      auto Given =
          readKernelFile("/proc/" + std::to_string(Process) + "/environ");
      return Given && Given->find(Entry) != std::string::npos;
    };
    for (pid_t Above = parentInCommand(getpid()); Above && WasGiven(Above);
         Above = parentInCommand(Above))
      Command = Above;
  }
  if (Command)
    return Command;

  char Buffer[4096];
  ssize_t Size =
      readlink(("/proc/" + std::to_string(getppid()) + "/exe").c_str(), Buffer,
               sizeof(Buffer));
  std::string_view Parent(Buffer, Size > 0 ? Size : 0);
  return Parent.find("clang", Parent.rfind('/') + 1) != Parent.npos ? getppid()
                                                                    : 0;
}

/// Returns whether \p Path has been written since that command began.
static bool wasWrittenByEarlierJob(const std::string &Path) {
  struct stat File;
  pid_t Command = stat(Path.c_str(), &File) == 0 ? findCommand(Path) : 0;
  if (!Command)
    return false;
  std::optional<uint64_t> Start = readTask("/proc/", Command).StartUnixNs;
  if (!Start)
    return false;

  // The kernel rounds a process's start down to a hundredth of a second.
  uint64_t Began = *Start + 10000000, Written = toNs(File.st_mtim);
  return Written >= Began && Written <= unixNs();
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
