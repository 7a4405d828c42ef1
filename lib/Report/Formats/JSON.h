//===- JSON.h - The stored format -------------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_FORMATS_JSON_H
#define PHASETIME_LIB_REPORT_FORMATS_JSON_H

#include "Report/JSONWriter.h"

namespace phasetime::detail {

/// Writes \p P as one object, as docs/json.md describes it.
void writeStoredProfile(JSONWriter &J, const Profile &P);

/// Writes the members of a unit's object, except its phases.
void writeUnitMembers(JSONWriter &J, const UnitRecord &Unit);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_FORMATS_JSON_H
