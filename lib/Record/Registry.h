//===- Registry.h - A map that only grows, and takes no lock ----*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_REGISTRY_H
#define PHASETIME_LIB_RECORD_REGISTRY_H

#include "Profile/Hash.h"
#include "Record/ThreadSlot.h"

namespace phasetime::detail {

/// A hash trie: each two bits of a key choose one of an item's four children.
/// Any thread may add to it and read it at any time, and values never move.
/// This class never frees an item, so that it can be static; see Registry.
template <typename T, unsigned RootBits = 2> class StaticRegistry {
public:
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

  /// Calls \p Visit with each key and value, newest first.
  template <typename Fn> void forEach(Fn Visit) const {
    for (Item *I = Newest; I; I = I->Older)
      Visit(I->Key, I->Value);
  }

  size_t size() const { return Size; }

protected:
  void deleteItems() {
    for (Item *I = Newest.exchange(nullptr); I;)
      delete std::exchange(I, I->Older);
    for (std::atomic<Item *> &Root : Roots)
      Root.store(nullptr, std::memory_order_relaxed);
    Size = 0;
  }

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

/// A StaticRegistry that frees its items when it is destroyed.
template <typename T, unsigned RootBits = 2>
struct Registry : StaticRegistry<T, RootBits> {
  ~Registry() { clear(); }
  /// No other thread may be using it.
  void clear() { this->deleteItems(); }
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_REGISTRY_H
