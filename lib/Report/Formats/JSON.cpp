//===- JSON.cpp - The stored format ---------------------------------------===//
//
// docs/json.md describes it. Keys may be added; none may change its meaning.
//
//===----------------------------------------------------------------------===//

#include "Report/Formats/JSON.h"
#include "Profile/Fields.h"
#include "Report/Formats.h"

using namespace phasetime;
using namespace phasetime::detail;

static constexpr uint64_t StoredVersion = 1;

/// Writes a member that is an array of objects, unless it would be empty.
template <typename Range, typename Fn>
static void writeList(JSONWriter &J, std::string_view Key, const Range &Items,
                      Fn Members, JSONWriter::Style S = JSONWriter::Lines) {
  if (!Items.empty())
    J.key(Key).objects(Items, Members, S);
}

static void writeFigures(JSONWriter &J, const Figures &F) {
  for (const FigureField &Field : FigureFields)
    J.optional(Field.Key, F.*Field.Member);
}

static void writeHistogram(JSONWriter &J, std::string_view Key,
                           const Histogram &H) {
  J.key(Key).object([&] {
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

static void writeDurations(JSONWriter &J, std::string_view Key,
                           const Profile &P,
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
    J.mark("recursive", N.Recursive);
    writeFigures(J, N);
  });
}

static void writePhases(JSONWriter &J, const Profile &P) {
  auto WriteShare = [&](const UnitShare &Share) {
    J.key("name").string(Share.Name);
    J.key("kind").string(Share.Kind);
    J.optional("file", Share.File);
    if (Share.Result != Outcome::Succeeded)
      J.key("outcome").string(OutcomeNames[size_t(Share.Result)]);
    J.key("ns").number(Share.Ns);
  };
  J.key("phases").objects(P.Phases, [&](const PhaseTotals &Phase) {
    J.key("name").string(Phase.Name);
    J.key("group").string(Phase.Group);
    writeFigures(J, Phase);
    J.optional("inclusive_memory_bytes", Phase.InclusiveMemoryBytes);
    J.optional("inclusive_cpu_ns", Phase.InclusiveCpuNs);
    if (Phase.Latency)
      writeHistogram(J, "latency", *Phase.Latency);
    writeList(J, "slowest_units", Phase.SlowestUnits, WriteShare,
              JSONWriter::Inline);
    J.list("series_ns", Phase.SeriesNs);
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

void detail::writeUnitMembers(JSONWriter &J, const UnitRecord &Unit) {
  J.key("name").string(Unit.Name);
  J.key("kind").string(Unit.Kind);
  J.key("outcome").string(OutcomeNames[size_t(Unit.Result)]);
  J.key("total_ns").number(Unit.TotalNs);
  for (const auto &F : UnitFigureFields)
    J.optional(F.Key, Unit.*F.Member);
  for (const auto &F : UnitTextFields)
    J.optional(F.Key, Unit.*F.Member);
}

static void writeUnitKind(JSONWriter &J, std::string_view Kind,
                          const UnitTotals &Totals) {
  J.key("kind").string(Kind);
  J.key("failed").number(Totals.Failed);
  J.key("abandoned").number(Totals.Abandoned);
  J.optional("input_size", Totals.InputSize);
  J.optional("output_size", Totals.OutputSize);
  J.optional("cpu_ns", Totals.CpuNs);
  writeHistogram(J, "latency", Totals.Latency);
  if (Totals.QueueWait.Count)
    writeHistogram(J, "queue_wait", Totals.QueueWait);
  writeList(J, "reasons", Totals.Reasons, [&](const auto &Entry) {
    J.key("reason").string(Entry.first);
    J.key("count").number(Entry.second.Count);
    J.key("wasted_ns").number(Entry.second.WastedNs);
  });
  if (!Totals.ByStart.Ns.empty())
    J.key("by_start").object([&] {
      J.key("interval_ns").number(Totals.ByStart.IntervalNs);
      J.list("ns", Totals.ByStart.Ns);
    });
}

static void writeUnits(JSONWriter &J, const Profile &P) {
  auto WriteUnit = [&](const UnitRecord &U) {
    writeUnitMembers(J, U);
    writeDurations(J, "phases", P, U.Phases);
  };
  J.key("units").objects(P.Units, WriteUnit);
  writeList(J, "slow_for_size", P.SlowForSize, WriteUnit);
  writeList(J, "unit_kinds", P.UnitKinds, [&](const auto &Entry) {
    writeUnitKind(J, Entry.first, Entry.second);
  });
  writeList(J, "repeated_units", P.RepeatedUnits, [&](const RepeatedUnit &U) {
    J.key("name").string(U.Name);
    J.list("kinds", U.Kinds);
    J.key("count").number(U.Count);
    J.key("total_ns").number(U.TotalNs);
    if (U.MaxMissing)
      J.key("max_missing").number(U.MaxMissing);
  });
  if (P.MaxUnlistedRepeats)
    J.key("max_unlisted_repeats").number(P.MaxUnlistedRepeats);
  J.mark("repeats_are_lower_bounds", P.RepeatsAreLowerBounds);
  if (P.UnloggedUnits)
    J.key("unlogged_units").number(P.UnloggedUnits);
}

static void writeSubjects(JSONWriter &J, const Profile &P) {
  writeList(J, "subjects", P.Subjects, [&](const SubjectTotals &S) {
    J.key("kind").string(S.Kind);
    J.key("name").string(S.Name);
    J.optional("file", S.File);
    for (const auto &F : SubjectFields)
      J.optional(F.Key, S.*F.Member);
    J.mark("local", S.IsLocal);
    if (S.MaxMissing)
      J.key("max_missing").number(S.MaxMissing);
  });
  writeList(J, "subject_cuts", P.SubjectCuts, [&](const SubjectCut &Cut) {
    J.key("kind").string(Cut.Kind);
    J.optional("file", Cut.File);
    J.key("max_missing").number(Cut.MaxMissing);
  });
}

static void writeCountersAndGauges(JSONWriter &J, const Profile &P) {
  auto WriteLabel = [&](const auto &Item) {
    J.key("name").string(Item.Name);
    J.key("group").string(Item.Group);
    J.optional("description", Item.Description);
  };
  writeList(J, "counters", P.Counters, [&](const CounterValue &C) {
    WriteLabel(C);
    J.key("value").number(C.Value);
  });
  writeList(J, "gauges", P.Gauges, [&](const GaugeValue &G) {
    WriteLabel(G);
    J.key("last").number(G.Last);
    J.key("peak").number(G.Peak);
    J.list("series", G.Series);
  });
}

static void writeMisuse(JSONWriter &J, const Profile &P) {
  if (P.Misuse.total())
    J.key("misuse").object([&] {
      for (const MisuseField &F : MisuseFields)
        J.key(F.Key).number(P.Misuse.*F.Member);
    });
  writeList(J, "misused_phases", P.MisusedPhases, [&](const MisuseRecord &M) {
    J.key("kind").string(MisuseKindNames[size_t(M.Kind)]);
    J.key("name").string(M.Phase);
    J.key("group").string(M.Group);
    J.optional("thread", M.Thread);
  });
}

static void writeInputs(JSONWriter &J, const Profile &P) {
  if (P.NumInputs)
    J.key("num_inputs").number(P.NumInputs);
  writeList(J, "slowest_inputs", P.SlowestInputs, [&](const InputRecord &I) {
    J.key("name").string(I.Name);
    J.key("total_ns").number(I.TotalNs);
    J.optional("source_file", I.SourceFile);
  });
  writeList(J, "runs", P.Runs, [&](const auto &Run) {
    J.key("id").number(Run.first);
    J.key("taken_unix_ns").number(Run.second);
  });
}

static void writeOrigin(JSONWriter &J, const Provenance &Origin) {
  J.key("origin").object([&] {
    J.list("sources", Origin.Sources);
    J.list("clocks", Origin.Clocks);
    J.list("modes", Origin.Modes);
    if (!Origin.Metrics.empty())
      J.key("metrics").array([&] {
        for (Metric M : Origin.Metrics)
          J.string(MetricNames[size_t(M)]);
      });
    J.list("memory_sources", Origin.MemorySources);
    J.list("cpu_models", Origin.CpuModels);
    J.optional("min_mhz", Origin.MinMHz);
    J.optional("max_mhz", Origin.MaxMHz);
    for (const MarkField &F : MarkFields)
      J.mark(F.Key, Origin.*F.Member);
    J.list("time_kinds", Origin.TimeKinds);
    J.optional("resolution_ns", Origin.ResolutionNs);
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
    if (Process.Resets)
      J.key("resets").number(Process.Resets);
  });
}

static void writeProfile(JSONWriter &J, const Profile &P) {
  J.key("format").string("phasetime");
  J.key("version").number(StoredVersion);
  J.key("total_ns").number(P.TotalNs);
  J.optional("elapsed_ns", P.ElapsedNs);
  J.optional("longest_elapsed_ns", P.LongestElapsedNs);
  J.optional("preempted_ns", P.PreemptedNs);
  J.optional("total_cpu_ns", P.TotalCpuNs);
  J.optional("total_memory_bytes", P.TotalMemoryBytes);
  J.optional("overhead_ns", P.OverheadNs);
  J.optional("samples", P.Samples);
  J.optional("process_cpu_ns", P.ProcessCpuNs);
  J.optional("peak_memory_bytes", P.PeakMemoryBytes);
  J.optional("series_interval_ns", P.SeriesIntervalNs);
  J.optional("source_file", P.SourceFile);
  writeOrigin(J, P.Origin);
  if (P.Process)
    writeProcess(J, *P.Process);

  writePhases(J, P);
  writeNodes(J, P.Tree);
  writeThreads(J, P);
  writeUnits(J, P);
  writeSubjects(J, P);
  writeCountersAndGauges(J, P);
  writeMisuse(J, P);
  writeInputs(J, P);
  writeList(J, "notes", P.Notes, [&](const ProfileNote &N) {
    J.key("label").string(N.Label);
    J.key("text").string(N.Text);
    J.key("count").number(N.Count);
  });
}

void detail::writeStoredProfile(JSONWriter &J, const Profile &P) {
  J.object([&] { writeProfile(J, P); }, JSONWriter::Lines);
}

void detail::writeJSON(const Profile &P, TextBuffer &OS,
                       const ReportOptions &) {
  JSONWriter J(OS);
  writeStoredProfile(J, P);
  OS << '\n';
}
