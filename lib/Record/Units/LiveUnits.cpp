//===- LiveUnits.cpp - One thread's finished units ------------------------===//

#include "Record/Units/LiveUnits.h"

using namespace phasetime;
using namespace phasetime::detail;

/// Returns the entry called \p Name or, past \p Limit entries, the overflow's.
template <typename T>
PHASETIME_NOINLINE static T *entryCalled(std::string_view Name, Registry<T> &In,
                                         size_t Limit) {
  auto Matches = [&](const T &Entry) { return Entry.Name == Name; };
  if (T *Found = In.find(hashText(Name), Matches))
    return Found;
  if (In.size() >= Limit)
    Name = OverflowName;
  return In.findOrAdd(hashText(Name), Matches,
                      [&](T &New) { New.Name = Name; });
}

void LiveUnits::OptionalSum::add(const Figure &Value) {
  if (!Value)
    return;
  Total.set(saturatingAdd(Total.get(), *Value));
  IsPresent.set(true);
}

Figure LiveUnits::OptionalSum::read() const {
  return IsPresent.get() ? Figure(Total.get()) : std::nullopt;
}

bool LiveUnits::Kind::add(const UnitState &U) {
  Latency.add(U.TotalNs);
  ByStart.put(Series::Add, U.startNs(), U.TotalNs);
  if (U.Result != Outcome::Succeeded) {
    (U.Result == Outcome::Failed ? Failed : Abandoned).add(1);
    WastedNs.add(U.TotalNs);
  }
  InputSize.add(U.InputSize);
  OutputSize.add(U.OutputSize);
  CpuNs.add(U.CpuNs);
  if (U.QueueWaitNs)
    QueueWait.add(*U.QueueWaitNs);
  if (!U.Labels || U.Labels->Reason.empty())
    return true;

  Reason *Same = entryCalled(U.Labels->Reason, Reasons, UnitSum::MaxReasons);
  if (!Same)
    return false;
  Same->Count.add(1);
  Same->WastedNs.add(U.Result == Outcome::Succeeded ? 0 : U.TotalNs);
  return true;
}

UnitTotals LiveUnits::Kind::read() const {
  UnitTotals Totals;
  // These first, so that they cannot exceed the number of units.
  Totals.Failed = Failed.acquire();
  Totals.Abandoned = Abandoned.acquire();
  Reasons.forEach([&](uint64_t, const Reason &R) {
    Totals.Reasons[R.Name] = {R.Count.acquire(), R.WastedNs.get()};
  });
  Totals.WastedNs = WastedNs.read();
  Totals.Latency = Latency.read();
  Totals.QueueWait = QueueWait.read();
  Totals.InputSize = InputSize.read();
  Totals.OutputSize = OutputSize.read();
  Totals.CpuNs = CpuNs.read();
  ByStart.forEach(
      [&](uint64_t AtNs, uint64_t Ns) { addInto(Totals.ByStart, AtNs, Ns); });
  return Totals;
}

PHASETIME_NOINLINE PHASETIME_FLATTEN bool LiveUnits::add(UnitState &Finished) {
  if (PHASETIME_UNLIKELY(!LastKind ||
                         !isSameText(LastKind->Name, Finished.kind())))
    LastKind = entryCalled(Finished.kind(), Kinds, UnitSum::MaxKinds);
  bool IsWhole = LastKind && LastKind->add(Finished);
  Slowest.offer(Finished, Finished.TotalNs);
  Finished.forEachPhase([&](NameId Phase, uint64_t Ns) {
    if (auto *Top = SlowestInPhase.findOrAdd(Phase))
      Top->offer(Finished, std::min(Ns, Finished.TotalNs));
  });
  return IsWhole;
}

void LiveUnits::read(std::string_view Thread, UnitSum &Into,
                     std::map<NameId, PhaseTotals> &Phases) const {
  Slowest.forEach([&](const UnitState &U) {
    UnitRecord Unit = U.record();
    Unit.Thread = Thread;
    Into.keepIfSlow(Unit);
  });
  SlowestInPhase.forEach([&](NameId Phase, const auto &Top) {
    std::vector<UnitShare> &Shares = Phases[Phase].SlowestUnits;
    Top.forEach(
        [&](const UnitState &U) { keepIfSlowest(Shares, U.shareOf(Phase)); });
  });
  Kinds.forEach(
      [&](uint64_t, const Kind &K) { Into.addTotals(K.Name, K.read()); });
}
