//===- UnitLogFile.h - Streaming the unit log to its file -------*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_UNITLOGFILE_H
#define PHASETIME_LIB_DRIVER_UNITLOGFILE_H

#include "Driver/Output.h"
#include "Host/OutputFile.h"
#include "Record/Thread/RecorderConfig.h"

#include <chrono>

namespace phasetime::detail {

/// Queues a line for each finished unit, and writes the queue when asked to. A
/// thread that finishes a unit takes no lock and never touches the file. Every
/// unit is either written or counted as dropped.
class UnitLogFile final : public UnitListener {
public:
  /// \p Pattern and \p Base are as for OutputPath.
  /// A line is dropped if more than \p MaxQueuedBytes would then be waiting.
  UnitLogFile(const std::string &Pattern, const std::string &Base,
              size_t MaxQueuedBytes = 32 << 20);
  ~UnitLogFile() override;

  /// Opens the file while the host's rights and sandbox are as they were at its
  /// start. If that fails, the first write tries again.
  void begin();
  /// In the child of a fork, call this in place of begin(). The child shares
  /// \p Parent's stream, but makes a file only once it has a line or closes,
  /// since most children only run another program.
  void continueAfterFork(UnitLogFile &Parent);

  void unitFinished(const UnitRecord &Unit) override;

  /// Writes the lines that are waiting, however slowly they are read. The first
  /// failure gives a warning, and ends the log. One thread at a time may call
  /// this and close().
  void flush();
  /// Has flush() and close() give up on the reader once \p Left has passed, and
  /// half a second for each megabyte read meanwhile. Any thread may call it.
  void limitWaiting(std::chrono::nanoseconds Left) {
    Deadline = Steady::now() + Left;
  }
  /// Flushes and ends the log, which makes the file even if it has no lines.
  void close();

  uint64_t numDropped() const { return NumDropped; }

private:
  struct Line;
  using Steady = std::chrono::steady_clock;

  Line *takeQueue();
  void release(Line *Done);
  std::error_code open();
  size_t write(std::string_view Text);
  void fail(std::error_code Cause);

  const OutputPath Target;
  const size_t MaxQueuedBytes;

  /// The newest line first.
  std::atomic<Line *> Queue{nullptr};
  std::atomic<size_t> QueuedBytes{0};
  std::atomic<uint64_t> NumDropped{0};
  std::atomic<bool> HasEnded{false}, HasSlowReader{false};
  std::atomic<Steady::time_point> Deadline{Steady::time_point::max()};

  /// Only the writer uses these.
  KeptDescriptor Descriptor;
  Opening NextOpening = Opening::Begin;
  uint64_t NumDroppedInLog = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_UNITLOGFILE_H
