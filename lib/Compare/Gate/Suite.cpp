//===- Suite.cpp - Several workloads under one verdict --------------------===//

#include "Compare/Gate/Suite.h"
#include "Compare/Lines.h"
#include "Profile/Shell.h"
#include "Report/MakeError.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using phasetime::detail::makeError;

/// The part of one comparison's risk of a false alarm, which is about 4%, that
/// the geometric mean takes.
static constexpr double MeanRiskShare = 0.25;
static constexpr double MeanRisk = 0.01;

static constexpr StringLiteral ArgumentsPlaceholder = "{args}";

std::string Workload::fillIn(StringRef Command) const {
  if (Name.empty())
    return Command.str();
  return join(split(Command, ArgumentsPlaceholder), Arguments);
}

std::string Workload::applyTo(StringRef Command) const {
  if (Name.empty() || Command.contains(ArgumentsPlaceholder))
    return fillIn(Command);
  return (Command + " " + Arguments).str();
}

/// Returns why a shell would not take \p Text for the arguments and
/// redirections of one command, or else nothing.
static std::string whyNotArguments(StringRef Text) {
  phasetime::detail::ShellScanner S(Text);
  while (S.nextBare()) {
    if (S.beginsComment())
      return "the shell would take '#' for a comment, and skip the rest of the "
             "command; put a comment on a line of its own";
    if (S.Closers.empty() &&
        (S.endsCommand() || S.Current == '(' || S.Current == ')'))
      return std::string("the shell would end the command at '") + S.Current +
             "'; put it in quotes, or in --base and --new";
  }
  if (S.EscapesNext)
    return "the last backslash would escape what follows the arguments";
  if (!S.Closers.empty())
    return std::string("the arguments lack a closing ") + S.Closers.back();
  if (StringRef("<>&").contains(S.Current))
    return "the last redirection names no file";
  return "";
}

Expected<std::vector<Workload>> compare::parseSuite(StringRef Text,
                                                    StringRef FileName) {
  std::vector<Workload> Suite;
  std::set<StringRef> Names;
  for (const PlacedLine &Placed : linesOf(Text, FileName)) {
    const StringRef Line = Placed.Text;
    auto Fail = [&](const Twine &Cause) {
      return makeError(Placed.Place + ": " + Cause);
    };
    auto [Name, Arguments] = Line.split(':');
    Name = Name.rtrim();
    if (!Line.contains(':') || Name.empty())
      return Fail("expected a name, a colon and arguments, such as 'big: -O2 "
                  "big.c'");
    // --keep makes a folder of it.
    if (Name[0] == '.' || Name.contains('/'))
      return Fail("a workload's name cannot begin with '.' or hold '/'");
    if (std::string Why = whyNotArguments(Arguments); !Why.empty())
      return Fail(Why);
    if (!Names.insert(Name).second)
      return Fail("there is already a workload named '" + Name + "'");
    Suite.push_back({Name.str(), Arguments.trim().str()});
  }
  if (Suite.empty())
    return makeError(FileName +
                     ": no workloads; a line such as 'big: -O2 big.c' is one");
  return Suite;
}

double compare::riskShareOfEach(size_t NumWorkloads) {
  return NumWorkloads == 1 ? 1 : (1 - MeanRiskShare) / NumWorkloads;
}

static GateRow judgeMean(ArrayRef<WorkloadResult> Workloads,
                         const GateOptions &Options) {
  std::vector<Estimate> Growths;
  for (const WorkloadResult &W : Workloads)
    Growths.push_back(*W.Overall);
  GateRow Row;
  Row.Kind = GateRow::Mean;
  Row.Name = "(geometric mean)";
  Row.By = Workloads[0].OverallBy;
  auto [Lower, Value, Upper] = meanOf(Growths).interval(MeanRisk, MeanRisk);
  Row.Growth = {std::expm1(Lower), std::expm1(Value), std::expm1(Upper)};
  Row.Status = judgeGrowth(*Row.Growth, Options.Threshold);
  // Workloads that all pass vouch for their mean.
  Row.Required = false;
  return Row;
}

void compare::concludeSuite(SuiteResult &Suite, const GateOptions &Options) {
  Suite.Status = Verdict::Pass;
  for (const WorkloadResult &W : Suite.Workloads)
    Suite.Status = std::max(Suite.Status, W.Status);
  if (Suite.Workloads.size() < 2 ||
      any_of(Suite.Workloads, [](const GateResult &W) { return !W.Overall; }))
    return;
  Suite.Mean = judgeMean(Suite.Workloads, Options);
  if (Suite.Mean->Status == Verdict::Fail)
    Suite.Status = Verdict::Fail;
}
