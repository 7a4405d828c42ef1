//===- Rows.cpp - Naming, ordering and folding phases ---------------------===//

#include "Report/Rows.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"
#include "Report/Text.h"

using namespace phasetime;
using namespace phasetime::detail;

std::string detail::withGroup(std::string_view Name, std::string_view Group) {
  std::string Text(orUnnamed(Name));
  if (!Group.empty())
    Text.append(" [").append(Group).append("]");
  return Text;
}

PhaseLabels::PhaseLabels(const Profile &P) : P(P) {
  for (PhaseIndex I = 0; I != P.Phases.size(); ++I) {
    const PhaseTotals &Phase = P.Phases[I];
    bool IsShared =
        (I && P.Phases[I - 1].Name == Phase.Name) ||
        (I + 1 != P.Phases.size() && P.Phases[I + 1].Name == Phase.Name);
    if (IsShared && !Phase.Group.empty())
      Qualified[I] = withGroup(Phase.Name, Phase.Group);
  }
}

std::string_view PhaseLabels::operator[](PhaseIndex I) const {
  auto It = Qualified.find(I);
  return orUnnamed(It == Qualified.end() ? P.Phases[I].Name : It->second);
}

std::string detail::describeOpenScopes(const ThreadRecord &T,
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
  std::string Name = demangled(orUnnamed(U.Name));
  std::string Ending = U.Reason;
  if (U.Result != Outcome::Succeeded)
    Ending =
        OutcomeNames[size_t(U.Result)] + (Ending.empty() ? "" : ": " + Ending);
  return Ending.empty() ? Name : Name + " (" + Ending + ")";
}

std::string detail::describePhases(const UnitRecord &U,
                                   const PhaseLabels &Labels) {
  constexpr size_t MaxNamed = 4;
  std::string Text;
  TextStream OS(Text);
  for (size_t I = 0; I != std::min(U.Phases.size(), MaxNamed); ++I) {
    uint64_t Ns = std::min(U.Phases[I].Ns, U.TotalNs);
    OS << (I ? ", " : "") << Labels[U.Phases[I].Phase] << ' '
       << NumberText(percentOf(Ns, U.TotalNs), 1) << '%';
  }
  if (U.Phases.size() > MaxNamed)
    OS << " and " << U.Phases.size() - MaxNamed << " more";
  return Text;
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
    return F.InclusiveNs ? F.InclusiveNs : F.SelfNs;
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

PhaseRows::PhaseRows(const Profile &P, const ReportOptions &Options) {
  Shown.reserve(P.Phases.size());
  for (PhaseIndex I = 0; I != P.Phases.size(); ++I) {
    if (isDeeper(P.Phases[I]))
      continue;
    if (!isFolded(sortValue(P.Phases[I], SortKey::Self), P, Options)) {
      Shown.push_back(I);
      continue;
    }
    addInto(Folded, P.Phases[I]);
    ++NumFolded;
  }
  Folded.InclusiveNs.reset();
  sortBy(Shown, [&](PhaseIndex A, PhaseIndex B) {
    return std::pair(sortValue(P.Phases[B], Options.Sort), A) <
           std::pair(sortValue(P.Phases[A], Options.Sort), B);
  });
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

template <typename T> static Figures sumList(const std::vector<T> &List) {
  Figures Sum;
  for (const Figures &F : List)
    addInto(Sum, F);
  return Sum;
}

Figures detail::sumOf(const std::vector<PhaseTotals> &Phases) {
  return sumList(Phases);
}

Figures detail::sumOf(const CallTree &Tree) { return sumList(Tree); }
