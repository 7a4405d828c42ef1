//===- Rankings.cpp - Lists that keep only their leaders ------------------===//

#include "Profile/Rankings.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"

#include <tuple>
#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

void detail::rankRepeats(std::vector<RepeatedUnit> &Repeats) {
  sortBy(Repeats, [](const RepeatedUnit &A, const RepeatedUnit &B) {
    return std::tie(B.Count, B.TotalNs, A.Name) <
           std::tie(A.Count, A.TotalNs, B.Name);
  });
}

void detail::rankNotes(std::vector<ProfileNote> &Notes) {
  sortBy(Notes, [](const ProfileNote &A, const ProfileNote &B) {
    return std::tie(A.Label, A.Text) < std::tie(B.Label, B.Text);
  });
  size_t NumOfLabel = 0;
  for (ProfileNote &N : std::exchange(Notes, {})) {
    if (Notes.empty() || Notes.back().Label != N.Label)
      NumOfLabel = 0;
    if (NumOfLabel && Notes.back().Text == N.Text)
      Notes.back().Count = saturatingAdd(Notes.back().Count, N.Count);
    else if (++NumOfLabel <= Profile::MaxNotes)
      Notes.push_back(std::move(N));
  }
}

void detail::rankMisuses(std::vector<MisuseRecord> &List) {
  auto Less = [](const MisuseRecord &A, const MisuseRecord &B) {
    return std::tie(A.Phase, A.Group, A.Kind, A.Thread) <
           std::tie(B.Phase, B.Group, B.Kind, B.Thread);
  };
  sortBy(List, Less);
  List.erase(std::unique(List.begin(), List.end(), std::not_fn(Less)),
             List.end());
  List.resize(std::min(List.size(), Profile::MaxMisusedPhases));
}
