//===- PhaseTimeJSON.h - Our stored format ----------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_FORMATS_PHASETIMEJSON_H
#define PHASETIME_LIB_IMPORT_FORMATS_PHASETIMEJSON_H

#include "Import/JSON/JSON.h"

namespace phasetime::importer {

/// Adds the profile in \p Root to \p In. An error names \p Place.
llvm::Error
addStoredProfile(JSONValue Root, const char *Place, Input &In,
                 const JSONParser::MemberPlaces *LongArrays = nullptr);

/// Reads a line of a unit log: a count of dropped units or else a unit, whose
/// phases it adds to \p Phases. Returns what is wrong with it, if anything.
std::string readLogLine(JSONValue Line, Figure &NumDropped, UnitRecord &Unit,
                        phasetime::detail::PhaseTable &Phases);

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_FORMATS_PHASETIMEJSON_H
