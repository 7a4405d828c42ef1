//===- RepeatTable.h - Counting units by name -------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_REPEATTABLE_H
#define PHASETIME_LIB_PROFILE_REPEATTABLE_H

#include "phasetime/Profile/Profile.h"

namespace phasetime::detail {

/// A unit that was given up before any work on it repeats nothing.
inline bool wasAttempted(Outcome Result, uint64_t Ns) {
  return Ns || Result != Outcome::Abandoned;
}

/// Finds the names that most units had, in bounded memory. It is exact until
/// it is full; then it forgets the rarest names. Adding a unit allocates only
/// when the table grows, and if that throws, the table is unchanged.
class RepeatTable {
public:
  static constexpr size_t MaxNames = 1 << 15;
  static constexpr size_t MaxNameBytes = 2 << 20;

  void add(std::string_view Name, std::string_view Kind, uint64_t Ns);
  void add(const RepeatTable &Other);

  /// Sets Profile::RepeatedUnits and its mark.
  void writeTo(Profile &P) const;

private:
  struct Entry {
    uint64_t Count;
    uint64_t TotalNs;
    /// Where the name lies in Names.
    uint32_t Offset, Size;
    uint32_t Hash;
    /// A bit for each element of Kinds.
    uint32_t KindBits;
  };

  std::string_view nameOf(const Entry &E) const {
    return {Names.data() + E.Offset, E.Size};
  }
  uint32_t bitOf(std::string_view Kind);
  Entry &entryOf(std::string_view Name);
  void forgetRarest();
  void fillSlots();

  std::vector<Entry> Entries;
  std::string Names;
  /// An open-addressed index: 0, or one more than a position in Entries.
  std::vector<uint16_t> Slots;
  std::vector<std::string> Kinds;
  bool HasForgotten = false;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_REPEATTABLE_H
