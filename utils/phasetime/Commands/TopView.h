//===- TopView.h - One process, as phasetime top shows it -------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_COMMANDS_TOPVIEW_H
#define PHASETIME_UTILS_PHASETIME_COMMANDS_TOPVIEW_H

#include "phasetime/Profile/Profile.h"
#include "llvm/Support/raw_ostream.h"

namespace phasetime::tool {

/// The reports that one file has held.
class TopView {
public:
  /// In the order that processes are listed in.
  enum class State { Running, Stale, Died, Finished, Unknown };

  explicit TopView(std::string Path) : Path(std::move(Path)) {}

  /// Takes the file's new contents.
  void update(Profile P);

  State state(uint64_t NowUnixNs) const;

  /// Writes one line that names the process and gives its state.
  void writeStatus(llvm::raw_ostream &OS, uint64_t NowUnixNs) const;
  /// Writes its threads, and at most \p MaxRows phases and slowest units.
  void writeTables(llvm::raw_ostream &OS, unsigned MaxRows) const;

private:
  std::string name() const;

  std::string Path;
  Profile Latest;
  /// What happened between the last two reports, if two have been seen.
  std::optional<Profile> Recent;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_COMMANDS_TOPVIEW_H
