//===- Publisher.cpp - Making and delivering a recording's reports --------===//

#include "Driver/Publisher.h"
#include "Driver/LLVM/Statistics.h"
#include "Host/Machine.h"
#include "Host/Process.h"
#include "Profile/Fields.h"
#include "phasetime/Report/Report.h"
#include "llvm/Support/raw_ostream.h"

using namespace phasetime;
using namespace phasetime::detail;

static uint64_t unixNs() {
  auto Now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(Now).count();
}

Publisher::Publisher(const Settings &Given, bool IsForkedChild)
    : Chosen(Given), Output(Given.Output, Given.Report.Kind, IsForkedChild),
      StartUnixNs(unixNs()), IsForkedChild(IsForkedChild) {
  Chosen.Output = Output.pattern();
}

void Publisher::describeProcess(Profile &P, Occasion Why) const {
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
  if (Chosen.Interval.count() > 0)
    Process.IntervalNs = Chosen.Interval.count();
  Process.Finished = Why == Occasion::Finish;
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

static std::string render(const Profile &P, const ReportOptions &Options) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS.SetBuffered();
  writeReport(P, OS, Options);
  OS.flush();
  return Text;
}

void Publisher::write(const Profile &P, Occasion Why) {
  llvm::Error Failure = Output.write(render(P, Chosen.Report));
  bool FailedBefore = std::exchange(LastWriteFailed, bool(Failure));
  if (!LastWriteFailed)
    return;
  std::string Cause = toString(std::move(Failure));
  if (Why == Occasion::Interval) {
    if (!FailedBefore)
      printDiagnostic("warning", Cause + "; will keep trying");
    return;
  }

  printDiagnostic("warning", Cause + "; the report follows");
  ReportOptions AsText = Chosen.Report;
  if (AsText.Kind == Format::Pprof)
    AsText.Kind = Format::Table;
  writeToStandardError(render(P, AsText));
}

void Publisher::publish(Session &From, Occasion Why) {
  std::lock_guard Guard(Lock);
  if (Finished)
    return;
  Finished = Why == Occasion::Finish;

  uint32_t Generation = From.generation();
  Profile P = From.snapshot();
  for (const std::string &Warning : From.takeWarnings())
    printDiagnostic("warning", Warning);
  // A child's statistics do not start from zero, and their lock may be held.
  if (!IsForkedChild)
    addStatistics(P);
  if (!From.isReproducible())
    describeProcess(P, Why);

  if (Chosen.OnProfile)
    return Chosen.OnProfile(P);
  if (Chosen.Report.Kind == Format::OpenMetrics)
    keepCountersRising(P, Generation);
  write(P, Why);
}
