//===- Notes.cpp - What a reader should know about a table ----------------===//
//
// Each note is one line that starts with a fixed word, so that a test can
// match or skip it.
//
//===----------------------------------------------------------------------===//

#include "Profile/Fields.h"
#include "Report/Overhead.h"
#include "Report/Tables/Sections.h"

using namespace phasetime;
using namespace phasetime::detail;

/// A row is too short to trust unless it is this many times its probes' cost.
static constexpr uint64_t TrustFactor = 10;

/// Names the first few of \p Phases.
static std::string listPhases(const std::vector<PhaseIndex> &Phases,
                              const PhaseLabels &Labels) {
  constexpr size_t MaxNames = 8;
  std::string Text;
  for (size_t I = 0; I != std::min(Phases.size(), MaxNames); ++I)
    Text.append(I ? ", " : "").append(Labels[Phases[I]]);
  if (Phases.size() > MaxNames)
    Text += " and " + std::to_string(Phases.size() - MaxNames) + " more";
  return Text;
}

static std::string openNote(const Profile &P, const PhaseLabels &Labels) {
  std::vector<PhaseIndex> Open;
  for (PhaseIndex I = 0; I != P.Phases.size(); ++I)
    if (P.Phases[I].OpenCount.value_or(0))
      Open.push_back(I);
  if (Open.empty())
    return "";
  return "Open: " + listPhases(Open, Labels) + " (still open, timed so far).";
}

static std::string misuseNote(const MisuseCounts &Misuse) {
  std::vector<std::string> Parts;
  for (const MisuseField &F : MisuseFields)
    if (uint64_t Count = Misuse.*F.Member)
      Parts.push_back(plural(Count, F.Noun));
  return Parts.empty() ? "" : "Misuse: " + joined(Parts, ", ") + ".";
}

static std::string overflowNote(const Profile &P) {
  if (!P.find(OverflowName) && !P.UnitKinds.count(OverflowName))
    return "";
  return std::string("Overflow: the row ") + OverflowName +
         " holds what went past a limit or found no memory.";
}

static std::string overlapNote(const Profile &P) {
  Figure Sum;
  for (const PhaseTotals &Phase : P.Phases)
    addInto(Sum, sortValue(Phase, SortKey::Self));
  // Leave room for the rounding in other tools' tables.
  uint64_t Limit = saturatingAdd(P.TotalNs, P.TotalNs / 50);
  if (Sum.value_or(0) <= Limit)
    return "";
  return "Overlap: the rows add up to more than the total, which counts "
         "nothing twice.";
}

static std::string sampledNote(const Profile &P) {
  if (!P.Origin.Modes.count("sampled"))
    return "";
  return std::string("Sampled: ") + (P.Origin.Modes.size() > 1 ? "some " : "") +
         "times are estimates from " +
         (P.Samples ? plural(*P.Samples, "sample") : "samples") +
         "; counts are exact.";
}

static std::string memoryNote(const Provenance &Origin) {
  if (Origin.MemorySources.empty())
    return "";
  std::vector<std::string> Parts;
  for (const std::string &Source : Origin.MemorySources)
    Parts.push_back(Source == "hook"          ? "bytes that the host reported"
                    : Source == "page-faults" ? "bytes of pages first touched"
                                              : Source);
  return "Memory: " + joined(Parts, "; ") + ".";
}

static std::string machineNote(const Provenance &Origin) {
  if (Origin.CpuModels.empty())
    return "";
  std::string Text = "Machine: " + joined(Origin.CpuModels, " and ");
  if (!Origin.Clocks.empty())
    Text += "; " + joined(Origin.Clocks, " and ") + " clock";
  if (!Origin.MinMHz || !Origin.MaxMHz)
    return Text + "; frequency unknown.";
  Text += "; " + std::to_string(*Origin.MinMHz);
  if (Origin.MaxMHz != Origin.MinMHz)
    Text += " to " + std::to_string(*Origin.MaxMHz);
  return Text + " MHz.";
}

static std::string overheadNote(const Profile &P, uint64_t NumScopes,
                                bool IsSubtracted,
                                const std::vector<PhaseIndex> &Shown,
                                const PhaseLabels &Labels) {
  if (!P.OverheadNs || !NumScopes)
    return "";
  std::string Text = "Overhead: probes cost about " +
                     formatDuration(*P.OverheadNs / NumScopes) + " a scope, " +
                     formatDuration(*P.OverheadNs) + " in all, " +
                     (IsSubtracted ? "subtracted from" : "included in") +
                     " the times.";

  std::vector<uint64_t> Cost = overheadByPhase(P);
  std::vector<PhaseIndex> Short;
  for (PhaseIndex I : Shown)
    if (P.Phases[I].SelfNs.value_or(0) / (TrustFactor - IsSubtracted) < Cost[I])
      Short.push_back(I);
  if (Short.empty())
    return Text;
  return Text + " Too short to trust: " + listPhases(Short, Labels) + ".";
}

void Sections::notes() {
  for (const std::string &Note :
       {openNote(P, Labels), misuseNote(P.Misuse), overflowNote(P),
        overlapNote(P), sampledNote(P), memoryNote(P.Origin),
        machineNote(P.Origin),
        overheadNote(P, Sum.Count.value_or(0), Options.SubtractOverhead,
                     Rows.Shown, Labels)})
    if (!Note.empty())
      Out.note(Note);
}
