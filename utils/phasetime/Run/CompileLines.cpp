//===- CompileLines.cpp - Lines that tell of a compile --------------------===//

#include "Run/CompileLines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
namespace path = sys::path;

static bool isOneOf(StringRef Word, std::initializer_list<StringRef> Words) {
  return is_contained(Words, Word);
}

static bool isSource(StringRef Path) {
  return isOneOf(path::extension(Path), {".c", ".cc", ".cpp", ".cxx", ".c++",
                                         ".C", ".cppm", ".m", ".mm"});
}

bool tool::isCompilerOutput(StringRef Path) {
  return isOneOf(path::extension(Path),
                 {".o", ".obj", ".lo", ".gch", ".pch"}) &&
         !isOneOf(path::extension(path::stem(Path)), {".s", ".S", ".asm"});
}

/// Returns whether \p Word is like "cc" or "/bin/aarch64-linux-gnu-g++-12".
static bool isCompiler(StringRef Word) {
  StringRef Name = path::filename(Word).rtrim("0123456789.-");
  return isOneOf(Name.substr(Name.rfind('-') + 1),
                 {"cc", "c++", "gcc", "g++", "clang", "clang++"});
}

/// Returns the sources that the shell commands in \p Line compile.
static std::vector<std::string> sourcesOfCommands(StringRef Line) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  std::vector<std::string> Sources;
  SmallVector<StringRef> Commands;
  SplitString(Line, Commands, ";&|\n");
  for (StringRef Command : Commands) {
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Command, Saver, Words);
    auto Arguments = make_range(find_if(Words, isCompiler), Words.end());
    if (none_of(Arguments, [](StringRef Word) {
          return isOneOf(Word, {"-E", "-M", "-MM"});
        }))
      copy_if(Arguments, std::back_inserter(Sources), isSource);
  }
  return Sources;
}

/// Returns the object file that \p Line describes the making of, if any.
static StringRef describedObject(StringRef Line) {
  if (!isCompilerOutput(Line))
    return "";
  // CMake and Meson.
  if (Line.contains("Building ") || Line.contains("Compiling "))
    return Line.split(" object ").second;
  // Automake, Kbuild and GN, perhaps after ninja's "[1/2]".
  if (Line.front() == '[')
    Line = Line.split("] ").second;
  auto [Tool, Object] = Line.split(' ');
  return isOneOf(Tool, {"CC", "CXX"}) ? Object.ltrim() : "";
}

/// Returns as much of a source's path as that of its object tells. CMake makes
/// lib/CMakeFiles/name.dir/src/a.cpp.o of lib/src/a.cpp.
static std::string sourceOfObject(StringRef Object) {
  if (!isSource(path::stem(Object)))
    return Object.str();
  Object = Object.rsplit('.').first;
  auto [Target, InTarget] = Object.split(".dir/");
  // On a terminal, ninja leaves out the middle of a long line.
  if (size_t Gap = Object.find("..."); Gap != StringRef::npos)
    return (Gap < Target.size() && !InTarget.empty()
                ? ".../" + InTarget.str()
                : Object.substr(Gap).str());
  if (InTarget.empty())
    return Object.str();
  return (Target.split("CMakeFiles/").first + InTarget).str();
}

void CompileList::read(StringRef Line) {
  Line = Line.trim();
  if (StringRef Object = describedObject(Line); !Object.empty()) {
    if (Object != DescribedObject)
      Sources.push_back(sourceOfObject(Object));
    DescribedObject = Object.str();
    return;
  }
  // Most lines are neither, and a diagnostic may quote a command.
  if (!(Line.contains(".c") || Line.contains(".C") || Line.contains(".m")) ||
      Line.contains("error: ") || Line.contains("warning: "))
    return;
  std::vector<std::string> Found = sourcesOfCommands(Line);
  if (Found.empty())
    return;
  // A verbose build, or a failed step, prints the command after describing it.
  if (!DescribedObject.empty() &&
      Line.contains(path::filename(DescribedObject)))
    Sources.pop_back();
  DescribedObject.clear();
  append_range(Sources, Found);
}
