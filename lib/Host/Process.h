//===- Process.h - The life of this process and its threads -----*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_PROCESS_H
#define PHASETIME_LIB_HOST_PROCESS_H

#include "Host/OutputFile.h"
#include "phasetime/Host/Threads.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <new>

namespace phasetime::detail {

/// Stores \p Value in \p Slot if that is still zero, and returns what it holds,
/// so that racing threads agree without a lock.
template <typename T> T latch(std::atomic<T> &Slot, T Value) {
  T Earlier{};
  return Slot.compare_exchange_strong(Earlier, Value) ? Value : Earlier;
}

/// Returns the one T, which is made on first use and never destroyed. Unlike a
/// global it runs no code before main(), and unlike a function's static it has
/// no guard, which a fork could leave locked.
template <typename T> T &theOnly() {
  static std::atomic<T *> Made{nullptr};
  if (T *Known = Made)
    return *Known;

  // Only a thread that races with the first allocates.
  static std::atomic<bool> IsPlaceTaken{false};
  alignas(T) static char Place[sizeof(T)];
  bool OnHeap = IsPlaceTaken.exchange(true);
  T *Ours = OnHeap ? new T : new (Place) T;
  T *Winner = latch(Made, Ours);
  if (OnHeap && Winner != Ours)
    delete Ours;
  return *Winner;
}

/// Returns \p Text without the blanks at its ends.
inline std::string_view trim(std::string_view Text) {
  constexpr const char *Space = " \t\n";
  Text.remove_prefix(std::min(Text.find_first_not_of(Space), Text.size()));
  return Text.substr(0, Text.find_last_not_of(Space) + 1);
}

/// Removes from \p Text, and returns, what precedes the first \p Separator.
inline std::string_view takeUntil(std::string_view &Text, char Separator) {
  std::string_view Head = Text.substr(0, Text.find(Separator));
  Text.remove_prefix(std::min(Head.size() + 1, Text.size()));
  return Head;
}

/// Returns the date, in nanoseconds since 1970.
inline uint64_t unixNs() {
  return std::chrono::system_clock::now().time_since_epoch() /
         std::chrono::nanoseconds(1);
}

uint64_t currentProcessId();
/// Returns the file name of this program, without its folder.
std::string programName();
std::string hostName();
/// Returns whether a process with this id runs on this machine.
bool isProcessAlive(uint64_t Id);
/// Returns the parent of a process, or 0 if this platform cannot tell.
uint64_t parentOfProcess(uint64_t Id);

/// Returns whether this process has rights that whoever started it lacks, as a
/// setuid program has. Its environment and arguments are then not to be
/// trusted.
bool isPrivileged();
/// The variable that holds flags for every recording.
inline constexpr const char *OptionsVariable = "PHASETIME_OPTIONS";
/// Returns an environment variable; null if it is unset or isPrivileged().
inline const char *trustedEnvironment(const char *Name) {
  return isPrivileged() ? nullptr : std::getenv(Name);
}

/// Returns whether the process is known to have no other thread. Opens no file.
bool isOnlyThread();

/// Returns the CPU time that this process has used since it began.
std::optional<uint64_t> processCpuNs();

/// Reads the most memory that this process has had resident, without opening a
/// file, which a sandbox may have forbidden.
class PeakMemoryReader {
public:
  /// Call this first, except in the child of a fork. It may open a file.
  void prepare();
  std::optional<uint64_t> readBytes() const;

private:
  /// Linux starts a program with the peak of the one that ran it. Until this
  /// process passes that, only the file Status has its own.
  std::optional<uint64_t> InheritedPeak;
  KeptDescriptor Status;
};

/// Returns the operating system's name for the calling thread.
std::string currentThreadName();
/// Names the calling thread, as far as the operating system allows.
void setCurrentThreadName(const std::string &Name);

/// Has \p Callback run when the calling thread ends, but not at exit(), nor
/// after this library is unloaded. All calls must pass the same function. If
/// a later destructor of the thread calls this again, it runs again.
void callAtThreadExit(void (*Callback)());

/// Registers handlers as pthread_atfork does, where there is a fork.
void callAroundFork(void (*Before)(), void (*InParent)(), void (*InChild)());

/// Puts off pthread_cancel() on the calling thread until the end of a block. A
/// cancellation unwinds the stack, which ends the process if it meets a
/// destructor or a noexcept function. It makes no system call.
class NoCancellation {
public:
  NoCancellation();
  NoCancellation(const NoCancellation &) = delete;
  NoCancellation &operator=(const NoCancellation &) = delete;
  ~NoCancellation();

private:
  int Saved = 0;
};

/// A thread of the library's own. It has all signals blocked, so that it never
/// takes one meant for the host. The destructor joins it, except in the child
/// of a fork.
class BackgroundThread {
public:
  /// \p Name must outlive the thread.
  BackgroundThread(const char *Name, std::function<void()> Body);
  BackgroundThread(const BackgroundThread &) = delete;
  ~BackgroundThread();

  bool hasStarted() const { return Native; }

private:
  static void *run(void *Argument) {
    auto *Self = static_cast<BackgroundThread *>(Argument);
    setCurrentThreadName(Self->Name);
    Self->Body();
    return nullptr;
  }

  const char *const Name;
  const std::function<void()> Body;
  const uint64_t Process = currentProcessId();
  /// The system's handle, which is a pointer or a number.
  uintptr_t Native = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_PROCESS_H
