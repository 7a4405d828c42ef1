//===- TimeUnder.cpp - A unit's time under a phase ------------------------===//

#include "Report/TimeUnder.h"
#include "Profile/Builder.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"

using namespace phasetime;
using namespace phasetime::detail;

TimeUnder::TimeUnder(const Profile &P)
    : P(P), NodesOf(P.Phases.size()), EndOf(P.Tree.size()) {
  for (uint32_t I = P.Tree.size(); I--;) {
    const TreeNode &N = P.Tree[I];
    NodesOf[N.Phase].push_back(I);
    EndOf[I] = std::max(EndOf[I], I + 1);
    if (N.Parent != TreeNode::NoParent)
      EndOf[N.Parent] = std::max(EndOf[N.Parent], EndOf[I]);
  }
}

std::map<PhaseIndex, uint64_t>
TimeUnder::selfTimesInside(PhaseIndex Phase) const {
  // The subtrees cannot overlap, as a re-entry is a leaf.
  std::map<PhaseIndex, uint64_t> Inside;
  for (uint32_t Node : NodesOf[Phase]) {
    for (uint32_t I = Node + 1; I != EndOf[Node]; ++I) {
      uint64_t &Ns = Inside[P.Tree[I].Phase];
      Ns = saturatingAdd(Ns, P.Tree[I].SelfNs.value_or(0));
    }
  }
  Inside.erase(Phase);
  return Inside;
}

TimeUnder::Ranking TimeUnder::rank(PhaseIndex Phase) const {
  const std::vector<UnitShare> &BySelf = P.Phases[Phase].SlowestUnits;
  const std::map<PhaseIndex, uint64_t> Inside = selfTimesInside(Phase);
  if (Inside.empty()) {
    TimeBasis Basis = basisOfUnits(P);
    if (Basis == TimeBasis::Whole && NodesOf[Phase].empty())
      Basis = TimeBasis::Self;
    return {Basis, BySelf};
  }

  Ranking Result{TimeBasis::Under};
  bool AddsAny = false, LacksAny = false;
  for (const auto &Entry : Inside)
    LacksAny |= isDeeper(P.Phases[Entry.first]);

  for (const UnitRecord &U : P.Units) {
    uint64_t SelfNs = 0, InnerNs = 0;
    for (const PhaseDuration &Part : U.Phases) {
      auto It = Inside.find(Part.Phase);
      if (Part.Phase == Phase)
        SelfNs = Part.Ns;
      else if (It != Inside.end() && It->second >= P.Phases[Part.Phase].SelfNs)
        InnerNs = saturatingAdd(InnerNs, Part.Ns);
      else
        LacksAny |= It != Inside.end();
    }
    AddsAny |= InnerNs != 0;
    uint64_t Ns = Result.NsOfUnit.emplace_back(saturatingAdd(SelfNs, InnerNs));
    if (Ns)
      Result.Units.push_back({U.Name, U.Kind, U.File, Ns, U.Result});
  }
  if (!AddsAny)
    return {TimeBasis::Self, BySelf};

  // Of a unit that is not among the slowest, only the self time is known.
  const std::vector<UnitShare> Unlisted = unlistedShares(P, Phase);
  Result.Units.insert(Result.Units.end(), Unlisted.begin(), Unlisted.end());
  if (LacksAny || !Unlisted.empty())
    Result.Basis = TimeBasis::AtLeastUnder;
  sortBy(Result.Units, isSlowerShare, Profile::MaxSlowestInPhase);
  return Result;
}

void detail::rankByTimeUnder(Profile &P, const PhaseFilter &Keep) {
  const std::vector<PhaseIndex> Kept =
      keptPhases(P, Keep).value_or(std::vector<PhaseIndex>());
  if (Kept.empty() || P.Units.empty())
    return;
  const TimeUnder Under(P);
  TimeUnder::Ranking R = Under.rank(Kept.front());
  if (Kept.size() > 1) {
    bool HoldsOthers = std::any_of(Kept.begin(), Kept.end(), [&](PhaseIndex I) {
      return Under.rank(I).Basis != TimeBasis::Whole;
    });
    R = {HoldsOthers ? TimeBasis::Self : TimeBasis::Whole};
  }
  if (R.Basis != TimeBasis::Whole)
    P.Notes.push_back({RankedLabel, RankedTexts[size_t(R.Basis)]});
  if (R.NsOfUnit.empty())
    return;

  P.Phases[Kept.front()].SlowestUnits = std::move(R.Units);
  for (size_t I = 0; I != P.Units.size(); ++I)
    if (R.NsOfUnit[I])
      P.Units[I].Phases = {{Kept.front(), R.NsOfUnit[I]}};
}
