//===- DiffSide.cpp - The reports on one side of a diff -------------------===//

#include "Compare/Diff/DiffSide.h"
#include "llvm/ADT/STLExtras.h"

using namespace phasetime;
using namespace phasetime::compare;
using llvm::StringRef;

/// Runs of one command differ by no more than these factors.
static constexpr double MaxTimeSpread = 5;
static constexpr double MaxCountSpread = 2;

void DiffSide::add(StringRef Path, const Profile &P) {
  Reports.push_back({Path.str(), P.SourceFile, P.TotalNs});
  if (IsBuild)
    return Sum.add(P);
  Phases.add(P);
  Others.add(P);
}

std::map<PhaseKey, Series> DiffSide::timesByFile(bool BySource) const {
  // Two checkouts differ in the folders that all their sources share.
  std::optional<StringRef> Root;
  for (const Report &R : Reports) {
    StringRef Source = R.Source;
    if (Source.empty())
      continue;
    Root = Root.value_or(Source);
    while (!Root->empty() &&
           (Root->back() != '/' || Source.take_front(Root->size()) != *Root))
      Root = Root->drop_back();
  }
  std::map<PhaseKey, Series> Times;
  for (const Report &R : Reports) {
    bool HasSource = BySource && !R.Source.empty();
    Series &Ns =
        Times[{HasSource ? R.Source.substr(Root->size()) : R.Path, ""}];
    Ns.resize(1);
    Ns[0] += R.TotalNs;
  }
  return Times;
}

void compare::finishSides(DiffSide &Old, DiffSide &New) {
  if (!Old.IsBuild)
    return;
  // A report's own name may hold the id of its process.
  auto CountShared = [&](bool BySource) {
    auto Names = Old.timesByFile(BySource);
    return llvm::count_if(New.timesByFile(BySource), [&](const auto &File) {
      return Names.count(File.first);
    });
  };
  bool BySource = CountShared(true) >= CountShared(false);
  for (DiffSide *Side : {&Old, &New}) {
    Profile Build = std::move(Side->Sum).finish();
    Side->Phases.add(Build);
    Side->Others.add(Build);
    Side->Others[ListKind::Files].Values = Side->timesByFile(BySource);
  }
}

static bool spreadsOver(const Series &Values, double Factor) {
  auto [Least, Most] = std::minmax_element(Values.begin(), Values.end());
  return *Most > Factor * *Least;
}

std::string DiffSide::whyNotRuns() const {
  if (IsBuild)
    return "";
  for (const Report &R : Reports)
    if (R.Source != Reports[0].Source)
      return "they are of different source files";
  if (spreadsOver(Phases.sum(Phases.phases(), &Figures::Count), MaxCountSpread))
    return "their counts are far apart";
  if (spreadsOver(Phases.totals(), MaxTimeSpread))
    return "their times are far apart";
  return "";
}
