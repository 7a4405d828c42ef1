//===- TaskFiles.h - What /proc says of threads -----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_LINUX_TASKFILES_H
#define PHASETIME_LIB_HOST_LINUX_TASKFILES_H

#include "phasetime/Host/Threads.h"

namespace phasetime::detail {

/// What it takes to read the times in a stat file.
struct TaskClock {
  uint64_t TicksPerSecond = 100;
  uint64_t BootUnixNs = 0;

  static TaskClock ofThisMachine();
};

/// Parses the text of a thread's stat file.
std::optional<NativeThread> parseTaskStat(std::string_view Text,
                                          const TaskClock &Clock);

/// Reads the stat file in a folder such as /proc/self.
std::optional<NativeThread> readTask(const std::string &Folder);

/// Does as listThreads() for a folder such as /proc/self/task.
std::error_code readTasks(const std::string &Folder, const TaskClock &Clock,
                          std::vector<NativeThread> &Threads);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_LINUX_TASKFILES_H
