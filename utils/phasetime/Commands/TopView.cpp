//===- TopView.cpp - One process, as phasetime top shows it ---------------===//

#include "Commands/TopView.h"

#include "Host/Process.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"
#include "Report/Rows.h"
#include "Report/Tables/Layout.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"

using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::tool;
using llvm::ArrayRef;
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

static void writePhases(Layout &Out, const Profile &P, unsigned MaxRows) {
  Out.beginTable(
      {"", {{"Self Time", Column::Share, P.TotalNs}, {"Count/s"}}, "Phase"});
  PhaseLabels Labels(P);
  PhaseRows Rows(P, {});
  auto AddRow = [&](const Figures &F, llvm::StringRef Name) {
    Out.figure(F.SelfNs);
    Out.rate(F.Count, P.ElapsedNs.value_or(0));
    Out.endRow({Name});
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
  Out.endTable();
}

static void writeThreads(Layout &Out, const Profile &P) {
  PhaseLabels Labels(P);
  std::string Idle;
  for (const ThreadRecord &T : P.Threads) {
    std::string Name = std::string(orUnnamed(T.Name));
    std::string Open = describeOpenScopes(T, Labels);
    if (!Open.empty())
      Out.note(("Thread " + llvm::Twine(Name) + ": " + Open).str());
    else if (T.Alive)
      Idle.append(Idle.empty() ? "" : ", ").append(Name);
  }
  if (!Idle.empty())
    Out.note("Idle threads: " + Idle);
}

static void writeUnitKinds(Layout &Out, const Profile &P) {
  if (P.UnitKinds.empty())
    return;
  TableHead Head{"", {{"Units"}}, "Kind"};
  Head.addPercentiles();
  Out.beginTable(std::move(Head));
  for (const auto &[Kind, Totals] : P.UnitKinds) {
    Out.figure(Totals.Latency.Count);
    Out.percentiles(Totals.Latency);
    Out.endRow({orUnnamed(Kind)});
  }
  Out.endTable();
}

static void writeSlowestUnits(Layout &Out, const Profile &P, unsigned MaxRows) {
  if (P.Units.empty())
    return;
  Out.beginTable(
      {"", {{"Time", Column::Duration}}, "Slowest units so far", "Phases"});
  PhaseLabels Labels(P);
  for (const UnitRecord &U :
       ArrayRef<UnitRecord>(P.Units).take_front(MaxRows)) {
    Out.figure(U.TotalNs);
    Out.endRow({unitLabel(U), describePhases(U, Labels)});
  }
  Out.endTable();
}

static void writeCounters(Layout &Out, const Profile &Latest,
                          const Profile &Window, unsigned MaxRows) {
  // difference() keeps every counter, so the two lists agree.
  std::vector<uint32_t> Busiest =
      sortedOrder(Window.Counters.size(), [&](uint32_t A, uint32_t B) {
        return Window.Counters[A].Value > Window.Counters[B].Value;
      });
  FirstFew Listed(Busiest, MaxRows);
  if (Listed.empty())
    return;
  Out.beginTable({"",
                  {{"Total", Column::Plain, 0, NumberWidth}, {"Per Second"}},
                  "Counter"});
  for (uint32_t I : Listed) {
    Out.figure(Latest.Counters[I].Value);
    Out.rate(Window.Counters[I].Value, Window.ElapsedNs.value_or(0));
    Out.endRow({withGroup(Latest.Counters[I].Name, Latest.Counters[I].Group)});
  }
  Out.endTable();
}

static void writeGauges(Layout &Out, const Profile &P, unsigned MaxRows) {
  FirstFew Listed(P.Gauges, MaxRows);
  if (Listed.empty())
    return;
  Out.beginTable({"",
                  {{"Now", Column::Plain, 0, NumberWidth},
                   {"Peak", Column::Plain, 0, NumberWidth}},
                  "Gauge"});
  for (const GaugeValue &G : Listed) {
    Out.figure(G.Last);
    Out.figure(G.Peak);
    Out.endRow({withGroup(G.Name, G.Group)});
  }
  Out.endTable();
}

void TopView::writeTables(raw_ostream &OS, unsigned MaxRows) const {
  const Profile &Window = Recent ? *Recent : Latest;
  OS << "\n=== " << name();
  if (Window.ElapsedNs)
    OS << (Recent ? ": the last " : ": all ")
       << formatDuration(*Window.ElapsedNs);
  OS << " ===\n";

  TextLayout Out(OS, TimeUnit::Seconds);
  writeThreads(Out, Latest);
  writePhases(Out, Window, MaxRows);
  writeUnitKinds(Out, Window);
  writeGauges(Out, Latest, MaxRows);
  writeCounters(Out, Latest, Window, MaxRows);
  writeSlowestUnits(Out, Latest, MaxRows);
}
