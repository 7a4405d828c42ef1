//===- Plugin.h - Having every clang load the plugin ------------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_PLUGIN_H
#define PHASETIME_UTILS_PHASETIME_RUN_PLUGIN_H

#include "Process/Workspace.h"

namespace phasetime::tool {

/// Returns the plugin that was built or installed with this program, or an
/// empty string if there is none.
std::string findPlugin();

/// Sets the environment of \p Child so that each clang that it starts, however
/// indirectly, loads the plugin at \p Path for as long as \p Space exists.
llvm::Error loadPluginInClang(llvm::StringRef Path, const Workspace &Space,
                              ChildOptions &Child);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_PLUGIN_H
