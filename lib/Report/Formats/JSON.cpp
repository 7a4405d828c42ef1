//===- JSON.cpp - The stored format ---------------------------------------===//
//
// docs/json.md describes it. Keys may be added; none may change its meaning.
//
//===----------------------------------------------------------------------===//

#include "Profile/Fields.h"
#include "Report/Formats.h"
#include "Report/JSONWriter.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;

static constexpr uint64_t Version = 1;

/// Writes a member that is an array of objects, unless it would be empty.
template <typename Range, typename Fn>
static void writeList(JSONWriter &J, StringRef Key, const Range &Items,
                      Fn Members, JSONWriter::Style S = JSONWriter::Lines) {
  if (!Items.empty())
    J.key(Key).objects(Items, Members, S);
}

static void writeFigures(JSONWriter &J, const Figures &F) {
  for (const FigureField &Field : FigureFields)
    J.optional(Field.Key, F.*Field.Member);
}

static void writeLatency(JSONWriter &J, const Histogram &H) {
  J.key("latency").object([&] {
    J.key("count").number(H.Count);
    J.key("sum_ns").number(H.SumNs);
    if (H.Count) {
      J.key("min_ns").number(H.MinNs);
      J.key("p50_ns").number(H.percentile(50));
      J.key("p90_ns").number(H.percentile(90));
      J.key("p99_ns").number(H.percentile(99));
      J.key("max_ns").number(H.MaxNs);
    }
    J.key("buckets").array([&] {
      for (const auto &Bucket : H.Buckets)
        J.array([&] {
          J.number(Bucket.first);
          J.number(Bucket.second);
        });
    });
  });
}

static void writeDurations(JSONWriter &J, StringRef Key, const Profile &P,
                           const std::vector<PhaseDuration> &Durations) {
  auto Members = [&](const PhaseDuration &D) {
    J.key("phase").number(D.Phase);
    J.key("name").string(P.Phases[D.Phase].Name);
    J.key("ns").number(D.Ns);
  };
  writeList(J, Key, Durations, Members, JSONWriter::Inline);
}

static void writeNodes(JSONWriter &J, const CallTree &Tree) {
  writeList(J, "tree", Tree, [&](const TreeNode &N) {
    if (N.Parent != TreeNode::NoParent)
      J.key("parent").number(N.Parent);
    J.key("phase").number(N.Phase);
    if (N.Recursive)
      J.key("recursive").boolean(true);
    writeFigures(J, N);
  });
}

static void writePhases(JSONWriter &J, const Profile &P) {
  J.key("phases").objects(P.Phases, [&](const PhaseTotals &Phase) {
    J.key("name").string(Phase.Name);
    J.key("group").string(Phase.Group);
    writeFigures(J, Phase);
    if (Phase.Latency)
      writeLatency(J, *Phase.Latency);
  });
}

static void writeThreads(JSONWriter &J, const Profile &P) {
  writeList(J, "threads", P.Threads, [&](const ThreadRecord &T) {
    J.key("name").string(T.Name);
    J.optional("id", T.Id);
    J.key("count").number(T.Count);
    J.key("alive").boolean(T.Alive);
    J.optional("open_unit", T.OpenUnit);
    writeDurations(J, "open_scopes", P, T.OpenScopes);
    writeNodes(J, T.Tree);
  });
}

static void writeUnits(JSONWriter &J, const Profile &P) {
  J.key("units").objects(P.Units, [&](const UnitRecord &U) {
    J.key("name").string(U.Name);
    J.key("kind").string(U.Kind);
    J.key("outcome").string(OutcomeNames[size_t(U.Result)]);
    J.key("total_ns").number(U.TotalNs);
    J.optional("input_size", U.InputSize);
    J.optional("output_size", U.OutputSize);
    writeDurations(J, "phases", P, U.Phases);
  });
  writeList(J, "unit_kinds", P.UnitKinds, [&](const auto &Entry) {
    const UnitTotals &Totals = Entry.second;
    J.key("kind").string(Entry.first);
    J.key("failed").number(Totals.Failed);
    J.key("abandoned").number(Totals.Abandoned);
    J.optional("input_size", Totals.InputSize);
    J.optional("output_size", Totals.OutputSize);
    writeLatency(J, Totals.Latency);
  });
}

static void writeOrigin(JSONWriter &J, const Provenance &Origin) {
  auto WriteSet = [&](StringRef Key, const std::set<std::string> &Set) {
    if (!Set.empty())
      J.key(Key).array([&] {
        for (const std::string &Text : Set)
          J.string(Text);
      });
  };
  J.key("origin").object([&] {
    WriteSet("sources", Origin.Sources);
    WriteSet("clocks", Origin.Clocks);
    WriteSet("modes", Origin.Modes);
    if (!Origin.Metrics.empty())
      J.key("metrics").array([&] {
        for (Metric M : Origin.Metrics)
          J.string(MetricNames[size_t(M)]);
      });
    WriteSet("memory_sources", Origin.MemorySources);
    WriteSet("cpu_models", Origin.CpuModels);
    J.optional("min_mhz", Origin.MinMHz);
    J.optional("max_mhz", Origin.MaxMHz);
  });
}

static void writeProcess(JSONWriter &J, const ProcessInfo &Process) {
  J.key("process").object([&] {
    J.key("id").number(Process.Id);
    J.key("program").string(Process.Program);
    J.key("host").string(Process.HostName);
    J.key("start_unix_ns").number(Process.StartUnixNs);
    J.key("taken_unix_ns").number(Process.TakenUnixNs);
    J.optional("interval_ns", Process.IntervalNs);
    J.key("finished").boolean(Process.Finished);
  });
}

static void writeProfile(JSONWriter &J, const Profile &P) {
  J.key("format").string("phasetime");
  J.key("version").number(Version);
  J.key("total_ns").number(P.TotalNs);
  J.optional("elapsed_ns", P.ElapsedNs);
  J.optional("overhead_ns", P.OverheadNs);
  J.optional("samples", P.Samples);
  writeOrigin(J, P.Origin);
  if (P.Process)
    writeProcess(J, *P.Process);

  writePhases(J, P);
  writeNodes(J, P.Tree);
  writeThreads(J, P);
  writeUnits(J, P);
  writeList(J, "counters", P.Counters, [&](const CounterValue &C) {
    J.key("name").string(C.Name);
    J.key("group").string(C.Group);
    J.optional("description", C.Description);
    J.key("value").number(C.Value);
  });
  if (P.Misuse.total())
    J.key("misuse").object([&] {
      for (const MisuseField &F : MisuseFields)
        J.key(F.Key).number(P.Misuse.*F.Member);
    });

  if (P.NumInputs)
    J.key("num_inputs").number(P.NumInputs);
  writeList(J, "slowest_inputs", P.SlowestInputs, [&](const InputRecord &I) {
    J.key("name").string(I.Name);
    J.key("total_ns").number(I.TotalNs);
  });
}

void phasetime::detail::writeJSON(const Profile &P, raw_ostream &OS,
                                  const ReportOptions &) {
  JSONWriter J(OS);
  J.object([&] { writeProfile(J, P); }, JSONWriter::Lines);
  OS << '\n';
}
