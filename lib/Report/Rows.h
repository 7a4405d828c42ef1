//===- Rows.h - Naming, ordering and folding phases -------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_ROWS_H
#define PHASETIME_LIB_REPORT_ROWS_H

#include "phasetime/Profile/Profile.h"
#include "phasetime/Report/ReportOptions.h"

#include "Profile/Fields.h"
#include "Profile/Includes.h"
#include <algorithm>

namespace phasetime::detail {

/// Returns \p Name, or a placeholder if it is empty.
inline std::string_view orUnnamed(std::string_view Name) {
  return Name.empty() ? UnnamedName : Name;
}

/// Returns what a report calls a group, or that of the phases that have none.
inline std::string_view shownGroup(std::string_view Group) {
  return Group.empty() ? "(no group)" : Group;
}

/// Returns what a report calls a unit or a subject.
std::string shownName(std::string_view Name);

/// Returns "name [place]", or the name alone if \p Place, a group or a file, is
/// empty.
std::string qualified(std::string_view Name, std::string_view Place);

/// Does the same for a phase, a counter or a gauge, which may have no name.
inline std::string withGroup(std::string_view Name, std::string_view Group) {
  return qualified(orUnnamed(Name), Group);
}

/// Returns what a report calls a phase or a counter: its bare name, or "name
/// [group]" where another has the same name.
std::string labelOf(std::string_view Name, std::string_view Group,
                    bool HasNamesake);

/// The label of each phase of a profile.
class PhaseLabels {
public:
  explicit PhaseLabels(const Profile &P);
  std::string_view operator[](PhaseIndex I) const { return Labels[I]; }

private:
  std::vector<std::string> Labels;
};

/// Returns what a thread is in, and for how long: "run (2.00 s) > gc (1.00
/// ms)", followed by its unit, if it has one.
std::string describeActivity(const ThreadRecord &T, const PhaseLabels &Labels);

/// Returns a unit's demangled name, with its outcome unless it succeeded, and
/// its reason if it has one.
std::string unitLabel(const UnitRecord &U);

/// Returns where a unit's time went: "gvn 75.0%, inline 25.0%".
std::string describePhases(const UnitRecord &U, const PhaseLabels &Labels);

/// Returns the time from the start of \p P to its end. That is unknown for a
/// sum of processes, which may have run at the same time.
Figure wallClockNs(const Profile &P);

/// Returns the figure that orders rows, greatest first. Ties go by name.
Figure sortValue(const Figures &F, SortKey Key);

/// Returns the time by which subjects are ranked.
inline uint64_t rankedNs(const SubjectTotals &S) {
  return rankingTime(S.InclusiveNs, S.SelfNs).value_or(0);
}

/// Returns whether a row that took \p Ns is to be folded away.
bool isFolded(const Figure &Ns, const Profile &P, const ReportOptions &Options);

/// Returns the name of the row that stands for \p Count folded ones.
std::string foldedName(size_t Count);

/// A view of a part of a list.
template <typename T> struct ListPart {
  const T *begin() const { return Begin; }
  const T *end() const { return End; }

  const T *Begin, *End;
};

template <typename T>
ListPart<T> firstFew(const std::vector<T> &List, size_t Limit) {
  return {List.data(), List.data() + std::min(List.size(), Limit)};
}

/// Returns the subjects of one kind, slowest first, and "(others)" if asked.
ListPart<SubjectTotals> subjectsOf(const Profile &P, std::string_view Kind,
                                   bool WithOthers = false);

/// A kind of subject that C++ compilers make, and the words of its table.
struct TitledKind {
  const char *Kind, *Title, *NameTitle;
};
inline constexpr TitledKind TitledKinds[] = {
    {HeaderKind, "Slowest headers", "Header"},
    {IncludeKind, "Slowest includes", "Includer -> Header"},
    {TemplateKind, "Slowest templates", "Template"},
    {InstantiationKind, "Slowest instantiations", "Instantiation"},
    {FunctionKind, "Slowest functions", "Function"}};

/// Returns the kinds of subject that \p P has, apart from those and chains.
std::vector<std::string_view> otherSubjectKinds(const Profile &P);

/// The rows of a table of phases.
struct PhaseRows {
  PhaseRows(const Profile &P, const ReportOptions &Options,
            size_t MaxShown = SIZE_MAX);

  /// The phases that have a row each, in order.
  std::vector<PhaseIndex> Shown;
  /// The sum of the others. It has no inclusive time, as they may overlap.
  Figures Folded;
  size_t NumFolded = 0;
};

/// The units of one kind that ended for one reason.
struct KindReason : ReasonTotals {
  std::string_view Kind, Reason;
};

/// Returns those of \p P, with the most time wasted first.
std::vector<KindReason> rankReasons(const Profile &P);

/// Returns the sum of the figures of phases or of tree nodes.
template <typename T> Figures sumOf(const std::vector<T> &List) {
  Figures Sum;
  for (const Figures &F : List)
    addInto(Sum, F);
  return Sum;
}

/// Returns how far the rounding in other tools' tables can take the sum of the
/// rows from the total.
inline uint64_t roundingSlackNs(const Profile &P) { return P.TotalNs / 50; }

/// Returns whether self times that add up to \p SelfNs tell where the time
/// went. A row with only an inclusive time may overlap any other, so it counts
/// toward the total only where they would leave most of the total out.
inline bool selfTimesSuffice(double SelfNs, double TotalNs) {
  return SelfNs > 0 && SelfNs >= TotalNs / 2;
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_ROWS_H
