//===- Overlaps.cpp - Inputs that hold the same run -----------------------===//

#include "Import/Overlaps.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"
#include "Profile/Sources.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

RunSet importer::runsOf(const Profile &P, StringRef Path) {
  RunSet Runs = P.Runs;
  addRecordedRun(Runs, P);
  if (!Runs.empty())
    return Runs;
  // The directory is no part of it, since builds are moved and unpacked.
  ProcessInfo Identity;
  Identity.HostName = sys::path::filename(Path).str();
  Identity.Id = P.TotalNs;
  for (const PhaseTotals &Phase : P.Phases)
    for (const Figure &F : {Phase.Count, Phase.SelfNs, Phase.InclusiveNs})
      Identity.StartUnixNs = Identity.StartUnixNs * 1000003 + F.value_or(0);
  return {{runId(Identity), 0}};
}

RunHolder::Kind RunHolder::kindOf(const Profile &P) {
  const std::set<std::string> &Sources = P.Origin.Sources;
  return P.Runs.size() > (P.NumInputs ? 0U : 1U) ? Merged
         : Sources.count(source::UnitLog)        ? UnitLog
         : recordedRun(P)                        ? Recorded
         : !P.Process                            ? Other
         : Sources.count(source::ChromeTrace)    ? Trace
                                                 : Other;
}

RunHolder::RunHolder(StringRef Path, const Profile &P)
    : Path(Path), Is(kindOf(P)), Runs(runsOf(P, Path)),
      IsPartial(P.Origin.Partial) {
  if (P.Process) {
    ProcessId = P.Process->Id;
    StartUnixNs = P.Process->StartUnixNs;
    EndUnixNs = P.Process->TakenUnixNs;
  }
  if (Is == Other)
    for (const InputRecord &Part : P.SlowestInputs)
      Parts = hash_combine(Parts, Part.TotalNs, Part.SourceFile);
  if (!P.Units.empty())
    SlowestUnit.emplace(P.Units[0].StartNs.value_or(0), P.Units[0].TotalNs);
}

/// A trace or a unit log does not name its run as a profile does, so this gives
/// it the run of the profile that it belongs to. Two processes cannot have one
/// id at one time, and under a real clock no two runs have the same slowest
/// unit, to the nanosecond.
static void adoptRecordedRuns(std::vector<RunHolder> &Inputs) {
  std::multimap<uint64_t, const RunHolder *> ByProcess;
  std::map<decltype(RunHolder::SlowestUnit), const RunHolder *> BySlowestUnit;
  for (const RunHolder &Input : Inputs) {
    if (Input.Is != RunHolder::Recorded)
      continue;
    ByProcess.emplace(Input.ProcessId, &Input);
    if (Input.SlowestUnit)
      BySlowestUnit.emplace(Input.SlowestUnit, &Input);
  }

  // The profile holds more than either, unless a filter has reduced it to some
  // of its slowest units.
  std::map<uint64_t, std::pair<uint64_t, uint64_t>> Adopted;
  for (const RunHolder &Input : Inputs) {
    auto Adopt = [&](const RunHolder &Recorded, uint64_t Extent) {
      Adopted[Input.Runs.begin()->first] = {Recorded.Runs.begin()->first,
                                            Extent};
    };
    if (Input.Is == RunHolder::Trace) {
      for (auto [Id, Same] : make_range(ByProcess.equal_range(Input.ProcessId)))
        if (Same->StartUnixNs <= Input.EndUnixNs &&
            Input.StartUnixNs <= Same->EndUnixNs)
          Adopt(*Same, 0);
    } else if (auto Same = BySlowestUnit.find(Input.SlowestUnit);
               Input.Is == RunHolder::UnitLog && Same != BySlowestUnit.end()) {
      Adopt(*Same->second, Same->second->IsPartial ? UINT64_MAX : 0);
    }
  }
  for (RunHolder &Input : Inputs)
    for (auto Run : std::exchange(Input.Runs, {})) {
      auto It = Adopted.find(Run.first);
      auto [Id, Extent] =
          It == Adopted.end() ? std::pair<uint64_t, uint64_t>(Run) : It->second;
      Input.Runs[Id] = std::max(Input.Runs[Id], Extent);
    }
}

/// For each run, the inputs that hold it, the greatest extent first, and of
/// equal ones the last.
using Holders = std::map<uint64_t, std::vector<RunHolder *>>;

/// Returns one of the inputs that between them hold all of \p Input, or null.
static const RunHolder *findReplacement(const RunHolder &Input,
                                        const Holders &ByRun) {
  const RunHolder *Found = nullptr;
  for (auto [Run, Extent] : Input.Runs) {
    const std::vector<RunHolder *> &All = ByRun.at(Run);
    auto It = find_if(All, [&](const RunHolder *H) {
      // Two reports that name no run may have equal figures by right.
      bool MayBeTwins = Input.Is != RunHolder::Merged && H->Is == Input.Is &&
                        Input.Is != RunHolder::Recorded &&
                        (!Input.Parts || Input.Parts != H->Parts);
      return H != &Input && !H->Replacement && !MayBeTwins;
    });
    if (It == All.end() || (*It)->Runs.at(Run) < Extent)
      return nullptr;
    Found = *It;
  }
  return Found;
}

static Error leaveOutPartsOf(const RunHolder &Merged, const Holders &ByRun) {
  for (auto [Run, Extent] : Merged.Runs) {
    for (RunHolder *Other : ByRun.at(Run)) {
      if (Other == &Merged || Other->Replacement)
        continue;
      if (Other->Is == RunHolder::Merged)
        return errorAt(Merged.Path,
                       "shares some of its runs with " + Other->Path +
                           ", so a sum would count those twice; merge the "
                           "files that the two were made from");
      Other->Replacement = &Merged;
    }
  }
  return Error::success();
}

static void warnOfOmissions(ArrayRef<RunHolder> Inputs, WarningHandler Warn) {
  auto Explain = [](RunHolder::Kind Gone, RunHolder::Kind Kept) {
    if (Gone == RunHolder::Merged)
      return "it was merged from runs that are also in other inputs, such as ";
    if (Kept == RunHolder::Merged)
      return "its run is already part of the merged profile ";
    if (Gone == RunHolder::Other)
      return "the same reports are in ";
    if (Gone == RunHolder::UnitLog || Kept == RunHolder::UnitLog)
      return "the same units are in ";
    return Gone == RunHolder::Trace
               ? "the same compile is in the profile "
               : "the same run is in a snapshot that is no older, ";
  };
  MapVector<StringRef, std::vector<const RunHolder *>> ByReason;
  for (const RunHolder &Input : Inputs)
    if (Input.Replacement)
      ByReason[Explain(Input.Is, Input.Replacement->Is)].push_back(&Input);
  for (const auto &[Reason, Gone] : ByReason)
    Warn(Gone[0]->Path + ": left out, since " + Reason +
         Gone[0]->Replacement->Path +
         (Gone.size() == 1
              ? ""
              : "; likewise " + std::to_string(Gone.size() - 1) + " more"));
}

Error importer::findOverlaps(std::vector<RunHolder> &Inputs,
                             WarningHandler Warn) {
  adoptRecordedRuns(Inputs);
  Holders ByRun;
  for (RunHolder &Input : reverse(Inputs))
    for (auto [Run, Extent] : Input.Runs)
      ByRun[Run].push_back(&Input);
  for (auto &OfRun : ByRun)
    sortBy(OfRun.second, [&](const RunHolder *A, const RunHolder *B) {
      return A->Runs.at(OfRun.first) > B->Runs.at(OfRun.first);
    });

  // Of inputs that hold the same, those that are judged first go. Merges come
  // first, the greatest before the rest; then the other inputs, in order.
  std::vector<RunHolder *> Merges, Singles;
  for (RunHolder &Input : Inputs)
    (Input.Is == RunHolder::Merged ? Merges : Singles).push_back(&Input);
  sortBy(Merges, [](const RunHolder *A, const RunHolder *B) {
    return A->Runs.size() > B->Runs.size();
  });
  for (RunHolder *Merged : Merges)
    Merged->Replacement = findReplacement(*Merged, ByRun);
  for (const RunHolder *Merged : Merges)
    if (!Merged->Replacement)
      if (Error E = leaveOutPartsOf(*Merged, ByRun))
        return E;
  for (RunHolder *Single : Singles)
    if (!Single->Replacement)
      Single->Replacement = findReplacement(*Single, ByRun);

  warnOfOmissions(Inputs, Warn);
  return Error::success();
}
