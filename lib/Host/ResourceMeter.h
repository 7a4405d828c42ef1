//===- ResourceMeter.h - One rising count of what a thread used -*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_RESOURCEMETER_H
#define PHASETIME_LIB_HOST_RESOURCEMETER_H

#include "phasetime/Host/Threads.h"

#include <memory>

namespace phasetime::detail {

/// Reads one resource of one thread, as cheaply as the platform allows.
class ResourceMeter {
public:
  enum Resource {
    CpuNs,
    Cycles,
    Instructions,
    /// The memory that the thread's page faults brought in. It stays the last.
    FaultedBytes
  };

  virtual ~ResourceMeter() = default;

  /// Opens a meter on \p Thread, which for FaultedBytes must be the caller.
  /// Returns null if the machine cannot measure \p What, with the cause and any
  /// remedy in \p WhyNot. The child of a fork must open its own. Only the first
  /// FaultedBytes opens a file.
  static std::unique_ptr<ResourceMeter>
  open(Resource What, std::string &WhyNot, ThreadId Thread = currentThreadId());

  /// Does the same, but also returns null if the meter cannot be read now.
  static std::unique_ptr<ResourceMeter>
  openIfReadable(Resource What, std::string &WhyNot,
                 ThreadId Thread = currentThreadId());

  /// Returns the amount used since an arbitrary moment. Allocates nothing and
  /// keeps errno. Any thread may call it, even after the measured one has
  /// exited; it returns nothing where that thread cannot read the value.
  virtual std::optional<uint64_t> read() const = 0;

  /// Returns whether a read has found that the count missed a part of what the
  /// thread used. It then has no value for good. Any thread may call it.
  virtual bool missedEvents() const { return false; }
};

/// Tells why a thread has been off the CPU. Each function is one
/// system call, which keeps errno.
struct Scheduler {
  /// How often a thread gave up the CPU to sleep or to block, and lost it.
  struct Switches {
    uint64_t Waits, Preemptions;
    /// The page faults that needed the disk, and so may be among the waits.
    uint64_t Faults;
  };

  /// Returns nothing if this process has no such thread.
  std::optional<uint64_t> (*ReadCpuNs)(ThreadId);
  /// Counts those of the caller.
  Switches (*CountSwitches)();

  /// Returns null if the system cannot tell a wait from a preemption, or if its
  /// CPU clock moves only at the timer's ticks.
  static const Scheduler *ofSystem();
};

/// The last step of listThreads(): sorts \p Threads, and fails if it is empty.
std::error_code finishListing(std::vector<NativeThread> &Threads);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_RESOURCEMETER_H
