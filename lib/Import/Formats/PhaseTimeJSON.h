//===- PhaseTimeJSON.h - Our stored format ----------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_FORMATS_PHASETIMEJSON_H
#define PHASETIME_LIB_IMPORT_FORMATS_PHASETIMEJSON_H

#include "Import/JSON/JSONFields.h"

namespace phasetime::importer {

/// Reads the profile in \p Root. An error names \p Place, a position in \p In.
llvm::Expected<Profile> readStoredProfile(JSONValue Root, const char *Place,
                                          Input &In);

/// Reads the members of a unit's object, except its phases.
void readUnitMembers(JSONFields &J, UnitRecord &Unit);

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_FORMATS_PHASETIMEJSON_H
