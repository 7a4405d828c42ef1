//===- UnitLog.cpp - Finished units, in bounded memory --------------------===//

#include "Record/UnitLog.h"
#include "Profile/Builder.h"
#include "Profile/Fields.h"
#include "Record/Limits.h"
#include "Record/UnitState.h"

using namespace phasetime;
using namespace phasetime::detail;

UnitTotals &UnitLog::totalsOf(std::string_view Kind) {
  if (auto It = Kinds.find(Kind); It != Kinds.end())
    return It->second;
  return Kinds[std::string(Kinds.size() < limits::UnitKinds ? Kind
                                                            : OverflowName)];
}

bool UnitLog::mayBeSlowest(uint64_t TotalNs, std::string_view Name) const {
  if (Slowest.size() < Profile::MaxSlowest)
    return true;
  const UnitRecord &Fastest = Slowest.front();
  return TotalNs > Fastest.TotalNs ||
         (TotalNs == Fastest.TotalNs && Name <= Fastest.Name);
}

void UnitLog::keepIfSlowest(UnitRecord Unit) {
  Slowest.push_back(std::move(Unit));
  std::push_heap(Slowest.begin(), Slowest.end(), isSlower);
  if (Slowest.size() <= Profile::MaxSlowest)
    return;
  std::pop_heap(Slowest.begin(), Slowest.end(), isSlower);
  Slowest.pop_back();
}

/// Sampled phases come in whole periods, so they can exceed the unit's time.
static void fitPhasesToTotal(UnitRecord &Unit) {
  uint64_t Sum = 0;
  for (const PhaseDuration &Part : Unit.Phases)
    Sum = saturatingAdd(Sum, Part.Ns);
  if (Sum > Unit.TotalNs)
    for (PhaseDuration &Part : Unit.Phases)
      Part.Ns = uint64_t(__uint128_t(Part.Ns) * Unit.TotalNs / Sum);
}

void UnitLog::add(UnitState &Finished, Outcome Result) {
  UnitRecord Unit;
  Unit.Result = Result;
  Unit.TotalNs = Finished.totalNs();
  Unit.InputSize = Finished.InputSize;
  Unit.OutputSize = Finished.OutputSize;
  countUnit(totalsOf(Finished.kind()), Unit);
  if (!mayBeSlowest(Unit.TotalNs, Finished.name()))
    return;

  Unit.Name = Finished.name();
  Unit.Kind = Finished.kind();
  Unit.Phases = Finished.takePhases();
  fitPhasesToTotal(Unit);
  keepIfSlowest(std::move(Unit));
}

void UnitLog::add(const UnitLog &Other) {
  for (const auto &[Kind, Totals] : Other.Kinds)
    addInto(totalsOf(Kind), Totals);
  for (const UnitRecord &Unit : Other.Slowest)
    if (mayBeSlowest(Unit.TotalNs, Unit.Name))
      keepIfSlowest(Unit);
}
