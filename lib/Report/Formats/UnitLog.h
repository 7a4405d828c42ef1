//===- UnitLog.h - A line of JSON for each unit -----------------*- C++ -*-===//
//
// docs/json.md describes the log. Each line stands alone, so any part of a log
// is a log too.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_FORMATS_UNITLOG_H
#define PHASETIME_LIB_REPORT_FORMATS_UNITLOG_H

#include "phasetime/Profile/Profile.h"

#include <functional>

namespace phasetime::detail {

struct PhaseName {
  std::string_view Name;
  std::string_view Group;
};

/// Appends the line for a finished unit, whose phases \p NameOf names.
void appendUnitLine(std::string &Out, const UnitRecord &Unit,
                    const std::function<PhaseName(PhaseIndex)> &NameOf);

/// Appends a line that stands for \p Count units whose own lines were dropped.
void appendDroppedLine(std::string &Out, uint64_t Count);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_FORMATS_UNITLOG_H
