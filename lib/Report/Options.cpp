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

void detail::addReportOptions(OptionTable &Table, ReportOptions &O) {
  Table.add("format", "format", FormatHelp,
            [&O](std::string_view V) { return readFormat(V, O.Kind); });
  Table.add(
      "sort", "key", "Order of rows: self (default), inclusive, count or name",
      [&O](std::string_view V) {
        return readEnum(V, {"self", "inclusive", "count", "name"}, O.Sort);
      });
  Table.add("unit", "unit",
            "Unit of times in tables: s (default), ms, us or ns",
            [&O](std::string_view V) {
              std::vector<const char *> Symbols;
              for (const TimeUnitInfo &Unit : TimeUnits)
                Symbols.push_back(Unit.Symbol.data());
              return readEnum(V, Symbols, O.Unit);
            });
  Table.add("fold", "percent",
            "Fold the rows below this share of the total into one",
            O.FoldPercent, readShare);
  Table.add("slowest", "number",
            "How many of the slowest units and inputs to list (default 10)",
            O.NumSlowest, 0, Profile::MaxSlowest);
  Table.add("width", "columns",
            "Fit the table or the tree to this width, by shortening names",
            O.Width, 80, 100000);
  Table.add("threads", "Add a table of threads", O.ShowThreads);
  Table.add("unit-details",
            "Add each phase's slowest units, and the units that share a name",
            O.ShowUnitDetails);
  Table.add("subtract-overhead",
            "Take the probes' estimated cost out of the times",
            O.SubtractOverhead);
}
