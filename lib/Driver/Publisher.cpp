//===- Publisher.cpp - Making and delivering a recording's reports --------===//

#include "Driver/Publisher.h"
#include "Driver/Integration.h"
#include "Profile/Builder.h"
#include "Profile/Fields.h"
#include "Report/Formats.h"
#include "Report/OptionTable.h"
#include "Report/Text.h"
#include "phasetime/Report/Report.h"

using namespace phasetime;
using namespace phasetime::detail;

/// Held around calls that take LLVM's own locks, and across a fork.
static PatientLock CallLock;
static constexpr std::chrono::seconds CallPatience(1);
static PHASETIME_THREAD_LOCAL Turn *TurnAcrossFork;

void Publisher::holdBackLLVMCalls() {
  if (llvmSupport())
    TurnAcrossFork = new (std::nothrow) Turn(CallLock, CallPatience);
}

void Publisher::allowLLVMCalls() { delete TurnAcrossFork; }

Publisher::Publisher(const RecordingPlan &Plan, const UnitLogFile *Log,
                     bool IsForkedChild)
    : Plan(Plan), Log(Log), IsForkedChild(IsForkedChild),
      Target(Plan.Chosen.OnProfile ? "" : Plan.Chosen.Output,
             Plan.WorkingDirectory,
             infoOfFormat(Plan.Chosen.Report.Kind).Extension) {
  if (!IsForkedChild)
    Peak.prepare();
}

ProcessInfo detail::describeThisProcess(std::string Program) {
  ProcessInfo Process;
  Process.Id = currentProcessId();
  Process.Program = std::move(Program);
  Process.HostName = hostName();
  Process.TakenUnixNs = unixNs();
  return Process;
}

void Publisher::describeProcess(Profile &P, Occasion Why,
                                uint32_t Generation) const {
  const MachineSummary &Machine = Plan.Machine;
  if (!Machine.CpuModel.empty())
    P.Origin.CpuModels = {Machine.CpuModel};
  std::tie(P.Origin.MinMHz, P.Origin.MaxMHz) = Machine.rangeMHz();

  ProcessInfo &Process = P.Process.emplace(describeThisProcess(programName()));
  Process.StartUnixNs = StartUnixNs;
  if (Plan.Chosen.Interval.count() > 0)
    Process.IntervalNs = Plan.Chosen.Interval.count();
  Process.Finished = Why == Occasion::Finish;
  Process.Resets = Generation;

  P.PeakMemoryBytes = Peak.readBytes();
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

static ReportOptions asText(ReportOptions Options) {
  if (infoOfFormat(Options.Kind).IsBinary)
    Options.Kind = Format::Table;
  return Options;
}

/// Makes a report, which replaces the file or is appended to the stream. A
/// failure of standard error is left out, since it could not be told.
std::error_code Publisher::deliver(const Profile &P, uint64_t Number) {
  int FD = StandardError;
  std::shared_ptr<int> InfoOutput;
  if (Target.isStandardOutput()) {
    flushStandardOutput();
    FD = StandardOutput;
  } else if (const LLVMSupport *LLVM = llvmSupport();
             LLVM && !Target.hasPath()) {
    Turn InLLVM(CallLock, CallPatience);
    InfoOutput = LLVM->OpenInfoOutput();
    FD = *InfoOutput;
  }
  const bool IsOnTerminal =
      Target.hasPath() ? Target.isStream() && isTerminal(Target.prepare())
                       : isTerminal(FD);
  ReportOptions Options =
      IsOnTerminal ? asText(Plan.Chosen.Report) : Plan.Chosen.Report;
  Options.Color |= IsOnTerminal && allowsColor();
  if (Options.Kind != Plan.Chosen.Report.Kind)
    printDiagnostic(
        "warning",
        "a binary report needs a file in -time-phases-output; a table follows");
  std::string Report = formatReport(P, Options);

  // A report that a later one has overtaken must not replace that.
  uint64_t Last = LastWritten;
  do {
    if (Last >= Number)
      return {};
  } while (!LastWritten.compare_exchange_weak(Last, Number));
  if (Target.hasPath())
    return replaceFile(Target.prepare(), Report);
  std::error_code EC = writeToDescriptor(FD, Report);
  return FD == StandardError ? std::error_code() : EC;
}

void Publisher::write(const Profile &P, Occasion Why, uint64_t Number) {
  std::error_code EC = deliver(P, Number);
  bool FailedBefore = LastWriteFailed.exchange(bool(EC));
  if (!EC || (Why == Occasion::Interval && FailedBefore))
    return;
  std::string Failure = Target.describeFailure(EC);
  if (Why == Occasion::Interval)
    return printDiagnostic("warning", Failure + "; will keep trying");

  printDiagnostic("warning", Failure + "; the report follows");
  writeToStandardError(formatReport(P, asText(Plan.Chosen.Report)));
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
  if (const LLVMSupport *LLVM = llvmSupport(); LLVM && !IsForkedChild)
    if (Turn InLLVM{CallLock, CallPatience})
      LLVM->AddStatistics(P);
  rankCountersAndGauges(P);
  if (!From.isReproducible())
    describeProcess(P, Why, Generation);

  if (Chosen.OnProfile)
    return Chosen.OnProfile(P);
  if (*Mine && Chosen.Report.Kind == Format::OpenMetrics)
    keepCountersRising(P, Generation);
  write(P, Why, Number);
}
