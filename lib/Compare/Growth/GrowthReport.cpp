//===- GrowthReport.cpp - The verdict on a command's growth ---------------===//

#include "Compare/Growth/Growth.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::detail;

static NumberText exponentText(double Exponent, int Decimals) {
  return {shownExponent(Exponent), Decimals};
}

static std::string describePower(double Exponent, int Decimals) {
  return "n^" + std::string(exponentText(Exponent, Decimals));
}

static std::string describeFit(const GrowthFit &Fit) {
  return Fit.Exact ? "exactly " + describePower(Fit.Exponent, 0)
                   : describePower(Fit.Exponent, 2);
}

static void addGrowthRow(VerdictReport &V, const GrowthRow &Row) {
  VerdictRow &Added = V.Rows.emplace_back();
  Added.Required = Row.Count || Row.Time;
  Added.Status = Row.isTooFast()  ? Verdict::Fail
                 : Added.Required ? Verdict::Pass
                                  : Verdict::Undecided;
  auto AddFit = [&](const char *Column, const char *Figure,
                    const std::optional<GrowthFit> &Fit) {
    if (!Fit)
      return void(V.Cells.number(Column, std::nullopt));
    V.Cells.text(Column, describeFit(*Fit));
    Added.History.push_back(
        {Row.Label + ", " + Figure, "exponent", Fit->Exponent});
  };
  V.Cells.addRow(Row.Label);
  AddFit("Count", "count", Row.Count);
  AddFit("Self Time", "time", Row.Time);
  V.Cells.text("Allowed", describePower(Row.MaxExponent, 2));
  if (Added.Required)
    V.Cells.text("Verdict", Row.isTooFast() ? "EXCEEDED" : "ok");
  else
    V.Cells.number("Verdict", std::nullopt);
  Added.WriteMembers = [Row](JSONWriter &J) {
    J.key("name").string(Row.Label);
    if (Row.Count) {
      J.key("count_exponent").number(exponentText(Row.Count->Exponent, 2));
      J.key("count_is_exact").boolean(Row.Count->Exact);
    }
    if (Row.Time)
      J.key("time_exponent").number(exponentText(Row.Time->Exponent, 2));
    J.key("max_exponent").number(exponentText(Row.MaxExponent, 2));
  };
}

void compare::describeFits(ArrayRef<GrowthRow> Rows,
                           const std::set<uint64_t> &Sizes, VerdictReport &V) {
  Clause TooFast = {"grows too fast:"};
  for (const GrowthRow &Row : Rows) {
    addGrowthRow(V, Row);
    if (Row.isTooFast())
      TooFast.Mentions.push_back(
          {Row.Label, Row.isTooFast(Row.Count)
                          ? "(count " + describeFit(*Row.Count) + ')'
                          : "(time " + describeFit(*Row.Time) + ')'});
  }
  bool Passes = TooFast.Mentions.empty();
  V.Status = Passes ? Verdict::Pass : Verdict::Fail;
  V.Sentence = {Passes ? Clause{"nothing grows faster than allowed"} : TooFast};
  V.WriteMembers = [Sizes](JSONWriter &J) { J.list("sizes", Sizes); };

  std::vector<std::string> SizeNames;
  for (uint64_t Size : Sizes)
    SizeNames.push_back(std::to_string(Size));
  Table &T = V.Tables.emplace_back(V.Cells);
  T.Title = V.Title;
  T.Caption = "For n = " + join(SizeNames, ", ");
}
