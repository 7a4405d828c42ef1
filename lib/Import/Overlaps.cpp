//===- Overlaps.cpp - Inputs that hold the same run -----------------------===//

#include "Import/Overlaps.h"
#include "Import/Input/Errors.h"
#include "Import/Input/Sources.h"
#include "Profile/Fields.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

void importer::identifyRun(Profile &P, StringRef Path) {
  if (P.Process && P.Origin.Sources.empty())
    P.Runs.emplace(runId(*P.Process), P.Process->TakenUnixNs);
  if (!P.Runs.empty() || P.NumInputs)
    return;
  // The directory is no part of it, since builds are moved and unpacked.
  ProcessInfo Identity;
  Identity.HostName = sys::path::filename(Path).str();
  Identity.Id = P.TotalNs;
  for (const PhaseTotals &Phase : P.Phases)
    for (const Figure &F : {Phase.Count, Phase.SelfNs, Phase.InclusiveNs})
      Identity.StartUnixNs = Identity.StartUnixNs * 1000003 + F.value_or(0);
  P.Runs.emplace(runId(Identity), 0);
}

void OverlapFinder::add(StringRef Path, const Profile &P) {
  Kind Is = P.NumInputs                               ? Kind::Merged
            : P.Origin.Sources.count(source::UnitLog) ? Kind::UnitLog
            : !P.Process                              ? Kind::Other
            : P.Origin.Sources.empty()                ? Kind::Recorded
                                                      : Kind::Trace;
  Inputs.push_back({Path.str(), Is, {P.Runs.begin(), P.Runs.end()}});
  if (P.Process) {
    Inputs.back().ProcessId = P.Process->Id;
    Inputs.back().StartUnixNs = P.Process->StartUnixNs;
    Inputs.back().EndUnixNs = P.Process->TakenUnixNs;
  }
  if (!P.Units.empty())
    Inputs.back().SlowestUnit.emplace(P.Units[0].StartNs.value_or(0),
                                      P.Units[0].TotalNs);
  Inputs.back().IsPartial = P.Origin.Partial;
}

void OverlapFinder::leaveOut(size_t Index, Reason Why, size_t InFavorOf) {
  LeftOut[Index] = true;
  if (!Omissions[Why].Count++)
    Omissions[Why] = {1, Index, InFavorOf};
}

void OverlapFinder::leaveOutSnapshots() {
  std::map<uint64_t, size_t> Latest;
  auto IdOf = [&](size_t I) { return Inputs[I].Runs.front().first; };
  for (size_t I = 0; I != Inputs.size(); ++I) {
    if (Inputs[I].Is != Kind::Recorded)
      continue;
    size_t &Best = Latest.try_emplace(IdOf(I), I).first->second;
    if (Inputs[Best].EndUnixNs < Inputs[I].EndUnixNs)
      Best = I;
  }
  for (size_t I = 0; I != Inputs.size(); ++I)
    if (Inputs[I].Is == Kind::Recorded && Latest[IdOf(I)] != I)
      leaveOut(I, Superseded, Latest[IdOf(I)]);
}

/// A merged profile goes if other inputs hold all that it does. Otherwise it
/// stays, since it cannot be taken apart, and the single runs in it go.
Error OverlapFinder::resolveMerges() {
  struct Holder {
    size_t Input;
    uint64_t TakenUnixNs;
  };
  std::multimap<uint64_t, Holder> Holders;
  std::vector<size_t> Merges;
  for (size_t I = 0; I != Inputs.size(); ++I) {
    if (Inputs[I].Is == Kind::Merged)
      Merges.push_back(I);
    for (auto [Id, TakenUnixNs] : Inputs[I].Runs)
      Holders.insert({Id, {I, TakenUnixNs}});
  }
  auto FindOther = [&](size_t Self, uint64_t Id, uint64_t NotBefore) {
    for (const auto &[Key, H] : make_range(Holders.equal_range(Id)))
      if (H.Input != Self && !LeftOut[H.Input] && H.TakenUnixNs >= NotBefore)
        return std::optional<size_t>(H.Input);
    return std::optional<size_t>();
  };

  // The greatest comes first, since it is the likeliest to hold the others.
  llvm::sort(Merges, [&](size_t A, size_t B) {
    return std::pair(Inputs[B].Runs.size(), A) <
           std::pair(Inputs[A].Runs.size(), B);
  });
  for (size_t I : Merges) {
    std::optional<size_t> Other;
    for (auto [Id, TakenUnixNs] : Inputs[I].Runs) {
      Other = FindOther(I, Id, TakenUnixNs);
      if (!Other)
        break;
    }
    if (Other)
      leaveOut(I, Remerged, *Other);
  }
  for (size_t I : Merges) {
    if (LeftOut[I])
      continue;
    for (const auto &Run : Inputs[I].Runs) {
      while (std::optional<size_t> Other = FindOther(I, Run.first, 0)) {
        if (Inputs[*Other].Is == Kind::Merged)
          return errorAt(Inputs[I].Path,
                         "shares some of its runs with " + Inputs[*Other].Path +
                             ", so a sum would count those twice; merge the "
                             "files that the two were made from");
        leaveOut(*Other, InMerge, I);
      }
    }
  }
  return Error::success();
}

/// Two processes cannot have one id at one time. The plugin drops no events, so
/// its profile is the one to keep. If that was left out, another input holds
/// it.
void OverlapFinder::leaveOutTraces() {
  std::multimap<uint64_t, size_t> Recorded;
  for (size_t I = 0; I != Inputs.size(); ++I)
    if (Inputs[I].Is == Kind::Recorded)
      Recorded.emplace(Inputs[I].ProcessId, I);
  for (size_t I = 0; I != Inputs.size(); ++I) {
    const Entry &Trace = Inputs[I];
    if (Trace.Is != Kind::Trace)
      continue;
    for (auto [Id, Other] : make_range(Recorded.equal_range(Trace.ProcessId)))
      if (!LeftOut[I] && Inputs[Other].StartUnixNs <= Trace.EndUnixNs &&
          Trace.StartUnixNs <= Inputs[Other].EndUnixNs)
        leaveOut(I, Traced, Other);
  }
}

/// A log names no process, but under a real clock no two runs have the same
/// slowest unit, to the nanosecond. The profile holds more than the log, unless
/// a filter has reduced it to some of its slowest units.
void OverlapFinder::resolveUnitLogs() {
  std::map<decltype(Entry::SlowestUnit), size_t> Profiles;
  for (size_t I = 0; I != Inputs.size(); ++I)
    if (Inputs[I].Is == Kind::Recorded && Inputs[I].SlowestUnit)
      Profiles.emplace(Inputs[I].SlowestUnit, I);
  for (size_t I = 0; I != Inputs.size(); ++I) {
    auto Same = Profiles.find(Inputs[I].SlowestUnit);
    if (Inputs[I].Is != Kind::UnitLog || LeftOut[I] || Same == Profiles.end())
      continue;
    if (Inputs[Same->second].IsPartial && !LeftOut[Same->second])
      leaveOut(Same->second, Logged, I);
    else
      leaveOut(I, Logged, Same->second);
  }
}

Expected<std::vector<bool>> OverlapFinder::resolve(WarningHandler Warn) && {
  LeftOut.assign(Inputs.size(), false);
  leaveOutSnapshots();
  if (Error E = resolveMerges())
    return E;
  leaveOutTraces();
  resolveUnitLogs();

  constexpr const char *Explanations[NumReasons] = {
      "the same run is in a snapshot that is no older, ",
      "it was merged from runs that are also in other inputs, such as ",
      "its run is already part of the merged profile ",
      "the same compile is in the profile ", "the same units are in "};
  for (size_t Why = 0; Why != NumReasons; ++Why) {
    const Omission &O = Omissions[Why];
    if (O.Count)
      Warn(Inputs[O.First].Path + ": left out, since " + Explanations[Why] +
           Inputs[O.InFavorOf].Path +
           (O.Count == 1
                ? ""
                : "; likewise " + std::to_string(O.Count - 1) + " more"));
  }
  return std::move(LeftOut);
}
