//===- EventStore.cpp - The latest timeline events of all threads ---------===//

#include "Record/EventStore.h"
#include "Profile/Fields.h"
#include "Record/Limits.h"

using namespace phasetime;
using namespace phasetime::detail;

/// The room for details, per event of capacity.
static constexpr size_t MeanDetailBytes = 64;

void EventStore::dropOldest() {
  if (Events.front().HasDetail) {
    DetailBytes -= Details.front().size();
    Details.pop_front();
  }
  Events.pop_front();
  ++Dropped;
}

double EventStore::drain(EventRing &Ring, uint32_t Thread) {
  Dropped += Ring.takeDropped();
  size_t DetailRoom = Capacity * MeanDetailBytes + limits::DetailLength;
  return Ring.drain([&](const EventRing::Event &E, const std::string &Detail) {
    Dropped += !tryAllocating(
        [&] { Events.push_back({E.Start, E.End, E.Phase, false, Thread}); });
    if (!Detail.empty() && !Events.empty() && Events.back().End == E.End &&
        !Events.back().HasDetail)
      tryAllocating([&] {
        Details.push_back(Detail);
        DetailBytes += Detail.size();
        Events.back().HasDetail = true;
      });
    while (Events.size() > Capacity || DetailBytes > DetailRoom)
      dropOldest();
  });
}

void EventStore::setThreadName(uint32_t Thread, std::string Name) {
  ThreadNames[Thread] = std::move(Name);
  if (ThreadNames.size() > 16 * limits::ListedThreads)
    ThreadNames.erase(ThreadNames.begin());
}

void EventStore::clear() {
  Events.clear();
  Details.clear();
  DetailBytes = 0;
  Dropped = 0;
}

TimelineEvent EventStore::convert(const EventRing::Event &E, uint32_t Thread,
                                  Ticks Origin, const TickScale &Scale) {
  // Converting both ends, not the length, keeps events nested after rounding.
  TimelineEvent Out;
  Out.Phase = E.Phase;
  Out.Thread = Thread;
  Out.StartNs = Scale.toNs(saturatingSub(E.Start, Origin));
  Out.DurationNs = Scale.toNs(saturatingSub(E.End, Origin)) - Out.StartNs;
  return Out;
}

Timeline EventStore::read(Ticks Origin, const TickScale &Scale) const {
  Timeline Out;
  Out.Dropped = Dropped;
  Out.Events.reserve(Events.size() + limits::ListedScopes);
  auto Detail = Details.begin();
  for (const Stored &E : Events) {
    Out.Events.push_back(
        convert({E.Start, E.End, E.Phase, 0}, E.Thread, Origin, Scale));
    if (E.HasDetail)
      Out.Events.back().Detail = *Detail++;
    if (auto [Name, IsNew] = Out.ThreadNames.try_emplace(E.Thread); IsNew) {
      auto Known = ThreadNames.find(E.Thread);
      Name->second = Known == ThreadNames.end() ? OverflowName : Known->second;
    }
  }
  return Out;
}
