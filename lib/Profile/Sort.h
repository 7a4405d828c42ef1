//===- Sort.h - Sorting in little code --------------------------*- C++ -*-===//
//
// Each use of std::sort adds kilobytes to a host's program. These share one,
// and move each element once.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_PROFILE_SORT_H
#define PHASETIME_LIB_PROFILE_SORT_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace phasetime::detail {

/// Refers to a function that says whether one position comes before another. It
/// adds far less code for each function than std::function does.
class PositionLess {
public:
  template <typename Fn>
  PositionLess(const Fn &Less)
      : Callee(&Less), Call([](const void *Callee, uint32_t A, uint32_t B) {
          return bool((*static_cast<const Fn *>(Callee))(A, B));
        }) {}

  bool operator()(uint32_t A, uint32_t B) const { return Call(Callee, A, B); }

private:
  const void *Callee;
  bool (*Call)(const void *Callee, uint32_t A, uint32_t B);
};

/// Returns the numbers below \p Size, in the order that \p Less gives. Ties
/// stay in rising order.
std::vector<uint32_t> sortedOrder(size_t Size, PositionLess Less);

/// Returns the positions in \p Keys, least key first. \p Less orders those with
/// equal keys. This is much quicker where few keys are equal.
std::vector<uint32_t> sortedOrder(const std::vector<uint64_t> &Keys,
                                  PositionLess Less);

/// \p Values must not be empty.
template <typename T> T lowerMedian(std::vector<T> Values) {
  auto Middle = Values.begin() + ptrdiff_t((Values.size() - 1) / 2);
  std::nth_element(Values.begin(), Middle, Values.end());
  return *Middle;
}

/// Gives each place in \p List the element from its \p Source, without a copy
/// of the list.
template <typename T>
void permute(std::vector<T> &List, std::vector<uint32_t> Source) {
  for (uint32_t First = 0; First != List.size(); ++First) {
    if (Source[First] == First)
      continue;
    T Displaced = std::move(List[First]);
    uint32_t To = First;
    for (; Source[To] != First; To = std::exchange(Source[To], To))
      List[To] = std::move(List[Source[To]]);
    List[To] = std::move(Displaced);
    Source[To] = To;
  }
}

/// Sorts \p List stably, and keeps at most \p Limit elements.
template <typename T, typename Fn>
void sortBy(std::vector<T> &List, Fn Less, size_t Limit = SIZE_MAX) {
  if (List.size() > 1)
    permute(List, sortedOrder(List.size(), [&](uint32_t A, uint32_t B) {
              return Less(List[A], List[B]);
            }));
  while (List.size() > Limit)
    List.pop_back();
}

/// Returns the element that keepIfFirst() holds an item against, if any.
template <typename T> const T *barOf(const std::vector<T> &List, size_t Limit) {
  return List.size() > Limit ? &List[Limit - 1] : nullptr;
}

/// Adds \p Item to \p List, unless it cannot be among the first \p Limit. The
/// list is sorted and cut only now and then, so it may have twice as many.
template <typename T, typename U, typename Fn>
void keepIfFirst(std::vector<T> &List, U &&Item, Fn Less, size_t Limit) {
  if (const T *Bar = barOf(List, Limit); Bar && !Less(Item, *Bar))
    return;
  List.push_back(std::forward<U>(Item));
  // The one extra element shows that the list has been sorted.
  if (List.size() == Limit + 1 || List.size() > 2 * Limit)
    sortBy(List, Less, Limit + 1);
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_SORT_H
