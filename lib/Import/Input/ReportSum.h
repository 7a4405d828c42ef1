//===- ReportSum.h - One report, or the sum of several ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_REPORTSUM_H
#define PHASETIME_LIB_IMPORT_INPUT_REPORTSUM_H

#include "Profile/Merger.h"

#include <utility>

namespace phasetime::importer {

/// Merges profiles, but leaves a single one whole, with what a merge drops.
class ReportSum {
public:
  void add(Profile P) {
    if (++Size == 1) {
      First = std::move(P);
      return;
    }
    if (Size == 2)
      Sum.add(std::exchange(First, {}));
    Sum.add(P);
  }

  size_t size() const { return Size; }

  Profile finish() && {
    return Size == 1 ? std::move(First) : std::move(Sum).finish();
  }

private:
  size_t Size = 0;
  Profile First;
  detail::Merger Sum;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_REPORTSUM_H
