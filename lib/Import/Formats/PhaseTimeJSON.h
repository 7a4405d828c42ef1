//===- PhaseTimeJSON.h - Our stored format ----------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_FORMATS_PHASETIMEJSON_H
#define PHASETIME_LIB_IMPORT_FORMATS_PHASETIMEJSON_H

#include "Import/JSON/JSONFields.h"
#include "Profile/Builder.h"

namespace phasetime::importer {

/// Reads the profile in \p Root. An error names \p Place, a position in \p In.
llvm::Expected<Profile> readStoredProfile(JSONValue Root, const char *Place,
                                          Input &In);

/// Reads a line of a unit log, and adds the phases that it names to \p Phases.
void readLoggedUnit(JSONFields &J, UnitRecord &Unit,
                    phasetime::detail::PhaseTable &Phases);

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_FORMATS_PHASETIMEJSON_H
