//===- Summarizer.h - What the parts of a summary share ---------*- C++ -*-===//
//
// The summary format prints a Summary on one screen, and the HTML page opens on
// it.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_SUMMARY_SUMMARIZER_H
#define PHASETIME_LIB_REPORT_SUMMARY_SUMMARIZER_H

#include "Report/Rows.h"
#include "Report/Tables/Table.h"

namespace phasetime::detail {

/// Only the tool makes the profile of a build, or reads another tool's report,
/// so the two-file build does without the code for them.
#ifdef PHASETIME_WITHOUT_LLVM
inline constexpr bool SummarizesBuilds = false;
#else
inline constexpr bool SummarizesBuilds = true;
#endif

struct Summary {
  /// The total and what it covers, a JIT's answers, and whatever qualifies the
  /// figures. Each sentence starts with a word and a colon, as a note does.
  std::vector<std::string> Facts;
  /// The leading things of each kind, which Table::NameTitle names. None is
  /// empty. Its columns are a time with its share, and then a count or a tier;
  /// either may be missing.
  std::vector<Table> Lists;
  /// Whether its units were taken for the compiles of a JIT.
  bool IsOfJIT = false;
  /// When a JIT's warm-up ended, if it did.
  Figure WarmUpEndNs;
};

/// Builds a Summary, with at most MaxRows in each list.
class Summarizer {
public:
  Summarizer(const Profile &Measured, const ReportOptions &Options,
             size_t MaxRows);

  Summary build();

  /// Returns the options of `phasetime show` that tell more of a leading
  /// finding, or nothing if there are none that fit in \p Room columns. It must
  /// follow build().
  std::string optionsToDig(size_t Room) const;

private:
  void addFact(std::string Sentence);
  /// In Facts.cpp.
  void totals();
  std::string totalFact(uint64_t StepsNs) const;
  void qualifications();

  /// In JIT.cpp.
  bool isOfJIT() const;
  void tiers();
  void warmUp();
  void waste();
  void repeats();
  void deoptimisations();

  /// In Summarizer.cpp.
  void phases(bool WithLeaders);
  void files(bool OnlySources);
  /// Returns whether there are any. They are parts of \p WholeNs.
  bool subjects(std::string_view Kind, std::string_view Title,
                uint64_t WholeNs);
  void units(bool AsCompiles);

  /// In Build.cpp, which the two-file build lacks.
  uint64_t timeInSteps() const;
  std::string buildFact() const;
  std::string unseenFact() const;
  void steps();
  /// Must follow the list of headers.
  void topChain();
  /// Returns whether \p Name is that of a header, a template or a function that
  /// comes with the compiler or the system, or that the build system generates.
  static bool isBeyondTheUser(std::string_view Name);
  /// Returns whether \p S has includes or instantiations.
  bool hasParts(const SubjectTotals &S) const;
  /// Returns the user's file with the slowest include, if that took long
  /// enough.
  std::string_view slowestOwnIncluder(uint64_t NsToBeat) const;

  /// Returns whether the user can change \p S, and `show --subject` would add
  /// anything to its row.
  bool isWorthDigging(const SubjectTotals &S) const;

  Table &addList(RowKind Kind, std::string_view Title);
  /// Adds a row with its time to the last list, unless that is full.
  bool addRow(std::string_view Name, uint64_t Ns, uint64_t WholeNs);
  /// Does the same unless the row is too small to matter. Rows must be offered
  /// slowest first.
  bool offerRow(std::string_view Name, uint64_t Ns, uint64_t WholeNs);
  std::string duration(uint64_t Ns) const;

  const Profile &Measured;
  /// For another tool's report that has CPU times, a copy with those in place
  /// of the wall-clock times.
  const std::optional<Profile> ByCpuTime;
  /// The one of these two that the summary goes by.
  const Profile &P;
  const ReportOptions &Options;
  const size_t MaxRows;
  Summary Result;

  /// What the lists name, in their order.
  std::vector<const PhaseTotals *> ListedPhases;
  std::vector<std::string_view> ListedKinds;
};

/// Returns the summed count and self time of the subjects of one kind.
Figures subjectTotals(const Profile &P, std::string_view Kind);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_SUMMARY_SUMMARIZER_H
