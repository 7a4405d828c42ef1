//===- Rows.cpp - Naming, ordering and folding phases ---------------------===//

#include "Report/Rows.h"
#include "Profile/Fields.h"
#include "Profile/Includes.h"
#include "Profile/Sort.h"
#include "Report/Text.h"

using namespace phasetime;
using namespace phasetime::detail;

std::string detail::shownName(std::string_view Name) {
  return demangled(orUnnamed(Name));
}

std::string detail::qualified(std::string_view Name, std::string_view Place) {
  std::string Text(Name);
  if (!Place.empty())
    Text.append(" [").append(Place).append("]");
  return Text;
}

std::string detail::labelOf(std::string_view Name, std::string_view Group,
                            bool HasNamesake) {
  return withGroup(Name, HasNamesake ? Group : "");
}

PhaseLabels::PhaseLabels(const Profile &P) {
  Labels.reserve(P.Phases.size());
  for (PhaseIndex I = 0; I != P.Phases.size(); ++I) {
    const PhaseTotals &Phase = P.Phases[I];
    bool HasNamesake =
        (I && P.Phases[I - 1].Name == Phase.Name) ||
        (I + 1 != P.Phases.size() && P.Phases[I + 1].Name == Phase.Name);
    Labels.push_back(labelOf(Phase.Name, Phase.Group, HasNamesake));
  }
}

std::string detail::describeActivity(const ThreadRecord &T,
                                     const PhaseLabels &Labels) {
  // Deep recursion is shown by its two ends.
  constexpr size_t EachEnd = 4;
  std::string Text;
  for (size_t I = 0, Size = T.OpenScopes.size(); I != Size; ++I) {
    if (I == EachEnd && Size > 2 * EachEnd + 1) {
      Text += " > " + std::to_string(Size - 2 * EachEnd) + " more";
      I = Size - EachEnd;
    }
    const PhaseDuration &Scope = T.OpenScopes[I];
    Text += (I ? " > " : "") + std::string(Labels[Scope.Phase]) + " (" +
            formatDuration(Scope.Ns) + ")";
  }
  if (!T.OpenUnit.empty())
    Text += (Text.empty() ? "unit " : ", unit ") + demangled(T.OpenUnit);
  return Text;
}

std::string detail::unitLabel(const UnitRecord &U) {
  std::string Name = shownName(U.Name);
  std::string Ending = U.Reason;
  if (U.Result != Outcome::Succeeded)
    Ending =
        OutcomeNames[size_t(U.Result)] + (Ending.empty() ? "" : ": " + Ending);
  return Ending.empty() ? Name : Name + " (" + Ending + ")";
}

std::string detail::describePhases(const UnitRecord &U,
                                   const PhaseLabels &Labels) {
  constexpr size_t MaxNamed = 4;
  return listed(U.Phases, MaxNamed, [&](const PhaseDuration &Part) {
    return std::string(Labels[Part.Phase]) + ' ' +
           formatPercent(Part.Ns, U.TotalNs);
  });
}

Figure detail::wallClockNs(const Profile &P) {
  // `phasetime run` describes its command as the process.
  bool IsSum =
      !P.Process && (P.LongestElapsedNs ? P.LongestElapsedNs != P.ElapsedNs
                                        : P.NumInputs > 1);
  return IsSum && !isReproducible(P.Origin) ? std::nullopt : P.ElapsedNs;
}

Figure detail::sortValue(const Figures &F, SortKey Key) {
  // Some tools give only one of the two times.
  switch (Key) {
  case SortKey::Self:
    return F.SelfNs ? F.SelfNs : F.InclusiveNs;
  case SortKey::Inclusive:
    return rankingTime(F.InclusiveNs, F.SelfNs);
  case SortKey::Count:
    return F.Count;
  case SortKey::Name:
    break;
  }
  return std::nullopt;
}

bool detail::isFolded(const Figure &Ns, const Profile &P,
                      const ReportOptions &Options) {
  return percentOf(Ns.value_or(0), P.TotalNs) < Options.FoldPercent;
}

std::string detail::foldedName(size_t Count) {
  return "(" + plural(Count, "other") + ")";
}

PhaseRows::PhaseRows(const Profile &P, const ReportOptions &Options,
                     size_t MaxShown) {
  Shown.reserve(P.Phases.size());
  for (PhaseIndex I : sortedOrder(P.Phases.size(), [&](uint32_t A, uint32_t B) {
         return sortValue(P.Phases[A], Options.Sort) >
                sortValue(P.Phases[B], Options.Sort);
       })) {
    if (isDeeper(P.Phases[I]))
      continue;
    if (Shown.size() < MaxShown &&
        !isFolded(sortValue(P.Phases[I], SortKey::Self), P, Options)) {
      Shown.push_back(I);
      continue;
    }
    addInto(Folded, P.Phases[I]);
    ++NumFolded;
  }
  Folded.InclusiveNs.reset();
}

std::vector<KindReason> detail::rankReasons(const Profile &P) {
  std::vector<KindReason> List;
  for (const auto &[Kind, OfKind] : P.UnitKinds)
    for (const auto &[Reason, Totals] : OfKind.Reasons)
      List.push_back({Totals, Kind, Reason});
  sortBy(List, [](const KindReason &A, const KindReason &B) {
    return std::pair(A.WastedNs, A.Count) > std::pair(B.WastedNs, B.Count);
  });
  return List;
}

ListPart<SubjectTotals>
detail::subjectsOf(const Profile &P, std::string_view Kind, bool WithOthers) {
  const SubjectTotals *All = P.Subjects.data(), *End = All + P.Subjects.size();
  All = std::partition_point(All, End, [&](auto &S) { return S.Kind < Kind; });
  return {All, std::partition_point(All, End, [&](auto &S) {
            return S.Kind == Kind && (WithOthers || S.Name != OthersName);
          })};
}

std::vector<std::string_view> detail::otherSubjectKinds(const Profile &P) {
  std::vector<std::string_view> Kinds;
  for (const SubjectTotals &S : P.Subjects)
    if (Kinds.empty() || S.Kind != Kinds.back())
      Kinds.push_back(S.Kind);
  eraseIf(Kinds, [](std::string_view Kind) {
    for (const TitledKind &Known : TitledKinds)
      if (Kind == Known.Kind)
        return true;
    return Kind == IncludeChainKind;
  });
  return Kinds;
}
