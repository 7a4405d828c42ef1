//===- RepeatTable.cpp - Counting units by name ---------------------------===//

#include "Profile/RepeatTable.h"
#include "Profile/Builder.h"

using namespace phasetime;
using namespace phasetime::detail;

inline void RepeatTable::Sums::absorb(const Sums &More) {
  RepeatFigures::absorb(More);
  KindBits |= More.KindBits;
}

[[gnu::noinline]] uint64_t RepeatTable::bitOf(std::string_view Kind) {
  constexpr size_t MaxKinds = 64;
  for (size_t I = 0; I != Kinds.size(); ++I)
    if (isSameText(Kinds[I], Kind))
      return uint64_t(1) << I;
  if (Kinds.size() < MaxKinds)
    Kinds.emplace_back(Kinds.size() + 1 < MaxKinds ? Kind : OverflowName);
  return uint64_t(1) << (Kinds.size() - 1);
}

[[gnu::flatten, gnu::noinline]] void
RepeatTable::add(std::string_view Name, std::string_view Kind, uint64_t Ns) {
  if (Name.empty())
    return;
  bool IsFirstKind = !Kinds.empty() && isSameText(Kinds.front(), Kind);
  Sums One = {{{1, Ns}}, IsFirstKind ? 1 : bitOf(Kind)};
  Names[Name].absorb(One);
}

void RepeatTable::addListed(std::string_view Name, const Sums &More,
                            uint64_t MaxMissing, uint64_t Bound) {
  auto &Row = Names[Name];
  Row.absorb(More);
  Row.Error.addListed(MaxMissing, ListBounds, saturatingAdd(ListBounds, Bound));
}

void RepeatTable::add(const RepeatTable &Other) {
  uint64_t Bound = saturatingAdd(Other.ListBounds, Other.Names.maxCut());
  for (const auto &From : Other.Names.rows()) {
    Sums More = From;
    More.KindBits = 0;
    for (size_t I = 0; I != Other.Kinds.size(); ++I)
      if (From.KindBits >> I & 1)
        More.KindBits |= bitOf(Other.Kinds[I]);
    addListed(Other.Names.nameOf(From), More,
              From.Error.maxMissing(Other.ListBounds), Bound);
  }
  ListBounds = saturatingAdd(ListBounds, Bound);
  HadFullTable |= Other.HadFullTable || Other.Names.maxCut();
}

uint64_t detail::maxUnlistedRepeats(const Profile &P) {
  if (P.MaxUnlistedRepeats)
    return *P.MaxUnlistedRepeats;
  uint64_t NumUnlisted = allUnits(P).Latency.Count;
  for (const RepeatedUnit &Unit : P.RepeatedUnits)
    NumUnlisted = saturatingSub(NumUnlisted, Unit.Count);
  if (lacksMarks(P))
    return NumUnlisted;
  bool IsFull = P.RepeatedUnits.size() >= Profile::MaxSlowest;
  return std::min<uint64_t>(NumUnlisted,
                            IsFull ? P.RepeatedUnits.back().Count : 1);
}

void RepeatTable::add(const Profile &P) {
  uint64_t Bound = maxUnlistedRepeats(P);
  for (const RepeatedUnit &From : P.RepeatedUnits) {
    Sums More = {RepeatFigures::of(From)};
    for (const std::string &Kind : From.Kinds)
      More.KindBits |= bitOf(Kind);
    addListed(From.Name, More, lacksMarks(P) ? Bound : From.MaxMissing, Bound);
  }
  ListBounds = saturatingAdd(ListBounds, Bound);
  HadFullTable |= P.RepeatsAreLowerBounds;
}

void RepeatTable::writeTo(Profile &P, size_t Limit) const {
  using Row = BoundedSum<Sums>::Row;
  uint64_t MaxCut = Names.maxCut();
  std::vector<const Row *> Repeated;
  for (const Row &R : Names.rows()) {
    if (R[&RepeatedUnit::Count] > 1)
      Repeated.push_back(&R);
    else
      MaxCut = std::max(MaxCut, R.excess());
  }
  auto Key = [&](const Row &R) {
    return repeatOrder(Names.nameOf(R), R[&RepeatedUnit::Count],
                       R[&RepeatedUnit::TotalNs]);
  };
  sortBy(Repeated,
         [&](const Row *A, const Row *B) { return Key(*A) < Key(*B); });

  P.RepeatedUnits.clear();
  for (const Row *R : Repeated) {
    if (P.RepeatedUnits.size() == Limit) {
      MaxCut = std::max(MaxCut, R->excess());
      continue;
    }
    RepeatedUnit &Unit = P.RepeatedUnits.emplace_back();
    Unit.Name = Names.nameOf(*R);
    R->copyTo(Unit);
    Unit.MaxMissing = R->Error.maxMissing(ListBounds);
    for (size_t I = 0; I != Kinds.size(); ++I)
      if (R->KindBits >> I & 1)
        Unit.Kinds.insert(Kinds[I]);
  }
  if (ListBounds || !Names.rows().empty() || !P.UnitKinds.empty())
    P.MaxUnlistedRepeats = saturatingAdd(ListBounds, MaxCut);
  P.RepeatsAreLowerBounds = HadFullTable || Names.maxCut();
}
