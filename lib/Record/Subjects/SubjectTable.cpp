//===- SubjectTable.cpp - Bounded sums by kind and name -------------------===//

#include "Record/Subjects/SubjectTable.h"
#include "Profile/Fields.h"

#include <algorithm>

namespace phasetime::detail {

SubjectTable::OneKind &SubjectTable::findKind(std::string_view Name) {
  for (OneKind &Known : Kinds)
    if (Known.Name == Name)
      return Known;
  if (Kinds.size() >= MaxKinds && Name != OthersName)
    return findKind(OthersName);
  return Kinds.emplace_back(OneKind{std::string(Name), {}, {}});
}

void SubjectTable::dropFasterHalf(OneKind &Full) {
  std::vector<uint64_t> Times;
  Times.reserve(Full.Named.size());
  for (const auto &Row : Full.Named)
    Times.push_back(Row.second.InclusiveNs);
  auto Median = Times.begin() + MaxNames / 2 - 1;
  std::nth_element(Times.begin(), Median, Times.end());

  auto TiesToDrop = std::count(Times.begin(), Median + 1, *Median);
  for (auto It = Full.Named.begin(); It != Full.Named.end();) {
    uint64_t Ns = It->second.InclusiveNs;
    if (Ns > *Median || (Ns == *Median && TiesToDrop-- <= 0)) {
      ++It;
      continue;
    }
    Full.Rest.add(It->second);
    It = Full.Named.erase(It);
  }
}

void SubjectTable::add(std::string_view Kind, std::string_view Name,
                       const Sums &More) {
  OneKind &Home = findKind(Kind.substr(0, MaxLength));
  if (Name.empty())
    return Home.Rest.add(More);
  Home.Named[std::string(Name.substr(0, MaxLength))].add(More);
  if (Home.Named.size() > MaxNames)
    dropFasterHalf(Home);
}

void SubjectTable::appendTo(std::vector<SubjectTotals> &Rows) const {
  for (const OneKind &Kind : Kinds) {
    auto Append = [&](std::string_view Name, const Sums &Total) {
      SubjectTotals &Row = Rows.emplace_back();
      Row.Kind = Kind.Name;
      Row.Name = Name;
      Row.Count = Total.Count;
      Row.SelfNs = Total.SelfNs;
      if (Name != OthersName)
        Row.InclusiveNs = Total.InclusiveNs;
    };
    for (const auto &[Name, Total] : Kind.Named)
      Append(Name, Total);
    if (Kind.Rest.Count || Kind.Rest.SelfNs)
      Append(OthersName, Kind.Rest);
  }
}

} // namespace phasetime::detail
