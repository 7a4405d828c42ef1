//===- Fields.cpp - Names and arithmetic of a profile's fields ------------===//

#include "Profile/Fields.h"

#include <utility>

using namespace phasetime;

void detail::addInto(Figures &To, const Figures &From) {
  for (const FigureField &F : FigureFields) {
    if (F.Kind == FigureKind::Maximum)
      To.*F.Member = std::max(To.*F.Member, From.*F.Member);
    else
      addInto(To.*F.Member, From.*F.Member);
  }
}

/// Doubles the length of the slices.
static void widen(UnitActivity &A) {
  for (size_t I = 1; I < A.Ns.size(); ++I)
    A.Ns[I / 2] = detail::saturatingAdd(A.Ns[I / 2], std::exchange(A.Ns[I], 0));
  A.Ns.resize((A.Ns.size() + 1) / 2);
  A.IntervalNs *= 2;
}

void detail::addInto(UnitActivity &To, uint64_t StartNs, uint64_t Ns) {
  while (StartNs / UnitActivity::MaxSlices >= To.IntervalNs)
    widen(To);
  size_t Slice = StartNs / To.IntervalNs;
  if (Slice >= To.Ns.size())
    To.Ns.resize(Slice + 1);
  To.Ns[Slice] = saturatingAdd(To.Ns[Slice], Ns);
}

void detail::addInto(UnitActivity &To, const UnitActivity &From) {
  while (To.IntervalNs < From.IntervalNs)
    widen(To);
  for (size_t I = 0; I != From.Ns.size(); ++I)
    addInto(To, I * From.IntervalNs, From.Ns[I]);
}

void detail::addInto(UnitTotals &To, const UnitTotals &From) {
  To.Latency.add(From.Latency);
  To.Failed = saturatingAdd(To.Failed, From.Failed);
  To.Abandoned = saturatingAdd(To.Abandoned, From.Abandoned);
  addInto(To.InputSize, From.InputSize);
  addInto(To.OutputSize, From.OutputSize);
  addInto(To.CpuNs, From.CpuNs);
  To.QueueWait.add(From.QueueWait);
  addInto(To.ByStart, From.ByStart);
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
