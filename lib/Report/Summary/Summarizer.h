//===- Summarizer.h - What the parts of a summary share ---------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_SUMMARY_SUMMARIZER_H
#define PHASETIME_LIB_REPORT_SUMMARY_SUMMARIZER_H

#include "Report/Rows.h"
#include "Report/Summary/Summary.h"

namespace phasetime::detail {

/// Builds a Summary.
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
  void qualifications();

  /// In JIT.cpp.
  bool isOfJIT() const;
  void tiers();
  void warmUp();
  void compiles();
  void waste();
  void repeats();
  void deoptimisations();

  /// In Lists.cpp.
  void phases(bool WithLeaders);
  void files(bool OnlySources);
  /// Returns whether there are any. They are parts of \p WholeNs.
  bool subjects(std::string_view Kind, std::string_view Title,
                uint64_t WholeNs);
  void units();
  void steps();
  void topChain();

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

/// Returns the time by which a summary ranks \p S.
inline uint64_t rankedNs(const SubjectTotals &S) {
  return S.InclusiveNs.value_or(S.SelfNs.value_or(0));
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_SUMMARY_SUMMARIZER_H
