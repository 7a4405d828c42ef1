//===- OpenMetrics.cpp - Metrics for Prometheus ---------------------------===//
//
// OpenMetrics drops "_total" from a counter's HELP and TYPE lines, but
// node_exporter and promtool then take its samples for untyped ones. This
// follows them; Prometheus's OpenMetrics parser reads either.
//
//===----------------------------------------------------------------------===//

#include "Profile/FieldLists.h"
#include "Report/Formats.h"
#include "Report/Rows.h"
#include "Report/Text.h"
#include "llvm/ADT/StringRef.h"

using namespace phasetime;
using namespace phasetime::detail;
using llvm::StringRef;

static constexpr size_t MaxPhases = 2000;
static constexpr size_t MaxCounters = 2000;
static constexpr size_t MaxKinds = 100;
static constexpr size_t MaxReasons = 500;

namespace {

/// The fixed bounds of a histogram. They are those of every Step-th bucket of
/// a Histogram, so the counts are exact.
struct BucketScheme {
  uint64_t FirstNs;
  unsigned Step;
};

/// Values by their labels. Names that print alike share a series, and those
/// past a limit share the overflow series. Names come in a fixed order and are
/// never removed, so a series that exists never falls.
template <typename T> struct SeriesMap : std::map<std::string, T> {
  T &get(const std::string &Labels, size_t Limit, const std::string &Overflow) {
    return (*this)[nameOrOverflow(*this, Labels, Limit, Overflow)];
  }
};

class MetricWriter {
public:
  MetricWriter(const Profile &P, TextStream OS);

  void phases();
  void units();
  void reasons();
  void counters();
  void gauges();
  void process();

private:
  /// Begins a family, whose header is written only if it gets a sample.
  void family(StringRef Name, StringRef Type, StringRef Help);
  /// Writes a whole family, with one member of each of \p Series.
  template <typename T, typename Field>
  void family(StringRef Name, StringRef Type, StringRef Help,
              const SeriesMap<T> &Series, Field Member, unsigned Decimals = 0) {
    family(Name, Type, Help);
    for (const auto &[Labels, Values] : Series)
      sample(Labels, Values.*Member, Decimals);
  }
  /// \p Labels is a list of what label() returns.
  void sample(StringRef Labels, const Figure &Value, unsigned Decimals = 0,
              StringRef Suffix = "");
  void histogram(const std::string &Labels, const Histogram &H,
                 BucketScheme Scheme);

  const Profile &P;
  TextStream OS;
  std::string ProcessLabels;
  std::string Family;
  std::string Header;
};

} // namespace

static constexpr unsigned Seconds = 9;
static constexpr uint64_t LastBoundNs = uint64_t(1) << 38;
static constexpr BucketScheme UnitBuckets = {1024,
                                             Histogram::BucketsPerOctave / 2};
static constexpr BucketScheme PhaseBuckets = {64,
                                              Histogram::BucketsPerOctave * 2};

/// Returns a label with a comma before it.
static std::string label(StringRef Name, StringRef Value) {
  return "," + Name.str() + "=\"" + backslashed(terminalSafe(Value), "\"\\") +
         '"';
}

MetricWriter::MetricWriter(const Profile &P, TextStream OS) : P(P), OS(OS) {
  if (!P.Process)
    return;
  // The id alone would clash across containers, and when it is used again.
  ProcessLabels =
      label("program", P.Process->Program) +
      label("process", std::to_string(P.Process->Id) + "-" +
                           std::to_string(P.Process->StartUnixNs / 1000000));
}

void MetricWriter::family(StringRef Name, StringRef Type, StringRef Help) {
  Family = "phasetime_" + Name.str();
  Header = "# HELP " + Family + " " + Help.str() + "\n# TYPE " + Family + " " +
           Type.str() + "\n";
}

void MetricWriter::sample(StringRef Labels, const Figure &Value,
                          unsigned Decimals, StringRef Suffix) {
  if (!Value)
    return;
  OS << Header << Family << Suffix;
  Header.clear();
  if (!ProcessLabels.empty())
    OS << '{' << StringRef(ProcessLabels).drop_front() << Labels << '}';
  else if (!Labels.empty())
    OS << '{' << Labels.drop_front() << '}';
  OS << ' ' << NumberText::scaled(*Value, Decimals) << '\n';
}

void MetricWriter::histogram(const std::string &Labels, const Histogram &H,
                             BucketScheme Scheme) {
  auto Next = H.Buckets.begin();
  uint64_t Seen = 0;
  for (unsigned End = Histogram::bucketOf(Scheme.FirstNs);
       End <= Histogram::bucketOf(LastBoundNs); End += Scheme.Step) {
    for (; Next != H.Buckets.end() && Next->first < End; ++Next)
      Seen = saturatingAdd(Seen, Next->second);
    auto Bound = NumberText::scaled(Histogram::upperBound(End - 1), Seconds);
    sample(Labels + label("le", Bound.str()), Seen, 0, "_bucket");
  }
  sample(Labels + label("le", "+Inf"), H.Count, 0, "_bucket");
  sample(Labels, H.SumNs, Seconds, "_sum");
  sample(Labels, H.Count, 0, "_count");
}

void MetricWriter::phases() {
  auto LabelsOf = [](StringRef Name, StringRef Group) {
    return label("phase", Name) + label("group", Group);
  };
  const std::string Overflow = LabelsOf(OverflowName, "");
  SeriesMap<PhaseTotals> Series;
  for (const PhaseTotals &From : P.Phases) {
    if (isDeeper(From))
      continue;
    PhaseTotals &To =
        Series.get(LabelsOf(From.Name, From.Group), MaxPhases, Overflow);
    field::combine(To, From);
  }

  auto Counter = [&](std::string Name, StringRef Unit, Figure Figures::*Member,
                     StringRef Help) {
    bool IsTime = Unit == "nanoseconds";
    if (Unit != "count")
      Name += IsTime ? "_seconds" : "_" + Unit.str();
    family("phase_" + Name + "_total", "counter", Help, Series, Member,
           IsTime ? Seconds : 0);
  };
  Counter("self", "nanoseconds", &Figures::SelfNs,
          "Time in which the phase was innermost and not suspended.");
  Counter("inclusive", "nanoseconds", &Figures::InclusiveNs,
          "Time in which the phase was open and not suspended.");
  Counter("suspended", "nanoseconds", &Figures::SuspendedNs,
          "Time in which the phase was innermost and suspended.");
  Counter("activations", "count", &Figures::Count, "Activations begun.");
  Counter("recursive_activations", "count", &Figures::RecursiveCount,
          "Activations begun while the phase was already open.");
  for (const MetricField &M : MetricFields)
    Counter(MetricNames[size_t(M.Id)], M.Unit, M.Member, M.Help);
  family("phase_open_scopes", "gauge", "Activations that are open now.");
  if (P.Origin.Sources.empty())
    for (const auto &[Labels, Phase] : Series)
      sample(Labels, Phase.OpenCount.value_or(0));
  family("phase_duration_seconds", "histogram",
         "Durations of finished activations.");
  for (const auto &[Labels, Phase] : Series)
    if (Phase.Latency)
      histogram(Labels, *Phase.Latency, PhaseBuckets);
}

void MetricWriter::units() {
  const std::string Overflow = label("kind", OverflowName);
  SeriesMap<UnitTotals> Series;
  for (const auto &[Kind, Totals] : P.UnitKinds)
    addInto(Series.get(label("kind", Kind), MaxKinds, Overflow), Totals);

  family("units_failed_total", "counter", "Units that failed.", Series,
         &UnitTotals::Failed);
  family("units_abandoned_total", "counter", "Units that were abandoned.",
         Series, &UnitTotals::Abandoned);
  family("unit_input_size_total", "counter",
         "Input sizes of finished units, in the host's measure.", Series,
         &UnitTotals::InputSize);
  family("unit_output_size_total", "counter",
         "Output sizes of finished units, in the host's measure.", Series,
         &UnitTotals::OutputSize);
  family("unit_duration_seconds", "histogram", "Durations of finished units.");
  for (const auto &[Labels, Totals] : Series)
    histogram(Labels, Totals.Latency, UnitBuckets);
  family("unit_cpu_seconds_total", "counter", "CPU time of finished units.",
         Series, &UnitTotals::CpuNs, Seconds);
  family("unit_queue_wait_seconds", "histogram",
         "Time that finished units had waited in a queue.");
  for (const auto &[Labels, Totals] : Series)
    if (Totals.QueueWait.Count)
      histogram(Labels, Totals.QueueWait, UnitBuckets);
  family("units_unlogged_total", "counter", "Units that the unit log dropped.");
  if (P.UnloggedUnits)
    sample("", P.UnloggedUnits);
}

void MetricWriter::reasons() {
  auto LabelsOf = [](StringRef Kind, StringRef Reason) {
    return label("kind", Kind) + label("reason", Reason);
  };
  const std::string Overflow = LabelsOf(OverflowName, OverflowName);
  SeriesMap<ReasonTotals> Series;
  for (const auto &[Kind, Totals] : P.UnitKinds)
    for (const auto &[Reason, From] : Totals.Reasons)
      addInto(Series.get(LabelsOf(Kind, Reason), MaxReasons, Overflow), From);

  family("unit_reasons_total", "counter", "Units that ended for a reason.",
         Series, &ReasonTotals::Count);
  family("unit_wasted_seconds_total", "counter",
         "Time of the units that did not succeed, by reason.", Series,
         &ReasonTotals::WastedNs, Seconds);
}

static std::string nameLabels(StringRef Name, StringRef Group) {
  return label("name", Name) + label("group", Group);
}

void MetricWriter::counters() {
  const std::string Overflow = nameLabels(OverflowName, "");
  SeriesMap<Figure> Series;
  for (const CounterValue &C : P.Counters)
    addInto(Series.get(nameLabels(C.Name, C.Group), MaxCounters, Overflow),
            C.Value);
  family("events_total", "counter", "The host's named counters.");
  for (const auto &[Labels, Value] : Series)
    sample(Labels, Value);

  family("misuse_total", "counter", "Times that the host broke the rules.");
  if (countsMisuse(P.Origin))
    for (const MisuseField &F : MisuseFields)
      sample(label("type", F.Key), P.Misuse.*F.Member);
}

void MetricWriter::gauges() {
  const std::string Overflow = nameLabels(OverflowName, "");
  SeriesMap<GaugeValue> Series;
  for (const GaugeValue &G : P.Gauges)
    field::combine(
        Series.get(nameLabels(G.Name, G.Group), MaxCounters, Overflow), G);
  family("level", "gauge", "The host's named gauges.", Series,
         &GaugeValue::Last);
  family("level_peak", "gauge", "The highest value of each gauge so far.",
         Series, &GaugeValue::Peak);
}

void MetricWriter::process() {
  family("recorded_seconds_total", "counter", "Self time of all phases.");
  sample("", P.TotalNs, Seconds);
  family("elapsed_seconds_total", "counter", "Wall-clock time of recording.");
  sample("", wallClockNs(P), Seconds);
  family("preempted_seconds_total", "counter",
         "Time in scopes spent waiting for a processor, and left out of them.");
  sample("", P.PreemptedNs, Seconds);
  family("samples_total", "counter", "Ticks of the sampler.");
  sample("", P.Samples);
  family("process_cpu_seconds_total", "counter",
         "CPU time of the whole process.");
  sample("", P.ProcessCpuNs, Seconds);
  family("peak_memory_bytes", "gauge", "The most memory that was resident.");
  sample("", P.PeakMemoryBytes);
  if (!P.Process)
    return;
  family("published_timestamp_seconds", "gauge", "When this was written.");
  sample("", P.Process->TakenUnixNs, Seconds);
  family("finished", "gauge", "1 if the recording has ended.");
  sample("", P.Process->Finished);
}

void detail::writeOpenMetrics(const Profile &P, TextStream OS,
                              const ReportOptions &) {
  MetricWriter Writer(P, OS);
  Writer.process();
  Writer.phases();
  Writer.units();
  Writer.reasons();
  Writer.counters();
  Writer.gauges();
  OS << "# EOF\n";
}
