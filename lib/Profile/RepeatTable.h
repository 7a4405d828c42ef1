//===- RepeatTable.h - Counting units by name -------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_REPEATTABLE_H
#define PHASETIME_LIB_PROFILE_REPEATTABLE_H

#include "Profile/BoundedSum.h"

namespace phasetime::detail {

/// A unit that was given up before any work on it repeats nothing.
inline bool wasAttempted(Outcome Result, uint64_t Ns) {
  return Ns || Result != Outcome::Abandoned;
}

/// Returns Profile::MaxUnlistedRepeats or, if \p P lacks that, the most that
/// its other figures allow.
uint64_t maxUnlistedRepeats(const Profile &P);

/// Finds the names that most units had, in bounded memory.
class RepeatTable {
public:
  static constexpr uint32_t MaxNames = 1 << 15;
  static constexpr uint32_t MaxNameBytes = 2 << 20;

  RepeatTable() : RepeatTable(MaxNames, MaxNameBytes) {}
  RepeatTable(uint32_t MaxRows, uint32_t MaxBytes) : Names(MaxRows, MaxBytes) {}

  void add(std::string_view Name, std::string_view Kind, uint64_t Ns);
  void add(const RepeatTable &Other);
  void add(const Profile &P);

  /// Sets Profile::RepeatedUnits, with at most \p Limit names, and its marks.
  void writeTo(Profile &P, size_t Limit = Profile::MaxSlowest) const;

private:
  using RepeatFigures = BareFigures<RepeatedUnit, uint64_t, RepeatFields>;
  struct Sums : RepeatFigures {
    uint64_t weight() const { return (*this)[&RepeatedUnit::Count]; }
    void absorb(const Sums &More);

    /// A bit for each element of Kinds.
    uint64_t KindBits = 0;
  };

  uint64_t bitOf(std::string_view Kind);
  /// Adds a row of a list whose bound is not yet part of ListBounds.
  void addListed(std::string_view Name, const Sums &More, uint64_t MaxMissing,
                 uint64_t Bound);

  BoundedSum<Sums> Names;
  std::vector<std::string> Kinds;
  /// The running total of the bounds of the lists that were added.
  uint64_t ListBounds = 0;
  /// Whether any of those lists came from a table that had been cut.
  bool HadFullTable = false;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_REPEATTABLE_H
