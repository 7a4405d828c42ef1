//===- Diagnostics.h - Warnings and errors ----------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_DIAGNOSTICS_H
#define PHASETIME_LIB_DRIVER_DIAGNOSTICS_H

#include <string_view>

namespace phasetime::detail {

/// Ignores failure, since there is nowhere left to report it. Allocates
/// nothing.
void writeToStandardError(std::string_view Text);

/// Writes "phasetime: Severity: Line" to standard error, for each of \p Lines.
void printDiagnostic(std::string_view Severity, std::string_view Lines);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_DIAGNOSTICS_H
