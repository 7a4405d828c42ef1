//===- BudgetReport.cpp - The verdict on a file of budgets ----------------===//

#include "Compare/Budget/Budget.h"
#include "Compare/Grid.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using phasetime::detail::JSONWriter;
using phasetime::detail::terminalSafe;

/// Indexed by Budget::Unit.
static constexpr const char *LimitUnits[] = {"count", "ns", "percent", "bytes"};

static Finding describe(const Budget &B,
                        const std::optional<BudgetResult> &Result) {
  // A share is held in millionths.
  auto Scale = [Kind = B.Kind](uint64_t Value) {
    return phasetime::detail::NumberText::scaled(
        Value, Kind == Budget::Percent ? 4 : 0);
  };
  Finding F;
  F.Name = B.Text;
  F.Status = !Result         ? Verdict::Undecided
             : Result->Holds ? Verdict::Pass
                             : Verdict::Fail;
  F.Cells = {Result ? Result->Actual : NoFigure, !Result         ? "unknown"
                                                 : Result->Holds ? "ok"
                                                                 : "BROKEN"};
  if (Result)
    F.Samples.push_back(
        {B.Measured, LimitUnits[B.Kind],
         Result->Value / (B.Kind == Budget::Percent ? 1e4 : 1)});
  F.WriteMembers = [=](JSONWriter &J) {
    J.key("name").string(B.Text);
    J.key("place").string(B.Place);
    J.key("unit").string(LimitUnits[B.Kind]);
    J.key("limit").number(Scale(B.Limit));
    if (Result)
      J.key("value").number(Scale(Result->Value));
  };
  return F;
}

Error compare::checkBudgets(ArrayRef<Budget> Budgets, const Profile &P,
                            Findings &F) {
  F.Command = "check";
  F.Title = "Phase timing budgets";
  F.Columns = {"Actual", "Verdict"};
  F.Status = Verdict::Pass;
  size_t NumBroken = 0, NumUnknown = 0;
  Error Errors = Error::success();
  for (const Budget &B : Budgets) {
    std::optional<BudgetResult> Result;
    if (Error E = checkBudget(B, P).moveInto(Result))
      Errors = joinErrors(std::move(Errors), std::move(E));
    const Finding &Row = F.Rows.emplace_back(describe(B, Result));
    F.Status = std::max(F.Status, Row.Status);
    NumBroken += Row.Status == Verdict::Fail;
    NumUnknown += !Result;
    if (Result)
      F.Table += terminalSafe(B.Place + ": " + Row.Cells[1] + ": " + B.Text) +
                 " (is " + Result->Actual + ")\n";
  }
  F.Lead = std::to_string(NumBroken) + " of " +
           phasetime::detail::plural(Budgets.size(), "budget") + " broken";
  if (NumUnknown)
    F.Lead += ", and " + std::to_string(NumUnknown) + " not checked";
  return Errors;
}
