//===- Lists.h - What is compared besides phases ----------------*- C++ -*-===//
//
// Files, units, subjects and the like. A diff lists those that changed most,
// and a gate that fails looks among them for the cause.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_COMPARE_DIFF_LISTS_H
#define PHASETIME_LIB_COMPARE_DIFF_LISTS_H

#include "Compare/Stats/Runs.h"
#include "Profile/Includes.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cmath>

namespace phasetime::compare {

enum class ListKind { Process, Files, Units, Subjects, Percentiles, Counters };
inline constexpr size_t NumListKinds = size_t(ListKind::Counters) + 1;

/// The one entry of the Process list that is no time.
inline constexpr const char *PeakMemoryName = "peak memory";

/// What one side has of an item. Figures are medians over the runs. They are 0
/// if the side lacks the item, and absent if they were not measured, or if it
/// may be unlisted.
struct Amounts {
  /// Its time, or whatever else its list holds.
  std::optional<double> Value;
  std::optional<double> Count, CpuNs;
  /// The quartiles around Value.
  double Lower = 0, Upper = 0;
  /// Whether Value may be too low, and whether Count may.
  bool IsLowerBound = false, CountIsLowerBound = false;
  /// Whether a phase's time is inclusive, because a side gives no self time.
  bool IsInclusive = false;
};

/// Something that both sides may have.
struct DiffItem {
  enum Presence { Both, Added, Vanished };

  std::string Name;
  /// That of a phase or a counter, a subject's kind, or a percentile.
  std::string Group;
  /// The file of a unit or a local subject, if others have its name.
  std::string File;
  Presence In = Both;
  Amounts Old, New;
  /// The change in its listed time or, if only one side lists it, the least
  /// that the change can be.
  double LeastChange = 0;
  /// Whether three quarters of the new runs exceed three quarters of the old.
  bool GrewSteadily = false;

  /// What a table calls a phase, a counter or a total.
  std::string Label;
  /// A phase's name and group on the old side, if those were different.
  std::optional<PhaseKey> Former;
  /// A phase's estimated growth in time, as a fraction. It takes repeated runs.
  std::optional<Interval> Growth;
  /// Whether the other phases served as a control.
  bool Controlled = false;
  /// Whether the growth is evidently not zero.
  bool Significant = false;

  /// Returns the name of a file, a unit or a subject, as a table has it.
  std::string shownName() const;
  Amounts &side(bool IsNew) { return IsNew ? New : Old; }
  double sizeOfChange() const {
    return std::abs(New.Value.value_or(0) - Old.Value.value_or(0));
  }
  /// Returns whether it is a way to a header, which has a subject of its own.
  bool isInclude() const { return detail::isIncludeKind(Group); }
};

/// The lists of one side, over any number of runs.
class Lists {
public:
  /// Adds a run. Its files are the slowest inputs that \p P names, unless
  /// \p Files gives all of them.
  void add(const Profile &P, const std::vector<InputRecord> *Files = nullptr);

  /// Says that it had files besides those that it is given.
  void noteMissingFiles() { listOf(ListKind::Files).IsComplete = false; }

private:
  friend class ListMatcher;

  /// A name, a group and a file.
  using Key = std::array<std::string, 3>;
  struct Entry {
    /// These lack the runs that do not list it.
    std::vector<double> Values, Counts;
    bool IsLowerBound = false, CountIsLowerBound = false;
    size_t LastRun = 0;
  };
  struct List {
    bool needsFile(const Key &K, const List &Other) const {
      return Namesakes.count({K[0], K[1]}) ||
             Other.Namesakes.count({K[0], K[1]});
    }
    /// Returns the entries, with a file only where either side has namesakes.
    /// A temporary file has another name in each run.
    std::map<Key, Entry> withFilesIfNeeded(const List &Other) const;

    std::map<Key, Entry> Entries;
    /// The names and groups that one run had in several files.
    std::set<PhaseKey> Namesakes;
    /// Whether what is not listed is known to be zero, but in the CutGroups.
    bool IsComplete = true;
    /// For each, the most that the reports say an unlisted entry had, or 0.
    std::map<std::string, uint64_t> CutGroups;
  };

  Entry &put(List &To, const Key &K, Figure Value, Figure Count = {});
  List &listOf(ListKind Kind) { return All[size_t(Kind)]; }
  void addProcess(const Profile &P);
  void addUnits(const Profile &P);
  void addSubjects(const Profile &P);
  void addPercentiles(const Profile &P);

  size_t NumRuns = 0;
  /// In the Files list, a key is a report's path and its source file.
  List All[NumListKinds];
  std::set<std::string> SourceFiles;
};

/// Pairs up the entries of two sides, whose files may lie in different folders.
class ListMatcher {
public:
  ListMatcher(const Lists &Old, const Lists &New);

  /// Returns the name that both sides have for one of their files.
  std::string nameOf(const InputRecord &File, bool IsNew) const;

  /// Pairs the percentiles of the phases as \p Phases pairs their times.
  void followPhases(llvm::ArrayRef<DiffItem> Phases);

  /// Returns all the entries of a list, in order of name.
  std::vector<DiffItem> compare(ListKind Kind) const;

private:
  /// The folder of each side that stands for the other's.
  struct Roots {
    Roots(const std::set<std::string> &Old, const std::set<std::string> &New);
    llvm::StringRef below(llvm::StringRef Path, bool IsNew) const;

    std::string Folders[2];
  };

  /// Returns the files of each side's namesakes that the other side lacks, even
  /// below the roots of the sources. They may lie in a build's folder.
  std::array<std::set<std::string>, 2> unpairedFiles() const;

  const Lists *Sides[2];
  const Roots SourceRoots;
  const std::array<std::set<std::string>, 2> Unpaired;
  const Roots OtherRoots;
  /// Whether files go by their sources, and not by their reports' paths.
  bool BySource = true;
  /// For each side, the label of each phase, by its name with its group.
  std::map<std::string, std::string> Labels[2];
};

/// Returns whether \p P is known to have missed some work on subjects of \p
/// Kind: short events, or whole compiles.
bool lacksPartsOfSubjects(const Profile &P, llvm::StringRef Kind);

/// Returns whether all the work on subjects of \p Kind was timed for \p P,
/// though its list of them may have been cut.
bool sawEverySubject(const Profile &P, llvm::StringRef Kind);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_DIFF_LISTS_H
