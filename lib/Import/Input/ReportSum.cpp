//===- ReportSum.cpp - The sum of the reports in one file -----------------===//

#include "Import/Input/ReportSum.h"
#include "Profile/Fields.h"

#include <utility>

using namespace phasetime;
using namespace phasetime::importer;

void ReportSum::add(Profile P) {
  if (!P.Process || !P.Origin.Sources.empty())
    return addToSum(std::move(P));
  auto [Latest, IsNew] = Snapshots.try_emplace(detail::runId(*P.Process));
  NumSuperseded += !IsNew;
  if (IsNew || Latest->second.Process->TakenUnixNs <= P.Process->TakenUnixNs)
    Latest->second = std::move(P);
}

void ReportSum::addToSum(Profile P) {
  if (++NumAdded == 1) {
    First = std::move(P);
    return;
  }
  if (NumAdded == 2)
    Sum.add(std::exchange(First, {}));
  Sum.add(P);
}

Profile ReportSum::finish() && {
  for (auto &Snapshot : Snapshots)
    addToSum(std::move(Snapshot.second));
  return NumAdded == 1 ? std::move(First) : std::move(Sum).finish();
}
