//===- CommandLine.h - Keeping our arguments out of objects -----*- C++ -*-===//
//
// `phasetime run` adds arguments that load the plugin, and names them in
// PHASETIME_ADDED_ARGUMENTS. Flags such as -grecord-command-line would store
// them in the object, which a compiler cache then serves to plain builds.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_ADAPTERS_CLANG_COMMANDLINE_H
#define PHASETIME_LIB_ADAPTERS_CLANG_COMMANDLINE_H

namespace clang {
class CodeGenOptions;
} // namespace clang
namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace phasetime::detail {

/// Takes the added arguments out of \p Options. Returns whether clang may have
/// copied them from there, to put them in the module.
bool eraseAddedArguments(clang::CodeGenOptions &Options);

/// Takes them out of the module, before the first pass that runs on it.
void eraseAddedArguments(llvm::PassInstrumentationCallbacks &Callbacks);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_CLANG_COMMANDLINE_H
