//===- Host.cpp - phasetime host ------------------------------------------===//

#include "Console.h"
#include "Subcommand.h"

#include "Host/Machine.h"
#include "Host/Process.h"
#include "Profile/Fields.h"
#include "Record/Metrics/Meters.h"
#include "Report/Tables/TextTable.h"
#include "phasetime/Host/CPUFrequency.h"
#include "phasetime/Host/Clock.h"
#include "phasetime/Host/Threads.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"

#include <climits>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::tool;

static raw_ostream &writeLabel(raw_ostream &OS, const Twine &Label) {
  return OS << "  " << left_justify(Label.str(), 14);
}

/// Returns the cost of one reading, in the least disturbed of several batches.
static double readingCostNs(const Clock &Measured) {
  constexpr unsigned NumBatches = 20, BatchSize = 2000;
  const Clock &Reference = Clock::monotonic();
  Ticks Least = ~Ticks(0);
  for (unsigned Batch = 0; Batch != NumBatches; ++Batch) {
    Ticks Start = Reference.now();
    for (unsigned I = 0; I != BatchSize; ++I)
      Measured.now();
    Least = std::min(Least, Reference.now() - Start);
  }
  return 1e9 * double(Least) / double(Reference.ticksPerSecond()) / BatchSize;
}

static void printClock(raw_ostream &OS, const Clock &C) {
  double Hz = double(C.ticksPerSecond());
  writeLabel(OS, C.name()) << format(
      "frequency %.1f MHz, resolution %.2f ns, cost %.1f ns a reading",
      Hz / 1e6, 1e9 * double(C.resolution()) / Hz, readingCostNs(C));
  OS << (&C == &Clock::best() ? " (default)\n" : "\n");
}

static void printCores(raw_ostream &OS) {
  std::string Model = summarizeMachine().CpuModel;
  OS << "CPU: " << (Model.empty() ? "unknown" : terminalSafe(Model)) << '\n';
  CPUFrequency Now = CPUFrequency::sample();
  OS << "Core frequencies: " << (Now.cores().empty() ? "" : "from ")
     << Now.source() << '\n';
  for (unsigned Core : Now.cores())
    writeLabel(OS, "core " + Twine(Core)) << *Now.mhz(Core) << " MHz\n";
}

static void printMetrics(raw_ostream &OS) {
  OS << "Metrics:\n";
  for (size_t I = 0; I != std::size(MetricNames); ++I) {
    // A metric that has no meter needs only the clock.
    const Metric *Meter = find(MeterMetrics, Metric(I));
    std::string WhyNot;
    bool Available = Meter == std::end(MeterMetrics) ||
                     ResourceMeter::openIfReadable(
                         ResourceMeter::Resource(Meter - MeterMetrics), WhyNot);
    writeLabel(OS, MetricNames[I])
        << (Available ? "available" : "unavailable: " + WhyNot) << '\n';
  }
}

static void printThreads(raw_ostream &OS, uint64_t ProcessId,
                         ArrayRef<NativeThread> Threads) {
  uint64_t NowNs = unixNs();
  OS << "Threads of process " << ProcessId << ":\n";
  Table T;
  for (const NativeThread &Thread : Threads) {
    Figure Start = Thread.StartUnixNs;
    T.addRow(Thread.Name).number("Id", Thread.Id).width(7);
    T.duration("Age", Start ? phasetime::detail::saturatingSub(NowNs, *Start)
                            : Figure());
    T.duration("User", Thread.UserNs).duration("System", Thread.SystemNs);
    T.number("Cycles", Thread.Cycles);
    if (Thread.Priority)
      T.text("Priority", std::to_string(*Thread.Priority));
    else
      T.number("Priority", std::nullopt);
    T.text("State", Thread.Alive ? "alive" : "exited");
  }
  writeTextTables(OS, {T});
}

static Error hostMain(Invocation &Call) {
  Figure ProcessId;
  Call.add("pid", "ID", "List the threads of this process too",
           [&](std::string_view Value) {
             unsigned Id = 0;
             BadValue Bad = readCount(Value, 0, UINT_MAX, Id);
             ProcessId = Id;
             return Bad;
           });
  if (!Call.parse())
    return Error::success();

  if (!Call.Operands.empty())
    return makeError("unexpected argument '" + Call.Operands[0] +
                     "'; name a process with --pid");
  std::vector<NativeThread> Threads;
  if (ProcessId)
    if (std::error_code Code = listThreads(Threads, ProcessId))
      return makeError("process " + Twine(*ProcessId) + ": " + Code.message());

  raw_ostream &OS = outs();
  printCores(OS);
  OS << "Clocks:\n";
  printClock(OS, Clock::best());
  if (&Clock::best() != &Clock::monotonic())
    printClock(OS, Clock::monotonic());
  printMetrics(OS);
  if (ProcessId)
    printThreads(OS, *ProcessId, Threads);
  return Error::success();
}

const Subcommand tool::HostSubcommand = {
    "host",
    "tell what this machine can measure",
    "[--pid=ID]",
    "Prints the frequency of each core; each clock, with its resolution and "
    "the\ncost of reading it; and the metrics that -time-phases-metrics can "
    "record here.",
    "phasetime host\n"
    "phasetime host --pid=$(pidof my-vm)",
    hostMain};
