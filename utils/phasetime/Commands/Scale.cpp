//===- Scale.cpp - phasetime scale ----------------------------------------===//

#include "Commands/ShellRunner.h"
#include "Commands/Verdicts.h"
#include "Compare/Growth/Growth.h"
#include "Console.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::tool;

static BadValue readSizes(std::string_view Value, std::set<uint64_t> &Sizes) {
  for (StringRef Word : split(Value, ',')) {
    uint64_t Size = 0;
    if (Word.trim().getAsInteger(10, Size) || !Size)
      return {"'" + Word.str() + "' is not a whole number above zero"};
    Sizes.insert(Size);
  }
  return {};
}

static BadValue readExponent(std::string_view Value, double &Exponent) {
  if (StringRef(Value).getAsDouble(Exponent) ||
      !(Exponent >= 0 && Exponent <= 100))
    return {"'" + std::string(Value) + "' is not an exponent, such as 1.5"};
  return {};
}

namespace {
class Scale final : public VerdictCommand {
public:
  Scale() : VerdictCommand("scale", "Phase growth") {}

  void addOptions(OptionParser &Parser) override {
    Parser.add("sizes", "N,N,...",
               "The input sizes: at least three, and at "
               "least four to prove a square exactly",
               Sizes, readSizes);
    Parser.add("max-exponent", "X", "Allow growth up to n^X (default 1.5)",
               Options.MaxExponent, readExponent);
    Parser.add("allow", "PHASE=X",
               "Allow this phase n^X instead; may be repeated",
               [this](StringRef Value) { return addAllowance(Value); });
    Parser.add("prepare", "CMD",
               "Run this, untimed, before each run; it may have {n}",
               Options.Preparation);
    Parser.add("counts", "Judge counts alone, not times", Options.CountsOnly);
    Parser.add("runs", "N",
               "Take the best of N runs at each size (default 5, or 1 "
               "with --counts)",
               Options.NumRuns);
    Running.addOptions(Parser);
    VerdictCommand::addOptions(Parser);
  }

private:
  Error judge(ArrayRef<std::string> Operands, VerdictReport &V) override {
    if (Operands.size() != 1 ||
        !StringRef(Operands[0]).contains(SizePlaceholder))
      return makeError("scale takes one command, in quotes, with " +
                       SizePlaceholder + " where the size goes");
    if (Sizes.size() < 3)
      return makeError("scale needs at least three different sizes, such as "
                       "--sizes=100,200,400,800");
    ShellRunner Host(Running);
    if (Error E = Host.open())
      return E;
    Expected<ProfilesBySize> Profiles =
        runSizes(Operands[0], Sizes, Options, Host);
    if (!Profiles)
      return Profiles.takeError();
    Expected<std::vector<GrowthRow>> Rows = fitGrowth(*Profiles, Options);
    if (!Rows)
      return Rows.takeError();
    describeGrowth(*Rows, Sizes, V);
    return Error::success();
  }

  BadValue addAllowance(StringRef Value) {
    if (!Value.contains('='))
      return {"expected a phase and an exponent, such as sort=2"};
    auto [Label, Number] = Value.rsplit('=');
    return readExponent(Number, Options.Allowances[Label.str()]);
  }

  std::set<uint64_t> Sizes;
  GrowthOptions Options;
  RunnerOptions Running;
};
} // namespace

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
    create<Scale>};
