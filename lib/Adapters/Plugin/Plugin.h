//===- Plugin.h - The plugin, in a host of its own version ------*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_PLUGIN_PLUGIN_H
#define PHASETIME_LIB_ADAPTERS_PLUGIN_PLUGIN_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace phasetime::detail {

/// Adds the flags, and hooks the code generator and clang's front end.
void installPlugin();

/// Times the pipeline of \p Builder, if the flags ask for that. Under ThinLTO,
/// several threads call it at once.
void attachPlugin(llvm::PassBuilder &Builder);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_PLUGIN_PLUGIN_H
