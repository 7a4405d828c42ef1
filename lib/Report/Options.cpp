//===- Options.cpp - The options of a report ------------------------------===//

#include "Profile/TableWords.h"
#include "Report/OptionTable.h"
#include "phasetime/Profile/Profile.h"

using namespace phasetime;
using namespace phasetime::detail;

static constexpr const char *FormatHelp =
    "Kind of report: "
#define PHASETIME_FORMAT(Kind, Name, ...) Name ", "
#include "Report/Formats.def"
    "with table as the default, except in run";

static BadValue setFold(ReportOptions &O, std::string_view Value) {
  double Percent = 0;
  if (BadValue Bad = readPercent(Value, Percent))
    return Bad;
  if (Percent > 100)
    return invalidValue(Value, "a percentage from 0 to 100");
  O.FoldPercent = Percent;
  return {};
}

static BadValue setUnit(ReportOptions &O, std::string_view Value) {
  std::vector<const char *> Symbols;
  for (const TimeUnitInfo &Unit : TimeUnits)
    Symbols.push_back(Unit.Symbol.data());
  return readEnum(Value, Symbols, O.Unit);
}

template <bool ReportOptions::*Member>
static BadValue setSwitch(ReportOptions &O, std::string_view Value) {
  return readSwitch(Value, O.*Member);
}

static constexpr OptionFor<ReportOptions> OptionsOfReport[] = {
    {"format", "format", FormatHelp,
     [](ReportOptions &O, std::string_view V) {
       return readFormat(V, O.Kind);
     }},
    {"sort", "key", "Order of rows: self (default), inclusive, count or name",
     [](ReportOptions &O, std::string_view V) {
       return readEnum(V, {"self", "inclusive", "count", "name"}, O.Sort);
     }},
    {"unit", "unit", "Unit of times in tables: s (default), ms, us or ns",
     setUnit},
    {"fold", "percent", "Fold the rows below this share of the total into one",
     setFold},
    {"slowest", "number",
     "How many of the slowest units and inputs to list (default 10)",
     [](ReportOptions &O, std::string_view V) {
       return readCount(V, 0, Profile::MaxSlowest, O.NumSlowest);
     }},
    {"width", "columns",
     "Fit the table or the tree to this width, by shortening names",
     [](ReportOptions &O, std::string_view V) {
       return readCount(V, 80, 100000, O.Width);
     }},
    {"threads", nullptr, "Add a table of threads",
     setSwitch<&ReportOptions::ShowThreads>},
    {"unit-details", nullptr,
     "Add each phase's slowest units, and the units that share a name",
     setSwitch<&ReportOptions::ShowUnitDetails>},
    {"subtract-overhead", nullptr,
     "Take the probes' estimated cost out of the times",
     setSwitch<&ReportOptions::SubtractOverhead>},
};

void detail::addReportOptions(OptionTable &Table, ReportOptions &Target,
                              const char *Prefix) {
  Table.addAll(OptionsOfReport, Target, Prefix);
}
