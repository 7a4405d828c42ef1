//===- SubjectTally.cpp - Summing subjects before naming them -------------===//

#include "Adapters/Clang/SubjectTally.h"

#include "Record/Hooks.h"
#include "phasetime/Record/Subject.h"

#include <algorithm>

namespace phasetime::detail {

static bool isSlower(const UnnamedSubject &A, const UnnamedSubject &B) {
  return A.InclusiveNs > B.InclusiveNs;
}

void SlowestSubjects::add(const UnnamedSubject &New) {
  UnnamedSubject Dropped = New;
  if (Kept.size() < Limit) {
    Kept.push_back(std::exchange(Dropped, {}));
    std::push_heap(Kept.begin(), Kept.end(), isSlower);
  } else if (isSlower(New, Kept.front())) {
    std::pop_heap(Kept.begin(), Kept.end(), isSlower);
    std::swap(Kept.back(), Dropped);
    std::push_heap(Kept.begin(), Kept.end(), isSlower);
  }
  Rest.Count += Dropped.Count;
  Rest.SelfNs += Dropped.SelfNs;
}

void SlowestSubjects::publish(
    const char *Kind, llvm::function_ref<std::string(const void *)> NameOf) {
  for (const UnnamedSubject &S : Kept)
    addSubject(Kind, NameOf(S.Source), S.Count, S.SelfNs, S.InclusiveNs);
  addSubject(Kind, "", Rest.Count, Rest.SelfNs, 0);
  *this = SlowestSubjects(Limit);
}

void SubjectTally::enter(llvm::hash_code Key, const void *Source) {
  auto [Found, IsNew] = RowOf.try_emplace(Key, Rows.size());
  if (IsNew)
    Rows.emplace_back().Source = Source;
  ++Rows[Found->second].NumOpen;
  Open.push_back({Source, Found->second, recordingNowNs(), 0});
}

UnnamedSubject SubjectTally::leave() {
  assert(!Open.empty() && "no subject is open");
  Activation Ended = Open.back();
  Open.pop_back();
  uint64_t Ns = std::max(recordingNowNs(), Ended.StartNs) - Ended.StartNs;
  uint64_t SelfNs = Ns - std::min(Ns, Ended.InnerNs);
  if (!Open.empty())
    Open.back().InnerNs += Ns;

  Row &Total = Rows[Ended.RowIndex];
  ++Total.Count;
  Total.SelfNs += SelfNs;
  if (--Total.NumOpen == 0)
    Total.InclusiveNs += Ns;
  return {Ended.Source, 1, SelfNs, Ns};
}

void SubjectTally::moveTo(SlowestSubjects &Into) {
  assert(Open.empty() && "a subject is still open");
  for (const Row &Total : Rows)
    Into.add(Total);
  *this = SubjectTally();
}

} // namespace phasetime::detail
