//===- GateReport.cpp - A gate's verdict in words -------------------------===//

#include "Compare/Gate/Suite.h"
#include "Report/Shorten.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::detail;
using llvm::ArrayRef;
using llvm::StringRef;

/// Indexed by Measure and by GateRow::Role.
static constexpr const char *UnitNames[] = {"ns", "ns", "instructions",
                                            "bytes"};
static constexpr const char *KindNames[] = {"phase",     "new",     "smaller",
                                            "suspended", "outside", "whole",
                                            "mean",      "memory"};

//===----------------------------------------------------------------------===//
// Rows
//===----------------------------------------------------------------------===//

static bool hasMoved(const GateRow &Row) {
  return Row.Status == Verdict::Pass && Row.Credit > 0;
}

/// Indexed by Verdict.
static constexpr const char *StatusWords[] = {"ok", "undecided", "SLOWER"};

static const char *describeStatus(const GateRow &Row) {
  bool IsMemory = Row.Kind == GateRow::Memory;
  if (Row.Status == Verdict::Fail && IsMemory)
    return "LARGER";
  if (Row.Status == Verdict::Undecided && !Row.Required)
    return "~";
  if (hasMoved(Row))
    return "moved";
  if (Row.Status == Verdict::Pass && IsMemory && !Row.Required)
    return "";
  return StatusWords[size_t(Row.Status)];
}

/// Returns a row's name, which for a OneSided row is "a and 2 more (new), b
/// (vanished)".
static std::string describeName(const GateRow &Row) {
  std::vector<std::string> Parts;
  auto Add = [&](const std::vector<std::string> &Names, const char *Word) {
    if (!Names.empty())
      Parts.push_back(listed(Names, 1, [](auto &Name) { return Name; }) + " (" +
                      Word + ')');
  };
  Add(Row.NewPhases, "new");
  Add(Row.VanishedPhases, "vanished");
  return Parts.empty() ? Row.Name : joined(Parts, ", ");
}

static std::string within(StringRef Workload, const std::string &Name) {
  return Workload.empty() ? Name : Workload.str() + ": " + Name;
}

static std::string describeAmount(double Value, Measure By) {
  return formatAmount(roundToInteger(Value), UnitNames[size_t(By)]);
}

static std::string describeGrowth(const GateRow &Row) {
  // Growth from nothing has no percentage.
  return Row.Growth      ? formatEstimate(*Row.Growth)
         : Row.New > 0.0 ? '+' + describeAmount(*Row.New, Row.By)
                         : "";
}

static void addCells(Table &T, const GateRow &Row, StringRef Workload) {
  std::string Name = within(Workload, describeName(Row));
  if (Row.Kind == GateRow::Whole)
    Name.append(", ").append(MeasureNames[size_t(Row.By)]);
  T.addRow(Name);
  addAmount(T, "Base", Row.Base, UnitNames[size_t(Row.By)]).blankIf(!Row.Base);
  addAmount(T, "New", Row.New, UnitNames[size_t(Row.By)]).blankIf(!Row.New);
  T.text("Change",
         describeGrowth(Row) + (Row.Growth && Row.Controlled ? "*" : ""));
  T.text("Verdict", describeStatus(Row));
}

static void writeGateRow(JSONWriter &J, const GateRow &Row,
                         const std::string &Workload) {
  J.key("name").string(Row.Name);
  J.optional("workload", Workload);
  bool HasVanished = Row.Kind == GateRow::OneSided && Row.NewPhases.empty();
  J.key("kind").string(HasVanished ? "vanished" : KindNames[Row.Kind]);
  J.list("new_phases", Row.NewPhases);
  J.list("vanished_phases", Row.VanishedPhases);
  J.key("measure").string(MeasureNames[size_t(Row.By)]);
  if (Row.Base) {
    J.key("unit").string(UnitNames[size_t(Row.By)]);
    J.key("base").number(roundToInteger(*Row.Base));
    J.key("new").number(roundToInteger(*Row.New));
  }
  if (Row.Growth)
    writeEstimate(J, *Row.Growth);
  if (Row.Credit > 0)
    J.key("credit").number(roundToInteger(Row.Credit));
  J.mark("guarded", Row.Guarded);
  J.key("controlled").boolean(Row.Controlled);
  J.key("required").boolean(Row.Required);
}

static void addGateRow(VerdictReport &V, const GateRow &Row,
                       const std::string &Workload) {
  addCells(V.Cells, Row, Workload);
  VerdictRow &Added = V.Rows.emplace_back();
  Added.Status = Row.Status;
  Added.Required = Row.Required;
  Added.Prominent = !Row.isPart() || hasMoved(Row);
  if (Row.New && (Row.Kind != GateRow::OneSided || !Row.NewPhases.empty()))
    Added.History.push_back(
        {within(Workload, Row.Name) + ", " + MeasureNames[size_t(Row.By)],
         UnitNames[size_t(Row.By)], std::round(Row.NewMedian)});
  Added.WriteMembers = [=](JSONWriter &J) { writeGateRow(J, Row, Workload); };
}

//===----------------------------------------------------------------------===//
// Tables
//===----------------------------------------------------------------------===//

static std::vector<std::string> listNotes(ArrayRef<WorkloadResult> Results,
                                          const GateOptions &Options) {
  std::vector<std::string> Notes;
  auto NoteIfAnyRow = [&](auto Predicate, const std::string &Text) {
    if (llvm::any_of(Results, [&](const GateResult &Result) {
          return llvm::any_of(Result.Rows, Predicate);
        }))
      Notes.push_back(Text);
  };
  NoteIfAnyRow(
      [](const GateRow &) { return true; },
      Results[0].Counted ? "Valgrind counted one run a side. The interval "
                           "allows for a variation of " +
                               formatFraction(CountMargin) + '.'
      : llvm::all_of(Results, [](const GateResult &R) { return R.Exact; })
          ? "Every run repeated exactly."
          : "Figures are estimates. Each phase's interval has a confidence of "
            "95% or more.");
  NoteIfAnyRow([](const GateRow &R) { return R.isPart(); },
               "A row matters if it takes " + formatFraction(Options.MinShare) +
                   " of the phases' time on either side.");
  NoteIfAnyRow(
      [](const GateRow &R) { return R.isPart() && R.By == Measure::Cpu; },
      "Phases are compared by CPU time.");
  NoteIfAnyRow(hasMoved, "A row has moved time if it grew by no more than "
                         "faster rows gave back.");
  NoteIfAnyRow([](const GateRow &R) { return R.Coarse; },
               "The report's times are coarse, so a pass rests on the whole "
               "command.");
  NoteIfAnyRow(
      [](const GateRow &R) {
        return R.Status == Verdict::Undecided && !R.Required;
      },
      "~ Undecided, but a pass does not rest on this row.");
  NoteIfAnyRow(
      [](const GateRow &R) { return R.Growth && R.Controlled; },
      "* Relative to the median phase, which takes the machine's speed out.");
  return Notes;
}

static std::string describeCoverage(double Fraction) {
  // Never round a part up to the whole.
  return "phases cover " + formatFraction(std::floor(100 * Fraction) / 100) +
         " of the command";
}

static Table workloadTable(const WorkloadResult &Result, StringRef Title,
                           const GateOptions &Options) {
  Table T(Title);
  T.Caption = within(Result.Name, plural(Result.NumPairs, "pair") +
                                      " of runs, threshold " +
                                      formatFraction(Options.Threshold));
  if (!Result.Name.empty() && Result.Coverage)
    T.Caption += ", " + describeCoverage(*Result.Coverage);
  // Shorter names are better than verdicts that follow in a second block.
  T.KeepsOneBlock = T.DetailsShortNames = true;
  T.DetailTitle = "Phases";
  T.StandIn = "(new or vanished phases)";
  for (const GateRow &Row : Result.Rows) {
    addCells(T, Row, "");
    if (Row.Kind == GateRow::OneSided)
      T.Rows.back().Detail = T.Rows.back().Name;
  }
  return T;
}

static Table suiteTable(const SuiteResult &Suite) {
  Table T("Phase timing suite", "Workload");
  for (const WorkloadResult &W : Suite.Workloads) {
    std::optional<double> Growth;
    if (W.Overall)
      Growth = std::expm1(W.Overall->Value);
    T.addRow(W.Name).number("Pairs", W.NumPairs).growth("Change", Growth);
    T.text("Verdict", StatusWords[size_t(W.Status)]);
  }
  if (const std::optional<GateRow> &Mean = Suite.Mean) {
    T.addRow(Mean->Name).text("Pairs", "");
    T.text("Change", describeGrowth(*Mean));
    T.text("Verdict", describeStatus(*Mean));
  }
  return T;
}

//===----------------------------------------------------------------------===//
// The verdict
//===----------------------------------------------------------------------===//

static std::string describeDoubt(const GateResult &Result) {
  std::string Text = "after " + plural(Result.NumPairs, "pair") + ", ";
  for (const GateRow &Row : Result.Rows)
    if (Row.NumStalls)
      return Text + "in " + std::to_string(Row.NumStalls) +
             " of which the new command stalled for over twice the usual time";
  auto IsOpen = [](const GateRow &Row) {
    return Row.Status == Verdict::Undecided && Row.Required;
  };
  // That is so if a run had to be killed.
  bool AllDecided = llvm::none_of(Result.Rows, IsOpen);
  double Detectable = 0;
  for (const GateRow &Row : Result.Rows)
    if (IsOpen(Row) || (AllDecided && Row.Required))
      Detectable = std::max(Detectable, Row.Detectable);
  if (Detectable == 0 || Detectable > 100)
    return Text + "too few to have detected any slowdown";
  return Text + "which could have detected a slowdown of about " +
         formatGrowth(Detectable).substr(1);
}

static std::vector<Clause> describeUndecided(const SuiteResult &Suite) {
  if (Suite.Workloads[0].Name.empty())
    return {{"undecided " + describeDoubt(Suite.Workloads[0])}};
  Clause Open = {"undecided:"};
  for (const WorkloadResult &W : Suite.Workloads)
    if (W.Status == Verdict::Undecided)
      Open.Mentions.push_back({W.Name, describeDoubt(W)});
  return {Open};
}

static std::vector<Clause> describePass(const SuiteResult &Suite,
                                        const GateOptions &Options) {
  std::string Lead =
      "nothing that matters got slower by " + formatFraction(Options.Threshold);
  if (Options.MemoryThreshold)
    Lead += ", nor did peak memory grow by " +
            formatFraction(*Options.MemoryThreshold);
  Clause From = {"; time moved from", {}, ", "}, To = {" to", {}, ", "};
  for (const WorkloadResult &W : Suite.Workloads) {
    std::multimap<double, const GateRow *> Givers;
    double Saved = 0;
    for (const GateRow &Row : W.Rows) {
      if (hasMoved(Row))
        To.Mentions.push_back(
            {within(W.Name, describeName(Row)),
             "(+" + describeAmount(*Row.New - *Row.Base, Row.By) + ')'});
      if (Row.GaveBack && llvm::any_of(W.Rows, hasMoved)) {
        Givers.emplace(Row.AddedShare, &Row);
        Saved -= Row.AddedShare;
      }
    }
    // The rows that gave little would only make the line long.
    for (auto [Added, Row] : Givers)
      if (Row == Givers.begin()->second || -Added >= Saved / 5)
        From.Mentions.push_back({within(W.Name, describeName(*Row)), ""});
  }
  if (To.Mentions.empty())
    return {{Lead}};
  return {{Lead}, From, To};
}

/// Adds the rows that failed, worst first, and returns them.
static std::set<const GateRow *> addFailure(VerdictReport &V,
                                            const SuiteResult &Suite) {
  std::multimap<double, const WorkloadResult *, std::greater<>> Worst;
  for (const WorkloadResult &W : Suite.Workloads)
    Worst.emplace(W.Overall ? W.Overall->Value : 0, &W);
  Clause Slower = {"larger:"}, Causes = {"; cause:", {}, ", "};
  std::set<const GateRow *> Named;
  auto Blame = [&](const GateRow &Row, const std::string &Workload) {
    std::string Remark = describeGrowth(Row);
    if (Row.Credit > 0)
      Remark += ", of which " + describeAmount(Row.Credit, Row.By) + " moved";
    Slower.Mentions.push_back({within(Workload, describeName(Row)), Remark});
    if (Row.Kind != GateRow::Memory)
      Slower.Lead = "slower:";
    addGateRow(V, Row, Workload);
    Named.insert(&Row);
  };
  for (auto [Growth, W] : Worst) {
    for (const GateRow *Row : findCulprits(*W))
      Blame(*Row, W->Name);
    for (const Cause &C : W->Causes)
      Causes.Mentions.push_back(
          {within(W->Name, C.Kind + ' ' + C.Name),
           "(+" + describeAmount(C.AddedNs, Measure::Time) + ')'});
  }
  if (Suite.Mean && Suite.Mean->Status == Verdict::Fail)
    Blame(*Suite.Mean, "");
  V.Sentence = {Slower};
  if (!Causes.Mentions.empty())
    V.Sentence.push_back(Causes);
  return Named;
}

static void writeGateMembers(JSONWriter &J, const SuiteResult &Suite,
                             const GateOptions &Options) {
  writePercent(J, "threshold_percent", Options.Threshold);
  if (Options.MemoryThreshold)
    writePercent(J, "memory_threshold_percent", *Options.MemoryThreshold);
  auto WriteRuns = [&](const WorkloadResult &W) {
    J.key("pairs").number(W.NumPairs);
    if (W.Coverage)
      writePercent(J, "coverage_percent", *W.Coverage);
    if (!W.Causes.empty())
      J.key("causes").objects(W.Causes, [&](const Cause &C) {
        J.key("kind").string(C.Kind);
        J.key("name").string(C.Name);
        J.key("added_ns").number(roundToInteger(C.AddedNs));
      });
  };
  if (Suite.Workloads[0].Name.empty())
    return WriteRuns(Suite.Workloads[0]);
  J.key("workloads").objects(Suite.Workloads, [&](const WorkloadResult &W) {
    J.key("name").string(W.Name);
    WriteRuns(W);
    J.key("verdict").string(nameOf(W.Status));
  });
}

void compare::describeGate(const SuiteResult &Suite, const GateOptions &Options,
                           VerdictReport &V) {
  V.Status = Suite.Status;
  std::set<const GateRow *> Named;
  if (Suite.Status == Verdict::Fail)
    Named = addFailure(V, Suite);
  else
    V.Sentence = Suite.Status == Verdict::Pass ? describePass(Suite, Options)
                                               : describeUndecided(Suite);
  if (Suite.Mean && !Named.count(&*Suite.Mean))
    addGateRow(V, *Suite.Mean, "");

  std::optional<double> Coverage;
  for (const WorkloadResult &W : Suite.Workloads) {
    for (const GateRow &Row : W.Rows)
      if (!Named.count(&Row))
        addGateRow(V, Row, W.Name);
    if (!W.Rows.empty())
      V.Tables.push_back(workloadTable(W, V.Title, Options));
    if (W.Coverage)
      Coverage = std::min(Coverage.value_or(1), *W.Coverage);
  }
  if (Coverage)
    V.Sentence.push_back({" (" + describeCoverage(*Coverage) +
                          (Suite.Workloads.size() > 1 ? ", at least)" : ")")});
  if (!Suite.Workloads[0].Name.empty())
    V.Tables.push_back(suiteTable(Suite));
  V.Cells.Notes = listNotes(Suite.Workloads, Options);
  if (!V.Tables.empty())
    V.Tables.back().Notes = V.Cells.Notes;
  V.Warnings = Suite.Warnings;
  V.WriteMembers = [=](JSONWriter &J) { writeGateMembers(J, Suite, Options); };
}
