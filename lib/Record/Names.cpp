//===- Names.cpp - The names of phases and counters -----------------------===//

#include "Record/Names.h"
#include "Profile/Fields.h"
#include "Record/Registry.h"

#include <array>

using namespace phasetime;
using namespace phasetime::detail;

namespace {
struct OwnedName : Names::Entry {
  /// The name and then the group.
  std::string Text;
};
using NamePage = std::array<SingleWriter<const Names::Entry *>, 512>;
} // namespace

static constexpr NameId FirstNameId = Names::Deeper + 1;
static constexpr NameId NamesPerPage = std::tuple_size_v<NamePage>;

static Names::Entry OverflowEntry{Phase(OverflowName), OverflowName, ""};
static Names::Entry DeeperEntry{Phase(DeeperName), DeeperName, ""};

// These are never freed, since threads may record during exit().
static std::atomic<Registry<OwnedName, 9> *> NamesByText;
static std::atomic<NamePage *>
    NamesById[(FirstNameId + limits::Names) / NamesPerPage + 1] = {};
static std::atomic<NameId> NumNames;
static std::atomic<size_t> NumNameBytes;

/// Gives \p New an id, or returns Names::Overflow if there is none left.
static NameId numberName(const Names::Entry &New) {
  NameId Id = FirstNameId + NumNames++;
  if (Id - FirstNameId >= limits::Names)
    return Names::Overflow;
  nextOrNew(NamesById[Id / NamesPerPage])[Id % NamesPerPage].publish(&New);
  return Id;
}

static bool hasRoomForName() {
  // An allocator that names a phase would otherwise recurse without end.
  constexpr unsigned MaxCallDepth = 8;
  return NumNames < limits::Names && NumNameBytes < limits::NameStorage &&
         ThisThread.CallDepth < MaxCallDepth;
}

const Names::Entry &Names::intern(std::string_view Name,
                                  std::string_view Group) {
  Name = firstBytes(Name, limits::NameLength);
  Group = firstBytes(Group, limits::NameLength);
  uint64_t Hash = hashText(Name);
  if (!Group.empty())
    Hash = hashText(Group, Hash);
  auto Matches = [&](const Entry &E) {
    return E.Name == Name && E.Group == Group;
  };

  auto *Table = NamesByText.load(std::memory_order_acquire);
  const Entry *Found = Table ? Table->find(Hash, Matches) : nullptr;
  if (PHASETIME_UNLIKELY(!Found) && hasRoomForName() &&
      allocating([] { nextOrNew(NamesByText); }))
    Found = NamesByText.load()->findOrAdd(Hash, Matches, [&](OwnedName &New) {
      std::string_view Text = New.Text.append(Name).append(Group);
      New.Name = Text.substr(0, Name.size());
      New.Group = Text.substr(Name.size());
      New.Descriptor.Id = numberName(New);
      NumNameBytes += Text.size();
    });
  return Found ? *Found : OverflowEntry;
}

PHASETIME_NOINLINE NameId Names::assignId(const Phase &P) {
  if (&P == &OverflowEntry.Descriptor)
    return Overflow;
  const Entry &E = intern(P.Name ? P.Name : "", P.Group ? P.Group : "");
  // Memory may come back, so a phase that did not fit tries again next time.
  if (&E == &OverflowEntry)
    return Overflow;
  NameId Id = peek(E.Descriptor);
  P.Id.store(Id, std::memory_order_release);
  return Id;
}

const Names::Entry &Names::entry(NameId Id) {
  if (Id < FirstNameId)
    return Id == Deeper ? DeeperEntry : OverflowEntry;
  return *(*NamesById[Id / NamesPerPage])[Id % NamesPerPage].acquire();
}

void Names::describe(NameId Id, const char *Description) {
  std::atomic<const std::string *> &Slot = entry(Id).Description;
  if (Id == Overflow || !Description || !*Description || Slot)
    return;
  allocating([&] {
    const auto *Copy = new std::string(Description);
    if (latch(Slot, Copy) != Copy)
      delete Copy;
  });
}

const Phase &Phase::get(std::string_view Name, std::string_view Group) {
  return Names::intern(Name, Group).Descriptor;
}
