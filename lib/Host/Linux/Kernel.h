//===- Kernel.h - What /proc, /sys and perf events tell ---------*- C++ -*-===//
//
// A function that takes a Root reads under that. It is empty except in tests.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_HOST_LINUX_KERNEL_H
#define PHASETIME_LIB_HOST_LINUX_KERNEL_H

#include "Host/Machine.h"
#include "Host/POSIX/Clocks.h"
#include "Host/Process.h"

namespace phasetime::detail {

/// Reads at most \p Size bytes of a file into \p Buffer, with one read and no
/// allocation. Returns them without trailing space; empty if that fails.
std::string_view readShortFile(const char *Path, char *Buffer, size_t Size);

/// Does the same from the start of an open file, but keeps trailing space.
std::string_view reread(int File, char *Buffer, size_t Size);

/// Returns a file's text, stopping once it has \p Limit bytes, or nothing with
/// the cause in errno.
std::optional<std::string> readKernelFile(const std::string &Path,
                                          size_t Limit = SIZE_MAX);

/// Returns the decimal integer that \p Text starts with.
std::optional<int64_t> leadingInteger(std::string_view Text);

/// Returns, at less cost than readCpufreq(), whether the first core has it.
bool hasCpufreq(const std::string &Root);

/// Returns what cpufreq says of the online cores, or of \p MostCores of them
/// that are evenly spread. Empty where there is no cpufreq.
CoreFrequencies readCpufreq(const std::string &Root,
                            size_t MostCores = SIZE_MAX);

/// Parses the first \p MostBytes of /proc/cpuinfo. The kernel writes only as
/// much as is read.
MachineSummary readCpuInfo(const std::string &Root,
                           size_t MostBytes = SIZE_MAX);

/// Returns whether the kernel holds the clock source \p Name to be stable.
/// Allocates nothing.
bool kernelTrustsClockSource(const char *Root, std::string_view Name);

/// What it takes to read the times in a stat file.
struct TaskClock {
  uint64_t TicksPerSecond = 100;
  uint64_t BootUnixNs = 0;

  static TaskClock ofThisMachine();
};

/// What the stat file of a thread or a process says.
struct TaskStat : NativeThread {
  /// The parent process, and the terminal's foreground group; 0 if unknown.
  int64_t Parent = 0, Foreground = 0;
};

std::optional<TaskStat> parseTaskStat(std::string_view Text,
                                      const TaskClock &Clock);

/// Reads the stat file in \p Folder + \p Id. It is empty if there is none.
TaskStat readTask(const char *Folder, uint64_t Id);

/// Does as listThreads() for a folder such as /proc/self/task.
std::error_code readTasks(const std::string &Folder, const TaskClock &Clock,
                          std::vector<NativeThread> &Threads);

/// Counts, from now on and in user mode, the perf event \p Type and \p Config
/// of the thread \p Thread. Fails as ResourceMeter::open does.
std::unique_ptr<ResourceMeter> openPerfEvent(uint32_t Type, uint64_t Config,
                                             uint64_t Thread,
                                             std::string &WhyNot);

/// Returns a meter that reads, and in the end closes, an open event.
std::unique_ptr<ResourceMeter> adoptPerfEvent(int File);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_LINUX_KERNEL_H
