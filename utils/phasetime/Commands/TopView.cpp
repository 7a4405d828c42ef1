//===- TopView.cpp - One process, as phasetime top shows it ---------------===//

#include "Commands/TopView.h"

#include "Host/Process.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"
#include "Report/Rows.h"
#include "Report/Tables/TextTable.h"
#include "llvm/ADT/Twine.h"

using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::tool;
using llvm::raw_ostream;

static constexpr uint64_t Second = 1000000000;
/// A report is stale once it is this many intervals old, plus a second.
static constexpr uint64_t StaleIntervals = 3;
/// The room for a counter or a gauge.
static constexpr size_t NumberWidth = 12;

/// Returns whether \p Later continues \p Earlier: the same recording, with no
/// reset between them.
static bool continues(const Profile &Later, const Profile &Earlier) {
  auto Identity = [](const Profile &P) {
    return runId(P.Process.value_or(ProcessInfo()));
  };
  return Identity(Later) == Identity(Earlier) && Earlier.ElapsedNs &&
         Later.ElapsedNs >= Earlier.ElapsedNs &&
         Later.TotalNs >= Earlier.TotalNs;
}

void TopView::update(Profile P) {
  if (!continues(P, Latest) || (P.ElapsedNs == Latest.ElapsedNs &&
                                P.Counters.size() != Latest.Counters.size()))
    Recent.reset();
  else if (P.ElapsedNs != Latest.ElapsedNs)
    Recent = difference(P, Latest);
  Latest = std::move(P);
}

TopView::State TopView::state(uint64_t NowUnixNs) const {
  const std::optional<ProcessInfo> &Process = Latest.Process;
  if (!Process)
    return State::Unknown;
  if (Process->Finished)
    return State::Finished;
  if (Process->HostName == hostName() && !isProcessAlive(Process->Id))
    return State::Died;
  uint64_t Late = saturatingSub(NowUnixNs - Second, Process->TakenUnixNs);
  return Late / StaleIntervals > Process->IntervalNs.value_or(Second)
             ? State::Stale
             : State::Running;
}

std::string TopView::name() const {
  if (!Latest.Process)
    return terminalSafe(Path);
  const ProcessInfo &Process = *Latest.Process;
  std::string Name = Process.Program + " (pid " + std::to_string(Process.Id);
  if (Process.HostName != hostName())
    Name += " on " + Process.HostName;
  return terminalSafe(Name + ")");
}

void TopView::writeStatus(raw_ostream &OS, uint64_t NowUnixNs) const {
  static constexpr const char *Descriptions[] = {
      "running", "stale", "gone without a final report", "gone, finished",
      "names no process; use -time-phases-format=json and a real clock"};
  OS << name() << ": " << Descriptions[size_t(state(NowUnixNs))];
  if (Latest.Process)
    OS << ", reported "
       << formatDuration(saturatingSub(NowUnixNs, Latest.Process->TakenUnixNs))
       << " ago";
  OS << '\n';
}

static Table busyThreads(const Profile &P) {
  Table T;
  PhaseLabels Labels(P);
  std::vector<std::string_view> Idle;
  for (const ThreadRecord &Thread : P.Threads) {
    std::string Open = describeOpenScopes(Thread, Labels);
    if (!Open.empty())
      T.Notes.push_back(
          ("Thread " + llvm::Twine(orUnnamed(Thread.Name)) + ": " + Open)
              .str());
    else if (Thread.Alive)
      Idle.push_back(orUnnamed(Thread.Name));
  }
  if (!Idle.empty())
    T.Notes.push_back("Idle threads: " + joined(Idle, ", "));
  return T;
}

static Table busiestPhases(const Profile &P, unsigned MaxRows) {
  Table T("", "Phase");
  PhaseLabels Labels(P);
  PhaseRows Rows(P, {});
  auto AddRow = [&](const Figures &F, llvm::StringRef Name) {
    T.addRow(Name).share("Self Time", F.SelfNs, P.TotalNs);
    T.rate("Count/s", F.Count, P.ElapsedNs.value_or(0));
  };
  Figures Others;
  for (size_t I = 0; I != Rows.Shown.size(); ++I) {
    if (I < MaxRows)
      AddRow(P.Phases[Rows.Shown[I]], Labels[Rows.Shown[I]]);
    else
      addInto(Others, P.Phases[Rows.Shown[I]]);
  }
  if (Rows.Shown.size() > MaxRows)
    AddRow(Others, foldedName(Rows.Shown.size() - MaxRows));
  return T;
}

static Table unitLatencies(const Profile &P) {
  Table T("", "Kind");
  for (const auto &[Kind, Totals] : P.UnitKinds) {
    T.addRow(orUnnamed(Kind)).number("Units", Totals.Latency.Count);
    T.percentiles(Totals.Latency);
  }
  return T;
}

static Table slowestUnits(const Profile &P, unsigned MaxRows) {
  Table T("", "Slowest units so far", "Phases");
  PhaseLabels Labels(P);
  for (const UnitRecord &U : FirstFew(P.Units, MaxRows))
    T.addRow(unitLabel(U), describePhases(U, Labels))
        .duration("Time", U.TotalNs);
  return T;
}

static Table busiestCounters(const Profile &Latest, const Profile &Window,
                             unsigned MaxRows) {
  // difference() keeps every counter, so the two lists agree.
  std::vector<uint32_t> Busiest =
      sortedOrder(Window.Counters.size(), [&](uint32_t A, uint32_t B) {
        return Window.Counters[A].Value > Window.Counters[B].Value;
      });
  Table T("", "Counter");
  for (uint32_t I : FirstFew(Busiest, MaxRows)) {
    const CounterValue &C = Latest.Counters[I];
    T.addRow(withGroup(C.Name, C.Group));
    T.number("Total", C.Value).width(NumberWidth);
    T.rate("Per Second", Window.Counters[I].Value,
           Window.ElapsedNs.value_or(0));
  }
  return T;
}

static Table gaugeLevels(const Profile &P, unsigned MaxRows) {
  Table T("", "Gauge");
  for (const GaugeValue &G : FirstFew(P.Gauges, MaxRows)) {
    T.addRow(withGroup(G.Name, G.Group));
    T.number("Now", G.Last).width(NumberWidth);
    T.number("Peak", G.Peak).width(NumberWidth);
  }
  return T;
}

void TopView::writeTables(raw_ostream &OS, unsigned MaxRows) const {
  const Profile &Window = Recent ? *Recent : Latest;
  OS << "\n=== " << name();
  if (Window.ElapsedNs)
    OS << (Recent ? ": the last " : ": all ")
       << formatDuration(*Window.ElapsedNs);
  OS << " ===\n";

  writeTextTables(OS, {busyThreads(Latest), busiestPhases(Window, MaxRows),
                       unitLatencies(Window), gaugeLevels(Latest, MaxRows),
                       busiestCounters(Latest, Window, MaxRows),
                       slowestUnits(Latest, MaxRows)});
}
