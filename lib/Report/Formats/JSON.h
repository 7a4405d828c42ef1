//===- JSON.h - The stored formats ------------------------------*- C++ -*-===//
//
// docs/formats.md describes the profile and the unit log. Each line of a log
// stands alone, so any part of a log is a log too.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_FORMATS_JSON_H
#define PHASETIME_LIB_REPORT_FORMATS_JSON_H

#include "Report/JSONWriter.h"

#include <functional>

namespace phasetime::detail {

/// Writes \p P as one object.
void writeStoredProfile(JSONWriter &J, const Profile &P);

struct PhaseName {
  std::string_view Name;
  std::string_view Group;
};

/// Appends the log's line for a finished unit, whose phases \p NameOf names.
void appendUnitLine(std::string &Out, const UnitRecord &Unit,
                    const std::function<PhaseName(PhaseIndex)> &NameOf);

/// Appends a line that stands for \p Count units whose own lines were dropped.
void appendDroppedLine(std::string &Out, uint64_t Count);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_FORMATS_JSON_H
