//===- CompileLines.cpp - Lines that tell of a compile --------------------===//

#include "Import/Input/CompileLines.h"

#include "Profile/Builder.h"
#include "Profile/Fields.h"
#include "Profile/Paths.h"
#include "Profile/Shell.h"
#include "Profile/Sources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;
using namespace phasetime::detail;
namespace path = sys::path;

static bool isOneOf(StringRef Word, std::initializer_list<StringRef> Words) {
  return is_contained(Words, Word);
}

bool importer::isCompilerOutput(StringRef Path) {
  return isOneOf(path::extension(Path),
                 {".o", ".obj", ".lo", ".gch", ".pch"}) &&
         !isOneOf(path::extension(path::stem(Path)), {".s", ".S", ".asm"});
}

VersionedName importer::splitVersion(StringRef Name) {
  VersionedName Split = {Name.rtrim("0123456789.-")};
  Name.drop_front(Split.Name.size()).ltrim("-").consumeInteger(10, Split.Major);
  return Split;
}

/// Returns "g++" for "/bin/aarch64-linux-gnu-g++-12", and "clang" for clang-cl.
static StringRef driverOf(StringRef Program) {
  StringRef Name = splitVersion(path::filename(Program)).Name;
  Name.consume_back("-cl");
  return Name.substr(Name.rfind('-') + 1);
}

bool importer::isClang(StringRef Program) {
  return isOneOf(driverOf(Program), {"clang", "clang++"});
}

static bool isCompiler(StringRef Program) {
  return isClang(Program) ||
         (path::filename(Program) != "cc1" &&
          isOneOf(driverOf(Program), {"cc", "c++", "gcc", "g++"}));
}

/// Returns the words of a command from a compiler's name on. It calls
/// \p ReadScript on those that another shell may run, and leaves them out.
static SmallVector<StringRef>
compilerArguments(ArrayRef<std::string> Words,
                  function_ref<void(StringRef)> ReadScript) {
  SmallVector<StringRef> Arguments;
  bool IsInShell = false, FollowsFlag = false, OnlyPrints = false;
  for (StringRef Word : Words) {
    bool HasCommands =
        Word.contains("&&") || Word.find_first_of(";\n") != StringRef::npos;
    if ((FollowsFlag && Word.contains(' ')) ||
        (HasCommands && Arguments.empty() && !OnlyPrints))
      ReadScript(Word);
    else if (!Arguments.empty() || isCompiler(Word))
      Arguments.push_back(Word);
    // As in `sh -c` and `env bash -ec`, and unlike `sh libtool cc -c`.
    const bool IsFlag = Word.take_front() == "-";
    FollowsFlag =
        IsInShell && IsFlag && Word.take_front(2) != "--" && Word.contains('c');
    Word.consume_back(".exe");
    IsInShell =
        (!IsFlag && isOneOf(path::filename(Word),
                            {"sh", "ash", "bash", "dash", "ksh", "zsh"})) ||
        (IsInShell && !isCompiler(Word));
    OnlyPrints |= isOneOf(Word, {"echo", "printf"});
  }
  return Arguments;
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

/// Takes the sources from the line that described \p Object, if there was one.
/// A command may run in another folder than the one that the description names.
void CompileLines::forgetDescription(StringRef Object) {
  SmallVector<size_t, 1> &Namesakes =
      Described[phasetime::detail::baseName(Object)];
  auto Likeness = [&](size_t I) {
    return commonEnding(List[I].Output, Object);
  };
  // Only the steps that are running can still print their commands.
  constexpr size_t MaxRunning = 64;
  auto Best = std::max_element(
      Namesakes.rbegin(),
      Namesakes.rbegin() + std::min(Namesakes.size(), MaxRunning),
      [&](size_t A, size_t B) { return Likeness(A) < Likeness(B); });
  if (Best == Namesakes.rend())
    return;
  List[*Best].Sources.clear();
  Namesakes.erase(std::next(Best).base());
}

bool CompileLines::readCommand(StringRef Command, Announcement &Found) {
  const std::vector<std::string> Words = splitIntoWords(Command);
  bool RunsCompiler = false;
  const auto Arguments = compilerArguments(Words, [&](StringRef Script) {
    RunsCompiler |=
        Script.size() < Command.size() && readCommands(Script, Found);
  });
  if (Arguments.empty() || any_of(Arguments, [](StringRef Word) {
        return isOneOf(Word, {"-E", "-M", "-MM"});
      }))
    return RunsCompiler;
  bool AsksForReport =
      Command.contains("-ftime-report") && !Command.contains("/dev/null 2>");
  SawReportFlag |= AsksForReport;
  for (StringRef Word : Arguments) {
    RunsCompiler |= Word == "-o" || isSourceFile(Word);
    // Not an option's value, nor a word that the shell has yet to expand.
    if (isSourceFile(Word) && Word.front() != '-' &&
        Word.find_first_of("=$*?{") == StringRef::npos)
      Found.Sources.push_back({Word.str(), !AsksForReport});
  }
  // A verbose build, or a failed step, prints the command after describing it.
  if (const auto *Flag = find(Arguments, "-o"); Arguments.end() - Flag > 1) {
    Found.Output = Flag[1].str();
    if (!Found.Sources.empty())
      forgetDescription(Found.Output);
  }
  return RunsCompiler;
}

bool CompileLines::readCommands(StringRef Line, Announcement &Found) {
  bool RunsCompiler = false;
  size_t Start = 0;
  // In the one line of a log, '#' may be a prompt.
  const size_t LastLineStart = Line.rfind('\n') + 1;
  for (ShellScanner S(Line); S.nextBare();) {
    const bool IsComment = S.beginsComment() && S.position() < LastLineStart;
    if (!S.endsCommand() && !IsComment)
      continue;
    RunsCompiler |= readCommand(Line.slice(Start, S.position()), Found);
    Start = IsComment ? Line.find('\n', S.position()) : S.position() + 1;
    S.skipTo(Start);
    // Unlike "&&" and "&>", a lone '&' does not wait for its command.
    if (S.Current == '&' && S.Before != '&' &&
        !isOneOf(Line.substr(Start, 1), {"&", ">"}))
      Found.IsInOrder = false;
  }
  Found.IsInOrder &= !Line.contains("parallel ");
  return readCommand(Line.substr(Start), Found) || RunsCompiler;
}

static bool repeats(const Announcement &Step, const Announcement &Earlier) {
  auto WasTold = [&](const Announcement::Source &S) {
    return any_of(Earlier.Sources, [&](auto &E) { return E.Path == S.Path; });
  };
  return !Step.Sources.empty() && all_of(Step.Sources, WasTold);
}

Announcement *CompileLines::read(StringRef Line) {
  Announcement Found;
  Line = Line.trim();
  Found.IsFromNinja = consumeNinjaStatus(Line);
  bool IsStep = Found.IsFromNinja || Line.contains("] Linking ");
  if (StringRef Object = describedObject(Line); !Object.empty()) {
    if (!List.empty() && Object == List.back().Output)
      return nullptr;
    IsStep = true;
    Found.Output = Object.str();
    Found.Sources.push_back({sourceOfObject(Object)});
    Described[phasetime::detail::baseName(Object)].push_back(List.size());
  } else if ((Line.contains("cc") || Line.contains("++") ||
              Line.contains("clang")) &&
             !Line.contains("error: ") && !Line.contains("warning: ")) {
    // Most lines name no compiler, and a diagnostic may quote a command.
    IsStep |= readCommands(Line, Found);
  }
  if (!IsStep)
    return nullptr;
  Found.IsRepeat = !List.empty() && repeats(Found, List[LastNew]);
  if (!Found.IsRepeat)
    LastNew = List.size();
  return &List.emplace_back(std::move(Found));
}

std::string CompileReport::inputName(size_t NumMixed) const {
  if (IsMixed)
    return "(" + std::to_string(NumMixed) +
           " compiles whose reports were mixed)";
  return Source.empty() ? "(unnamed compile " + std::to_string(Number) + ")"
                        : Source;
}

bool importer::isClangsGroup(StringRef Group) {
  return Group == FrontEndGroup || Group == ClangGroup;
}

bool importer::isClangsReport(const Profile &P) {
  const std::set<std::string> &Formats = P.Origin.Sources;
  return (Formats.count(source::LLVM) ||
          Formats.count(source::LLVMInclusive)) &&
         any_of(P.Phases, [](const PhaseTotals &Phase) {
           return isClangsGroup(Phase.Group);
         });
}

bool importer::isCompileOfC(const Profile &P) {
  return isClangsReport(P) || P.Origin.Sources.count(source::GCC);
}

const CompileReport *CompileLines::addReport(const Profile &P, ReportPlace At) {
  if (P.NumInputs || !isCompileOfC(P)) {
    HasOtherReports = true;
    return nullptr;
  }
  CompileReport New = {At, inputNs(P), Reports.size() + 1};
  if (!Reports.empty() && At.Begin <= Reports.back().At.End &&
      Reports.back().At.Begin <= At.End)
    New.IsMixed = Reports.back().IsMixed = true;
  return &Reports.emplace_back(New);
}

// A report does not name its source. It belongs to the last announcement only
// if no earlier compile can still be running, so any doubt leaves it unnamed.
bool CompileLines::nameSources(bool IsSynced,
                               function_ref<bool(StringRef)> IsSilent) {
  // A compile that is announced before all the writers' lines may be any
  // writer's. Then the order of the file counts, unless they announce their
  // own.
  auto FirstPrefixed =
      find_if(List, [](const Announcement &Step) { return Step.HadPrefix; });
  const bool GoesByFile =
      std::any_of(List.begin(), FirstPrefixed, [](const Announcement &Step) {
        return Step.Line && !Step.Sources.empty();
      });
  if (GoesByFile) {
    if (any_of(List, [](const Announcement &Step) {
          return Step.HadPrefix && !Step.Sources.empty();
        }))
      return false;
    erase_if(List, [](const Announcement &Step) { return Step.HadPrefix; });
  }
  std::vector<std::vector<CompileReport *>> ByNumAnnounced(List.size() + 1);
  for (CompileReport &R : Reports) {
    R.NumAnnounced = partition_point(List,
                                     [&](const Announcement &Step) {
                                       return GoesByFile
                                                  ? Step.Line <= R.At.LastLine
                                                  : Step.Position <= R.At.End;
                                     }) -
                     List.begin();
    ByNumAnnounced[R.NumAnnounced].push_back(&R);
  }

  bool HadDoubt = false;
  size_t NumOwed = 0, LastOwed = 0, NumAnnounced = 0;
  for (const Announcement &Step : List) {
    ArrayRef<CompileReport *> Following = ByNumAnnounced[++NumAnnounced];
    std::vector<StringRef> Sources;
    for (const Announcement::Source &S : Step.Sources)
      if (!(S.LacksReportFlag && SawReportFlag) &&
          !(IsSilent && IsSilent(S.Path)))
        Sources.push_back(S.Path);

    if (Step.IsFromNinja || IsSynced)
      NumOwed = 0;
    else if (Step.IsRepeat)
      NumOwed -= std::min(LastOwed, Sources.size());
    bool IsSure = !NumOwed && Following.size() == Sources.size() &&
                  (Step.IsInOrder || Sources.size() == 1);
    for (size_t I = 0; I != Following.size(); ++I)
      if (IsSure && !Following[I]->IsMixed)
        Following[I]->Source = Sources[I].str();
      else
        HadDoubt |= NumOwed || Following[I]->IsMixed;

    LastOwed = saturatingSub(Sources.size(), Following.size());
    NumOwed = saturatingSub(NumOwed + Sources.size(), Following.size());
  }
  return HadDoubt;
}

void CompileLines::listAsInputs(Profile &Sum, StringRef LogName) {
  nameSources(/*IsSynced=*/false);
  if (Sum.NumInputs || Reports.size() < 2 ||
      all_of(Reports, [](const CompileReport &C) { return C.Source.empty(); }))
    return;
  const size_t NumMixed =
      count_if(Reports, [](const CompileReport &C) { return C.IsMixed; });
  InputRecord Mixed;
  uint64_t OthersNs = inputNs(Sum);
  for (const CompileReport &C : Reports) {
    InputRecord &Input = C.IsMixed ? Mixed : Sum.SlowestInputs.emplace_back();
    Input.Name = Input.SourceFile = C.inputName(NumMixed);
    addInto(Input.TotalNs, C.Ns);
    OthersNs = saturatingSub(OthersNs, C.Ns);
  }
  if (NumMixed)
    Sum.SlowestInputs.push_back(Mixed);
  if (HasOtherReports)
    Sum.SlowestInputs.push_back({LogName.str(), OthersNs, ""});
  Sum.NumInputs = Sum.SlowestInputs.size();
  canonicalize(Sum);
}
