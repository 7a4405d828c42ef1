//===- PhaseFilter.cpp - Which scopes are timed ---------------------------===//

#include "Record/PhaseFilter.h"
#include "Record/Support.h"

#include <algorithm>

using namespace phasetime::detail;

std::shared_ptr<const GroupFilter> GroupFilter::share(GroupFilter Filter) {
  auto IsOn = [](const auto &Group) { return Group.second; };
  if (Filter.Others &&
      std::all_of(Filter.Groups.begin(), Filter.Groups.end(), IsOn))
    return nullptr;
  return std::make_shared<const GroupFilter>(std::move(Filter));
}

void PhaseFilter::setGroups(std::shared_ptr<const GroupFilter> New) {
  Groups = std::move(New);
  Answers.clear();
}

bool PhaseFilter::admitsGroupOf(NameId Phase) {
  if (Phase < Answers.size() && Answers[Phase] != Unknown)
    return Answers[Phase] == Yes;
  auto It = Groups->Groups.find(Names::entry(Phase).Group);
  bool Admitted = It == Groups->Groups.end() ? Groups->Others : It->second;
  tryAllocating([&] {
    if (Phase >= Answers.size())
      Answers.resize(Phase + 1, Unknown);
    Answers[Phase] = Admitted ? Yes : No;
  });
  return Admitted;
}
