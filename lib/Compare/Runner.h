//===- Runner.h - What runs commands for a comparison -----------*- C++ -*-===//
//
// The gate and the growth check decide what to run, and when. A Runner does it.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_COMPARE_RUNNER_H
#define PHASETIME_LIB_COMPARE_RUNNER_H

#include "Compare/Stats/Runs.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <chrono>

namespace phasetime::compare {

using TimePoint = std::chrono::steady_clock::time_point;

struct RunRequest {
  /// A shell command, and what messages call it.
  std::string Command;
  std::string What;
  /// What to run first, untimed; may be empty.
  std::string Preparation;
  /// What to record besides time, unless the user has chosen.
  std::set<Metric> Metrics;
  /// When to kill the command.
  TimePoint Limit = TimePoint::max();
  /// Whether it is an error for the command to report no phase, unless the user
  /// has allowed that.
  bool NeedsReport = true;
};

class Runner {
public:
  virtual ~Runner() = default;

  /// Returns the sum of the reports of all the processes that a command starts,
  /// or nothing if it was killed. Its elapsed time, CPU time and peak memory
  /// are the whole command's, as seen from outside. It is an error if the
  /// command or its preparation fails.
  virtual llvm::Expected<std::optional<Profile>>
  run(const RunRequest &Request) = 0;

  /// Does the same, but returns the instructions that Valgrind counts.
  virtual llvm::Expected<Figure>
  countInstructions(const RunRequest &Request) = 0;

  /// Returns whether this machine counts instructions in hardware.
  virtual bool hasCounters() const = 0;
  virtual bool hasValgrind() const = 0;
  virtual TimePoint now() const { return std::chrono::steady_clock::now(); }

  /// Tells the user how far the work is.
  virtual void progress(const llvm::Twine &) {}
};

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_RUNNER_H
