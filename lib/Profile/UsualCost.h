//===- UsualCost.h - What a unit of some size usually takes -----*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_USUALCOST_H
#define PHASETIME_LIB_PROFILE_USUALCOST_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace phasetime::detail {

struct SizeAndTime {
  uint64_t Size;
  uint64_t Ns;
};

/// A fixed cost plus a cost for each unit of size, fitted through medians so
/// that a few very slow units do not move it.
class UsualCost {
public:
  /// Fewer units than this tell too little to call any of them slow.
  static constexpr size_t MinUnits = 5;

  /// \p Units must not be empty.
  explicit UsualCost(std::vector<SizeAndTime> Units);

  uint64_t ns(uint64_t Size) const;

private:
  double FixedNs = 0;
  double NsPerSize = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_USUALCOST_H
