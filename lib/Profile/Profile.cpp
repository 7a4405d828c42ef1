//===- Profile.cpp - Queries on a profile ---------------------------------===//

#include "phasetime/Profile/Profile.h"
#include "Profile/Builder.h"
#include "Profile/Fields.h"

using namespace phasetime;

const PhaseTotals *Profile::find(std::string_view Name,
                                 std::string_view Group) const {
  const std::pair Wanted(Name, Group);
  auto It = std::partition_point(
      Phases.begin(), Phases.end(),
      [&](const PhaseTotals &P) { return detail::phaseOrder(P) < Wanted; });
  if (It == Phases.end() || detail::phaseOrder(*It) != Wanted)
    return nullptr;
  return &*It;
}

Figure Profile::groupTotalNs(std::string_view Group) const {
  Figure Total;
  for (const PhaseTotals &P : Phases)
    if (P.Group == Group)
      detail::addInto(Total, P.SelfNs);
  return Total;
}

UnitTotals detail::allUnits(const Profile &P) {
  UnitTotals All;
  for (const auto &Entry : P.UnitKinds)
    addInto(All, Entry.second);
  return All;
}

uint64_t detail::runId(const ProcessInfo &Process) {
  // Stored profiles hold this hash, so it is FNV-1a for good. It is cut to the
  // 53 bits that every reader of JSON keeps.
  std::string Text = Process.HostName;
  for (uint64_t Part : {Process.Id, Process.StartUnixNs, Process.Resets})
    Text += ' ' + std::to_string(Part);
  uint64_t Hash = 0xcbf29ce484222325;
  for (unsigned char Byte : Text)
    Hash = (Hash ^ Byte) * 0x100000001b3;
  return (Hash ^ Hash >> 53) & ((uint64_t(1) << 53) - 1);
}

std::optional<std::pair<uint64_t, uint64_t>>
detail::recordedRun(const Profile &P) {
  if (!P.Process || !P.Origin.Sources.empty())
    return std::nullopt;
  return std::pair(runId(*P.Process), P.Process->TakenUnixNs);
}

void detail::addRecordedRun(decltype(Profile::Runs) &Runs, const Profile &P) {
  if (auto Run = recordedRun(P))
    Runs[Run->first] = std::max(Runs[Run->first], Run->second);
}
