//===- Scale.cpp - phasetime scale ----------------------------------------===//

#include "Commands/Verdicts.h"
#include "Compare/Growth/Growth.h"
#include "Console.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::tool;

static BadValue readSizes(std::string_view Value, std::set<uint64_t> &Sizes) {
  for (StringRef Word : phasetime::detail::itemsOf(Value)) {
    uint64_t Size = 0;
    if (Word.getAsInteger(10, Size) || !Size)
      return {"'" + Word.str() + "' is not a whole number above zero"};
    Sizes.insert(Size);
  }
  return {};
}

static BadValue readExponent(std::string_view Value, double &Exponent) {
  std::optional<double> Number =
      phasetime::detail::readQuantity(Value, {{"", 1}});
  if (!Number || *Number > 100)
    return phasetime::detail::invalidValue(Value, "an exponent, such as 1.5");
  Exponent = *Number;
  return {};
}

static Error scaleMain(Invocation &Call) {
  GrowthPlan Plan;
  RunnerOptions Running;
  Call.add("sizes", "N,N,...",
           "The input sizes: at least three, and at "
           "least four to prove a square exactly",
           Plan.Sizes, readSizes);
  Call.add("max-exponent", "X", "Allow growth up to n^X (default 1.5)",
           Plan.MaxExponent, readExponent);
  Call.add("allow", "PHASE=X", "Allow this phase n^X instead; may be repeated",
           [&](StringRef Value) -> BadValue {
             if (!Value.contains('='))
               return {"expected a phase and an exponent, such as sort=2"};
             auto [Label, Number] = Value.rsplit('=');
             return readExponent(Number, Plan.Allowances[Label.str()]);
           });
  Call.add("prepare", "CMD",
           "Run this, untimed, before each run; it may have {n}",
           Plan.Preparation);
  Call.add("counts", "Judge counts alone, not times", Plan.CountsOnly);
  Call.add("runs", "N",
           "Take the best of N runs at each size (default 5, or 1 "
           "with --counts)",
           Plan.NumRuns);
  Running.addOptions(Call);

  return giveVerdict(Call, "scale", "Phase growth", [&](auto &V) -> Error {
    if (Call.Operands.size() != 1 ||
        !StringRef(Call.Operands[0]).contains(SizePlaceholder))
      return makeError("scale takes one command, in quotes, with " +
                       SizePlaceholder + " where the size goes");
    if (Plan.Sizes.size() < 3)
      return makeError("scale needs at least three different sizes, such as "
                       "--sizes=100,200,400,800");
    Plan.Command = Call.Operands[0];
    return withShellRunner(Running, [&](Runner &Host) {
      Expected<std::vector<GrowthRow>> Rows = fitGrowth(Plan, Host);
      if (Rows)
        describeFits(*Rows, Plan.Sizes, V);
      return Rows.takeError();
    });
  });
}

const Subcommand tool::ScaleSubcommand = {
    "scale",
    "fail a phase that grows too fast with the size of the input",
    "--sizes=N,N,... [OPTION]... 'CMD {n}'",
    R"(Runs a shell command with each size in place of {n}, collects its report as gate
does, and fits a power of n to each phase's count and self time, and to each
counter. Counts that lie on a polynomial get its degree exactly. Exits with 1 if
any grows faster than allowed.)",
    "phasetime scale --sizes=100,200,400,800 'gen {n} | compiler -'\n"
    "phasetime scale --sizes=2,4,8,16 --counts --allow=interfere=2 'vm {n}'",
    scaleMain};
