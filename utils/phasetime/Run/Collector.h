//===- Collector.h - All that a command tells of its time -------*- C++ -*-===//
//
//   programs that record ──────────────┐
//   taps (Tap.h) ──────────────────────┼──► a folder of profiles ──► their sum
//   the output ──► printed reports ────┘
//
// `run`, `gate` and `scale` all collect in this way. Import does the reading.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_COLLECTOR_H
#define PHASETIME_UTILS_PHASETIME_RUN_COLLECTOR_H

#include "Process/Workspace.h"
#include "Run/PrintedReports.h"
#include "Subcommand.h"
#include "llvm/Support/Allocator.h"

namespace phasetime::tool {

/// What parts the words of a script, roughly.
inline constexpr const char *ShellSeparators = " \t\r\n;&|()";

struct CollectorOptions {
  /// Adds the options that set the next four members.
  void addOptions(Invocation &Call);

  /// Whether to time JITs and VMs too.
  bool Jit = false;
  /// Whether clang's own trace takes the place of the plugin.
  bool TimeTrace = false;
  /// The plugin, if not the one that came with this program; or "none".
  std::string Plugin;
  /// Files and folders where the command leaves reports. If there are any, its
  /// output is not searched for more.
  std::vector<std::string> ReportPaths;
  /// What to record besides time, unless the user has chosen.
  std::set<Metric> Metrics;
  /// The absolute path of an empty folder that is to keep the profiles, if any.
  std::string KeptFolder;
};

/// Prints each distinct message once, as a note.
class OnceEach {
public:
  void operator()(const llvm::Twine &Text);
  bool hasPrinted(llvm::StringRef Text) const {
    return Printed.count(Text.str());
  }

private:
  std::set<std::string> Printed;
};

/// Collects the reports of one run of a command.
class Collector {
public:
  /// \p Warn is given each warning and note, perhaps more than once. All the
  /// arguments must outlive the collector.
  Collector(const CollectorOptions &Options, const Workspace &Space,
            ChildOptions &Child, importer::WarningHandler Warn);

  /// \name What a subcommand calls, in this order.
  /// @{

  /// Sets the child's environment.
  llvm::Error attach();

  /// Takes whole lines of the command's output. \p AtNs, if it is known, is how
  /// long the command had been running when they came.
  void read(llvm::StringRef Lines, Figure AtNs);

  /// Compresses the profiles that have been written so far, unless they are to
  /// be kept. Another thread may be in read().
  void compress() const;

  /// Returns the sum of the reports, which is empty if there was none. Its
  /// elapsed time, CPU time and peak memory are those of the whole command. It
  /// applies no filter of \p Reading.
  llvm::Expected<Profile> finish(const ChildResult &Ended,
                                 importer::InputOptions Reading = {});

  /// Returns that sum again, as read in another way.
  llvm::Expected<Profile> sum(const importer::InputOptions &Reading) const;

  /// Adds to \p Sum those of ninja's steps that pass the filter, counts of the
  /// compiles, and the reasons why some were not timed.
  void describeBuild(Profile &Sum, const importer::InputOptions &Reading) const;

  /// @}
  /// \name What a tap may use.
  /// @{

  const CollectorOptions &Options;
  const Workspace &Space;
  const importer::WarningHandler Warn;
  llvm::BumpPtrAllocator Memory;
  /// The command's arguments, and the words within each.
  const llvm::SmallVector<llvm::StringRef> Words;
  /// Those words as the paths or programs that they may name, so without "-C"
  /// or "NAME=", and the current folder.
  const llvm::SmallVector<llvm::StringRef> Paths;

  /// What to do once the command has ended: first to add the profiles, and then
  /// to add the notes that depend on what was timed.
  std::vector<std::function<llvm::Error()>> AtEnd;
  std::vector<std::function<void(const TimedWork &)>> Reviews;

  /// Returns a string that will gather the lines of output that have \p Text.
  std::string &watchFor(llvm::StringRef Text) { return Watched[Text]; }

  /// Sets a variable of the command.
  void set(const char *Variable, const llvm::Twine &Value);

  /// Adds \p Value to the end of a variable of the command, after a separator
  /// if the user or another tap has set it.
  void append(const char *Variable, const llvm::Twine &Value,
              char Separator = ' ');

  /// Returns a new, empty folder in the workspace. Under --jit, a server that
  /// changes its user can write there too.
  llvm::Expected<std::string> makeFolder(const llvm::Twine &Name) const;

  /// Empties the workspace's folder of profiles, or makes it.
  llvm::Expected<std::string> emptyFolder() const {
    return makeFolder("profiles");
  }

  /// Returns the folder of profiles. Every report in it is added to the sum,
  /// and may be kept, so none may hold arguments or variables.
  const std::string &folder() const { return Folder; }

  /// Puts \p P in that folder, under a file name that begins with \p Name.
  llvm::Error add(const Profile &P, const llvm::Twine &Name);

  /// Leaves out the reports of a format in Profile/Sources.h that the
  /// command printed, since a tap has timed the same work.
  void supersede(llvm::StringRef Format) { Known.Formats.insert(Format.str()); }

  /// Says what was not timed, and what to do about it.
  void explain(const llvm::Twine &Text);

  /// Returns whether there were more compiles than were timed.
  bool sawUntimedCompile() const { return numCompiles() > numAccountedFor(); }

  /// @}

private:
  uint64_t numCompiles() const;
  /// Returns the number of compiles that were timed, or came from a cache.
  uint64_t numAccountedFor() const;

  ChildOptions &Child;
  llvm::sys::TimePoint<> Start;
  ChildResult Ending;
  std::string Folder;
  std::map<llvm::StringRef, std::string> Watched;
  NinjaLogs Ninja;
  Caches Cached;
  PrintedReports Printed;
  TimedWork Known;
  uint64_t NumAdded = 0;
  std::set<std::string> Explanations;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_COLLECTOR_H
