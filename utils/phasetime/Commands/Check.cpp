//===- Check.cpp - phasetime check ----------------------------------------===//

#include "Commands/Inputs.h"
#include "Compare/Budget/Budget.h"
#include "Console.h"
#include "Import/Input/Decode.h"
#include "Report/Text.h"
#include "Subcommand.h"

#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::tool;
using phasetime::detail::plural;
using phasetime::detail::terminalSafe;

static Expected<std::vector<Budget>> readBudgets(const std::string &Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return makeError(Path + ": " + File.getError().message());
  std::string Storage;
  StringRef Text;
  if (Error E =
          importer::decode((*File)->getBuffer(), Path, Storage).moveInto(Text))
    return E;
  if (Text.ltrim().take_front() == "{" || Text.contains("\n===---") ||
      Text.take_front(6) == "===---")
    return makeError(Path + ": this is a report; the budget file comes first");
  return parseBudgets(Text, Path);
}

namespace {
class Check final : public Command {
public:
  void addOptions(OptionParser &) override {}

  Expected<ExitCode> run(ArrayRef<std::string> Operands) override {
    if (Operands.empty())
      return makeError("check needs a budget file, and then the reports");
    Expected<std::vector<Budget>> Budgets = readBudgets(Operands[0]);
    if (!Budgets)
      return Budgets.takeError();
    Expected<Profile> P = readInputs(Operands.drop_front());
    if (!P)
      return P.takeError();

    size_t NumBroken = 0;
    Error Errors = Error::success();
    for (const Budget &B : *Budgets) {
      Expected<BudgetResult> Result = checkBudget(B, *P);
      if (!Result) {
        Errors = joinErrors(std::move(Errors), Result.takeError());
        continue;
      }
      NumBroken += !Result->Holds;
      outs() << terminalSafe(B.Place)
             << (Result->Holds ? ": ok: " : ": BROKEN: ")
             << terminalSafe(B.Text) << " (is " << Result->Actual << ")\n";
    }
    if (Errors)
      return Errors;

    outs() << (NumBroken ? "FAIL: " : "PASS: ") << NumBroken << " of "
           << plural(Budgets->size(), "budget") << " broken\n";
    return NumBroken ? ExitCode::CheckFailed : ExitCode::Success;
  }
};
} // namespace

const Subcommand tool::CheckSubcommand = {
    "check",
    "hold a profile to the budgets in a file",
    "BUDGETS [INPUT]...",
    R"(Holds the sum of the reports in files, directories or standard input to each
line of BUDGETS. Exits with 1 if a budget is broken, and with 2 if one names
something that the profile lacks. A budget file looks like this:

  version 1
  phase parse count <= 1000       # or recursive, depth, instructions
  phase parse self <= 20ms        # or inclusive, suspended, cpu, p99, max
  phase "code gen" share < 40%
  units p99 <= 2ms                # or count, max; of one kind: units KIND p99
  counter spills == 0
  total <= 1s                     # or elapsed
  misuse == 0)",
    "phasetime check budgets.txt profile.json\n"
    "vm -time-phases 2>&1 | phasetime check budgets.txt",
    create<Check>};
