//===- EventRing.h - One thread's latest timeline events --------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_TIMELINE_EVENTRING_H
#define PHASETIME_LIB_RECORD_TIMELINE_EVENTRING_H

#include "Record/Names.h"
#include "Record/Support.h"
#include "phasetime/Host/Clock.h"
#include "phasetime/Profile/Profile.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace phasetime::detail {

/// An interval of a phase, or a value of a counter or a gauge.
struct Event {
  /// The first three are EventRole's.
  enum Kind : uint8_t { Activation, Continuation, Suspension, Counted, Gauged };

  Ticks Start;
  /// The end of an interval, the amount counted, or the gauge's level.
  uint64_t End;
  NameId Name;
  /// A key of Timeline::ThreadNames.
  uint32_t Track;
  Kind What;
  /// In an EventRing, the bytes of these labels fill the slots after the event.
  uint16_t UnitSize;
  uint16_t DetailSize;
};

/// A fixed-size queue from one writer to one reader. The writer never waits:
/// it drops what does not fit. An event is a whole activation, so dropping one
/// cannot unbalance the rest.
class EventRing {
public:
  void push(const Event &E) {
    uint64_t Position = Written.get();
    if (!reserve(Position + 1))
      return;
    Slots[Position % Capacity] = E;
    Written.publish(Position + 1);
  }

  PHASETIME_NOINLINE void push(Event E, std::string_view Unit,
                               std::string_view Detail) {
    uint64_t Position = Written.get();
    if (!reserve(Position + 1 + slotsFor(Unit.size()) +
                 slotsFor(Detail.size())))
      return;
    E.UnitSize = Unit.size();
    E.DetailSize = Detail.size();
    Slots[Position % Capacity] = E;
    for (std::string_view Label : {Unit, Detail})
      for (size_t I = 0; I < Label.size(); I += sizeof(Event))
        Label.copy(bytesAt(++Position), sizeof(Event), I);
    Written.publish(Position + 1);
  }

  /// Gives each waiting event and its labels to \p Take, oldest first. Returns
  /// the share of the ring that they filled.
  template <typename Fn> double drain(Fn Take) {
    uint64_t Begin = Consumed.get(), End = Written.acquire(), Position = Begin;
    auto ReadLabel = [&](std::string &Label, size_t Size) {
      Label.clear();
      while (size_t Left = Size - Label.size())
        Label.append(bytesAt(Position++), std::min(Left, sizeof(Event)));
    };
    for (std::string Unit, Detail; Position != End;) {
      Event E = Slots[Position++ % Capacity];
      ReadLabel(Unit, E.UnitSize);
      ReadLabel(Detail, E.DetailSize);
      Take(E, Unit, Detail);
    }
    Consumed.publish(End);
    return double(End - Begin) / Capacity;
  }

  /// Returns how many events were dropped since the last call.
  uint64_t takeDropped() {
    uint64_t Total = Dropped.get();
    return Total - std::exchange(DroppedTaken, Total);
  }

private:
  static constexpr size_t Capacity = 1 << 16;

  /// Returns whether the slots before \p End are free, or else counts a drop.
  bool reserve(uint64_t End) {
    if (PHASETIME_LIKELY(End <= WriteLimit))
      return true;
    WriteLimit = Consumed.acquire() + Capacity;
    Dropped.add(End > WriteLimit);
    return End <= WriteLimit;
  }
  static size_t slotsFor(size_t Bytes) {
    return (Bytes + sizeof(Event) - 1) / sizeof(Event);
  }
  char *bytesAt(uint64_t Position) {
    return reinterpret_cast<char *>(&Slots[Position % Capacity]);
  }

  /// Not initialised, so that a quiet thread touches few of its pages.
  const std::unique_ptr<Event[]> Slots{new Event[Capacity]};

  /// The writer's, on a cache line that the reader seldom touches.
  alignas(64) SingleWriter<uint64_t> Written;
  uint64_t WriteLimit = Capacity;
  SingleWriter<uint64_t> Dropped;

  alignas(64) SingleWriter<uint64_t> Consumed;
  uint64_t DroppedTaken = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_TIMELINE_EVENTRING_H
