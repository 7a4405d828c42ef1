//===- SubjectTable.h - Bounded sums by kind and name -----------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_SUBJECTS_SUBJECTTABLE_H
#define PHASETIME_LIB_RECORD_SUBJECTS_SUBJECTTABLE_H

#include "phasetime/Profile/Profile.h"

#include <unordered_map>

namespace phasetime::detail {

/// Sums subjects in bounded memory. When a kind has too many names, the faster
/// half moves to the row for the rest; one that comes back starts from zero.
class SubjectTable {
public:
  static constexpr size_t MaxNames = 2000;
  /// Further kinds are summed as one.
  static constexpr size_t MaxKinds = 64;
  /// Bytes in a kind or a name. A longer one is cut.
  static constexpr size_t MaxLength = 4096;

  struct Sums {
    uint64_t Count = 0;
    uint64_t SelfNs = 0;
    uint64_t InclusiveNs = 0;

    void add(const Sums &More) {
      Count += More.Count;
      SelfNs += More.SelfNs;
      InclusiveNs += More.InclusiveNs;
    }
  };

  /// An empty \p Name stands for the rest of the kind.
  void add(std::string_view Kind, std::string_view Name, const Sums &More);
  void appendTo(std::vector<SubjectTotals> &Rows) const;
  void clear() { Kinds.clear(); }

private:
  struct OneKind {
    std::string Name;
    std::unordered_map<std::string, Sums> Named;
    Sums Rest;
  };

  OneKind &findKind(std::string_view Name);
  static void dropFasterHalf(OneKind &Full);

  std::vector<OneKind> Kinds;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_SUBJECTS_SUBJECTTABLE_H
