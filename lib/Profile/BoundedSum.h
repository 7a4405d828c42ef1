//===- BoundedSum.h - Sums by name, in bounded memory -----------*- C++ -*-===//
//
// This is Space-Saving (Metwally, Agrawal and El Abbadi, 2005), with its
// evictions done in batches. The table is exact until it is full. It then cuts
// the half of its rows that can have had least, and remembers the most that any
// of those can have had. A name that comes later may have been one of them, so
// it starts with that much as its possible error.
//
// That error counts toward staying in the table, so a name that is heavy only
// in sum climbs above the cut. With room for 2k names, the error never exceeds
// 1/k of the total weight, and every name with more than that has a row.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_PROFILE_BOUNDEDSUM_H
#define PHASETIME_LIB_PROFILE_BOUNDEDSUM_H

#include "Profile/Fields.h"
#include "Profile/Hash.h"
#include "Profile/Sort.h"

#include <cstring>

namespace phasetime::detail {

/// The figures of a \p T without its names, in the order of the table \p
/// Fields.
template <typename T, typename Value, const auto &Fields> struct BareFigures {
  static constexpr size_t Size = std::size(Fields);

  static BareFigures of(const T &From) {
    BareFigures Bare;
    forEach([&](size_t I) { Bare.Values[I] = From.*Fields[I].Member; });
    return Bare;
  }
  void copyTo(T &To) const {
    forEach([&](size_t I) { To.*Fields[I].Member = Values[I]; });
  }
  void absorb(const BareFigures &More) {
    forEach([&](size_t I) { addInto(Values[I], More.Values[I]); });
  }
  const Value &operator[](Value T::*Member) const {
    size_t I = 0;
    while (I + 1 != Size && Fields[I].Member != Member)
      ++I;
    return Values[I];
  }

  Value Values[Size] = {};

private:
  /// GCC leaves a loop rolled at -O2, which slows each addition to a sum.
  template <size_t I = 0, typename Fn> static void forEach(Fn Visit) {
    Visit(I);
    if constexpr (I + 1 != Size)
      forEach<I + 1>(Visit);
  }
};

/// What cuts may have hidden of one name.
///
/// A sum can also take in lists that had been cut before. Each may hide up to
/// its own bound of every name that it lacks. Rather than visit all rows for
/// each list, the owner keeps the running total of those bounds, and a row
/// notes that total whenever a list has its name.
class CutError {
public:
  explicit CutError(uint64_t Missing) : Missing(Missing) {}

  /// Notes that a list has this name, with \p ItsMissing as its error. The
  /// list's bound took the running total from \p Before to \p After.
  void addListed(uint64_t ItsMissing, uint64_t Before, uint64_t After) {
    Missing = saturatingAdd(maxMissing(Before), ItsMissing);
    Accounted = After;
  }

  /// Returns the error, given the running total.
  uint64_t maxMissing(uint64_t ListBounds) const {
    return saturatingAdd(Missing, saturatingSub(ListBounds, Accounted));
  }

  /// Returns the most that a name with \p Weight can have had, beyond the
  /// running total.
  uint64_t excess(uint64_t Weight) const {
    return saturatingSub(saturatingAdd(Weight, Missing), Accounted);
  }

private:
  uint64_t Missing;
  uint64_t Accounted = 0;
};

/// Keeps a \p Value for each name. Value::weight() says how heavy one is, and
/// Value::absorb() takes in one that is cut. Finding a name allocates only when
/// the table grows or is cut, and if that throws, the table is still valid.
template <typename Value> class BoundedSum {
public:
  struct Row : Value {
    uint64_t excess() const { return Error.excess(Value::weight()); }

    CutError Error;
    /// Where the name lies in Names.
    uint32_t Offset, Size;
    uint32_t Hash;
  };

  /// The table is full when it has \p MaxRows, or names of \p MaxBytes.
  BoundedSum(uint32_t MaxRows, uint32_t MaxBytes)
      : MaxRows(MaxRows), MaxBytes(MaxBytes) {}

  /// Returns the row for \p Name, which is valid until the next call.
  Row &operator[](std::string_view Name) {
    auto Hash = uint32_t(hashText(Name));
    size_t Mask = Slots.size() - 1;
    if (!Slots.empty())
      for (size_t Slot = Hash & Mask; Slots[Slot]; Slot = (Slot + 1) & Mask)
        if (Row &R = Rows[Slots[Slot] - 1];
            R.Hash == Hash && isSameText(nameOf(R), Name))
          return R;
    return insert(Name, Hash);
  }

  const std::vector<Row> &rows() const { return Rows; }
  std::string_view nameOf(const Row &R) const {
    return {Names.data() + R.Offset, R.Size};
  }
  /// Returns the sum of the rows that were cut.
  const Value &rest() const { return Rest; }
  /// Returns the greatest excess() of a row that was cut, or 0 if none was.
  uint64_t maxCut() const { return MaxCut; }

private:
  [[gnu::noinline]] Row &insert(std::string_view Name, uint32_t Hash) {
    if (Rows.size() == MaxRows || Names.size() > MaxBytes)
      cutLighterHalf();
    if (2 * Rows.size() >= Slots.size()) {
      Slots.resize(std::max<size_t>(64, 2 * Slots.size()));
      reindex();
    }
    auto Offset = uint32_t(Names.size());
    Names += Name;
    Rows.push_back({{}, CutError(MaxCut), Offset, uint32_t(Name.size()), Hash});
    index(Rows.size() - 1);
    return Rows.back();
  }

  void cutLighterHalf() {
    std::vector<uint64_t> Excesses(Rows.size());
    for (size_t I = 0; I != Rows.size(); ++I)
      Excesses[I] = Rows[I].excess();
    uint64_t Median = lowerMedian(std::move(Excesses));
    MaxCut = std::max({MaxCut, Median, uint64_t(1)});

    uint32_t NumKept = 0, End = 0;
    for (Row &R : Rows) {
      if (R.excess() <= Median) {
        Rest.absorb(R);
        continue;
      }
      std::memmove(Names.data() + End, Names.data() + R.Offset, R.Size);
      R.Offset = End;
      End += R.Size;
      std::swap(Rows[NumKept++], R);
    }
    Rows.erase(Rows.begin() + NumKept, Rows.end());
    Names.resize(End);
    reindex();
  }

  void index(size_t Position) {
    size_t Mask = Slots.size() - 1, Slot = Rows[Position].Hash & Mask;
    while (Slots[Slot])
      Slot = (Slot + 1) & Mask;
    Slots[Slot] = uint32_t(Position + 1);
  }

  void reindex() {
    std::fill(Slots.begin(), Slots.end(), 0);
    for (size_t I = 0; I != Rows.size(); ++I)
      index(I);
  }

  uint32_t MaxRows, MaxBytes;
  std::vector<Row> Rows;
  std::string Names;
  /// An open-addressed index: 0, or one more than a position in Rows.
  std::vector<uint32_t> Slots;
  Value Rest;
  uint64_t MaxCut = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_BOUNDEDSUM_H
