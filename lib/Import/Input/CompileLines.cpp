//===- CompileLines.cpp - Lines that tell of a compile --------------------===//

#include "Import/Input/CompileLines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;
namespace path = sys::path;

static bool isOneOf(StringRef Word, std::initializer_list<StringRef> Words) {
  return is_contained(Words, Word);
}

static bool isSource(StringRef Path) {
  return isOneOf(path::extension(Path), {".c", ".cc", ".cpp", ".cxx", ".c++",
                                         ".C", ".cppm", ".m", ".mm"});
}

bool importer::isCompilerOutput(StringRef Path) {
  return isOneOf(path::extension(Path),
                 {".o", ".obj", ".lo", ".gch", ".pch"}) &&
         !isOneOf(path::extension(path::stem(Path)), {".s", ".S", ".asm"});
}

bool importer::mayBeSameSource(StringRef A, StringRef B) {
  StringRef FolderOfA = path::filename(path::parent_path(A)),
            FolderOfB = path::filename(path::parent_path(B));
  return path::stem(A) == path::stem(B) &&
         (FolderOfA == FolderOfB || FolderOfA.ltrim('.').empty() ||
          FolderOfB.ltrim('.').empty());
}

/// Returns whether \p Word is like "cc" or "/bin/aarch64-linux-gnu-g++-12".
static bool isCompiler(StringRef Word) {
  StringRef Name = path::filename(Word).rtrim("0123456789.-");
  return path::filename(Word) != "cc1" &&
         isOneOf(Name.substr(Name.rfind('-') + 1),
                 {"cc", "c++", "gcc", "g++", "clang", "clang++"});
}

/// Returns whether the shell runs some commands of \p Line at the same time.
static bool runsInParallel(StringRef Line) {
  return Line.count('&') >
             2 * Line.count("&&") + Line.count(">&") + Line.count("&>") ||
         Line.contains("parallel ");
}

/// Returns the object file that \p Line describes the making of, if any.
static StringRef describedObject(StringRef Line) {
  if (!isCompilerOutput(Line))
    return "";
  // CMake and Meson.
  if (Line.contains("Building ") || Line.contains("Compiling "))
    return Line.split(" object ").second;
  // Automake, Kbuild and GN.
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

/// Removes the "[1/2] " of a status line of ninja, and returns whether it did.
static bool consumeNinjaStatus(StringRef &Line) {
  StringRef Rest = Line;
  unsigned Number;
  if (!Rest.consume_front("[") || Rest.consumeInteger(10, Number) ||
      !Rest.consume_front("/") || Rest.consumeInteger(10, Number) ||
      !Rest.consume_front("] "))
    return false;
  Line = Rest;
  return true;
}

bool CompileLines::readCommands(StringRef Line, Announcement &Found) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<StringRef> Commands;
  SplitString(Line, Commands, ";&|\n");
  bool RunsCompiler = false;
  for (StringRef Command : Commands) {
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Command, Saver, Words);
    SmallVector<StringRef> Arguments(find_if(Words, isCompiler), Words.end());
    if (Arguments.empty() || any_of(Arguments, [](StringRef Word) {
          return isOneOf(Word, {"-E", "-M", "-MM"});
        }))
      continue;
    bool AsksForReport =
        Command.contains("-ftime-report") && !Command.contains("/dev/null 2>");
    SawReportFlag |= AsksForReport;
    for (StringRef Word : Arguments) {
      RunsCompiler |= Word == "-o" || isSource(Word);
      // Not an option's value, nor a word that the shell has yet to expand.
      if (isSource(Word) && Word.front() != '-' &&
          Word.find_first_of("=$*?{") == StringRef::npos)
        Found.Sources.push_back({Word.str(), !AsksForReport});
    }
    // A verbose build, or a failed step, prints the command after describing
    // it.
    if (auto *Flag = find(Arguments, "-o"); Arguments.end() - Flag > 1) {
      Found.Output = Flag[1].str();
      if (auto Earlier = Described.find(path::filename(Flag[1]));
          Earlier != Described.end() && !Found.Sources.empty()) {
        List[Earlier->second].Sources.clear();
        Described.erase(Earlier);
      }
    }
  }
  Found.IsInOrder = !runsInParallel(Line);
  return RunsCompiler;
}

void CompileLines::read(StringRef Line) {
  Announcement Found;
  Line = Line.trim();
  Found.IsFromNinja = consumeNinjaStatus(Line);
  bool IsStep = Found.IsFromNinja || Line.contains("] Linking ");
  if (StringRef Object = describedObject(Line); !Object.empty()) {
    if (!List.empty() && Object == List.back().Output)
      return;
    IsStep = true;
    Found.Output = Object.str();
    Found.Sources.push_back({sourceOfObject(Object)});
    Described[path::filename(Object)] = List.size();
  } else if ((Line.contains("cc") || Line.contains("++") ||
              Line.contains("clang")) &&
             !Line.contains("error: ") && !Line.contains("warning: ")) {
    // Most lines name no compiler, and a diagnostic may quote a command.
    IsStep |= readCommands(Line, Found);
  }
  if (IsStep)
    List.push_back(std::move(Found));
}

// A report does not name its source. It belongs to the last announcement only
// if no earlier compile can still be running, so any doubt leaves it unnamed.
bool CompileLines::nameSources(ArrayRef<CompileReport *> Reports, bool IsSynced,
                               function_ref<bool(StringRef)> IsSilent) const {
  bool HadDoubt = false;
  std::vector<StringRef> LastSources;
  size_t NumOwed = 0, LastOwed = 0, NumAnnounced = 0;
  for (const Announcement &Step : List) {
    ++NumAnnounced;
    Reports = Reports.drop_while(
        [&](CompileReport *R) { return R->NumAnnounced < NumAnnounced; });
    ArrayRef<CompileReport *> Following = Reports.take_while(
        [&](CompileReport *R) { return R->NumAnnounced == NumAnnounced; });
    std::vector<StringRef> Sources;
    for (const Announcement::Source &S : Step.Sources)
      if (!(S.LacksReportFlag && SawReportFlag) &&
          !(IsSilent && IsSilent(S.Path)))
        Sources.push_back(S.Path);

    // Libtool and `sh -x` announce a compile a second time.
    if (Step.IsFromNinja || IsSynced)
      NumOwed = 0;
    else if (Sources == LastSources)
      NumOwed -= LastOwed;
    bool IsSure = !NumOwed && Following.size() == Sources.size() &&
                  (Step.IsInOrder || Sources.size() == 1);
    for (size_t I = 0; I != Following.size(); ++I)
      if (IsSure && !Following[I]->IsMixed)
        Following[I]->Source = Sources[I].str();
      else
        HadDoubt |= NumOwed || Following[I]->IsMixed;

    LastOwed = Sources.size() - std::min(Sources.size(), Following.size());
    NumOwed += Sources.size();
    NumOwed -= std::min(NumOwed, Following.size());
    LastSources = std::move(Sources);
  }
  return HadDoubt;
}
