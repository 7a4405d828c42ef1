//===- Publisher.h - Making and delivering reports --------------*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_PUBLISHER_H
#define PHASETIME_LIB_DRIVER_PUBLISHER_H

#include "Driver/UnitLogFile.h"
#include "Host/Machine.h"
#include "Host/Process.h"
#include "Record/Session/Session.h"
#include "Record/Sharing.h"
#include "phasetime/Driver/Settings.h"

namespace phasetime::detail {

/// What a recording was asked to do, and what it found when it began. Since
/// then the host may have changed directory, or entered a sandbox.
struct RecordingPlan {
  Settings Chosen;
  /// That of the Recording that it belongs to.
  uint64_t Serial = 0;
  std::string WorkingDirectory;
  MachineSummary Machine;
};

/// Returns the facts for a profile that this process takes now, of \p Program.
ProcessInfo describeThisProcess(std::string Program);

/// Takes a session's profiles and delivers them in order.
class Publisher {
public:
  /// \p Plan must outlive this object, and so must \p Log unless it is null.
  Publisher(const RecordingPlan &Plan, const UnitLogFile *Log,
            bool IsForkedChild);

  /// Why a report is made.
  enum class Occasion { Interval, Request, Finish };

  /// Waits up to a second for a report that another thread is making, and then
  /// goes ahead beside it. Calls of OnProfile must not overlap, so there the
  /// last report waits on, and any other is left out.
  void publish(Session &From, Occasion Why);

  /// Call these around fork(), so that the child inherits none of LLVM's locks
  /// from a report.
  static void holdBackLLVMCalls();
  static void allowLLVMCalls();

private:
  void describeProcess(Profile &P, Occasion Why, uint32_t Generation) const;
  void keepCountersRising(Profile &P, uint32_t Generation);
  std::error_code deliver(const Profile &P, uint64_t Number);
  void write(const Profile &P, Occasion Why, uint64_t Number);

  const RecordingPlan &Plan;
  const UnitLogFile *const Log;
  const bool IsForkedChild;
  const uint64_t StartUnixNs = unixNs();
  const OutputPath Target;
  PeakMemoryReader Peak;

  std::atomic<bool> Finished{false}, LastWriteFailed{false};
  /// How many reports have been begun, and the latest to have been written.
  std::atomic<uint64_t> NumBegun{0}, LastWritten{0};

  /// Keeps reports in order, and guards the rest.
  PatientLock Lock;
  /// The phases last published as metrics, and the generation they were from.
  Profile Published;
  uint32_t PublishedGeneration = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_PUBLISHER_H
