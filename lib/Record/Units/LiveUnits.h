//===- LiveUnits.h - One thread's finished units ----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_UNITS_LIVEUNITS_H
#define PHASETIME_LIB_RECORD_UNITS_LIVEUNITS_H

#include "Profile/UnitSum.h"
#include "Record/Metrics/LiveHistogram.h"
#include "Record/Metrics/Series.h"
#include "Record/Registry.h"
#include "Record/Units/UnitState.h"

namespace phasetime::detail {

/// The \p N units that scored highest, where the member \p ComesBefore settles
/// ties. One thread writes it; others read it under a ReadGuard.
template <size_t N, auto ComesBefore> class TopUnits {
public:
  ~TopUnits() {
    forEach([](UnitState &U) { U.release(); });
  }

  bool mayTake(uint64_t Score) const { return Score >= Scores[Worst]; }
  void offer(UnitState &New, uint64_t Score) {
    if (mayTake(Score) && beats(New, Score, Worst))
      replaceWorst(New, Score);
  }

  template <typename Fn> void forEach(Fn Visit) const {
    for (const auto &Slot : Units)
      if (UnitState *U = Slot.acquire())
        Visit(*U);
  }

private:
  bool beats(const UnitState &U, uint64_t Score, size_t I) const {
    const UnitState *Held = Units[I].get();
    return !Held || Score > Scores[I] ||
           (Score == Scores[I] && (U.*ComesBefore)(*Held));
  }

  PHASETIME_NOINLINE void replaceWorst(UnitState &New, uint64_t Score) {
    UnitState *Old = Units[Worst].get();
    New.retain();
    Units[Worst].publish(&New);
    Scores[Worst] = Score;
    for (size_t I = 0; I != N && Units[Worst].get(); ++I)
      if (beats(*Units[Worst].get(), Scores[Worst], I))
        Worst = I;
    if (Old)
      Old->release();
  }

  size_t Worst = 0;
  uint64_t Scores[N] = {};
  SingleWriter<UnitState *> Units[N];
};

/// The sum of a figure that units may lack.
struct LiveFigure {
  friend void addInto(LiveFigure &To, const Figure &Value) {
    if (!Value)
      return;
    To.Total.set(saturatingAdd(To.Total.get(), *Value));
    To.IsPresent.set(true);
  }
  Figure read() const {
    return IsPresent.get() ? Figure(Total.get()) : std::nullopt;
  }

  SingleWriter<uint64_t> Total;
  SingleWriter<bool> IsPresent;
};

inline void addInto(Series &To, uint64_t StartNs, uint64_t Ns) {
  To.put(Series::Add, StartNs, Ns);
}

/// A UnitTotals that one thread adds to while others read it.
struct LiveUnitTotals {
  struct Reason {
    std::string Name;
    SingleWriter<uint64_t> Count, WastedNs;
  };

  UnitTotals read() const {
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

  std::string Name;
  LiveHistogram Latency, QueueWait;
  SingleWriter<uint64_t> Failed, Abandoned;
  LiveFigure InputSize, OutputSize, CpuNs, WastedNs;
  Registry<Reason> Reasons;
  Series ByStart{UnitActivity().IntervalNs};
};

/// The units that one thread has finished, until a snapshot adds them to a
/// UnitSum. Unlike that, it can be read while its thread is stopped anywhere.
class LiveUnits {
public:
  /// Returns false if memory ran out.
  PHASETIME_NOINLINE PHASETIME_FLATTEN bool add(UnitState &U) {
    if (PHASETIME_UNLIKELY(!LastKind || !isSameText(LastKind->Name, U.kind())))
      LastKind = entryCalled(U.kind(), Kinds, UnitSum::MaxKinds);
    if (!LastKind)
      return false;
    countUnit(*LastKind, U, U.startNs());
    Slowest.offer(U, U.TotalNs);
    uint64_t AllNs = 0;
    U.forEachPhase([&](NameId Phase, uint64_t Ns) {
      auto *Top = SlowestInPhase.findOrAdd(Phase);
      if (!Top || PHASETIME_LIKELY(!Top->mayTake(Ns)))
        return;
      AllNs = AllNs ? AllNs : U.allPhasesNs();
      Top->offer(U, U.fitToTotal(Ns, AllNs));
    });
    if (!U.MoreTexts || U.MoreTexts->Reason.empty())
      return true;
    auto *Same = entryCalled(U.MoreTexts->Reason, LastKind->Reasons,
                             UnitSum::MaxReasons);
    if (Same) {
      Same->Count += 1;
      Same->WastedNs += wastedNs(U);
    }
    return Same;
  }

  /// Adds the units to \p Into, with NameIds for phases, and to the slowest
  /// units of \p Phases. Call it under a ReadGuard.
  void read(std::string_view Thread, UnitSum &Into,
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
        [&](uint64_t, const auto &K) { Into.addTotals(K.Name, K.read()); });
  }

private:
  template <typename T>
  PHASETIME_NOINLINE static T *entryCalled(std::string_view Name,
                                           Registry<T> &In, size_t Limit) {
    return In.findOrAdd(nameOrOverflow(In, Name, Limit));
  }

  Registry<LiveUnitTotals> Kinds;
  LiveUnitTotals *LastKind = nullptr;
  TopUnits<Profile::MaxSlowest, &UnitState::comesBefore> Slowest;
  using TopInPhase =
      TopUnits<Profile::MaxSlowestInPhase, &UnitState::comesBeforeInPhase>;
  /// By NameId.
  Registry<TopInPhase, 6> SlowestInPhase;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_UNITS_LIVEUNITS_H
