//===- Overlaps.cpp - Inputs that hold the same run -----------------------===//

#include "Import/Overlaps.h"
#include "Import/Input/Errors.h"
#include "Import/Input/Sources.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

RunSet importer::runsOf(const Profile &P, StringRef Path) {
  RunSet Runs = P.Runs;
  if (P.Process && P.Origin.Sources.empty())
    Runs.emplace(runId(*P.Process), P.Process->TakenUnixNs);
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

void OverlapFinder::add(StringRef Path, const Profile &P) {
  const std::set<std::string> &Sources = P.Origin.Sources;
  Kind Is = P.NumInputs || P.Runs.size() > 1     ? Kind::Merged
            : Sources.count(source::UnitLog)     ? Kind::UnitLog
            : !P.Process                         ? Kind::Other
            : Sources.empty()                    ? Kind::Recorded
            : Sources.count(source::ChromeTrace) ? Kind::Trace
                                                 : Kind::Other;
  Entry &New = Inputs.emplace_back(Entry{Path.str(), Is, {}});
  for (auto [Run, TakenUnixNs] : runsOf(P, Path))
    New.Holdings.push_back({Run, TakenUnixNs});
  if (P.Process) {
    New.ProcessId = P.Process->Id;
    New.StartUnixNs = P.Process->StartUnixNs;
    New.EndUnixNs = P.Process->TakenUnixNs;
  }
  if (!P.Units.empty())
    New.SlowestUnit.emplace(P.Units[0].StartNs.value_or(0), P.Units[0].TotalNs);
  New.IsPartial = P.Origin.Partial;
}

/// A trace or a unit log does not name its run as a profile does, so this gives
/// it the run of the profile that it belongs to. Two processes cannot have one
/// id at one time, and under a real clock no two runs have the same slowest
/// unit, to the nanosecond.
void OverlapFinder::adoptRecordedRuns() {
  std::multimap<uint64_t, const Entry *> ByProcess;
  std::map<decltype(Entry::SlowestUnit), const Entry *> BySlowestUnit;
  for (const Entry &Input : Inputs) {
    if (Input.Is != Kind::Recorded)
      continue;
    ByProcess.emplace(Input.ProcessId, &Input);
    if (Input.SlowestUnit)
      BySlowestUnit.emplace(Input.SlowestUnit, &Input);
  }

  // The profile holds more than either, unless a filter has reduced it to some
  // of its slowest units.
  std::map<uint64_t, Holding> Adopted;
  for (const Entry &Input : Inputs) {
    auto Adopt = [&](const Entry &Recorded, uint64_t Extent) {
      Adopted[Input.Holdings[0].Run] = {Recorded.Holdings[0].Run, Extent};
    };
    if (Input.Is == Kind::Trace) {
      for (auto [Id, Same] : make_range(ByProcess.equal_range(Input.ProcessId)))
        if (Same->StartUnixNs <= Input.EndUnixNs &&
            Input.StartUnixNs <= Same->EndUnixNs)
          Adopt(*Same, 0);
    } else if (auto Same = BySlowestUnit.find(Input.SlowestUnit);
               Input.Is == Kind::UnitLog && Same != BySlowestUnit.end()) {
      Adopt(*Same->second, Same->second->IsPartial ? UINT64_MAX : 0);
    }
  }
  for (Entry &Input : Inputs)
    for (Holding &H : Input.Holdings)
      if (auto It = Adopted.find(H.Run); It != Adopted.end())
        H = It->second;
}

void OverlapFinder::listHolders() {
  for (Entry &Input : Inputs)
    for (const Holding &H : Input.Holdings)
      Holders[H.Run].push_back({&Input, H.Extent});
  for (auto &OfRun : Holders)
    sortBy(OfRun.second, [](const Holder &A, const Holder &B) {
      return A.Extent > B.Extent;
    });
}

/// Returns one of the inputs that between them hold all of \p Input, or null.
const OverlapFinder::Entry *
OverlapFinder::findReplacement(const Entry &Input) const {
  const Entry *Found = nullptr;
  for (const Holding &Mine : Input.Holdings) {
    const std::vector<Holder> &All = Holders.at(Mine.Run);
    auto It = find_if(All, [&](const Holder &H) {
      // Two reports that name no run may have equal figures by right.
      bool MayBeTwins = Input.Is != Kind::Merged && H.Input->Is == Input.Is &&
                        Input.Is != Kind::Recorded;
      return H.Input != &Input && !H.Input->Replacement &&
             H.Extent >= Mine.Extent && !MayBeTwins;
    });
    if (It == All.end())
      return nullptr;
    Found = It->Input;
  }
  return Found;
}

Error OverlapFinder::leaveOutPartsOf(const Entry &Merged) {
  for (const Holding &Mine : Merged.Holdings) {
    for (const Holder &Other : Holders[Mine.Run]) {
      if (Other.Input == &Merged || Other.Input->Replacement)
        continue;
      if (Other.Input->Is == Kind::Merged)
        return errorAt(Merged.Path,
                       "shares some of its runs with " + Other.Input->Path +
                           ", so a sum would count those twice; merge the "
                           "files that the two were made from");
      Other.Input->Replacement = &Merged;
    }
  }
  return Error::success();
}

void OverlapFinder::warnOfOmissions(WarningHandler Warn) const {
  auto Explain = [](Kind Gone, Kind Kept) {
    if (Gone == Kind::Merged)
      return "it was merged from runs that are also in other inputs, such as ";
    if (Kept == Kind::Merged)
      return "its run is already part of the merged profile ";
    if (Gone == Kind::UnitLog || Kept == Kind::UnitLog)
      return "the same units are in ";
    return Gone == Kind::Trace
               ? "the same compile is in the profile "
               : "the same run is in a snapshot that is no older, ";
  };
  MapVector<StringRef, std::vector<const Entry *>> ByReason;
  for (const Entry &Input : Inputs)
    if (Input.Replacement)
      ByReason[Explain(Input.Is, Input.Replacement->Is)].push_back(&Input);
  for (const auto &[Reason, Gone] : ByReason)
    Warn(Gone[0]->Path + ": left out, since " + Reason +
         Gone[0]->Replacement->Path +
         (Gone.size() == 1
              ? ""
              : "; likewise " + std::to_string(Gone.size() - 1) + " more"));
}

Expected<std::vector<bool>> OverlapFinder::resolve(WarningHandler Warn) && {
  adoptRecordedRuns();
  listHolders();

  // Of inputs that hold the same, those that are judged first go. Merges come
  // first, the greatest before the rest; then the other inputs, last to first.
  std::vector<Entry *> Merges, Singles;
  for (Entry &Input : Inputs)
    (Input.Is == Kind::Merged ? Merges : Singles).push_back(&Input);
  sortBy(Merges, [](const Entry *A, const Entry *B) {
    return A->Holdings.size() > B->Holdings.size();
  });
  for (Entry *Merged : Merges)
    Merged->Replacement = findReplacement(*Merged);
  for (const Entry *Merged : Merges)
    if (!Merged->Replacement)
      if (Error E = leaveOutPartsOf(*Merged))
        return E;
  for (Entry *Single : reverse(Singles))
    if (!Single->Replacement)
      Single->Replacement = findReplacement(*Single);

  warnOfOmissions(Warn);
  std::vector<bool> LeftOut;
  LeftOut.reserve(Inputs.size());
  for (const Entry &Input : Inputs)
    LeftOut.push_back(Input.Replacement);
  return LeftOut;
}
