//===- EventRing.h - One thread's latest timeline events --------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_EVENTRING_H
#define PHASETIME_LIB_RECORD_EVENTRING_H

#include "Record/Names.h"
#include "Record/Support.h"
#include "phasetime/Host/Clock.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

namespace phasetime::detail {

/// A fixed-size queue from one writer to one reader. The writer never waits:
/// it drops what does not fit. An event is a whole activation, so dropping one
/// cannot unbalance the rest.
class EventRing {
public:
  struct Event {
    Ticks Start;
    Ticks End;
    NameId Phase;
    /// The detail's bytes fill the slots after the event.
    uint32_t DetailSize;
  };

  /// \p Capacity is a power of two.
  explicit EventRing(size_t Capacity)
      : Slots(new Event[Capacity]), Mask(Capacity - 1), WriteLimit(Capacity) {}

  void push(NameId Phase, Ticks Start, Ticks End, std::string_view Detail) {
    uint64_t Position = Written.get();
    uint64_t Next = Position + 1 + slotsFor(Detail.size());
    if (PHASETIME_UNLIKELY(Next > WriteLimit)) {
      WriteLimit = Consumed.acquire() + Mask + 1;
      if (Next > WriteLimit)
        return Dropped.add(1);
    }
    Slots[Position & Mask] = {Start, End, Phase, uint32_t(Detail.size())};
    for (size_t I = 0; I < Detail.size(); I += sizeof(Event))
      Detail.copy(bytesAt(++Position), sizeof(Event), I);
    Written.publish(Next);
  }

  /// Gives each waiting event and its detail to \p Take, oldest first. Returns
  /// the share of the ring that they filled.
  template <typename Fn> double drain(Fn Take) {
    uint64_t Begin = Consumed.get(), End = Written.acquire();
    std::string Detail;
    for (uint64_t Position = Begin; Position != End;) {
      Event E = Slots[Position++ & Mask];
      Detail.clear();
      while (size_t Left = E.DetailSize - Detail.size())
        Detail.append(bytesAt(Position++), std::min(Left, sizeof(Event)));
      Take(E, Detail);
    }
    Consumed.publish(End);
    return double(End - Begin) / double(Mask + 1);
  }

  /// Returns how many events were dropped since the last call.
  uint64_t takeDropped() {
    uint64_t Total = Dropped.get();
    return Total - std::exchange(DroppedTaken, Total);
  }

private:
  static size_t slotsFor(size_t Bytes) {
    return (Bytes + sizeof(Event) - 1) / sizeof(Event);
  }
  char *bytesAt(uint64_t Position) {
    return reinterpret_cast<char *>(&Slots[Position & Mask]);
  }

  const std::unique_ptr<Event[]> Slots;
  const uint64_t Mask;

  /// The writer's, on a cache line that the reader seldom touches.
  alignas(64) SingleWriter<uint64_t> Written;
  uint64_t WriteLimit;
  SingleWriter<uint64_t> Dropped;

  alignas(64) SingleWriter<uint64_t> Consumed;
  uint64_t DroppedTaken = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_EVENTRING_H
