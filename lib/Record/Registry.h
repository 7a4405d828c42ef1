//===- Registry.h - A map that only grows, and takes no lock ----*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_REGISTRY_H
#define PHASETIME_LIB_RECORD_REGISTRY_H

#include "Profile/Hash.h"
#include "Record/ThreadSlot.h"

namespace phasetime::detail {

/// A hash trie: each two bits of a key choose one of an item's four children.
/// Any thread may add to it and read it at any time, and values never move.
template <typename T, unsigned RootBits = 2> class Registry {
public:
  ~Registry() {
    for (Item *I = Newest; I;)
      delete std::exchange(I, I->Older);
  }

  /// Returns the value under \p Key for which \p Matches is true, or null.
  template <typename Fn> T *find(uint64_t Key, Fn Matches) const {
    Item *Found = nullptr;
    search(Key, Matches, Found);
    return Found ? &Found->Value : nullptr;
  }
  T *find(uint64_t Key) const { return find(Key, MatchesAny); }

  /// Returns what find() does or, if that is null, adds a value and has
  /// \p Initialize fill it in. Returns null if memory ran out.
  template <typename Fn, typename InitFn>
  T *findOrAdd(uint64_t Key, Fn Matches, InitFn Initialize) {
    T *Found = find(Key, Matches);
    return PHASETIME_LIKELY(Found) ? Found : add(Key, Matches, Initialize);
  }
  T *findOrAdd(uint64_t Key) {
    return findOrAdd(Key, MatchesAny, [](T &) {});
  }

  /// These go by the member Name of a value.
  T *find(std::string_view Name) const {
    return find(hashText(Name), [&](const T &V) { return V.Name == Name; });
  }
  PHASETIME_NOINLINE T *findOrAdd(std::string_view Name) {
    return findOrAdd(
        hashText(Name), [&](const T &V) { return V.Name == Name; },
        [&](T &New) { New.Name = Name; });
  }
  size_t count(std::string_view Name) const { return find(Name) != nullptr; }

  /// Calls \p Visit with each key and value, newest first.
  template <typename Fn> void forEach(Fn Visit) const {
    for (Item *I = Newest; I; I = I->Older)
      Visit(I->Key, I->Value);
  }

  size_t size() const { return Size; }

private:
  struct Item {
    uint64_t Key = 0;
    std::atomic<Item *> Children[4] = {};
    Item *Older = nullptr;
    T Value{};
  };

  static constexpr auto MatchesAny = [](const T &) { return true; };

  /// Returns the link that holds the item, or else would.
  template <typename Fn>
  std::atomic<Item *> &search(uint64_t Key, Fn Matches, Item *&Found) const {
    std::atomic<Item *> *Link = &Roots[Key % (1 << RootBits)];
    for (uint64_t Rest = Key >> RootBits;; Rest >>= 2) {
      Found = Link->load(std::memory_order_acquire);
      if (!Found || (Found->Key == Key && Matches(Found->Value)))
        return *Link;
      Link = &Found->Children[Rest % 4];
    }
  }

  template <typename Fn, typename InitFn>
  PHASETIME_NOINLINE T *add(uint64_t Key, Fn Matches, InitFn Initialize) {
    LibraryCall Call;
    Item *New = nullptr, *Found = nullptr;
    if (tryAllocating([&] { Initialize((New = new Item)->Value); })) {
      New->Key = Key;
      while (!Found) {
        std::atomic<Item *> &Link = search(Key, Matches, Found);
        if (Item *Empty = nullptr; Link.compare_exchange_strong(Empty, New)) {
          pushFront(Newest, New, New->Older);
          ++Size;
          return &New->Value;
        }
      }
    }
    delete New;
    return Found ? &Found->Value : nullptr;
  }

  mutable std::atomic<Item *> Roots[1 << RootBits] = {};
  std::atomic<Item *> Newest{nullptr};
  std::atomic<size_t> Size{0};
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_REGISTRY_H
