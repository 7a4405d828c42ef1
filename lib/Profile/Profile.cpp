//===- Profile.cpp - Queries on a profile ---------------------------------===//

#include "phasetime/Profile/Profile.h"
#include "Profile/Fields.h"

using namespace phasetime;

const PhaseTotals *Profile::find(std::string_view Name,
                                 std::string_view Group) const {
  using Key = std::pair<std::string_view, std::string_view>;
  auto It = std::partition_point(
      Phases.begin(), Phases.end(), [&](const PhaseTotals &P) {
        return Key(P.Name, P.Group) < Key(Name, Group);
      });
  if (It == Phases.end() || It->Name != Name || It->Group != Group)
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
