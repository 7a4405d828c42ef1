//===- Names.h - The names of phases and counters ---------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_NAMES_H
#define PHASETIME_LIB_RECORD_NAMES_H

#include "phasetime/Record/Phase.h"

namespace phasetime::detail {

/// Stands for a name and group. 0 stands for none.
using NameId = uint32_t;

/// The process's table of names. It owns copies of them and never frees one, so
/// a name outlives the shared object that gave it. Reading takes no lock.
class Names {
public:
  struct Entry {
    Phase Descriptor;
    /// Both end in a null.
    std::string_view Name;
    std::string_view Group;
    size_t Hash;
    /// For a counter; null until one with this name is used.
    mutable std::atomic<const char *> Description;
  };

  /// Stands for every name that did not fit.
  static constexpr NameId Overflow = 1;

  static const Entry &intern(std::string_view Name, std::string_view Group);

  /// Returns the id of \p P, or 0 if it has not been used yet.
  static NameId peek(const Phase &P) {
    return P.Id.load(std::memory_order_relaxed);
  }
  static NameId idOf(const Phase &P) {
    NameId Id = P.Id.load(std::memory_order_acquire);
    return Id ? Id : assignId(P);
  }

  /// Safe in a signal handler.
  static const Entry &entry(NameId Id);

  /// Keeps a copy of \p Description, unless the entry already has one.
  static void describe(NameId Id, const char *Description);

private:
  static NameId assignId(const Phase &P);
  static const Entry &insert(std::string_view Name, std::string_view Group,
                             size_t Hash);
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_NAMES_H
