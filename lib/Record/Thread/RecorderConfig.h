//===- RecorderConfig.h - What a session's recorders share ------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_THREAD_RECORDERCONFIG_H
#define PHASETIME_LIB_RECORD_THREAD_RECORDERCONFIG_H

#include "Host/ResourceMeter.h"
#include "Profile/RepeatTable.h"
#include "Profile/SubjectSum.h"
#include "Record/Registry.h"
#include "Record/Sharing.h"
#include "Record/TimeSource.h"
#include "phasetime/Record/RecordOptions.h"

namespace phasetime::detail {

/// Is told of each unit that a recording counts.
class UnitListener {
public:
  virtual ~UnitListener() = default;

  /// Runs on the thread that finished \p Unit, inside a LibraryCall, and may
  /// throw std::bad_alloc. The unit's phases are NameIds, longest first.
  virtual void unitFinished(const UnitRecord &Unit) = 0;
};

/// The groups that are switched on or off. Any thread may use it.
class GroupSwitches {
public:
  explicit GroupSwitches(const RecordOptions &Options)
      : Others(Options.OtherGroups), MayBeOff(!Others) {
    for (const auto &[Group, Enabled] : Options.Groups)
      set(Group, Enabled);
  }

  void set(std::string_view Group, bool Enabled) {
    if (!Enabled)
      MayBeOff = true;
    if (Switch *Found = Switches.findOrAdd(Group))
      Found->Differs = Enabled != Others;
  }

  bool isOn(std::string_view Group) const {
    const Switch *Found = Switches.find(Group);
    return Others != (Found && Found->Differs);
  }

  /// Returns false if no group has ever been off.
  bool mayBeOff() const { return MayBeOff; }
  void copyTo(RecordOptions &Options) const {
    Switches.forEach([&](uint64_t, const Switch &S) {
      Options.Groups[S.Name] = isOn(S.Name);
    });
  }

private:
  struct Switch {
    std::string Name;
    std::atomic<bool> Differs;
  };

  Registry<Switch> Switches;
  const bool Others;
  std::atomic<bool> MayBeOff;
};

/// The state of a Gauge, which all threads set.
struct Level {
  /// The level that is held when a window opens belongs to that window.
  void change(WindowChange C, uint64_t NowNs) {
    if (!C.From.Suspended)
      AtSuspension = Last;
    else if (C.isReset())
      AtSuspension.reset();
    if (C.isReset())
      Peak = 0;
    if (!C.To.Suspended)
      Peak = std::max<uint64_t>(Peak, Last);
    SinceNs = NowNs;
  }

  std::atomic<uint64_t> Last, Peak;
  /// When Last was set, under Metric::Series.
  std::atomic<uint64_t> SinceNs;
  /// What to show for Last while the recording is suspended, under the lock.
  Figure AtSuspension;
};

/// What all the recorders of a session share.
struct RecorderConfig {
  explicit RecorderConfig(const RecordOptions &Options)
      : Options(Options), Metrics(Options.Metrics), Groups(Options) {}

  bool wants(Metric M) const { return Metrics.count(M); }
  Window window() const { return Current.load(std::memory_order_acquire); }

  /// As phasetime::addSubject().
  void addSubject(std::string_view Kind, std::string_view Name,
                  std::string_view File, const SubjectFigures &More) {
    auto Cut = [](std::string_view Text) {
      return firstBytes(Text, limits::SubjectLength);
    };
    Subjects.add([&](SubjectSum &Sum) {
      if (!Name.empty())
        return Sum.add(Cut(Kind), Cut(Name), More, Cut(File));
      Sum.addUnnamed(Cut(Kind), More, *More[&SubjectTotals::InclusiveNs]);
    });
  }

  const RecordOptions Options;
  TimeSource Time;
  /// Null if the threads do not watch for time off the CPU.
  const Scheduler *System = nullptr;
  bool DropsPreempted = false;
  /// Those of the chosen metrics that the clock and the mode allow.
  std::set<Metric> Metrics;
  bool Timeline = false;
  /// Lesser tokens are from earlier sessions.
  uint64_t FirstToken = 0;

  std::atomic<Window> Current{Window()};
  GroupSwitches Groups;
  /// By NameId.
  Registry<Level> Levels;
  SumInParts<SubjectSum> Subjects{
      Current, SubjectSum(),
      SubjectSum({/*Followed=*/2048, /*NameBytes=*/1 << 18,
                  Profile::MaxSubjects, SubjectSum::Recording.Kinds})};
  SumInParts<RepeatTable> Repeats{
      Current, RepeatTable(),
      RepeatTable(/*MaxRows=*/512, /*MaxBytes=*/1 << 15)};
  std::atomic<UnitListener *> Listener{nullptr};
  /// The number of timeline tracks given to threads and to spans.
  std::atomic<uint32_t> NumTracks{0};
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREAD_RECORDERCONFIG_H
