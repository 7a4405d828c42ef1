//===- UnitLogFile.h - Streaming the unit log to its file -------*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_UNITLOGFILE_H
#define PHASETIME_LIB_DRIVER_UNITLOGFILE_H

#include "Driver/OutputPath.h"
#include "Record/Thread/RecorderConfig.h"

namespace phasetime::detail {

/// Queues a line for each finished unit, and writes the queue when asked to. A
/// thread that finishes a unit takes no lock and never touches the file. Every
/// unit is either written or counted as dropped.
class UnitLogFile final : public UnitListener {
public:
  /// \p Pattern and \p Base are as for OutputPath, and "-" is standard output.
  /// A line is dropped if more than \p MaxQueuedBytes would then be waiting.
  UnitLogFile(const std::string &Pattern, const std::string &Base,
              size_t MaxQueuedBytes = 32 << 20);
  ~UnitLogFile() override;

  void unitFinished(const UnitRecord &Unit) override;

  /// Writes the lines that are waiting. The first failure gives a warning, and
  /// ends the log. One thread at a time may call this and close().
  void flush();
  /// Flushes and ends the log, which makes the file even if it has no lines.
  void close();

  uint64_t numDropped() const { return NumDropped; }

private:
  struct Line;

  Line *takeQueue();
  void release(Line *Done);
  void open();
  size_t write(std::string_view Text);
  void fail(std::error_code Cause);

  /// Absent for standard output.
  std::optional<OutputPath> File;
  const size_t MaxQueuedBytes;

  /// The newest line first.
  std::atomic<Line *> Queue{nullptr};
  std::atomic<size_t> QueuedBytes{0};
  std::atomic<uint64_t> NumDropped{0};
  std::atomic<bool> HasEnded{false};

  /// Only the writer uses these.
  int FD = -1;
  uint64_t NumDroppedInLog = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_UNITLOGFILE_H
