//===- Names.h - The names of phases and counters ---------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_NAMES_H
#define PHASETIME_LIB_RECORD_NAMES_H

#include "phasetime/Record/Phase.h"

#include <string>
#include <vector>

namespace phasetime::detail {

/// Stands for a name and group. 0 stands for none.
using NameId = uint32_t;

/// The process's table of names. It owns copies of them and never frees one, so
/// a name outlives the shared object that gave it. It takes no lock.
class Names {
public:
  struct Entry {
    Phase Descriptor{""};
    std::string_view Name;
    std::string_view Group;
    /// For a counter or a gauge; null until one with this name is used.
    mutable std::atomic<const std::string *> Description{nullptr};
  };

  /// Stands for every name that did not fit.
  static constexpr NameId Overflow = 1;
  /// The name of the leaves that take what a full tree has no room for.
  static constexpr NameId Deeper = 2;

  static const Entry &intern(std::string_view Name,
                             std::string_view Group = {});

  /// Returns the id of \p P, or 0 if it has not been used yet.
  static NameId peek(const Phase &P) {
    return P.Id.load(std::memory_order_relaxed);
  }
  static NameId idOf(const Phase &P) {
    NameId Id = P.Id.load(std::memory_order_acquire);
    return Id ? Id : assignId(P);
  }

  /// Sets what verdictOn() returns.
  static void setVerdict(const Phase &P, uint32_t Verdict) {
    P.Verdict.store(Verdict, std::memory_order_relaxed);
  }

  /// Safe in a signal handler.
  static const Entry &entry(NameId Id);

  /// Keeps a copy of \p Description, unless the entry already has one.
  static void describe(NameId Id, const char *Description);

  /// Appends to \p List a counter or a gauge that is named by \p Id.
  template <typename T> static T &addLabelled(std::vector<T> &List, NameId Id) {
    const Entry &Label = entry(Id);
    T &New = List.emplace_back();
    New.Name = Label.Name;
    New.Group = Label.Group;
    if (const std::string *Description = Label.Description)
      New.Description = *Description;
    return New;
  }

private:
  static NameId assignId(const Phase &P);
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_NAMES_H
