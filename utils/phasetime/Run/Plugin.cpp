//===- Plugin.cpp - Having every clang load the plugin --------------------===//

#include "Run/Plugin.h"
#include "Console.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstdlib>

using namespace llvm;
using namespace phasetime;
namespace fs = sys::fs;
namespace path = sys::path;

std::string tool::findPlugin() {
  static char InThisProgram;
  std::string Tool = fs::getMainExecutable("phasetime", &InThisProgram);
  // A build folder always has lib/.
  for (const char *Folder : {PHASETIME_PLUGIN_FOLDER, "../lib"}) {
    SmallString<128> Path(path::parent_path(Tool));
    path::append(Path, Folder, "PhaseTimePlugin.so");
    if (fs::exists(Path))
      return Path.str().str();
  }
  return "";
}

Error tool::loadPluginInClang(StringRef Path, const Workspace &Space,
                              ChildOptions &Child) {
  SmallString<128> Real;
  if (std::error_code Failure = fs::real_path(Path, Real))
    return makeError(Path + ": " + Failure.message());
  if (!fs::is_regular_file(Real))
    return makeError(Path + ": not a file; name PhaseTimePlugin.so");

  // Clang splits the variable at every space. The link is to the folder, since
  // the plugin looks for its other parts there.
  std::string Plugin = Real.str().str();
  if (Real.str().contains(' ')) {
    std::string Link = Space.path("plugin");
    Plugin = Link + "/" + path::filename(Real).str();
    if (StringRef(Plugin).contains(' ') ||
        fs::create_link(path::parent_path(Real), Link))
      return makeError("clang cannot load " + Real + ", whose path has a " +
                       "space; set TMPDIR to a folder that has none");
  }

  // A leading '#' keeps clang from printing the edits, and '^' prepends.
  // Only clang-cl has the warning, which would fail its builds under /WX.
  constexpr const char *Variable = "CCC_OVERRIDE_OPTIONS";
  const char *UserEdits = std::getenv(Variable);
  std::string Edits = UserEdits && *UserEdits ? UserEdits : "#";
  Child.Environment[Variable] =
      Edits + " ^-Wno-unknown-argument ^-fplugin=" + Plugin;
  return Error::success();
}
