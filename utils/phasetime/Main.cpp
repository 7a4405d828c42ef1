//===- Main.cpp - The phasetime tool --------------------------------------===//

#include "Console.h"
#include "Help/Help.h"
#include "Process/Supervisor.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>
#include <new>

using namespace llvm;
using namespace phasetime::tool;

static Expected<ExitCode> runSubcommand(const Subcommand &S,
                                        ArrayRef<const char *> Args) {
  auto OnHelp = [&](const auto &) { printHelp(S, outs()); };
  Invocation Call(Args, OnHelp);
  Error Failure = S.Main(Call);
  if (!Call.Complaint.empty())
    return joinErrors(
        makeError(Call.Complaint + "\nSee 'phasetime " + S.Name + " --help'."),
        std::move(Failure));
  if (Failure)
    return Failure;
  return Call.Code;
}

static Expected<ExitCode> dispatch(const std::vector<const char *> &Args) {
  if (Args.empty()) {
    printOverview(errs());
    return ExitCode::BadInput;
  }
  StringRef Name = Args[0];
  if (Name == "--help" || Name == "-help" || Name == "-h") {
    printOverview(outs());
    return ExitCode::Success;
  }
  if (Name == "--version" || Name == "-version") {
    outs() << "phasetime " PHASETIME_VERSION " (LLVM " LLVM_VERSION_STRING
              ")\n";
    return ExitCode::Success;
  }
  Expected<const Subcommand &> Named = findSubcommand(Name);
  if (!Named)
    return Named.takeError();
  return runSubcommand(*Named, ArrayRef<const char *>(Args).drop_front());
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
