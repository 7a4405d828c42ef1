//===- UnitSum.cpp - Finished units, in bounded memory --------------------===//

#include "Profile/UnitSum.h"

using namespace phasetime;
using namespace phasetime::detail;

UnitTotals &UnitSum::kindCalled(const std::string &Kind) {
  if (auto Found = Kinds.find(Kind); Found != Kinds.end())
    return Found->second;
  return Kinds[nameOrOverflow(Kinds, Kind, MaxKinds)];
}

UnitSum::InPhase &UnitSum::phase(PhaseIndex Number) {
  if (Number >= Phases.size())
    Phases.resize(size_t(Number) + 1);
  return Phases[Number];
}

void UnitSum::keepIfSlow(const UnitRecord &Unit, const PhaseList *Names) {
  auto Less = [&](auto &A, auto &B) { return isSlowerIn(Names, A, B); };
  keepIfFirst(Slowest, Unit, Less, Profile::MaxSlowest);
}

void UnitSum::add(const UnitRecord &Unit, const PhaseList *Names) {
  UnitTotals &Totals = kindCalled(Unit.Kind);
  countUnit(Totals, Unit, Unit.StartNs);
  if (!Unit.Reason.empty())
    addInto(
        Totals.Reasons[nameOrOverflow(Totals.Reasons, Unit.Reason, MaxReasons)],
        {1, wastedNs(Unit)});
  if (wasAttempted(Unit.Result, Unit.TotalNs) &&
      !(IsOfTrace && Unit.Kind == FrontEndKind))
    Repeats.add(Unit.Name, Unit.Kind, Unit.TotalNs);
  for (const PhaseDuration &Part : Unit.Phases) {
    InPhase &Phase = phase(Part.Phase);
    addInto(Phase.SelfNs, Part.Ns);
    if (mayBeSlowest(Phase.Slowest, Part.Ns, Unit.Name))
      keepIfSlowest(Phase.Slowest,
                    {Unit.Name, Unit.Kind, Unit.File, Part.Ns, Unit.Result});
  }
  keepIfSlow(Unit, Names);
}

void UnitSum::addTotals(const std::string &Kind, const UnitTotals &More) {
  addInto(kindCalled(Kind), More);
}

void UnitSum::writeTo(Profile &P) const {
  P.UnitKinds = Kinds;
  P.Units = Slowest;
  Repeats.writeTo(P);
  for (PhaseIndex I = 0; I != Phases.size(); ++I)
    P.Phases[I].SlowestUnits = Phases[I].Slowest;
}

Profile UnitSum::toProfile(PhaseTable Names,
                           std::vector<UnitRecord> SlowForSize) const {
  Profile P;
  P.Phases = std::move(Names).take();
  P.SlowForSize = std::move(SlowForSize);
  writeTo(P);
  for (PhaseIndex I = 0; I != Phases.size(); ++I)
    P.Phases[I].SelfNs = Phases[I].SelfNs;
  P.TotalNs = allUnits(P).Latency.SumNs;
  eraseIdle(P);
  canonicalize(P);
  return P;
}
