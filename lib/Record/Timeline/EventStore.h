//===- EventStore.h - The latest events of all threads ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_TIMELINE_EVENTSTORE_H
#define PHASETIME_LIB_RECORD_TIMELINE_EVENTSTORE_H

#include "Record/TimeSource.h"
#include "Record/Timeline/EventRing.h"

#include <deque>

namespace phasetime::detail {

/// Keeps the latest events, up to a fixed number. An event is stored when it
/// ends, so what is dropped is old and short, and enclosing scopes stay.
class EventStore {
public:
  explicit EventStore(size_t Capacity) : Capacity(Capacity) {}

  /// Empties \p Ring, if any, into the store. Returns how full it was, up to 1.
  double drain(EventRing *Ring);
  void setThreadName(uint32_t Track, std::string Name);
  void clear();

  /// Returns the stored events and then \p Open, with NameIds for phases.
  /// \p Counters holds each counter's present total.
  Timeline read(const std::vector<Event> &Open, const TimeSource &Time,
                const std::map<NameId, uint64_t> &Counters) const;

  /// Set in the tracks of spans, which belong to no thread.
  static constexpr uint32_t SpanTrack = 1 << 30;
  static constexpr const char *SpansName = "(spans)";

private:
  /// Consecutive events share their labels, if those are equal.
  struct Labels {
    std::string Unit, Detail;
    size_t NumEvents;
  };

  void add(const Event &E, const std::string &Unit, const std::string &Detail);
  void dropOldest();

  const size_t Capacity;
  std::deque<Event> Events;
  /// Of the events that have any, in the same order.
  std::deque<Labels> Texts;
  size_t TextBytes = 0;
  std::map<uint32_t, std::string> ThreadNames;
  uint64_t Dropped = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_TIMELINE_EVENTSTORE_H
