//===- Inputs.h - Reading the reports that a user names ---------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_COMMANDS_INPUTS_H
#define PHASETIME_UTILS_PHASETIME_COMMANDS_INPUTS_H

#include "Import/Import.h"

namespace phasetime::tool {

/// Does what importer::mergeInputs() does, with warnings and progress on
/// standard error. No operand means standard input, unless that is a terminal.
llvm::Expected<Profile> readInputs(llvm::ArrayRef<std::string> Operands,
                                   importer::InputOptions Options = {});

/// Serves as InputOptions::Progress.
void showReadingProgress(size_t Done, size_t Total);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_COMMANDS_INPUTS_H
