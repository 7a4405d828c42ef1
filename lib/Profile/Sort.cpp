//===- Sort.cpp - Sorting in little code ----------------------------------===//

#include "Profile/Sort.h"

#include <algorithm>
#include <numeric>

std::vector<uint32_t> phasetime::detail::sortedOrder(
    size_t Size, const std::function<bool(uint32_t, uint32_t)> &Less) {
  std::vector<uint32_t> Order(Size);
  std::iota(Order.begin(), Order.end(), 0);
  std::sort(Order.begin(), Order.end(), [&](uint32_t A, uint32_t B) {
    return A < B ? !Less(B, A) : Less(A, B);
  });
  return Order;
}
