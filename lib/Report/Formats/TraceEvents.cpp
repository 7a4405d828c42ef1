//===- TraceEvents.cpp - Chrome's trace event format ----------------------===//

#include "Profile/FieldLists.h"
#include "Profile/Fields.h"
#include "Report/CallTrees.h"
#include "Report/Formats.h"
#include "Report/Formats/JSON.h"
#include "Report/Rows.h"

#include <tuple>

using namespace phasetime;
using namespace phasetime::detail;

namespace {

/// Writes the elements of "traceEvents".
class EventWriter {
public:
  EventWriter(const Profile &P, JSONWriter &J)
      : P(P), J(J), ProcessId(P.Process ? P.Process->Id : 1) {}

  void timeline(const Timeline &T);
  void tree();

  void metadata(std::string_view Kind, uint32_t Thread, std::string_view Key,
                std::string_view Text) {
    J.object([&] {
      common(Kind, "__metadata", "M", Thread, 0);
      J.key("args").object([&] { J.key(Key).string(Text); });
    });
  }

private:
  void track(const TimelineTrack &Track);

  void common(std::string_view Name, std::string_view Category,
              std::string_view Type, uint32_t Thread, uint64_t StartNs) {
    J.key("name").string(Name);
    J.key("cat").string(Category);
    J.key("ph").string(Type);
    J.key("pid").number(ProcessId);
    J.key("tid").number(Thread);
    J.key("ts").number(NumberText::scaled(StartNs, 3));
  }

  template <typename Fn> void slice(const TimelineEvent &E, Fn Arguments) {
    J.object([&] {
      const PhaseTotals &Phase = P.Phases[E.Phase];
      common(E.Role == EventRole::Suspension ? "(suspended)" : Phase.Name,
             Phase.Group, "X", E.Thread, E.StartNs);
      J.key("dur").number(NumberText::scaled(E.DurationNs, 3));
      J.key("args").object(Arguments);
    });
  }

  const Profile &P;
  JSONWriter &J;
  uint64_t ProcessId;
};

} // namespace

void EventWriter::timeline(const Timeline &T) {
  // Viewers show this beside the process's name.
  if (T.Dropped)
    metadata("process_labels", 0, "labels",
             plural(T.Dropped, "event") + " dropped");
  for (const auto &[Thread, Name] : T.ThreadNames)
    metadata("thread_name", Thread, "name", Name);

  // Viewers nest events with equal times in the order of the file, so the one
  // that ended last must come first.
  std::vector<const TimelineEvent *> Events;
  Events.reserve(T.Events.size());
  for (const TimelineEvent &E : T.Events)
    Events.push_back(&E);
  std::sort(Events.begin(), Events.end(), [](auto *A, auto *B) {
    return std::tie(A->Thread, A->StartNs, B->DurationNs, B) <
           std::tie(B->Thread, B->StartNs, A->DurationNs, A);
  });
  for (const TimelineEvent *E : Events)
    slice(*E, [&] {
      J.optional("detail", E->Detail);
      J.optional("unit", demangled(E->Unit));
      if (E->Role != EventRole::Activation)
        J.key("role").string(EventRoleNames[size_t(E->Role)]);
    });
  for (const TimelineTrack &Track : T.Tracks)
    track(Track);
}

void EventWriter::track(const TimelineTrack &Track) {
  // Viewers tell tracks apart by name alone.
  std::string Name = withGroup(Track.Name, Track.Group);
  for (const TimelineTrack::Sample &Sample : Track.Samples)
    J.object([&] {
      common(Name, Track.Group, "C", 0, Sample.AtNs);
      J.key("args").object([&] {
        J.key(Track.IsGauge ? "level" : "total").number(Sample.Value);
      });
    });
}

void EventWriter::tree() {
  metadata("thread_name", 1, "name", "call tree (totals, not a timeline)");
  const CallTree Tree = flameTree(P);
  // Where the next child of each node, or of the top level, starts.
  std::vector<uint64_t> Next(Tree.size() + 1);
  for (size_t I = 0; I != Tree.size(); ++I) {
    const TreeNode &N = Tree[I];
    uint64_t &Start = Next[std::min<size_t>(N.Parent, Tree.size())];
    slice({N.Phase, 1, Start, *N.InclusiveNs},
          [&] { J.optional("count", N.Count); });
    Next[I] = Start;
    Start = saturatingAdd(Start, *N.InclusiveNs);
  }
}

void detail::writeTrace(const Profile &P, TextStream OS,
                        const ReportOptions &) {
  JSONWriter J(OS);
  auto Events = [&] {
    EventWriter Writer(P, J);
    Writer.metadata("process_name", 0, "name",
                    P.Process ? std::string_view(P.Process->Program)
                              : "phasetime");
    if (P.Trace)
      Writer.timeline(*P.Trace);
    else
      Writer.tree();
  };
  auto Members = [&] {
    J.key("displayTimeUnit").string("ns");
    J.key("otherData").object([&] {
      J.key("producer").string("phasetime");
      J.key(field::ContentKey)
          .string(P.Trace ? "timeline" : field::TreeContent);
      if (P.Trace)
        J.key(field::DroppedEventsKey).number(P.Trace->Dropped);
      // Events cannot give every figure back: some may have been dropped, and
      // work that was handed over lies on another thread than its ancestors.
      writeStoredProfile(J.key(field::ProfileKey), P);
    });
    J.key("traceEvents").array(Events, JSONWriter::Lines);
  };
  J.object(Members, JSONWriter::Lines);
  OS << '\n';
}
