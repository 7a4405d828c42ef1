//===- GateReport.cpp - A gate's verdict in words -------------------------===//

#include "Compare/Gate/GateReport.h"
#include "Compare/Grid.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace phasetime;
using namespace phasetime::compare;
using llvm::ArrayRef;
using llvm::StringRef;
using phasetime::detail::JSONWriter;
using phasetime::detail::plural;

static constexpr StringRef Columns[] = {"Base",     "New", "Change",
                                        "Interval", "By",  "Verdict"};
/// Indexed by Measure and by GateRow::RowKind.
static constexpr const char *UnitNames[] = {"ns", "ns", "instructions",
                                            "bytes"};
static constexpr const char *KindNames[] = {
    "phase",   "new",    "vanished", "smaller", "suspended",
    "outside", "median", "whole",    "mean",    "memory"};

//===----------------------------------------------------------------------===//
// Rows
//===----------------------------------------------------------------------===//

static std::string describeAmount(std::optional<double> Value, Measure By) {
  if (!Value)
    return "";
  if (By == Measure::Memory)
    return phasetime::detail::formatBytes(roundToInteger(*Value));
  return By == Measure::Instructions ? formatCount(Value) : formatTime(Value);
}

static const char *describeStatus(const GateRow &Row) {
  bool IsMemory = Row.Kind == GateRow::Memory;
  if (Row.Status == Verdict::Fail)
    return IsMemory ? "LARGER" : "SLOWER";
  if (Row.Status == Verdict::Undecided)
    return Row.Required ? "undecided" : "~";
  return IsMemory && !Row.Required ? NoFigure : "ok";
}

static std::vector<std::string> describeCells(const GateRow &Row) {
  std::string By = MeasureNames[size_t(Row.By)];
  return {describeAmount(Row.Base, Row.By),
          describeAmount(Row.New, Row.By),
          Row.Growth ? formatGrowth(Row.Growth->Value) : NoFigure,
          Row.Growth ? formatBounds(*Row.Growth) : NoFigure,
          Row.Growth ? By + (Row.Controlled ? "*" : "") : NoFigure,
          describeStatus(Row)};
}

static std::string describeName(const GateRow &Row) {
  return Row.Name + (Row.Kind == GateRow::Added      ? " (new)"
                     : Row.Kind == GateRow::Vanished ? " (vanished)"
                                                     : "");
}

static std::string within(StringRef Workload, const std::string &Name) {
  return Workload.empty() ? Name : Workload.str() + ": " + Name;
}

static void writeRow(JSONWriter &J, const GateRow &Row,
                     const std::string &Workload) {
  J.key("name").string(Row.Name);
  J.optional("workload", Workload);
  J.key("kind").string(KindNames[Row.Kind]);
  J.key("measure").string(MeasureNames[size_t(Row.By)]);
  if (Row.Base) {
    J.key("unit").string(UnitNames[size_t(Row.By)]);
    J.key("base").number(roundToInteger(*Row.Base));
    J.key("new").number(roundToInteger(*Row.New));
  }
  if (Row.Growth) {
    writePercent(J, "estimate_percent", Row.Growth->Value);
    writePercent(J, "lower_percent", Row.Growth->Lower);
    writePercent(J, "upper_percent", Row.Growth->Upper);
  }
  J.key("controlled").boolean(Row.Controlled);
  J.key("required").boolean(Row.Required);
}

static Finding describeRow(const GateRow &Row, const std::string &Workload) {
  Finding F;
  F.Name = within(Workload, describeName(Row));
  F.Status = Row.Status;
  F.Required = Row.Required;
  F.Prominent = Row.Kind >= GateRow::Whole;
  F.Cells = describeCells(Row);
  std::string By = MeasureNames[size_t(Row.By)];
  if (Row.Kind == GateRow::Whole)
    F.Name += ", " + By;
  if (Row.New && Row.Kind != GateRow::Vanished)
    F.Samples.push_back({within(Workload, Row.Name) + ", " + By,
                         UnitNames[size_t(Row.By)], std::round(*Row.New)});
  F.WriteMembers = [=](JSONWriter &J) { writeRow(J, Row, Workload); };
  return F;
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
  std::string MinShare = formatFraction(Options.MinShare);
  NoteIfAnyRow(
      [](const GateRow &) { return true; },
      Results[0].Counted ? "Valgrind counted one run a side. The interval "
                           "allows for a variation of " +
                               formatFraction(CountMargin) + '.'
      : llvm::all_of(Results, [](const GateResult &R) { return R.Exact; })
          ? "Every run repeated exactly."
          : "Figures are medians. Each phase's interval has a confidence of "
            "95% or more.");
  NoteIfAnyRow([](const GateRow &R) { return R.isPart(); },
               "A phase matters if it takes " + MinShare +
                   " of the time on either side.");
  NoteIfAnyRow(
      [](const GateRow &R) {
        return R.Kind == GateRow::Smaller || R.Kind == GateRow::Added;
      },
      "Smaller phases, and new ones, count by what they add to the whole run.");
  NoteIfAnyRow(
      [](const GateRow &R) {
        return R.Kind == GateRow::Outside || R.Kind == GateRow::Suspended;
      },
      "Time outside scopes, or suspended, is slower only if it adds " +
          MinShare + " to the command.");
  NoteIfAnyRow([](const GateRow &R) { return R.Coarse; },
               "The report's times are coarse, so a pass rests on the whole "
               "command.");
  NoteIfAnyRow(
      [](const GateRow &R) {
        return R.Status == Verdict::Undecided && !R.Required;
      },
      "~ Undecided, but a pass does not rest on this row.");
  NoteIfAnyRow(
      [](const GateRow &R) { return R.Controlled; },
      "* Relative to the median phase, which takes the machine's speed out.");
  return Notes;
}

static std::string describeCoverage(double Fraction) {
  // Never round a part up to the whole.
  return "phases cover " + formatFraction(std::floor(100 * Fraction) / 100) +
         " of the command";
}

static void drawWorkload(const WorkloadResult &Result,
                         const GateOptions &Options,
                         phasetime::detail::Layout &Out) {
  Grid Table("Phase timing gate", Columns);
  std::string Summary = plural(Result.NumPairs, "pair") +
                        " of runs, threshold " +
                        formatFraction(Options.Threshold);
  if (!Result.Name.empty() && Result.Coverage)
    Summary += ", " + describeCoverage(*Result.Coverage);
  Table.setSummary(
      phasetime::detail::terminalSafe(within(Result.Name, Summary)));
  for (const GateRow &Row : Result.Rows)
    Table.addRow(describeCells(Row), describeName(Row));
  Table.draw(Out);
}

static void drawSuite(const SuiteResult &Suite,
                      phasetime::detail::Layout &Out) {
  static constexpr const char *Words[] = {"ok", "undecided", "SLOWER"};
  Grid Table("Phase timing suite", {"Pairs", "Change", "Verdict"}, "Workload");
  for (const WorkloadResult &W : Suite.Workloads)
    Table.addRow(
        {std::to_string(W.NumPairs),
         W.Overall ? formatGrowth(std::expm1(W.Overall->Value)) : NoFigure,
         Words[size_t(W.Status)]},
        W.Name);
  if (const std::optional<GateRow> &Mean = Suite.Mean)
    Table.addRow({"", formatEstimate(*Mean->Growth), describeStatus(*Mean)},
                 Mean->Name);
  Table.draw(Out);
}

static std::string drawTables(const SuiteResult &Suite,
                              const GateOptions &Options,
                              ArrayRef<std::string> Notes) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  std::optional<phasetime::detail::TextLayout> Layout;
  auto &Out = Layout.emplace(OS, TimeUnit::Seconds);
  for (const WorkloadResult &Result : Suite.Workloads)
    if (!Result.Rows.empty())
      drawWorkload(Result, Options, Out);
  if (!Suite.Workloads[0].Name.empty())
    drawSuite(Suite, Out);
  for (const std::string &Note : Notes)
    Out.note(Note);
  Layout.reset();
  return Text.empty() ? Text : Text + '\n';
}

//===----------------------------------------------------------------------===//
// The verdict
//===----------------------------------------------------------------------===//

std::vector<const GateRow *> compare::findCulprits(const GateResult &Result) {
  std::vector<const GateRow *> Culprits;
  const GateRow *Overall = nullptr, *Memory = nullptr;
  double ExplainedNs = 0;
  for (const GateRow &Row : Result.Rows) {
    if (Row.Status != Verdict::Fail)
      continue;
    if (Row.isPart()) {
      Culprits.push_back(&Row);
      ExplainedNs += Row.AddedNs;
    } else if (Row.Kind == GateRow::Memory) {
      Memory = &Row;
    } else if (!Overall || Overall->Kind == GateRow::Shared) {
      Overall = &Row;
    }
  }
  llvm::sort(Culprits, [](const GateRow *A, const GateRow *B) {
    return std::pair(B->AddedNs, A) < std::pair(A->AddedNs, B);
  });
  // The whole is worth naming if its slower parts are the lesser cause.
  if (Overall && (Culprits.empty() || ExplainedNs < Overall->AddedNs / 2))
    Culprits.insert(Culprits.begin(), Overall);
  if (Memory)
    Culprits.push_back(Memory);
  return Culprits;
}

static std::string describeDetectable(const GateResult &Result) {
  for (const GateRow &Row : Result.Rows)
    if (Row.NumStalls)
      return "in " + std::to_string(Row.NumStalls) +
             " of which the new command took over twice as long as the base "
             "ever did";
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
    return "too few to have detected any slowdown";
  return "which could have detected a slowdown of about " +
         formatGrowth(Detectable).substr(1);
}

static std::string describeLead(const SuiteResult &Suite,
                                const GateOptions &Options) {
  if (Suite.Status == Verdict::Fail)
    return "slower:";
  if (Suite.Status == Verdict::Pass)
    return "nothing that matters got slower by " +
           formatFraction(Options.Threshold) +
           (Options.MemoryThreshold
                ? ", nor did peak memory grow by " +
                      formatFraction(*Options.MemoryThreshold)
                : "");
  const WorkloadResult &First = Suite.Workloads[0];
  if (!First.Name.empty())
    return "undecided:";
  return "undecided after " + plural(First.NumPairs, "pair") + ", " +
         describeDetectable(First);
}

/// Adds the rows of each workload, after all those that the verdict names.
static void addRows(Findings &F, const SuiteResult &Suite) {
  std::vector<const WorkloadResult *> Worst;
  for (const WorkloadResult &W : Suite.Workloads)
    Worst.push_back(&W);
  auto Growth = [](const GateResult *W) {
    return W->Overall ? W->Overall->Value : 0;
  };
  llvm::sort(Worst, [&](const GateResult *A, const GateResult *B) {
    return std::pair(Growth(B), A) < std::pair(Growth(A), B);
  });
  std::set<const GateRow *> Named;
  auto Blame = [&](const GateRow &Row, const std::string &Workload) {
    // Growth from nothing has no percentage.
    F.Culprits.push_back({within(Workload, describeName(Row)),
                          Row.Base == 0.0 && Row.Kind != GateRow::Added
                              ? "+" + describeAmount(Row.New, Row.By)
                              : formatEstimate(*Row.Growth)});
    F.Rows.push_back(describeRow(Row, Workload));
    Named.insert(&Row);
  };
  for (const WorkloadResult *W : Worst)
    for (const GateRow *Row : findCulprits(*W))
      Blame(*Row, W->Name);
  if (Suite.Mean && Suite.Mean->Status == Verdict::Fail)
    Blame(*Suite.Mean, "");
  else if (Suite.Mean)
    F.Rows.push_back(describeRow(*Suite.Mean, ""));

  for (const WorkloadResult &W : Suite.Workloads) {
    for (const GateRow &Row : W.Rows)
      if (!Named.count(&Row))
        F.Rows.push_back(describeRow(Row, W.Name));
    if (W.Status == Verdict::Undecided && Suite.Status == W.Status &&
        !W.Name.empty())
      F.Culprits.push_back({W.Name, "after " + plural(W.NumPairs, "pair") +
                                        ", " + describeDetectable(W)});
  }
}

static void writeMembers(JSONWriter &J, const SuiteResult &Suite,
                         const GateOptions &Options) {
  writePercent(J, "threshold_percent", Options.Threshold);
  if (Options.MemoryThreshold)
    writePercent(J, "memory_threshold_percent", *Options.MemoryThreshold);
  auto WriteRuns = [&](const GateResult &Result) {
    J.key("pairs").number(Result.NumPairs);
    if (Result.Coverage)
      writePercent(J, "coverage_percent", *Result.Coverage);
  };
  if (Suite.Workloads[0].Name.empty())
    return WriteRuns(Suite.Workloads[0]);
  J.key("workloads").objects(Suite.Workloads, [&](const WorkloadResult &W) {
    J.key("name").string(W.Name);
    WriteRuns(W);
    J.key("verdict").string(nameOf(W.Status));
  });
}

Findings compare::describeGate(const SuiteResult &Suite,
                               const GateOptions &Options) {
  Findings F;
  F.Command = "gate";
  F.Title = "Phase timing gate";
  F.Status = Suite.Status;
  F.Lead = describeLead(Suite, Options);
  std::optional<double> Coverage;
  for (const WorkloadResult &W : Suite.Workloads)
    if (W.Coverage)
      Coverage = std::min(Coverage.value_or(1), *W.Coverage);
  if (Coverage)
    F.Tail = " (" + describeCoverage(*Coverage) +
             (Suite.Workloads.size() > 1 ? ", at least)" : ")");

  F.Columns.assign(std::begin(Columns), std::end(Columns));
  addRows(F, Suite);
  if (F.Status == Verdict::Fail && F.Culprits.size() == 1 &&
      F.Rows[0].Cells.back() == "LARGER")
    F.Lead = "larger:";
  F.Notes = listNotes(Suite.Workloads, Options);
  F.Warnings = Suite.Warnings;
  F.Table = drawTables(Suite, Options, F.Notes);
  F.WriteMembers = [=](JSONWriter &J) { writeMembers(J, Suite, Options); };
  return F;
}
