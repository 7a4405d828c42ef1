//===- Check.cpp - phasetime check ----------------------------------------===//

#include "Commands/Verdicts.h"
#include "Compare/Budget/Budget.h"
#include "Compare/Stats/Runs.h"
#include "Console.h"

#include "Import/Input/Decode.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::tool;

static Expected<std::vector<Budget>> readBudgets(const std::string &Path) {
  Expected<std::string> Contents = importer::decodeFile(Path, Path);
  if (!Contents)
    return Contents.takeError();
  Expected<std::vector<Budget>> Budgets = parseBudgets(*Contents, Path);
  if (Budgets)
    return Budgets;
  Error AsReport =
      importer::readProfile(*Contents, Path, [](const Twine &) {}).takeError();
  const bool IsNoReport = AsReport.isA<importer::NotAReport>();
  consumeError(std::move(AsReport));
  if (IsNoReport)
    return Budgets;
  consumeError(Budgets.takeError());
  return makeError(Path + ": this is a report; the budget file comes first");
}

static Error judgeBudgets(ArrayRef<std::string> Operands, VerdictReport &V) {
  if (Operands.empty())
    return makeError("check needs a budget file, and then the reports");
  Expected<std::vector<Budget>> Budgets = readBudgets(Operands[0]);
  if (!Budgets)
    return Budgets.takeError();
  Expected<Profile> P = readInputs(Operands.drop_front());
  if (!P)
    return P.takeError();
  if (Error E = requireWhole(*P, "the report"))
    return E;
  return checkBudgets(*Budgets, *P, V);
}

static Error checkMain(Invocation &Call) {
  return giveVerdict(Call, "check", "Phase timing budgets",
                     [&](auto &V) { return judgeBudgets(Call.Operands, V); });
}

const Subcommand tool::CheckSubcommand = {
    "check",
    "hold a profile to the budgets in a file",
    "[OPTION]... BUDGETS [INPUT]...",
    R"(Holds the sum of the reports in files, directories or standard input to each
line of BUDGETS. Exits with 1 if a budget is broken, and with 2 if the profile
cannot tell. A budget file looks like this:

  version 1
  phase parse count <= 1000       # or recursive, depth, instructions
  phase parse self <= 20ms        # or inclusive, suspended, cpu, p99, max
  phase "code gen" share < 40%
  subject header big.h self < 9ms # or count, inclusive
  subject header regex count == 0 # bans it
  units p99 <= 2ms                # or count, max; of one kind: units KIND p99
  counter spills == 0
  total <= 1s                     # or elapsed, cpu
  peak-memory <= 200MB
  misuse == 0)",
    "phasetime check budgets.txt profile.json\n"
    "vm -time-phases 2>&1 | phasetime check --format=junit budgets.txt",
    checkMain};
