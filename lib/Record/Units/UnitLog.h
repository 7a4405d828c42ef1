//===- UnitLog.h - Finished units, in bounded memory ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_UNITS_UNITLOG_H
#define PHASETIME_LIB_RECORD_UNITS_UNITLOG_H

#include "Profile/RepeatTable.h"
#include "Record/Metrics/LiveHistogram.h"
#include "Record/Registry.h"
#include "Record/Units/UnitState.h"

#include <memory>

namespace phasetime::detail {

/// What a snapshot gathers of finished units. Phases are NameIds.
struct UnitSummary {
  void add(std::string_view Kind, const UnitTotals &More);
  void add(UnitRecord Unit);

  std::map<std::string, UnitTotals> Kinds;
  /// A heap with the fastest first.
  std::vector<UnitRecord> Slowest;
  RepeatTable Repeats;
  /// Whether Repeats lacks some units.
  bool MissedRepeats = false;
};

/// The \p N units that scored highest. One thread writes it; others read it
/// under a UnitState::ReadGuard.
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

/// The units that one thread has finished. That thread adds to it while another
/// reads, and neither waits.
class UnitLog {
public:
  ~UnitLog();

  /// Returns false if memory ran out.
  bool add(UnitState &Finished);

  /// Adds the units to \p Summary and to the slowest units of \p Phases. Call
  /// it under a UnitState::ReadGuard.
  void read(std::string_view Thread, UnitSummary &Summary,
            std::map<NameId, PhaseTotals> &Phases);

private:
  /// The sum of a figure that units may lack.
  struct OptionalSum {
    void add(Figure Value);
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
    OptionalSum InputSize, OutputSize, CpuNs;
    Registry<Reason> Reasons;
  };

  void countRepeat(UnitState &Finished);
  void readRepeats(UnitSummary &Summary);

  Registry<Kind> Kinds;
  TopUnits<Profile::MaxSlowest> Slowest;
  /// By NameId.
  Registry<TopUnits<Profile::MaxSlowestInPhase>, 6> SlowestInPhase;

  /// Repeats cannot be read while it changes, so it has one user at a time.
  enum class User : uint8_t { None, Writer, Reader };
  std::atomic<User> RepeatsUser{User::None};
  std::unique_ptr<RepeatTable> Repeats;
  /// Units that were finished while the reader had the table.
  std::vector<UnitState *> Uncounted;
  std::atomic<bool> HasUncounted{false};
  std::atomic<bool> LostRepeats{false};
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_UNITS_UNITLOG_H
