//===- SlowForSize.h - Units that were slow for their size ------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_SLOWFORSIZE_H
#define PHASETIME_LIB_PROFILE_SLOWFORSIZE_H

#include "phasetime/Profile/Profile.h"

#include <random>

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

/// Finds Profile::SlowForSize in a stream of units, in bounded memory. It fits
/// the usual cost of a kind to a random sample of its units, and holds on to
/// those that were furthest above the fit so far. A short stream loses nothing.
class SlowForSizeFinder {
public:
  static constexpr size_t MaxSample = 8192;
  static constexpr size_t MaxCandidates = 2048;

  /// A unit counts toward the usual cost whatever \p MayBeListed is.
  void add(const UnitRecord &Unit, bool MayBeListed);
  std::vector<UnitRecord> finish() &&;

private:
  struct OneKind {
    void refit();
    /// Orders the candidates: how far a unit is above twice the usual time.
    double lead(const UnitRecord &Unit) const;

    std::vector<SizeAndTime> Sample;
    uint64_t NumSeen = 0, NumFitted = 0;
    std::optional<UsualCost> Usual;
  };

  std::map<std::string, OneKind> Kinds;
  std::vector<UnitRecord> Candidates;

  /// It has a fixed seed, so that a log always gives the same report.
  std::mt19937_64 Random;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_SLOWFORSIZE_H
