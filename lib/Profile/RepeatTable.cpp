//===- RepeatTable.cpp - Counting units by name ---------------------------===//

#include "Profile/RepeatTable.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"

#include <cstring>
#include <tuple>

using namespace phasetime;
using namespace phasetime::detail;

uint32_t RepeatTable::bitOf(std::string_view Kind) {
  constexpr size_t MaxKinds = 32;
  for (size_t I = 0; I != Kinds.size(); ++I)
    if (Kinds[I] == Kind)
      return uint32_t(1) << I;
  if (Kinds.size() < MaxKinds)
    Kinds.emplace_back(Kinds.size() + 1 < MaxKinds ? Kind : OverflowName);
  return uint32_t(1) << (Kinds.size() - 1);
}

void RepeatTable::fillSlots() {
  std::fill(Slots.begin(), Slots.end(), 0);
  size_t Mask = Slots.size() - 1;
  for (size_t I = 0; I != Entries.size(); ++I) {
    size_t Slot = Entries[I].Hash & Mask;
    while (Slots[Slot])
      Slot = (Slot + 1) & Mask;
    Slots[Slot] = uint16_t(I + 1);
  }
}

void RepeatTable::forgetRarest() {
  HasForgotten = true;
  // Doubling the least count that stays bounds the number of passes.
  for (uint64_t Least = 2; Least; Least *= 2) {
    eraseIf(Entries, [&](const Entry &E) { return E.Count < Least; });
    uint32_t End = 0;
    for (Entry &E : Entries) {
      std::memmove(Names.data() + End, Names.data() + E.Offset, E.Size);
      E.Offset = End;
      End += E.Size;
    }
    Names.resize(End);
    if (Entries.size() <= MaxNames / 2 && Names.size() <= MaxNameBytes / 2)
      break;
  }
  fillSlots();
}

RepeatTable::Entry &RepeatTable::entryOf(std::string_view Name) {
  if (Slots.size() < 2 * MaxNames && 2 * Entries.size() >= Slots.size()) {
    Slots.resize(std::max<size_t>(64, 2 * Slots.size()));
    fillSlots();
  }
  auto Hash = uint32_t(std::hash<std::string_view>()(Name));
  size_t Mask = Slots.size() - 1, Slot = Hash & Mask;
  for (; Slots[Slot]; Slot = (Slot + 1) & Mask)
    if (Entry &E = Entries[Slots[Slot] - 1];
        E.Hash == Hash && nameOf(E) == Name)
      return E;

  if (Entries.size() == MaxNames || Names.size() > MaxNameBytes) {
    forgetRarest();
    return entryOf(Name);
  }
  auto Offset = uint32_t(Names.size());
  Names += Name;
  Entries.push_back({0, 0, Offset, uint32_t(Name.size()), Hash, 0});
  Slots[Slot] = uint16_t(Entries.size());
  return Entries.back();
}

void RepeatTable::add(std::string_view Name, std::string_view Kind,
                      uint64_t Ns) {
  if (Name.empty())
    return;
  uint32_t Bit = bitOf(Kind);
  Entry &E = entryOf(Name);
  ++E.Count;
  E.TotalNs = saturatingAdd(E.TotalNs, Ns);
  E.KindBits |= Bit;
}

void RepeatTable::add(const RepeatTable &Other) {
  HasForgotten |= Other.HasForgotten;
  std::vector<uint32_t> Bits;
  Bits.reserve(Other.Kinds.size());
  for (const std::string &Kind : Other.Kinds)
    Bits.push_back(bitOf(Kind));
  for (const Entry &From : Other.Entries) {
    Entry &To = entryOf(Other.nameOf(From));
    To.Count += From.Count;
    To.TotalNs = saturatingAdd(To.TotalNs, From.TotalNs);
    for (size_t I = 0; I != Bits.size(); ++I)
      if (From.KindBits >> I & 1)
        To.KindBits |= Bits[I];
  }
}

void RepeatTable::writeTo(Profile &P) const {
  std::vector<const Entry *> Top;
  for (const Entry &E : Entries)
    if (E.Count > 1)
      Top.push_back(&E);
  sortBy(
      Top,
      [&](const Entry *A, const Entry *B) {
        return std::tuple(B->Count, B->TotalNs, nameOf(*A)) <
               std::tuple(A->Count, A->TotalNs, nameOf(*B));
      },
      Profile::MaxSlowest);

  P.RepeatsAreLowerBounds = HasForgotten;
  P.RepeatedUnits.clear();
  for (const Entry *E : Top) {
    RepeatedUnit &Unit = P.RepeatedUnits.emplace_back();
    Unit.Name = nameOf(*E);
    Unit.Count = E->Count;
    Unit.TotalNs = E->TotalNs;
    for (size_t I = 0; I != Kinds.size(); ++I)
      if (E->KindBits >> I & 1)
        Unit.Kinds.insert(Kinds[I]);
  }
}
