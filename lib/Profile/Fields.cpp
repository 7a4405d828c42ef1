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
}
