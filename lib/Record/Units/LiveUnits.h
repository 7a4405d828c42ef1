//===- LiveUnits.h - One thread's finished units ----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_UNITS_LIVEUNITS_H
#define PHASETIME_LIB_RECORD_UNITS_LIVEUNITS_H

#include "Profile/UnitSum.h"
#include "Record/Metrics/LiveHistogram.h"
#include "Record/Metrics/Series.h"
#include "Record/Units/UnitState.h"

namespace phasetime::detail {

/// The \p N units that scored highest. One thread writes it; others read it
/// under a ReadGuard.
template <size_t N> class TopUnits {
public:
  ~TopUnits() {
    forEach([](UnitState &U) { U.release(); });
  }

  void offer(UnitState &New, uint64_t Score) {
    if (Score >= Scores[Worst] && beats(New, Score, Worst))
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
           (Score == Scores[I] && U.comesBefore(*Held));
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

/// The units that one thread has finished, until a snapshot adds them to a
/// UnitSum. Unlike that, it can be read while its thread is stopped anywhere.
class LiveUnits {
public:
  /// Returns false if memory ran out.
  bool add(UnitState &Finished);
  /// Adds the units to \p Into, with NameIds for phases, and to the slowest
  /// units of \p Phases. Call it under a ReadGuard.
  void read(std::string_view Thread, UnitSum &Into,
            std::map<NameId, PhaseTotals> &Phases) const;

private:
  /// The sum of a figure that units may lack.
  struct OptionalSum {
    void add(const Figure &Value);
    Figure read() const;

    SingleWriter<uint64_t> Total;
    SingleWriter<bool> IsPresent;
  };

  struct Reason {
    std::string Name;
    SingleWriter<uint64_t> Count, WastedNs;
  };

  struct Kind {
    bool add(const UnitState &U);
    UnitTotals read() const;

    std::string Name;
    LiveHistogram Latency, QueueWait;
    SingleWriter<uint64_t> Failed, Abandoned;
    OptionalSum InputSize, OutputSize, CpuNs, WastedNs;
    Registry<Reason> Reasons;
    Series ByStart{UnitActivity().IntervalNs};
  };

  Registry<Kind> Kinds;
  Kind *LastKind = nullptr;
  TopUnits<Profile::MaxSlowest> Slowest;
  /// By NameId.
  Registry<TopUnits<Profile::MaxSlowestInPhase>, 6> SlowestInPhase;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_UNITS_LIVEUNITS_H
