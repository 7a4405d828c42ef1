//===- Rankings.cpp - Lists that keep only their leaders ------------------===//

#include "Profile/Rankings.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"

#include <tuple>

using namespace phasetime;
using namespace phasetime::detail;

/// Calls \p Absorb with the last element kept and each next one, and removes
/// that one if it returns true.
template <typename T, typename Fn>
static void absorbNeighbours(std::vector<T> &List, Fn Absorb) {
  size_t Size = 0;
  for (size_t I = 0; I != List.size(); ++I) {
    if (Size && Absorb(List[Size - 1], List[I]))
      continue;
    if (Size != I)
      List[Size] = std::move(List[I]);
    ++Size;
  }
  List.erase(List.begin() + ptrdiff_t(Size), List.end());
}

static bool absorbSubject(SubjectTotals &To, const SubjectTotals &From) {
  if (To.Name != From.Name || To.Kind != From.Kind)
    return false;
  for (const auto &F : SubjectFields)
    addInto(To.*F.Member, From.*F.Member);
  if (To.File.empty() || (!From.File.empty() && From.File < To.File))
    To.File = From.File;
  return true;
}

void detail::rankSubjects(std::vector<SubjectTotals> &Subjects, size_t Limit) {
  sortBy(Subjects, [](const SubjectTotals &A, const SubjectTotals &B) {
    int Order = A.Name.compare(B.Name);
    return Order ? Order < 0 : A.Kind < B.Kind;
  });
  absorbNeighbours(Subjects, absorbSubject);

  auto Weight = [](const SubjectTotals &S) {
    return std::pair(S.Name != OthersName,
                     S.InclusiveNs ? S.InclusiveNs : S.SelfNs);
  };
  sortBy(Subjects, [&](const SubjectTotals &A, const SubjectTotals &B) {
    int Order = A.Kind.compare(B.Kind);
    return Order ? Order < 0 : Weight(A) > Weight(B);
  });

  size_t Rank = 0;
  for (size_t I = 0; I != Subjects.size(); ++I) {
    SubjectTotals &S = Subjects[I];
    Rank = I && S.Kind == Subjects[I - 1].Kind ? Rank + 1 : 0;
    if (Rank < Limit && S.Name != OthersName)
      continue;
    S.Name = OthersName;
    S.File.clear();
    S.InclusiveNs.reset();
  }
  absorbNeighbours(Subjects, absorbSubject);
}

void detail::rankRepeats(std::vector<RepeatedUnit> &Repeats, size_t Limit) {
  sortBy(Repeats, [](const RepeatedUnit &A, const RepeatedUnit &B) {
    return A.Name < B.Name;
  });
  absorbNeighbours(Repeats, [](RepeatedUnit &To, RepeatedUnit &From) {
    if (To.Name != From.Name)
      return false;
    To.Kinds.insert(From.Kinds.begin(), From.Kinds.end());
    To.Count = saturatingAdd(To.Count, From.Count);
    To.TotalNs = saturatingAdd(To.TotalNs, From.TotalNs);
    return true;
  });
  sortBy(
      Repeats,
      [](const RepeatedUnit &A, const RepeatedUnit &B) {
        return std::tie(A.Count, A.TotalNs) > std::tie(B.Count, B.TotalNs);
      },
      Limit);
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
