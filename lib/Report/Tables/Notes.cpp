//===- Notes.cpp - What a reader should know about a table ----------------===//

#include "Profile/Builder.h"
#include "Profile/Fields.h"
#include "Profile/Sources.h"
#include "Profile/TableWords.h"
#include "Report/CallTrees.h"
#include "Report/Tables/Sections.h"

using namespace phasetime;
using namespace phasetime::detail;

/// A row is too short to trust unless it is this many times its probes' cost.
static constexpr uint64_t TrustFactor = 10;

/// Names the first few of \p Phases.
static std::string listPhases(const std::vector<PhaseIndex> &Phases,
                              const PhaseLabels &Labels) {
  constexpr size_t MaxNames = 8;
  return listed(Phases, MaxNames, [&](PhaseIndex I) { return Labels[I]; });
}

static std::string openNote(const Profile &P, const PhaseLabels &Labels) {
  std::vector<PhaseIndex> Open;
  for (PhaseIndex I = 0; I != P.Phases.size(); ++I)
    if (P.Phases[I].OpenCount.value_or(0))
      Open.push_back(I);
  if (Open.empty())
    return "";
  return listPhases(Open, Labels) + " (still open, timed so far).";
}

static std::string misuseNote(const MisuseCounts &Misuse) {
  std::vector<std::string> Parts;
  for (const MisuseField &F : MisuseFields)
    if (uint64_t Count = Misuse.*F.Member)
      Parts.push_back(plural(Count, F.Noun));
  return Parts.empty() ? "" : joined(Parts, ", ") + ".";
}

static std::string misusedNote(const Profile &P) {
  if (P.MisusedPhases.empty() || isReproducible(P.Origin))
    return "";
  static constexpr const char *Descriptions[] = {
      "left when not open", "skipped", "begun before timing",
      "entered elsewhere and left"};
  std::vector<std::string> Parts;
  Parts.reserve(P.MisusedPhases.size());
  for (const MisuseRecord &M : P.MisusedPhases)
    Parts.push_back(std::string(orUnnamed(M.Phase)) + " was " +
                    Descriptions[size_t(M.Kind)] +
                    (M.Thread.empty() ? "" : " on thread " + M.Thread));
  return joined(Parts, "; ") + ".";
}

static std::string partialNote(const Profile &P, const Figures &Sum) {
  if (!P.Origin.Partial)
    return "";
  // `show --subject` knows a function's time, but not all of its phases.
  if (!P.Subjects.empty() && Sum.SelfNs && *Sum.SelfNs < P.TotalNs)
    return "the phases cover only " + formatPercent(*Sum.SelfNs, P.TotalNs) +
           " of the total, so rows may be absent and sums too low.";
  return "part of the source is missing, so rows may be absent and "
         "sums too low.";
}

static std::string deeperNote(const Profile &P) {
  uint64_t Ns = deeperNs(P, P.Tree);
  if (!Ns)
    return "";
  return "the call tree was full, so it shows " + formatDuration(Ns) + " (" +
         formatPercent(Ns, P.TotalNs) + ") as " + DeeperName +
         "; raise -time-phases-tree-nodes to see inside.";
}

static std::string coverageNote(const Profile &P) {
  // Loading a program takes a few milliseconds that no scope can cover.
  constexpr uint64_t LeastUncoveredNs = 20000000;
  uint64_t CoveredNs = cpuOrWallNs(P);
  uint64_t UncoveredNs = saturatingSub(P.ProcessCpuNs.value_or(0), CoveredNs);
  if (UncoveredNs <= CoveredNs || UncoveredNs < LeastUncoveredNs ||
      isReproducible(P.Origin))
    return "";
  uint64_t WholeNs = CoveredNs + UncoveredNs;
  return "the phases cover only " + formatPercent(CoveredNs, WholeNs) +
         " of the process's " + formatDuration(WholeNs) + " of CPU time.";
}

static std::string overlapNote(const Profile &P, const Figure &SelfNs) {
  Figure Sum;
  for (const PhaseTotals &Phase : P.Phases)
    addInto(Sum, sortValue(Phase, SortKey::Self));
  uint64_t Limit = saturatingAdd(P.TotalNs, roundingSlackNs(P));
  if (Sum.value_or(0) <= Limit)
    return "";
  if (SelfNs.value_or(0) <= Limit)
    return "a row with only an inclusive time contains other rows; "
           "the total counts nothing twice.";
  return "the rows add up to more than the total, which counts "
         "nothing twice.";
}

static std::string sampledNote(const Profile &P) {
  if (!P.Origin.Modes.count(SampledModeName))
    return "";
  return std::string(P.Origin.Modes.size() > 1 ? "some " : "") +
         "times are estimates from " +
         (P.Samples ? plural(*P.Samples, "sample") : "samples") +
         "; counts are exact.";
}

static std::string unmeasuredNote(const Profile &P, const Figures &Sum) {
  uint64_t Ns = 0;
  for (const PhaseTotals &Phase : P.Phases)
    addInto(
        Ns,
        (Phase.SelfCpuNs ? Phase.SelfWithoutCpuNs : Phase.SelfNs).value_or(0));
  if (!Ns || !Sum.SelfCpuNs || P.TotalCpuNs ||
      !P.Origin.Metrics.count(Metric::Cpu) || isReproducible(P.Origin))
    return "";
  return "the CPU times are too low, since " + formatDuration(Ns) +
         " of the self time is from spans or profiles that have none.";
}

static std::string memoryNote(const Provenance &Origin) {
  if (Origin.MemorySources.empty())
    return "";
  static constexpr std::pair<const char *, const char *> Meanings[] = {
      {source::HookMemory, "bytes that the host reported"},
      {source::FaultedMemory, "bytes of pages first touched"},
      {source::GCCMemory, "bytes that GCC's collector allocated"},
      {source::LLVMMemory, "growth of the heap"},
      {source::RustcMemory, "growth of resident memory"}};
  std::vector<std::string> Parts;
  for (const std::string &Source : Origin.MemorySources) {
    Parts.push_back(Source);
    for (auto [Name, Meaning] : Meanings)
      if (Source == Name)
        Parts.back() = Meaning;
  }
  return joined(Parts, "; ") + ".";
}

static std::string machineNote(const Provenance &Origin) {
  if (Origin.CpuModels.empty())
    return "";
  std::string Text = joined(Origin.CpuModels, " and ");
  if (!Origin.Clocks.empty())
    Text += "; " + joined(Origin.Clocks, " and ") + " clock";
  if (!Origin.MinMHz || !Origin.MaxMHz)
    return Text + "; frequency unknown.";
  Text += "; " + std::to_string(*Origin.MinMHz);
  if (Origin.MaxMHz != Origin.MinMHz)
    Text += " to " + std::to_string(*Origin.MaxMHz);
  return Text + " MHz.";
}

static void addOverheadNotes(std::vector<ProfileNote> &Notes, const Profile &P,
                             uint64_t NumScopes, const ReportOptions &Options,
                             const PhaseLabels &Labels) {
  if (!P.OverheadNs || !NumScopes)
    return;
  const bool IsSubtracted = Options.SubtractOverhead;
  const uint64_t ScopeNs = *P.OverheadNs / NumScopes;
  std::string Text =
      "probes cost about " + formatDuration(ScopeNs) + " a scope, " +
      formatDuration(*P.OverheadNs) + " in all, " +
      (IsSubtracted ? "subtracted from" : "included in") + " the times.";

  // A phase pays for part of its own scopes, and of those right inside it.
  std::vector<uint64_t> Cost = overheadByPhase(P);
  std::vector<PhaseIndex> Short, Inflated;
  for (PhaseIndex I : PhaseRows(P, Options).Shown) {
    const PhaseTotals &Phase = P.Phases[I];
    uint64_t Bearable = Phase.SelfNs.value_or(0) / (TrustFactor - IsSubtracted);
    if (Bearable >= Cost[I])
      continue;
    bool IsShort =
        Bearable / std::max<uint64_t>(Phase.Count.value_or(0), 1) <= ScopeNs;
    (IsShort ? Short : Inflated).push_back(I);
  }
  if (!Short.empty())
    Text += " Too short to trust: " + listPhases(Short, Labels) + ".";
  Notes.push_back({OverheadLabel, std::move(Text)});
  if (!Inflated.empty() && !IsSubtracted)
    Notes.push_back(
        {InflatedLabel,
         "the probes of inner scopes cost over a tenth of the self time of " +
             listPhases(Inflated, Labels) + "."});
}

std::vector<ProfileNote> detail::reportNotes(const Profile &P,
                                             const ReportOptions &Options,
                                             bool AsTree) {
  const PhaseLabels Labels(P);
  const Figures Sum = sumOf(P.Phases);
  std::vector<ProfileNote> Notes;
  auto Add = [&](const char *Label, std::string Text) {
    if (!Text.empty())
      Notes.push_back({Label, std::move(Text)});
  };
  Add(OpenLabel, openNote(P, Labels));
  Add(MisuseLabel, misuseNote(P.Misuse));
  Add("Misused", misusedNote(P));
  Add(PartialLabel, partialNote(P, Sum));
  Notes.insert(Notes.end(), P.Notes.begin(), P.Notes.end());
  if (P.Origin.CountsAreLowerBounds)
    Add(CountsLabel,
        "the source dropped short events, so counts are lower bounds.");
  if (P.Origin.NestingLost)
    Add(NestingLabel,
        "the source lost its indentation, so only inclusive times are known.");
  if (P.UnloggedUnits)
    Add("Unlogged", "the unit log dropped " + plural(P.UnloggedUnits, "unit") +
                        ", because writing it was too slow or failed.");
  if (P.find(OverflowName) || P.UnitKinds.count(OverflowName))
    Add("Overflow", std::string("the row ") + OverflowName +
                        " holds what went past a limit or found no memory.");
  // The flat table leaves nothing out.
  if (AsTree || !isReproducible(P.Origin))
    Add("Deeper", deeperNote(P));
  Add(OverlapLabel, overlapNote(P, Sum.SelfNs));
  Add("Sampled", sampledNote(P));
  if (P.PreemptedNs.value_or(0))
    Add(PreemptedLabel, "threads waited " + formatDuration(*P.PreemptedNs) +
                            " for a processor, which counts for no phase.");
  Add("Unmeasured", unmeasuredNote(P, Sum));
  Add(MemoryLabel, memoryNote(P.Origin));
  Add(MachineLabel, machineNote(P.Origin));
  addOverheadNotes(Notes, P, Sum.Count.value_or(0), Options, Labels);
  Add(CoverageLabel, coverageNote(P));
  return Notes;
}

std::string detail::noteLine(const ProfileNote &Note) {
  bool IsCounted = Note.Count > 1 && Note.Label != RankedLabel &&
                   Note.Label != CostLabel && Note.Label != OverheadLabel;
  return Note.Label + ": " + Note.Text +
         (IsCounted ? " (" + plural(Note.Count, "time") + ')' : "");
}
