//===- Stress.h - The stages of the stress program --------------*- C++ -*-===//
//
// Each stage prints one line of figures, or exits with the first fault.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_PHASETIME_STRESS_STRESS_H
#define PHASETIME_UTILS_PHASETIME_STRESS_STRESS_H

#include "phasetime/PhaseTime.h"
#include "llvm/ADT/Twine.h"

namespace phasetime::stress {

struct Plan {
  unsigned Threads;
  uint64_t Scopes;
  unsigned Rounds;
  unsigned Forks;
  unsigned Kills;
  unsigned ShortThreads;
  uint64_t Units;
  /// Whether memory that grows is a fault, and not just a figure.
  bool CheckMemory;
  /// An empty directory for reports.
  std::string Directory;
};

/// Threads and fibers come and go, beside snapshots, resets and forks.
void runChurn(const Plan &Size);
/// Publishing processes are killed at random moments.
void runKills(const Plan &Size);
/// Many threads and units leave little behind.
void runFootprint(const Plan &Size);

/// Forks a child of a process that publishes to \p Output, and checks the
/// child's reports. The scope "fork" must be open.
void forkAndCheck(const std::string &Output);

void check(bool Holds, const llvm::Twine &What);
Settings publishingTo(std::string Output, std::chrono::milliseconds Interval);
Profile readReport(const std::string &Path);
/// Waits until \p Path exists, for a minute at most. Returns whether it does.
bool awaitFile(const std::string &Path);
uint64_t countOf(const Profile &P, std::string_view Phase);
/// Returns the most memory that the process has had resident, in megabytes.
double peakMegabytes();

} // namespace phasetime::stress

#endif // PHASETIME_UTILS_PHASETIME_STRESS_STRESS_H
