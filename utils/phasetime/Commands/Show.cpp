//===- Show.cpp - phasetime show ------------------------------------------===//

#include "Commands/ShowOptions.h"
#include "Console.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

static Error showMain(Invocation &Call) {
  ShowOptions Options;
  Options.addOptions(Call);
  if (!Call.parse())
    return Error::success();

  if (Error E = Options.prepare())
    return E;

  Options.Reading.Ignore = Options.Output;
  Expected<Profile> Sum = readInputs(Call.Operands, Options.Reading);
  return Sum ? Options.write(*Sum, Call.Operands) : Sum.takeError();
}

const Subcommand tool::ShowSubcommand = {
    "show",
    "print any compiler's timings, added up, in any format",
    "[OPTION]... [INPUT]...",
    R"(Adds up the reports in files, directories or standard input (-), and prints the
sum. It tells these formats by their content, alone or amid a build's log:
)"
#define FORMAT_HELP(Line) "\n  " Line
#include "Import/Formats.def"
    ,
    R"(phasetime show --format=summary build/
phasetime show --fold=1% build/
make --output-sync -j8 2>&1 | phasetime show
phasetime show --phase='Inst*' --sort=count --unit=ms main.json
phasetime show --kind=optimized --from=2s units.jsonl
phasetime show --format=html -o report.html build/)",
    showMain};
