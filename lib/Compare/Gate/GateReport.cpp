//===- GateReport.cpp - A gate's verdict as text --------------------------===//

#include "Compare/Gate/Gate.h"
#include "Compare/Grid.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace phasetime;
using namespace phasetime::compare;
using llvm::raw_ostream;

static const char *describeStatus(const GateRow &Row) {
  static constexpr const char *Words[] = {"ok", "SLOWER", "undecided"};
  return Words[size_t(Row.Status)];
}

static std::string describeMeasure(const GateRow &Row) {
  if (!Row.Growth)
    return NoFigure;
  return MeasureNames[size_t(Row.By)] + std::string(Row.Controlled ? "*" : "");
}

static std::string describeName(const GateRow &Row) {
  return Row.Name + (Row.Kind == GateRow::Added      ? " (new)"
                     : Row.Kind == GateRow::Vanished ? " (vanished)"
                                                     : "");
}

static void writeRows(const GateResult &Result, const GateOptions &Options,
                      raw_ostream &OS) {
  Grid Table("Phase timing gate",
             {"Base", "New", "Change", "Interval", "By", "Verdict"});
  Table.setSummary(detail::plural(Result.NumPairs, "pair") +
                   " of runs, threshold " + formatFraction(Options.Threshold));
  for (const GateRow &Row : Result.Rows)
    Table.addRow({Row.Kind == GateRow::Shared ? "" : formatTime(Row.BaseNs),
                  Row.Kind == GateRow::Shared ? "" : formatTime(Row.NewNs),
                  Row.Growth ? formatGrowth(Row.Growth->Value) : NoFigure,
                  Row.Growth ? formatBounds(*Row.Growth) : NoFigure,
                  describeMeasure(Row), describeStatus(Row)},
                 describeName(Row));
  detail::TextLayout Out(OS, TimeUnit::Seconds);
  Table.draw(Out);

  auto AnyRow = [&](auto Predicate) {
    return llvm::any_of(Result.Rows, Predicate);
  };
  Out.note(Result.Exact ? "Every run repeated exactly."
                        : "Times are medians. Each phase's interval has a "
                          "confidence of 95% or more.");
  Out.note("A phase matters if it takes " + formatFraction(Options.MinShare) +
           " of the time on either side.");
  if (AnyRow([](const GateRow &R) {
        return R.Kind == GateRow::Smaller || R.Kind == GateRow::Added;
      }))
    Out.note("Smaller phases, and new ones, count by what they add to the "
             "whole run.");
  if (AnyRow([](const GateRow &R) { return R.Controlled; }))
    Out.note(
        "* Relative to the median phase, which takes the machine's speed out.");
  OS << '\n';
}

static std::string listSlower(const GateResult &Result) {
  std::vector<std::string> Parts;
  for (const GateRow &Row : Result.Rows) {
    // The shared row comes last, and adds nothing to a list of names.
    if (Row.Status != Verdict::Slower ||
        (Row.Kind == GateRow::Shared && !Parts.empty()))
      continue;
    Parts.push_back(detail::terminalSafe(describeName(Row)) + ' ' +
                    formatGrowth(Row.Growth->Value) + ' ' +
                    formatBounds(*Row.Growth));
  }
  return llvm::join(Parts, "; ");
}

static std::string describeDetectable(const GateResult &Result) {
  // That is so if a run had to be killed.
  bool AllDecided = llvm::none_of(Result.Rows, [](const GateRow &Row) {
    return Row.Status == Verdict::Undecided;
  });
  double Detectable = 0;
  for (const GateRow &Row : Result.Rows)
    if (Row.Status == Verdict::Undecided || AllDecided)
      Detectable = std::max(Detectable, Row.Detectable);
  if (Detectable == 0 || Detectable > 100)
    return "too few to have detected any slowdown";
  return "which could have detected a slowdown of about " +
         formatGrowth(Detectable).substr(1);
}

void compare::writeGateResult(const GateResult &Result,
                              const GateOptions &Options, raw_ostream &OS) {
  if (!Result.Rows.empty())
    writeRows(Result, Options, OS);
  switch (Result.Status) {
  case Verdict::Pass:
    OS << "PASS: nothing that matters got slower by "
       << formatFraction(Options.Threshold) << '\n';
    return;
  case Verdict::Slower:
    OS << "FAIL: slower: " << listSlower(Result) << '\n';
    return;
  case Verdict::Undecided:
    OS << "INCONCLUSIVE: undecided after "
       << detail::plural(Result.NumPairs, "pair") << ", "
       << describeDetectable(Result) << '\n';
    return;
  }
}
