//===- Side.cpp - What a gate knows of one command ------------------------===//

#include "Compare/Gate/Side.h"

using namespace phasetime;
using namespace phasetime::compare;

FigureMember compare::figureOf(Measure M) {
  static constexpr FigureMember Members[] = {
      &Figures::SelfNs, &Figures::SelfCpuNs, &Figures::SelfInstructions,
      &Figures::SelfMemoryBytes};
  return Members[size_t(M)];
}

static double sumOf(const Profile &P, FigureMember Member) {
  double Sum = 0;
  for (const PhaseTotals &Phase : P.Phases)
    Sum += (Phase.*Member).value_or(0);
  return Sum;
}

void Side::add(const Profile &P) {
  Phases.add(P);
  if (P.PeakMemoryBytes)
    PeakBytes.push_back(*P.PeakMemoryBytes);
  if (!P.ElapsedNs || !P.ProcessCpuNs)
    return;
  double Elapsed = ElapsedNs.emplace_back(*P.ElapsedNs);
  double Cpu = CpuNs.emplace_back(*P.ProcessCpuNs);

  // Another tool's rows may overlap, and then its total is the lesser.
  double Self = std::min<double>(sumOf(P, &Figures::SelfNs), P.TotalNs);
  double Suspended = sumOf(P, &Figures::SuspendedNs);
  // Threads that run at once have more time than elapses.
  double Outside = std::max(std::max(Elapsed, Cpu) - Self - Suspended, 0.0);
  double OutsideCpu = std::max(Cpu - sumOf(P, &Figures::SelfCpuNs), 0.0);
  // No phase is charged for the CPU time that it uses while it is suspended.
  // What does not fit in the time outside belongs to those rows.
  OutsideCpu = std::max(std::min(OutsideCpu, Outside), OutsideCpu - Suspended);
  OutsideNs.push_back(Outside);
  OutsideCpuNs.push_back(OutsideCpu);

  uint64_t NumThreads = 0;
  for (const ThreadRecord &Thread : P.Threads)
    NumThreads += Thread.Count;
  IsParallel |= NumThreads > 1 || P.NumInputs > 1 || Self > Elapsed;
}

bool Side::isTimedFromOutside() const {
  return CpuNs.size() == Phases.size() && !hasArtificialClock(Phases.origin());
}
