//===- Sort.cpp - Sorting in little code ----------------------------------===//

#include "Profile/Sort.h"

#include <algorithm>
#include <numeric>

using namespace phasetime;

std::vector<uint32_t> detail::sortedOrder(const std::vector<uint64_t> &Keys,
                                          PositionLess Less) {
  std::vector<uint32_t> Order(Keys.size());
  std::iota(Order.begin(), Order.end(), 0);
  std::sort(Order.begin(), Order.end(),
            [Key = Keys.data(), Less](uint32_t A, uint32_t B) {
              if (Key[A] != Key[B])
                return Key[A] < Key[B];
              return A < B ? !Less(B, A) : Less(A, B);
            });
  return Order;
}

std::vector<uint32_t> detail::sortedOrder(size_t Size, PositionLess Less) {
  return sortedOrder(std::vector<uint64_t>(Size), Less);
}
