//===- Publisher.cpp - Making and delivering a recording's reports --------===//

#include "Driver/Publisher.h"
#include "Driver/Diagnostics.h"
#include "Driver/Integration.h"
#include "Profile/Fields.h"
#include "Report/OptionTable.h"
#include "Report/Text.h"
#include "phasetime/Report/Report.h"

using namespace phasetime;
using namespace phasetime::detail;

Publisher::Publisher(const RecordingPlan &Plan, const UnitLogFile *Log,
                     bool IsForkedChild)
    : Plan(Plan), Log(Log), IsForkedChild(IsForkedChild),
      StartUnixNs(unixNs()) {
  const Settings &Chosen = Plan.Chosen;
  if (!Chosen.Output.empty() && Chosen.Output != "-" && !Chosen.OnProfile)
    File.emplace(Chosen.Output, Plan.WorkingDirectory,
                 fileExtension(Chosen.Report.Kind));
  if (!IsForkedChild)
    Usage.prepare();
}

void Publisher::describeProcess(Profile &P, Occasion Why,
                                uint32_t Generation) const {
  const MachineSummary &Machine = Plan.Machine;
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

  ProcessUsage Used = Usage.read();
  P.ProcessCpuNs = Used.CpuNs;
  P.PeakMemoryBytes = Used.PeakMemoryBytes;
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
        if (F.Kind == field::Plain)
          Now.*F.Member = std::max(Now.*F.Member, Before->*F.Member);
  std::vector<PhaseTotals> Latest = P.Phases;
  Published.Phases.swap(Latest);
}

/// Makes a report, which replaces the file or is appended to the stream.
/// Returns what went wrong, if anything did that can be told on standard error.
std::string Publisher::deliver(const Profile &P, uint64_t Number) {
  // A report that a later one has overtaken must not replace that.
  auto IsLatest = [&] {
    uint64_t Last = LastWritten;
    while (Last < Number && !LastWritten.compare_exchange_weak(Last, Number))
      ;
    return Last < Number;
  };
  ReportOptions Options = Plan.Chosen.Report;
  if (File) {
    std::string Report = formatReport(P, Options);
    std::error_code EC =
        IsLatest() ? replaceFile(File->prepare(), Report) : std::error_code();
    return EC ? File->describeFailure(EC) : "";
  }

  bool IsStandardOutput = Plan.Chosen.Output == "-";
  std::string Failure;
  auto WriteTo = [&](int FD) {
    Options.Color |= allowsColor() && isTerminal(FD);
    std::string Report = formatReport(P, Options);
    std::error_code EC =
        IsLatest() ? writeToDescriptor(FD, Report) : std::error_code();
    if (EC && FD != StandardError)
      Failure.append("cannot write to ")
          .append(IsStandardOutput ? "standard output: "
                                   : "-info-output-file: ")
          .append(EC.message());
  };
  if (IsStandardOutput) {
    flushStandardOutput();
    WriteTo(StandardOutput);
  } else {
    withDefaultOutput(WriteTo);
  }
  return Failure;
}

void Publisher::write(const Profile &P, Occasion Why, uint64_t Number) {
  std::string Failure = deliver(P, Number);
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
  std::optional<Turn> Mine;
  while (!Mine.emplace(Lock, std::chrono::seconds(1)) && Chosen.OnProfile)
    if (Why != Occasion::Finish)
      return printDiagnostic(
          "warning",
          "left out a report, since another thread is still making one");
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
  if (!IsForkedChild)
    addStatistics(P);
  if (!From.isReproducible())
    describeProcess(P, Why, Generation);

  if (Chosen.OnProfile)
    return Chosen.OnProfile(P);
  if (*Mine && Chosen.Report.Kind == Format::OpenMetrics)
    keepCountersRising(P, Generation);
  write(P, Why, Number);
}
