//===- Fields.cpp - Arithmetic of a profile's fields ----------------------===//

#include "Profile/FieldLists.h"

#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

void field::combine(uint64_t &To, uint64_t From, unsigned Traits) {
  To = Traits & Greatest ? std::max(To, From)
       : Traits & Least  ? std::min(To, From)
                         : saturatingAdd(To, From);
}

void field::combine(std::string &To, const std::string &From, unsigned) {
  if (To < From)
    To = From;
}

void field::combine(Histogram &To, const Histogram &From, unsigned) {
  To.add(From);
}

void field::combine(UnitActivity &To, const UnitActivity &From, unsigned) {
  widenSlices(To, From.IntervalNs);
  for (size_t I = 0; I != From.Ns.size(); ++I)
    addInto(To, I * From.IntervalNs, From.Ns[I]);
}

void detail::addInto(Figures &To, const Figures &From) {
  field::combine(To, From);
}

void detail::addInto(ReasonTotals &To, const ReasonTotals &From) {
  field::combine(To, From);
}

void detail::addInto(UnitTotals &To, const UnitTotals &From) {
  field::combine(To, From);
}

void detail::overlay(std::vector<uint64_t> &To, uint64_t ToLength,
                     const std::vector<uint64_t> &From, uint64_t FromLength,
                     uint64_t (*Combine)(uint64_t, uint64_t)) {
  size_t Slice = 0;
  uint64_t Offset = 0;
  for (uint64_t Value : From) {
    To.resize(std::max(To.size(), Slice + 1));
    To[Slice] = Combine(To[Slice], Value);
    Offset = saturatingAdd(Offset, FromLength);
    if (Offset >= ToLength) {
      Offset -= ToLength;
      ++Slice;
    }
  }
}

void detail::widenSlices(UnitActivity &A, uint64_t IntervalNs) {
  for (; A.IntervalNs < IntervalNs; A.IntervalNs *= 2)
    overlay(A.Ns, 2, std::exchange(A.Ns, {}), 1);
}

void detail::addInto(UnitActivity &To, uint64_t StartNs, uint64_t Ns) {
  widenSlices(To,
              sliceLengthFor(StartNs, To.IntervalNs, UnitActivity::MaxSlices));
  size_t Slice = StartNs / To.IntervalNs;
  if (Slice >= To.Ns.size())
    To.Ns.resize(Slice + 1);
  To.Ns[Slice] = saturatingAdd(To.Ns[Slice], Ns);
}

size_t detail::numSlices(const Profile &P) {
  size_t Count = 0;
  for (const PhaseTotals &Phase : P.Phases)
    Count = std::max(Count, Phase.SeriesNs.size());
  for (const GaugeValue &G : P.Gauges)
    Count = std::max(Count, G.Series.size());
  return Count;
}

uint64_t detail::cpuOrWallNs(const Profile &P) {
  if (P.TotalCpuNs)
    return *P.TotalCpuNs;
  uint64_t Ns = P.TotalNs, ReplacedNs = 0;
  for (const PhaseTotals &Phase : P.Phases)
    if (Figure CpuNs = cpuOrWallNs(Phase)) {
      addInto(Ns, *CpuNs);
      addInto(ReplacedNs, Phase.SelfNs.value_or(0));
    }
  return saturatingSub(Ns, ReplacedNs);
}

size_t detail::slicesToReach(const std::vector<uint64_t> &Series,
                             double Share) {
  double Whole = 0, Passed = 0;
  for (uint64_t Ns : Series)
    Whole += double(Ns);
  size_t Count = 0;
  while (Passed < Share * Whole && Count != Series.size())
    Passed += double(Series[Count++]);
  return Count;
}
