//===- SubjectTally.cpp - Summing subjects before naming them -------------===//

#include "Adapters/Clang/SubjectTally.h"

#include "phasetime/Record/Subject.h"

#include <algorithm>

namespace phasetime::detail {

void publishSubjects(const char *Kind, std::vector<UnnamedSubject> All,
                     size_t NumNamed,
                     llvm::function_ref<std::string(const void *)> NameOf) {
  auto Cut = All.begin() + std::min(NumNamed, All.size());
  std::nth_element(All.begin(), Cut, All.end(), [](auto &A, auto &B) {
    return A.InclusiveNs > B.InclusiveNs;
  });

  uint64_t Count = 0, SelfNs = 0, MaxEachNs = 0;
  for (auto It = All.begin(); It != All.end(); ++It) {
    if (std::string Name = It < Cut ? NameOf(It->Source) : ""; !Name.empty()) {
      addSubject(Kind, Name, It->Count, It->SelfNs, It->InclusiveNs);
      continue;
    }
    Count += It->Count;
    SelfNs += It->SelfNs;
    MaxEachNs = std::max(MaxEachNs, It->InclusiveNs);
  }
  if (Count)
    addSubject(Kind, "", Count, SelfNs, MaxEachNs);
}

void SubjectTally::enter(llvm::hash_code Key, const void *Source,
                         uint64_t NowNs) {
  auto [Found, IsNew] = RowOf.try_emplace(Key, Rows.size());
  if (IsNew) {
    Rows.push_back({Source});
    NumOpen.push_back(0);
  }
  ++NumOpen[Found->second];
  Open.push_back({Source, Found->second, NowNs, 0});
}

UnnamedSubject SubjectTally::leave(uint64_t NowNs) {
  assert(!Open.empty() && "no subject is open");
  Activation Ended = Open.back();
  Open.pop_back();
  uint64_t Ns = std::max(NowNs, Ended.StartNs) - Ended.StartNs;
  uint64_t SelfNs = Ns - std::min(Ns, Ended.InnerNs);
  if (!Open.empty())
    Open.back().InnerNs += Ns;

  UnnamedSubject &Total = Rows[Ended.Row];
  ++Total.Count;
  Total.SelfNs += SelfNs;
  if (--NumOpen[Ended.Row] == 0)
    Total.InclusiveNs += Ns;
  return {Ended.Source, 1, SelfNs, Ns};
}

std::vector<UnnamedSubject> SubjectTally::take() {
  assert(Open.empty() && "a subject is still open");
  return std::exchange(*this, SubjectTally()).Rows;
}

} // namespace phasetime::detail
