//===- Main.cpp - The phasetime tool --------------------------------------===//

#include "Console.h"
#include "Process/Supervisor.h"
#include "Subcommand.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>
#include <new>

using namespace llvm;
using namespace phasetime::tool;

static constexpr const Subcommand *Subcommands[] = {
#define SUBCOMMAND(Name) &Name##Subcommand,
#include "Subcommands.def"
};

static void printOverview(raw_ostream &OS) {
  OS << "Usage: phasetime SUBCOMMAND [OPTION]... [ARGUMENT]...\n\n"
        "Reads, adds up and compares the timing reports of compilers.\n\n"
        "Subcommands:\n";
  for (const Subcommand *S : Subcommands)
    OS << "  " << left_justify(S->Name, 15) << S->Summary << '\n';
  OS << R"(
Examples:
  phasetime show build/                  the slowest files, phases and functions
  make 2>&1 | phasetime show             all the reports in a build log
  phasetime show --format=html -o report.html build/
  phasetime diff old.json new.json

See also 'phasetime SUBCOMMAND --help' and 'phasetime --version'.
Exit codes: 0 fine, 1 a check failed, 2 bad input or usage, 3 inconclusive.
)";
}

static void printHelp(const Subcommand &S, const OptionParser &Parser) {
  outs() << "Usage: phasetime " << S.Name << ' ' << S.Usage << "\n\n"
         << StringRef(S.Description).rtrim() << "\n\nOptions:\n"
         << Parser.table().help() << "\nExamples:\n";
  for (StringRef Rest = S.Examples, Line; !Rest.empty();) {
    std::tie(Line, Rest) = Rest.split('\n');
    outs().indent(Line.empty() ? 0 : 2) << Line << '\n';
  }
}

static Expected<ExitCode> runSubcommand(const Subcommand &S,
                                        ArrayRef<const char *> Args) {
  std::unique_ptr<Command> Run = S.Create();
  OptionParser Parser;
  Run->addOptions(Parser);
  bool WantsHelp = false;
  Parser.addSwitch("help", "Print this text", WantsHelp);
  Parser.addSwitch("h", "The same", WantsHelp);

  Expected<std::vector<std::string>> Operands = Parser.parse(Args);
  if (!Operands)
    return makeError(toString(Operands.takeError()) + "\nSee 'phasetime " +
                     S.Name + " --help'.");
  if (!WantsHelp)
    return Run->run(*Operands);
  printHelp(S, Parser);
  return ExitCode::Success;
}

static Expected<ExitCode> dispatch(std::vector<const char *> Args) {
  if (Args.empty()) {
    printOverview(errs());
    return ExitCode::BadInput;
  }
  if (Args.size() == 2 && Args[0] == StringRef("help"))
    Args = {Args[1], "--help"};

  StringRef Name = Args[0];
  if (Name == "--help" || Name == "-help" || Name == "-h" || Name == "help") {
    printOverview(outs());
    return ExitCode::Success;
  }
  if (Name == "--version" || Name == "-version") {
    outs() << "phasetime " PHASETIME_VERSION " (LLVM " LLVM_VERSION_STRING
              ")\n";
    return ExitCode::Success;
  }

  std::vector<StringRef> Names;
  for (const Subcommand *S : Subcommands) {
    if (Name == S->Name)
      return runSubcommand(*S, ArrayRef<const char *>(Args).drop_front());
    Names.push_back(S->Name);
  }
  StringRef Nearest = nearestName(Name, Names);
  return makeError("unknown subcommand '" + Name + "'; " +
                   (Nearest.empty() ? "see 'phasetime --help'"
                                    : "did you mean '" + Nearest.str() + "'?"));
}

/// Takes any error from the standard streams, whose destructors would end the
/// process with the code that means a failed check.
static Error finishStreams() {
  outs().flush();
  std::error_code Failure = outs().error();
  outs().clear_error();
  errs().clear_error();
  if (Failure)
    return makeError("standard output: " + Failure.message());
  return Error::success();
}

[[noreturn]] static void reportOutOfMemory() {
  errs() << "phasetime: error: out of memory\n";
  std::_Exit(static_cast<int>(ExitCode::BadInput));
}

int main(int Argc, char **Argv) {
  if (Argc > 4 && Argv[1] == StringRef(SupervisorFlag))
    supervise(Argv + 2);
  std::set_new_handler(reportOutOfMemory);
  Expected<ExitCode> Result = dispatch({Argv + 1, Argv + Argc});
  clearProgress();
  if (Error E = joinErrors(Result.takeError(), finishStreams())) {
    handleAllErrors(std::move(E), [](const ErrorInfoBase &Info) {
      printError(Info.message());
    });
    errs().clear_error();
    return static_cast<int>(ExitCode::BadInput);
  }
  return static_cast<int>(*Result);
}
