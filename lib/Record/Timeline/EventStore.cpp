//===- EventStore.cpp - The latest events of all threads ------------------===//

#include "Record/Timeline/EventStore.h"
#include "Profile/Sort.h"
#include "Record/Limits.h"

using namespace phasetime;
using namespace phasetime::detail;

static bool hasLabels(const Event &E) { return E.UnitSize || E.DetailSize; }

void EventStore::add(const Event &E, const std::string &Unit,
                     const std::string &Detail) {
  // It gets its labels last, so that running out of memory only loses those.
  Events.push_back({E.Start, E.End, E.Name, E.Track, E.What});
  if (!hasLabels(E))
    return;
  if (Texts.empty() || Texts.back().Unit != Unit ||
      Texts.back().Detail != Detail) {
    Texts.push_back({Unit, Detail, 0});
    TextBytes += Unit.size() + Detail.size();
  }
  ++Texts.back().NumEvents;
  Events.back() = E;
}

void EventStore::dropOldest() {
  const Event &E = Events.front();
  if (hasLabels(E) && !--Texts.front().NumEvents) {
    TextBytes -= E.UnitSize + E.DetailSize;
    Texts.pop_front();
  }
  Events.pop_front();
  ++Dropped;
}

double EventStore::drain(EventRing *Ring) {
  if (!Ring)
    return 0;
  constexpr size_t MeanLabelBytes = 64;
  size_t TextRoom = Capacity * MeanLabelBytes + 2 * limits::DetailLength;
  Dropped += Ring->takeDropped();
  return Ring->drain(
      [&](const Event &E, const std::string &Unit, const std::string &Detail) {
        size_t Before = Events.size();
        tryAllocating([&] { add(E, Unit, Detail); });
        Dropped += Events.size() == Before;
        while (Events.size() > Capacity || TextBytes > TextRoom)
          dropOldest();
      });
}

void EventStore::setThreadName(uint32_t Track, std::string Name) {
  ThreadNames[Track] = std::move(Name);
  if (ThreadNames.size() > 16 * limits::ListedThreads)
    ThreadNames.erase(ThreadNames.begin());
}

void EventStore::clear() {
  Events.clear();
  Texts.clear();
  TextBytes = 0;
  Dropped = 0;
}

/// Makes a track of the events of one counter or gauge. A counter's are the
/// amounts added, and the oldest may be gone, so it counts back from \p Total.
static TimelineTrack makeTrack(std::vector<const Event *> &Values,
                               const TimeSource &Time, uint64_t Total) {
  sortBy(Values, [](auto *A, auto *B) { return A->Start < B->Start; });
  TimelineTrack Track;
  Track.Name = Names::entry(Values[0]->Name).Name;
  Track.Group = Names::entry(Values[0]->Name).Group;
  Track.IsGauge = Values[0]->What == Event::Gauged;
  Track.Samples.resize(Values.size());
  for (size_t I = Values.size(); I--;) {
    const Event &E = *Values[I];
    Track.Samples[I] = {Time.sinceOriginNs(E.Start),
                        Track.IsGauge ? E.End : Total};
    Total = saturatingSub(Total, E.End);
  }
  return Track;
}

Timeline EventStore::read(const std::vector<Event> &Open,
                          const TimeSource &Time,
                          const std::map<NameId, uint64_t> &Counters) const {
  Timeline Out;
  Out.Dropped = Dropped;
  Out.Events.reserve(Events.size() + Open.size());
  auto AddInterval = [&](const Event &E) {
    // Converting both ends, not the length, keeps events nested after rounding.
    TimelineEvent &New = Out.Events.emplace_back();
    New.Phase = E.Name;
    New.Thread = E.Track;
    New.Role = EventRole(E.What);
    New.StartNs = Time.sinceOriginNs(E.Start);
    New.DurationNs = Time.sinceOriginNs(E.End) - New.StartNs;
    if (auto [Name, IsNew] = Out.ThreadNames.try_emplace(E.Track); IsNew) {
      auto Known = ThreadNames.find(E.Track);
      Name->second = Known != ThreadNames.end() ? Known->second
                     : E.Track & SpanTrack      ? SpansName
                                                : OverflowName;
    }
  };

  std::map<std::pair<NameId, Event::Kind>, std::vector<const Event *>> Tracks;
  auto Text = Texts.begin();
  size_t Uses = 0;
  for (const Event &E : Events) {
    if (E.What >= Event::Counted) {
      Tracks[{E.Name, E.What}].push_back(&E);
      continue;
    }
    AddInterval(E);
    if (!hasLabels(E))
      continue;
    Out.Events.back().Unit = Text->Unit;
    Out.Events.back().Detail = Text->Detail;
    if (++Uses == Text->NumEvents) {
      ++Text;
      Uses = 0;
    }
  }
  std::for_each(Open.begin(), Open.end(), AddInterval);

  for (auto &[Key, Values] : Tracks) {
    auto Total = Counters.find(Key.first);
    Out.Tracks.push_back(
        makeTrack(Values, Time, Total == Counters.end() ? 0 : Total->second));
  }
  return Out;
}
