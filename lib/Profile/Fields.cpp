//===- Fields.cpp - Names and arithmetic of a profile's fields ------------===//

#include "Profile/Fields.h"

using namespace phasetime;

void detail::addInto(Figures &To, const Figures &From) {
  for (const FigureField &F : FigureFields) {
    if (F.Kind == FigureKind::Maximum)
      To.*F.Member = std::max(To.*F.Member, From.*F.Member);
    else
      addInto(To.*F.Member, From.*F.Member);
  }
}

void detail::addInto(UnitTotals &To, const UnitTotals &From) {
  To.Latency.add(From.Latency);
  To.Failed = saturatingAdd(To.Failed, From.Failed);
  To.Abandoned = saturatingAdd(To.Abandoned, From.Abandoned);
  addInto(To.InputSize, From.InputSize);
  addInto(To.OutputSize, From.OutputSize);
  addInto(To.CpuNs, From.CpuNs);
  To.QueueWait.add(From.QueueWait);
  for (const auto &[Reason, Part] : From.Reasons)
    addInto(To.Reasons[Reason], Part);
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
