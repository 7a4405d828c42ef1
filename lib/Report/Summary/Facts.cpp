//===- Facts.cpp - The sentences that head a summary ----------------------===//

#include "Profile/Fields.h"
#include "Profile/Sort.h"
#include "Profile/TableWords.h"
#include "Report/Shorten.h"
#include "Report/Summary/Summarizer.h"
#include "Report/Tables/Sections.h"

using namespace phasetime;
using namespace phasetime::detail;

/// Returns the least time that the phases spent off the CPU, or 0 if that is
/// too little to tell of.
static uint64_t waitingNs(const Profile &P) {
  // Only the phases' own CPU time shows the waits of a small part of a process.
  uint64_t CpuNs = cpuOrWallNs(P);
  if (CpuNs == P.TotalNs)
    CpuNs = P.ProcessCpuNs.value_or(0);
  uint64_t Ns = saturatingSub(P.TotalNs, CpuNs);
  return CpuNs && Ns > CpuNs / 4 && !isPinned(P.Origin) ? Ns : 0;
}

std::string Summarizer::totalFact(uint64_t StepsNs) const {
  const bool IsCpuTime =
      P.Origin.TimeKinds == std::set<std::string>{CpuTimeKind};
  std::string Text = "Total: no phase was timed";
  if (!P.Phases.empty())
    Text = "Total: " + duration(P.TotalNs) +
           (IsCpuTime ? " of CPU time in phases" : " in phases");
  if (P.NumInputs > 1)
    Text += " of " + plural(P.NumInputs, "profile");

  // Phases that sleep outgrow the CPU time, and those of several threads the
  // wall clock. They are given as a share of the first whole that holds them.
  std::string Share, Others;
  auto TakesShare = [&](uint64_t WholeNs, const std::string &Whole) {
    if (!Share.empty() || !P.TotalNs || P.TotalNs > WholeNs)
      return false;
    Share = ", " + formatPercent(P.TotalNs, WholeNs) + " of " + Whole;
    return true;
  };
  auto Add = [&](const Figure &Ns, const char *What, bool IsWhole) {
    std::string Time = formatDuration(Ns.value_or(0)) + What;
    if (Ns && !(IsWhole && TakesShare(*Ns, Time)))
      Others += "; " + Time;
  };
  // Steps are timed by the wall clock, which a busy machine stretches.
  if (!IsCpuTime && !P.PreemptedNs)
    TakesShare(StepsNs, "the build's steps");
  Add(P.ProcessCpuNs, " CPU time", /*IsWhole=*/!waitingNs(P));
  Add(wallClockNs(P), " wall clock", /*IsWhole=*/P.NumInputs <= 1);
  Text += Share + Others;
  if (P.PeakMemoryBytes)
    Text += "; " + formatBytes(*P.PeakMemoryBytes) + " peak";
  return Text + '.';
}

/// \p P must have its wall-clock times.
static std::string waitingFact(const Profile &P) {
  const uint64_t Ns = waitingNs(P);
  if (!Ns)
    return "";
  if (P.TotalCpuNs)
    return "Waiting: by the wall clock the phases took " +
           formatDuration(P.TotalNs) + "; the times here leave the waits out.";
  return "Waiting: at least " + formatPercent(Ns, P.TotalNs) +
         " of the total was spent " +
         (P.PreemptedNs ? "asleep or blocked."
                        : "waiting, for a free processor or otherwise.");
}

/// Returns the stage that \p Phase belongs to. \p HasOldPasses says that group
/// "pass" also has the code generator's, as in LLVM's own tables.
static std::string_view stageOf(const PhaseTotals &Phase, bool HasOldPasses) {
  if (HasOldPasses && Phase.Group == PassGroup && !isClassOfPass(Phase.Name))
    return "code generator";
  // Those of the adapters for clang, LLVM and ORC, and of LLVM's tables.
  constexpr struct {
    std::string_view Group, Phase, Stage;
  } Rules[] = {{FrontEndGroup, "", "front end"},
               {ClangGroup, "", "front end"},
               {MiscGroup, IRGenerationPhaseName, "front end"},
               {PassGroup, "", "optimiser"},
               {AnalysisGroup, "", "optimiser"},
               {BackEndGroup, "", "optimiser"},
               {CodeGenGroup, "", "code generator"},
               {SelectionGroup, "", "code generator"},
               {JITGroup, ExecutePhaseName, "the program"},
               {JITGroup, OptimizePhaseName, "optimiser"},
               {JITGroup, CodeGenPhaseName, "code generator"},
               {JITGroup, FunctionCodeGenPhaseName, "code generator"}};
  for (const auto &Rule : Rules)
    if (Phase.Group == Rule.Group &&
        (Rule.Phase.empty() || Phase.Name == Rule.Phase))
      return Rule.Stage;
  return shownGroup(Phase.Group);
}

/// Splits the total by group or, failing that, by GCC's stages or at the first
/// fork of the tree.
static std::map<std::string_view, uint64_t> splitByStage(const Profile &P) {
  std::map<std::string_view, uint64_t> Stages;
  auto Add = [&](std::string_view Name, const Figure &Ns) {
    if (Ns.value_or(0))
      Stages[Name] = saturatingAdd(Stages[Name], *Ns);
  };
  const bool HasOldPasses = std::any_of(
      P.Phases.begin(), P.Phases.end(), [](const PhaseTotals &Phase) {
        return Phase.Group == PassGroup &&
               Phase.Name.find("Assembly Printer") != Phase.Name.npos;
      });
  for (const PhaseTotals &Phase : P.Phases)
    Add(stageOf(Phase, HasOldPasses), Phase.SelfNs);
  // The passes of opt or llc are no stages, and the list of phases has them.
  if (Stages.size() > 1 || Stages.count("optimiser") ||
      Stages.count("code generator"))
    return Stages;

  Stages.clear();
  for (const PhaseTotals &Phase : P.Phases)
    if (!Phase.SelfNs && Phase.Name.rfind(source::GCCStagePrefix, 0) == 0)
      Add(std::string_view(Phase.Name).substr(source::GCCStagePrefix.size()),
          Phase.InclusiveNs);
  if (!Stages.empty())
    return Stages;

  // In preorder, the nodes above the first fork come first, and the last node
  // with the least parent among the others is a branch of that fork.
  size_t Fork = P.Tree.size();
  for (size_t I = 1; I < P.Tree.size(); ++I)
    if (uint32_t Depth = P.Tree[I].Parent + 1; Depth != I)
      Fork = std::min<size_t>(Fork, Depth);
  for (const TreeNode &N : P.Tree)
    if (uint32_t(N.Parent + 1) == Fork && !N.Recursive)
      Add(P.Phases[N.Phase].Name, N.InclusiveNs);
  return Stages;
}

static std::string stagesFact(const Profile &P) {
  constexpr size_t MaxStages = 6, MaxNameSize = 24;
  // Past this, one more stage might not fit in the two lines of a fact.
  constexpr size_t FullSize = 110;
  const auto ByName = splitByStage(P);
  if (ByName.size() < 2)
    return "";
  std::vector<std::pair<std::string_view, uint64_t>> Stages(ByName.begin(),
                                                            ByName.end());
  sortBy(Stages, [](auto &A, auto &B) { return A.second > B.second; });
  // Another tool's rounded rows may add up to more than its total.
  uint64_t WholeNs = 0;
  for (const auto &NameAndNs : Stages)
    WholeNs = saturatingAdd(WholeNs, NameAndNs.second);
  WholeNs = std::max(WholeNs, P.TotalNs);
  auto Describe = [&](const auto &Stage) {
    return shorten(terminalSafe(orUnnamed(Stage.first)), MaxNameSize) + ' ' +
           formatPercent(Stage.second, WholeNs);
  };
  size_t NumNamed = 0;
  for (size_t Size = 0;
       NumNamed != std::min(Stages.size(), MaxStages) && Size < FullSize + 2;)
    Size += Describe(Stages[NumNamed++]).size() + 2;
  return "Stages: " + listed(Stages, NumNamed, Describe, ", ") + '.';
}

void Summarizer::totals() {
  uint64_t StepsNs = 0;
  if constexpr (SummarizesBuilds)
    StepsNs = timeInSteps();
  addFact(totalFact(StepsNs));
  addFact(stagesFact(P));
  if constexpr (SummarizesBuilds) {
    addFact(buildFact());
    addFact(unseenFact());
  }
}

/// Returns whether the note that starts with \p Word bears on a summary.
static bool qualifiesSummary(std::string_view Word, const Profile &P) {
  if (Word == OverheadLabel || Word == InflatedLabel)
    return !P.OverheadNs || percentOf(*P.OverheadNs, P.TotalNs) >= 5;
  if (Word == PreemptedLabel)
    return percentOf(P.PreemptedNs.value_or(0), P.TotalNs) >= 1;
  return Word != MachineLabel && Word != MemoryLabel && Word != CoverageLabel &&
         Word != OverlapLabel;
}

void Summarizer::qualifications() {
  addFact(waitingFact(Measured));
  // Of a run of notes with one word, the table has room for all.
  constexpr size_t MaxAlike = 2;
  const std::vector<ProfileNote> Notes = reportNotes(P, Options);
  for (size_t Begin = 0, End = 0; Begin != Notes.size(); Begin = End) {
    const std::string &Word = Notes[Begin].Label;
    while (End != Notes.size() && Notes[End].Label == Word)
      ++End;
    if (!qualifiesSummary(Word, P))
      continue;
    for (size_t I = Begin; I != std::min(End, Begin + MaxAlike); ++I)
      addFact(noteLine(Notes[I]));
    if (End - Begin > MaxAlike)
      addFact(Word + ": " + std::to_string(End - Begin - MaxAlike) +
              " more, which --format=table lists.");
  }
}
