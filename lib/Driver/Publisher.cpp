//===- Publisher.cpp - Making and delivering a recording's reports --------===//

#include "Driver/Publisher.h"
#include "Driver/Diagnostics.h"
#include "Driver/Integration.h"
#include "Driver/Patience.h"
#include "Host/Machine.h"
#include "Host/Process.h"
#include "Profile/Fields.h"
#include "phasetime/Report/Report.h"

using namespace phasetime;
using namespace phasetime::detail;

static uint64_t unixNs() {
  auto Now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(Now).count();
}

Publisher::Publisher(const RunPlan &Plan, const UnitLogFile *Log)
    : Plan(Plan), Log(Log), Output(Plan.Chosen, Plan.WorkingDirectory),
      StartUnixNs(unixNs()) {}

void Publisher::describeProcess(Profile &P, Occasion Why,
                                uint32_t Generation) const {
  MachineSummary Machine = summarizeMachine();
  if (!Machine.CpuModel.empty())
    P.Origin.CpuModels = {Machine.CpuModel};
  P.Origin.MinMHz = Machine.MinMHz;
  P.Origin.MaxMHz = Machine.MaxMHz;

  ProcessInfo &Process = P.Process.emplace();
  Process.Id = currentProcessId();
  Process.Program = programName();
  Process.HostName = hostName();
  Process.StartUnixNs = StartUnixNs;
  Process.TakenUnixNs = unixNs();
  if (Plan.Chosen.Interval.count() > 0)
    Process.IntervalNs = Plan.Chosen.Interval.count();
  Process.Finished = Why == Occasion::Finish;
  Process.Resets = Generation;

  ProcessUsage Usage = currentProcessUsage();
  P.ProcessCpuNs = Usage.CpuNs;
  P.PeakMemoryBytes = Usage.PeakMemoryBytes;
}

/// A snapshot counts an open scope up to now, though its thread may have read
/// the clock to leave it just before being preempted. The next snapshot then
/// shows a little less, which Prometheus would take for a restart.
void Publisher::keepCountersRising(Profile &P, uint32_t Generation) {
  if (std::exchange(PublishedGeneration, Generation) != Generation)
    Published.Phases.clear();
  for (PhaseTotals &Now : P.Phases)
    if (const PhaseTotals *Before = Published.find(Now.Name, Now.Group))
      for (const FigureField &F : FigureFields)
        if (F.Kind == FigureKind::Sum)
          Now.*F.Member = std::max(Now.*F.Member, Before->*F.Member);
  Published.Phases = P.Phases;
}

void Publisher::write(const Profile &P, Occasion Why, uint64_t Number) {
  // A report that a later one has overtaken must not replace that.
  std::string Failure = Output.write(P, Plan.Chosen.Report, [&] {
    uint64_t Last = LastWritten;
    while (Last < Number && !LastWritten.compare_exchange_weak(Last, Number))
      ;
    return Last < Number;
  });
  bool FailedBefore = LastWriteFailed.exchange(!Failure.empty());
  if (Failure.empty())
    return;
  if (Why == Occasion::Interval) {
    if (!FailedBefore)
      printDiagnostic("warning", Failure + "; will keep trying");
    return;
  }

  printDiagnostic("warning", Failure + "; the report follows");
  ReportOptions AsText = Plan.Chosen.Report;
  if (AsText.Kind == Format::Pprof)
    AsText.Kind = Format::Table;
  writeToStandardError(formatReport(P, AsText));
}

void Publisher::publish(Session &From, Occasion Why) {
  const Settings &Chosen = Plan.Chosen;
  std::unique_lock Guard = lockIfFreed(Lock);
  if (!Guard && Chosen.OnProfile) {
    if (Why != Occasion::Finish)
      return printDiagnostic(
          "warning",
          "left out a report, since another thread is still making one");
    Guard.lock();
  }
  uint64_t Number = Why == Occasion::Finish ? UINT64_MAX : ++NumBegun;
  if (Why == Occasion::Finish ? Finished.exchange(true) : Finished.load())
    return;

  uint32_t Generation = From.generation();
  Profile P = From.snapshot();
  for (const std::string &Warning : From.takeWarnings())
    printDiagnostic("warning", Warning);
  if (Log)
    P.UnloggedUnits = Log->numDropped();
  // A child's statistics do not start from zero, and their lock may be held.
  if (!Plan.IsForkedChild)
    addStatistics(P);
  if (!From.isReproducible())
    describeProcess(P, Why, Generation);

  if (Chosen.OnProfile)
    return Chosen.OnProfile(P);
  if (Guard && Chosen.Report.Kind == Format::OpenMetrics)
    keepCountersRising(P, Generation);
  write(P, Why, Number);
}
