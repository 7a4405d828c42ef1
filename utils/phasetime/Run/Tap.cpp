//===- Tap.cpp - What all taps share --------------------------------------===//

#include "Run/Tap.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

std::string phasetime::tool::findLibrary(StringRef Name) {
  static char InThisProgram;
  std::string Tool = sys::fs::getMainExecutable("phasetime", &InThisProgram);
  // A build folder always has lib/.
  for (const char *Folder : {PHASETIME_LIBRARY_FOLDER, "../lib"}) {
    SmallString<128> Path(sys::path::parent_path(Tool));
    sys::path::append(Path, Folder, Name);
    if (sys::fs::exists(Path))
      return Path.str().str();
  }
  return "";
}
