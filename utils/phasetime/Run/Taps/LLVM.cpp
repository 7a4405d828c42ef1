//===- LLVM.cpp - The plugin in every clang, and the preload --------------===//
//
// Neither writes to its host's standard error. Each leaves what it has to say
// in $PHASETIME_NOTES, a sentence to a file.
//
//===----------------------------------------------------------------------===//

#include "Console.h"

#include "Profile/Words.h"
#include "Run/Tap.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
namespace fs = sys::fs;
namespace path = sys::path;

/// Returns an absolute path to \p Plugin that has none of the characters at
/// which clang and the dynamic linker split their variables, or that clang
/// quotes.
static Expected<std::string> unsplittablePath(StringRef Plugin,
                                              const Workspace &Space) {
  SmallString<128> Real;
  if (std::error_code Failure = fs::real_path(Plugin, Real))
    return importer::errorAt(Plugin, Failure.message());
  if (!fs::is_regular_file(Real))
    return makeError(Plugin + ": not a file; name PhaseTimePlugin.so");
  auto WouldSplit = [](StringRef Path) {
    return Path.find_first_of(" :\\") != StringRef::npos;
  };
  if (!WouldSplit(Real))
    return Real.str().str();

  // The link is to the folder, since the plugin's other parts are there.
  std::string Link = Space.path("plugin");
  std::string Linked = Link + "/" + path::filename(Real).str();
  if (WouldSplit(Linked) ||
      (!fs::exists(Link) && fs::create_link(path::parent_path(Real), Link)))
    return makeError("clang cannot load " + Real +
                     ", whose path has a space, a colon or a backslash; set "
                     "TMPDIR to a folder that has none");
  return Linked;
}

/// Says why a clang that was given arguments to time it has failed.
static void watchForRefusals(Collector &C) {
  std::string &Unloaded = C.watchFor("unable to load plugin");
  std::string &Refused =
      C.watchFor("unsupported option '--start-no-unused-arguments'");
  C.AtEnd.emplace_back([&]() -> Error {
    if (StringRef(Unloaded).contains("PhaseTime"))
      C.explain("a clang could not load the plugin, as when it is statically "
                "linked; give --time-trace to use clang's own trace");
    if (!Refused.empty())
      C.explain("a clang before 14 refused the arguments that would time it; "
                "give --plugin=none");
    return Error::success();
  });
}

Error tool::tapLLVM(Collector &C) {
  watchForRefusals(C);
  std::string Plugin =
      C.Options.Plugin.empty() ? findLibrary(PluginName) : C.Options.Plugin;
  if (Plugin.empty())
    explainIfUntimed(C, "PhaseTimePlugin.so is not installed, so no clang was "
                        "timed; name it with --plugin");
  if (Plugin.empty() || Plugin == "none")
    return Error::success();

  std::string Path, NotesFolder;
  if (Error E = unsplittablePath(Plugin, C.Space).moveInto(Path))
    return E;
  if (Error E = C.makeFolder("notes").moveInto(NotesFolder))
    return E;
  C.set(phasetime::detail::NotesVariable, NotesFolder);
  C.AtEnd.emplace_back([&C, NotesFolder]() -> Error {
    for (const std::string &File : listFolder(NotesFolder))
      if (std::string Note = readIfPresent(File).value_or(""); !Note.empty())
        C.explain(Note);
    return Error::success();
  });

  if (!C.Options.TimeTrace) {
    // Unlike -fplugin, clang-cl takes this too.
    std::string Old =
        addClangArguments(C, {"-Xclang", "-load", "-Xclang", Path});
    if (!Old.empty())
      explainIfUntimed(
          C,
          "the plugin cannot time a clang before 14, such as " + Old +
              "; if the command uses only later ones, give --plugin=" + Plugin);
  }
  C.Reviews.emplace_back([&C, Plugin](const TimedWork &Timed) {
    if (Timed.HasBitcode && !Timed.HasCodeGenOutsideClang)
      C.Warn("clang generated no machine code for some files; under -flto the "
             "linker does, so link with -fuse-ld=lld -Wl,--load-pass-plugin=" +
             Plugin + " to time it");
  });

  std::string Preload =
      (path::parent_path(Path) + "/PhaseTimePreload.so").str();
  if (!wantsJit(C, {"julia", "lli", "postgres"}))
    return Error::success();
  if (fs::exists(Preload)) {
    C.append("LD_PRELOAD", Preload, ':');
    // Or else a program that was built with GCC's sanitizer refuses to start.
    C.append("ASAN_OPTIONS", "verify_asan_link_order=0", ':');
  } else {
    C.explain(Preload + " is not installed, so no JIT that uses LLVM is timed");
  }
  return Error::success();
}
