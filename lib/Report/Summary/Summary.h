//===- Summary.h - What matters most in a profile ---------------*- C++ -*-===//
//
// The summary format prints this on one screen, and the HTML page opens on it.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_SUMMARY_SUMMARY_H
#define PHASETIME_LIB_REPORT_SUMMARY_SUMMARY_H

#include "Report/Tables/Table.h"

namespace phasetime::detail {

struct Summary {
  /// The total and what it covers, a JIT's answers, and whatever qualifies the
  /// figures. Each sentence starts with a word and a colon, as a note does.
  std::vector<std::string> Facts;
  /// The leading things of each kind, which Table::NameTitle names. None is
  /// empty. Its columns are a time with its share, and then a count or a tier;
  /// either may be missing.
  std::vector<Table> Lists;
  /// Whether its units were taken for the compiles of a JIT.
  bool IsOfJIT = false;
  /// When a JIT's warm-up ended, if it did.
  Figure WarmUpEndNs;
};

/// Returns the summary of \p P, with at most \p MaxRows in each list.
Summary summarize(const Profile &P, const ReportOptions &Options,
                  size_t MaxRows);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_SUMMARY_SUMMARY_H
