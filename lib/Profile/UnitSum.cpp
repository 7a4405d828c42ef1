//===- UnitSum.cpp - A profile made of units alone ------------------------===//

#include "Profile/UnitSum.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"

using namespace phasetime;
using namespace phasetime::detail;

void UnitSum::add(UnitRecord Unit) {
  Sum.TotalNs = saturatingAdd(Sum.TotalNs, Unit.TotalNs);
  countUnit(Sum.UnitKinds[Unit.Kind], Unit);
  if (wasAttempted(Unit.Result, Unit.TotalNs))
    Repeats.add(Unit.Name, Unit.Kind, Unit.TotalNs);
  for (const PhaseDuration &Part : Unit.Phases) {
    PhaseTotals &Phase = Phases[Part.Phase];
    addInto(Phase.SelfNs, Part.Ns);
    if (mayBeSlowest(Phase.SlowestUnits, Part.Ns, Unit.Name))
      keepIfSlowest(Phase.SlowestUnits,
                    {Unit.Name, Unit.Kind, Unit.File, Part.Ns, Unit.Result});
  }

  if (Unit.TotalNs < LeastListedNs)
    return;
  Sum.Units.push_back(std::move(Unit));
  if (Sum.Units.size() < 4 * Profile::MaxSlowest)
    return;
  sortBy(Sum.Units, isSlower, Profile::MaxSlowest);
  LeastListedNs = Sum.Units.back().TotalNs;
}

Profile UnitSum::finish() && {
  Sum.Phases = std::move(Phases).take();
  Repeats.writeTo(Sum);
  eraseIdle(Sum);
  canonicalize(Sum);
  return std::move(Sum);
}
