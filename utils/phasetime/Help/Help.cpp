//===- Help.cpp - phasetime help ------------------------------------------===//

#include "Help/Help.h"
#include "Console.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::tool;

void tool::visitOptions(const Subcommand &S, Invocation::HelpHandler Visit) {
  const char *Argument = "--help";
  Invocation Call(Argument, Visit);
  cantFail(S.Main(Call));
}

Expected<const Subcommand &> tool::findSubcommand(StringRef Name) {
  std::vector<StringRef> Names;
  for (const Subcommand *S : Subcommands) {
    if (Name == S->Name)
      return *S;
    Names.emplace_back(S->Name);
  }
  std::string Hint = didYouMean(nearestName(Name, Names));
  return makeError("unknown subcommand '" + Name + "'" +
                   (Hint.empty() ? "; see 'phasetime --help'" : Hint));
}

void tool::printOverview(raw_ostream &OS) {
  OS << "Usage: phasetime SUBCOMMAND [OPTION]... [ARGUMENT]...\n\n"
     << "A tool to " << Purpose << ".\n\nSubcommands:\n";
  for (const Subcommand *S : Subcommands)
    OS << "  " << left_justify(S->Name, 15) << S->Summary << '\n';
  OS << R"(
Examples:
  phasetime run --jit -- java -jar app.jar   where an unchanged JIT's time goes
  phasetime run -- ninja                     the slowest files and headers
  make 2>&1 | phasetime show                 all the reports in a build log
  phasetime show --format=html -o report.html build/
  phasetime diff old.json new.json

See also 'phasetime SUBCOMMAND --help' and 'phasetime --version'.
Exit codes: )"
     << ExitCodeHelp << '\n';
}

void tool::printHelp(const Subcommand &S, raw_ostream &OS) {
  OS << "Usage: phasetime " << S.Name << ' ' << S.Usage << "\n\n"
     << StringRef(S.Description).rtrim() << "\n\nOptions:\n";
  visitOptions(S, [&](const OptionTable &Table) { OS << Table.help(); });
  OS << "\nExamples:\n";
  for (StringRef Line : split(StringRef(S.Examples).rtrim(), '\n'))
    OS.indent(Line.empty() ? 0 : 2) << Line << '\n';
}

static Error helpMain(Invocation &Call) {
  size_t Kind = 0;
  std::string Output;
  Call.add("format", "FORMAT",
           "text (default); man for the manual page; or bash, zsh or fish "
           "for that shell's completions",
           [&](StringRef Value) {
             return readChoice(Value, {"text", "man", "bash", "zsh", "fish"},
                               Kind);
           });
  Call.addOutput(Output);
  if (!Call.parse())
    return Error::success();

  static constexpr void (*Writers[])(raw_ostream &) = {
      printOverview, writeManual, writeBashCompletions, writeZshCompletions,
      writeFishCompletions};
  // Only the text can be of one subcommand.
  if (size_t Most = Kind == 0; Call.Operands.size() > Most)
    return makeError("unexpected argument '" + Call.Operands[Most] + "'");
  if (Call.Operands.empty())
    return writeOutput(Output, Writers[Kind]);
  Expected<const Subcommand &> S = findSubcommand(Call.Operands[0]);
  if (!S)
    return S.takeError();
  return writeOutput(Output, [&](raw_ostream &OS) { printHelp(*S, OS); });
}

const Subcommand tool::HelpSubcommand = {
    "help",
    "print help, the manual page or a shell's completions",
    "[OPTION]... [SUBCOMMAND]",
    R"(Prints the list of subcommands, or the help of one. The packages hold the manual
page and the completions already.)",
    R"(phasetime help run
phasetime help --format=man | man -l -
source <(phasetime help --format=bash))",
    helpMain};
