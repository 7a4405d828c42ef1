//===- Facts.cpp - The sentences that head a summary ----------------------===//

#include "Report/Summary/Facts.h"
#include "Profile/Fields.h"
#include "Report/Shorten.h"
#include "Report/Summary/Build.h"
#include "Report/Summary/Findings.h"
#include "Report/Tables/Sections.h"

using namespace phasetime;
using namespace phasetime::detail;

static std::string percentText(uint64_t Part, uint64_t Whole) {
  return std::string(NumberText(percentOf(Part, Whole), 1)) + '%';
}

/// Each kind of step in a build, and what to call one.
static constexpr std::pair<const char *, const char *> StepKinds[] = {
    {build::CompileStepKind, "compile"},
    {build::LinkStepKind, "link"},
    {build::OtherStepKind, "other"}};

static uint64_t timeInSteps(const Profile &P) {
  uint64_t Ns = 0;
  for (const auto &Step : StepKinds)
    Ns = saturatingAdd(Ns, subjectTotals(P, Step.first).SelfNs.value_or(0));
  return Ns;
}

static std::string totalFact(const Profile &P) {
  std::string Text = P.Phases.empty()
                         ? "Total: no phase was timed"
                         : "Total: " + formatDuration(P.TotalNs) + " in phases";
  if (P.NumInputs > 1)
    Text += " of " + plural(P.NumInputs, "profile");

  // Phases are timed by the wall clock, so on a busy machine they outgrow the
  // CPU time. They are given as a share of the first whole that can hold them.
  std::string Share, Others;
  auto TakesShare = [&](uint64_t WholeNs, const std::string &Whole) {
    if (!Share.empty() || !P.TotalNs || P.TotalNs > WholeNs)
      return false;
    Share = ", " + percentText(P.TotalNs, WholeNs) + " of " + Whole;
    return true;
  };
  auto Add = [&](const Figure &Ns, const char *What, bool IsWhole) {
    std::string Time = formatDuration(Ns.value_or(0)) + What;
    if (Ns && !(IsWhole && TakesShare(*Ns, Time)))
      Others += "; " + Time;
  };
  TakesShare(timeInSteps(P), "the build's steps");
  Add(P.ProcessCpuNs, " CPU time", /*IsWhole=*/true);
  Add(P.ElapsedNs, " wall clock", /*IsWhole=*/P.NumInputs <= 1);
  Text += Share + Others;
  if (P.PeakMemoryBytes)
    Text += "; " + formatBytes(*P.PeakMemoryBytes) + " peak";
  return Text + '.';
}

static std::string waitingFact(const Profile &P) {
  uint64_t CpuNs = P.ProcessCpuNs.value_or(0);
  if (!CpuNs || saturatingSub(P.TotalNs, CpuNs) <= CpuNs / 4)
    return "";
  return "Waiting: at least " + percentText(P.TotalNs - CpuNs, P.TotalNs) +
         " of the total was spent waiting, for a free processor or otherwise.";
}

/// Returns the stage that \p Phase belongs to.
static std::string_view stageOf(const PhaseTotals &Phase) {
  // Those of the adapters for clang, LLVM and ORC.
  constexpr struct {
    std::string_view Group, Phase, Stage;
  } Rules[] = {{"", "", "(no group)"},
               {"frontend", "", "front end"},
               {"pass", "", "optimiser"},
               {"analysis", "", "optimiser"},
               {"backend", "", "optimiser"},
               {"codegen", "", "code generator"},
               {"jit", "execute", "the program"},
               {"jit", "optimize", "optimiser"},
               {"jit", "codegen", "code generator"},
               {"jit", "codegen function", "code generator"}};
  for (const auto &Rule : Rules)
    if (Phase.Group == Rule.Group &&
        (Rule.Phase.empty() || Phase.Name == Rule.Phase))
      return Rule.Stage;
  return Phase.Group;
}

/// Splits the total by group or, failing that, by GCC's stages or at the first
/// fork of the tree.
static std::map<std::string_view, uint64_t> splitByStage(const Profile &P) {
  std::map<std::string_view, uint64_t> Stages;
  auto Add = [&](std::string_view Name, const Figure &Ns) {
    if (Ns.value_or(0))
      Stages[Name] = saturatingAdd(Stages[Name], *Ns);
  };
  for (const PhaseTotals &Phase : P.Phases)
    Add(stageOf(Phase), Phase.SelfNs);
  // The passes of opt or llc are no stages, and the list of phases has them.
  if (Stages.size() > 1 || Stages.count("optimiser") ||
      Stages.count("code generator"))
    return Stages;

  Stages.clear();
  constexpr std::string_view GCCStage = "phase ";
  for (const PhaseTotals &Phase : P.Phases)
    if (!Phase.SelfNs && Phase.Name.rfind(GCCStage, 0) == 0)
      Add(std::string_view(Phase.Name).substr(GCCStage.size()),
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
  std::map<std::string_view, uint64_t> Stages = splitByStage(P);
  if (Stages.size() < 2)
    return "";
  std::vector<std::string> Parts;
  while (!Stages.empty() && Parts.size() != MaxStages &&
         joined(Parts, ", ").size() < FullSize) {
    auto Slowest = std::max_element(
        Stages.begin(), Stages.end(),
        [](const auto &A, const auto &B) { return A.second < B.second; });
    Parts.push_back(
        shorten(terminalSafe(orUnnamed(Slowest->first)), MaxNameSize) + ' ' +
        percentText(std::min(Slowest->second, P.TotalNs), P.TotalNs));
    Stages.erase(Slowest);
  }
  if (!Stages.empty())
    Parts.push_back("and " + std::to_string(Stages.size()) + " more");
  return "Stages: " + joined(Parts, ", ") + '.';
}

static std::string buildFact(const Profile &P) {
  std::vector<std::string> Parts;
  for (auto [Kind, Noun] : StepKinds) {
    Figures Sum = subjectTotals(P, Kind);
    if (Sum.Count && Sum.SelfNs)
      Parts.push_back(plural(*Sum.Count, Noun) + " in " +
                      formatDuration(*Sum.SelfNs));
  }
  uint64_t BusyNs = subjectTotals(P, build::DelayKind).SelfNs.value_or(0);
  if (!BusyNs || Parts.empty())
    return "";
  return "Build: " +
         std::string(NumberText(double(timeInSteps(P)) / double(BusyNs), 1)) +
         " steps at a time; " + joined(Parts, ", ") + '.';
}

static std::string unseenFact(const Profile &P) {
  auto ValueOf = [&](const build::CounterName &Counter) -> uint64_t {
    for (const CounterValue &C : P.Counters)
      if (C.Group == build::Group && C.Name == Counter.Name)
        return C.Value;
    return 0;
  };
  std::vector<std::string> Parts;
  uint64_t NumUnseen = 0;
  for (const build::CounterName &Reason :
       {build::CacheHits, build::OtherLLVM, build::NoReport}) {
    if (uint64_t Count = ValueOf(Reason)) {
      NumUnseen = saturatingAdd(NumUnseen, Count);
      Parts.push_back(std::to_string(Count) + ' ' + Reason.Description);
    }
  }
  if (Parts.empty())
    return "";
  return "Unseen: " + std::to_string(NumUnseen) + " of " +
         plural(ValueOf(build::Compiles), "compile") + ": " +
         joined(Parts, ", ") + '.';
}

/// Returns whether a table's note bears on the figures of a summary.
static bool qualifiesSummary(std::string_view Note, const Profile &P) {
  std::string_view Word = Note.substr(0, Note.find(':'));
  if (Word == "Overhead")
    return percentOf(P.OverheadNs.value_or(0), P.TotalNs) >= 5;
  return Word != "Machine" && Word != "Memory" && Word != "Coverage" &&
         Word != "Overlap";
}

std::vector<std::string> detail::stateFacts(const Profile &P,
                                            const ReportOptions &Options) {
  std::vector<std::string> Facts = {totalFact(P), stagesFact(P), buildFact(P),
                                    unseenFact(P), waitingFact(P)};
  eraseIf(Facts, [](const std::string &Fact) { return Fact.empty(); });
  for (std::string &Note : reportNotes(P, Options))
    if (qualifiesSummary(Note, P))
      Facts.push_back(std::move(Note));
  return Facts;
}
