//===- Fields.cpp - Names and arithmetic of a profile's fields ------------===//

#include "Profile/Fields.h"

using namespace phasetime;

void detail::accumulate(Figures &To, const Figures &From) {
  for (const FigureField &F : FigureFields) {
    if (F.Kind == FigureKind::Maximum)
      To.*F.Member = std::max(To.*F.Member, From.*F.Member);
    else
      accumulate(To.*F.Member, From.*F.Member);
  }
}

void detail::accumulate(UnitTotals &To, const UnitTotals &From) {
  To.Latency.add(From.Latency);
  To.Failed = saturatingAdd(To.Failed, From.Failed);
  To.Abandoned = saturatingAdd(To.Abandoned, From.Abandoned);
  accumulate(To.InputSize, From.InputSize);
  accumulate(To.OutputSize, From.OutputSize);
}
