//===- GrowthReport.cpp - The verdict on a command's growth ---------------===//

#include "Compare/Grid.h"
#include "Compare/Growth/Growth.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using phasetime::detail::JSONWriter;
using phasetime::detail::NumberText;

static NumberText exponentText(double Exponent, int Decimals) {
  // Avoid "-0.00".
  return {std::abs(Exponent) < 0.005 ? 0 : Exponent, Decimals};
}

static std::string describePower(double Exponent, int Decimals) {
  return "n^" + std::string(exponentText(Exponent, Decimals));
}

static std::string describe(const std::optional<GrowthFit> &Fit) {
  if (!Fit)
    return NoFigure;
  return Fit->Exact ? "exactly " + describePower(Fit->Exponent, 0)
                    : describePower(Fit->Exponent, 2);
}

static Finding describe(const GrowthRow &Row) {
  Finding F;
  F.Name = Row.Label;
  F.Required = Row.Count || Row.Time;
  F.Status = Row.isTooFast() ? Verdict::Fail
             : F.Required    ? Verdict::Pass
                             : Verdict::Undecided;
  F.Cells = {describe(Row.Count), describe(Row.Time),
             describePower(Row.MaxExponent, 2),
             Row.isTooFast() ? "EXCEEDED"
             : F.Required    ? "ok"
                             : NoFigure};
  if (Row.Count)
    F.Samples.push_back(
        {Row.Label + ", count", "exponent", Row.Count->Exponent});
  if (Row.Time)
    F.Samples.push_back({Row.Label + ", time", "exponent", Row.Time->Exponent});
  F.WriteMembers = [Row](JSONWriter &J) {
    J.key("name").string(Row.Label);
    if (Row.Count) {
      J.key("count_exponent").number(exponentText(Row.Count->Exponent, 2));
      J.key("count_is_exact").boolean(Row.Count->Exact);
    }
    if (Row.Time)
      J.key("time_exponent").number(exponentText(Row.Time->Exponent, 2));
    J.key("max_exponent").number(exponentText(Row.MaxExponent, 2));
  };
  return F;
}

Findings compare::describeGrowth(ArrayRef<GrowthRow> Rows,
                                 const std::set<uint64_t> &Sizes) {
  Findings F;
  F.Command = "scale";
  F.Title = "Phase growth";
  F.Columns = {"Count", "Self Time", "Allowed", "Verdict"};
  F.WriteMembers = [Sizes](JSONWriter &J) { J.list("sizes", Sizes); };

  Grid Table(F.Title, F.Columns);
  std::vector<std::string> SizeNames;
  for (uint64_t Size : Sizes)
    SizeNames.push_back(std::to_string(Size));
  Table.setSummary("For n = " + join(SizeNames, ", "));
  for (const GrowthRow &Row : Rows) {
    Table.addRow(F.Rows.emplace_back(describe(Row)).Cells, Row.Label);
    if (Row.isTooFast())
      F.Culprits.push_back(
          {Row.Label, Row.isTooFast(Row.Count)
                          ? "(count " + describe(Row.Count) + ')'
                          : "(time " + describe(Row.Time) + ')'});
  }
  raw_string_ostream OS(F.Table);
  {
    phasetime::detail::TextLayout Out(OS, TimeUnit::Seconds);
    Table.draw(Out);
  }
  OS << '\n';

  F.Status = F.Culprits.empty() ? Verdict::Pass : Verdict::Fail;
  F.Lead = F.Culprits.empty() ? "nothing grows faster than allowed"
                              : "grows too fast:";
  return F;
}
