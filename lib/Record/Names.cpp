//===- Names.cpp - The names of phases and counters -----------------------===//

#include "Record/Names.h"
#include "Host/Process.h"
#include "Profile/Fields.h"
#include "Record/Limits.h"
#include "Record/Support.h"
#include "Record/ThreadSlot.h"

#include <cstring>
#include <mutex>

using namespace phasetime;
using namespace phasetime::detail;
using Entry = Names::Entry;

namespace {

/// An open-addressed hash table that one thread adds to while others read.
struct Index {
  Index(size_t Size, const Index *Outgrown)
      : Mask(Size - 1), Slots(new SingleWriter<const Entry *>[Size]),
        Outgrown(Outgrown) {}

  const Entry *find(std::string_view Name, std::string_view Group,
                    size_t Hash) const {
    for (size_t I = Hash;; ++I) {
      const Entry *E = Slots[I & Mask].acquire();
      if (!E || (E->Hash == Hash && E->Name == Name && E->Group == Group))
        return E;
    }
  }

  void add(const Entry &E) {
    size_t I = E.Hash;
    while (Slots[I & Mask].get())
      ++I;
    Slots[I & Mask].publish(&E);
  }

  size_t Mask;
  std::unique_ptr<SingleWriter<const Entry *>[]> Slots;
  /// Readers may still be using it.
  const Index *Outgrown;
};

} // namespace

static constexpr NameId FirstId = Names::Overflow + 1;
static constexpr NameId PageSize = 512;

static Entry OverflowEntry{Phase(OverflowName), OverflowName, "", 0, nullptr};
static SingleWriter<Index *> ByName;
static const Entry **ById[(FirstId + limits::Names) / PageSize + 1];

/// Guards additions, and the two figures below.
static std::mutex Lock;
static NameId NextId = FirstId;
static size_t BytesUsed;
/// The allocator may name a phase while this thread holds the lock.
static thread_local bool HoldsLock;

static void lock() {
  HoldsLock = true;
  Lock.lock();
}

static void unlock() {
  Lock.unlock();
  HoldsLock = false;
}

static const Entry *lookUp(std::string_view Name, std::string_view Group,
                           size_t Hash) {
  const Index *Table = ByName.acquire();
  return Table ? Table->find(Name, Group, Hash) : nullptr;
}

/// Makes room in both tables for NextId.
static void reserve() {
  const Entry **&Page = ById[NextId / PageSize];
  if (!Page)
    Page = new const Entry *[PageSize];

  const Index *Old = ByName.get();
  if (Old && NextId * 2 <= Old->Mask)
    return;
  auto *New = new Index(Old ? (Old->Mask + 1) * 2 : 512, Old);
  for (NameId Id = FirstId; Id != NextId; ++Id)
    New->add(Names::entry(Id));
  ByName.publish(New);
}

/// Copies \p Text and a null to \p Cursor, and moves that past them.
static const char *copyText(std::string_view Text, char *&Cursor) {
  char *Begin = Cursor;
  Cursor = std::copy(Text.begin(), Text.end(), Cursor);
  *Cursor++ = 0;
  return Begin;
}

const Entry &Names::insert(std::string_view Name, std::string_view Group,
                           size_t Hash) {
  if (HoldsLock)
    return OverflowEntry;
  LibraryCall Call;
  static std::atomic<bool> ForkAware;
  if (!ForkAware.exchange(true))
    callAroundFork(lock, unlock, unlock);

  lock();
  const Entry *Result = lookUp(Name, Group, Hash);
  size_t Bytes = Name.size() + Group.size() + 2;
  if (!Result && NextId - FirstId < limits::Names &&
      BytesUsed + Bytes <= limits::NameStorage)
    tryAllocating([&] {
      reserve();
      void *Memory = ::operator new(sizeof(Entry) + Bytes);
      char *Text = static_cast<char *>(Memory) + sizeof(Entry);
      const char *OwnName = copyText(Name, Text);
      const char *OwnGroup = copyText(Group, Text);
      Result = new (Memory) Entry{Phase(OwnName, OwnGroup),
                                  {OwnName, Name.size()},
                                  {OwnGroup, Group.size()},
                                  Hash,
                                  nullptr};
      ById[NextId / PageSize][NextId % PageSize] = Result;
      Result->Descriptor.Id = NextId++;
      BytesUsed += Bytes;
      ByName.get()->add(*Result);
    });
  unlock();
  return Result ? *Result : OverflowEntry;
}

/// Mixes \p Text into \p Hash a word at a time. It is inline, which std::hash
/// is not, and a scope made by name waits for it.
static inline uint64_t mix(uint64_t Hash, std::string_view Text) {
  auto Add = [&](uint64_t Word) {
    __uint128_t Product = __uint128_t(Hash ^ Word) * 0x9e3779b97f4a7c15;
    Hash = uint64_t(Product) ^ uint64_t(Product >> 64);
  };
  auto WordAt = [&](size_t Offset) {
    uint64_t Word;
    std::memcpy(&Word, Text.data() + Offset, sizeof(Word));
    return Word;
  };
  if (Text.size() < sizeof(uint64_t)) {
    uint64_t Word = 1;
    for (char C : Text)
      Word = Word << 8 | uint8_t(C);
    Add(Word);
    return Hash;
  }
  size_t LastWord = Text.size() - sizeof(uint64_t);
  for (size_t Offset = 0; Offset < LastWord; Offset += sizeof(uint64_t))
    Add(WordAt(Offset));
  Add(WordAt(LastWord));
  return Hash;
}

const Entry &Names::intern(std::string_view Name, std::string_view Group) {
  Name = Name.substr(0, limits::NameLength);
  Group = Group.substr(0, limits::NameLength);
  size_t Hash = mix(Name.size(), Name);
  if (!Group.empty())
    Hash = mix(Hash, Group);
  const Entry *Found = lookUp(Name, Group, Hash);
  return Found ? *Found : insert(Name, Group, Hash);
}

NameId Names::assignId(const Phase &P) {
  const Entry &E = intern(P.Name ? P.Name : "", P.Group ? P.Group : "");
  // Memory may come back, so a phase that did not fit tries again next time.
  if (&E == &OverflowEntry || &P == &OverflowEntry.Descriptor)
    return Overflow;
  NameId Id = peek(E.Descriptor);
  P.Id.store(Id, std::memory_order_release);
  return Id;
}

const Entry &Names::entry(NameId Id) {
  return Id < FirstId ? OverflowEntry : *ById[Id / PageSize][Id % PageSize];
}

void Names::describe(NameId Id, const char *Description) {
  std::atomic<const char *> &Slot = entry(Id).Description;
  if (Id == Overflow || !Description || !*Description ||
      Slot.load(std::memory_order_relaxed))
    return;
  tryAllocating([&] {
    std::string_view Text(Description);
    auto Copy = std::make_unique<char[]>(Text.size() + 1);
    Text.copy(Copy.get(), Text.size());
    const char *Expected = nullptr;
    if (Slot.compare_exchange_strong(Expected, Copy.get()))
      Slot = Copy.release();
  });
}

const Phase &Phase::get(std::string_view Name, std::string_view Group) {
  return Names::intern(Name, Group).Descriptor;
}
