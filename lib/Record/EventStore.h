//===- EventStore.h - The latest timeline events of all threads -*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_EVENTSTORE_H
#define PHASETIME_LIB_RECORD_EVENTSTORE_H

#include "Record/EventRing.h"
#include "Record/ThreadClock.h"
#include "phasetime/Profile/Profile.h"

#include <deque>

namespace phasetime::detail {

/// Keeps the latest events, up to a fixed number. An event is stored when it
/// ends, so what is dropped is old and short, and enclosing scopes stay.
class EventStore {
public:
  explicit EventStore(size_t Capacity) : Capacity(Capacity) {}

  /// Empties \p Ring into the store. Returns how full the ring was, from 0
  /// to 1.
  double drain(EventRing &Ring, uint32_t Thread);
  void setThreadName(uint32_t Thread, std::string Name);
  void clear();

  /// Returns the events, with NameIds for phases and times since \p Origin.
  Timeline read(Ticks Origin, const TickScale &Scale) const;

  /// Converts one event as read() does.
  static TimelineEvent convert(const EventRing::Event &E, uint32_t Thread,
                               Ticks Origin, const TickScale &Scale);

private:
  struct Stored {
    Ticks Start;
    Ticks End;
    NameId Phase : 31;
    bool HasDetail : 1;
    uint32_t Thread;
  };

  void dropOldest();

  const size_t Capacity;
  std::deque<Stored> Events;
  /// Of the events that have one, in the same order.
  std::deque<std::string> Details;
  size_t DetailBytes = 0;
  std::map<uint32_t, std::string> ThreadNames;
  uint64_t Dropped = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_EVENTSTORE_H
