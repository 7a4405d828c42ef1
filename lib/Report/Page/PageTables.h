//===- PageTables.h - A report's tables, as a page's data -------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_PAGE_PAGETABLES_H
#define PHASETIME_LIB_REPORT_PAGE_PAGETABLES_H

#include "Report/Page/PageNames.h"
#include "Report/Tables/Table.h"

namespace phasetime::detail {

/// Writes \p Tables as script/table.js takes them, in one array: each table's
/// head, followed by its rows and notes. A row is an array of its name, its
/// detail and its cells. A time is a number of nanoseconds, to which the page
/// gives a unit, or {"atLeast": NS}. Any other cell is its text.
void writePageTables(JSONWriter &J, PageNames &Names,
                     const std::vector<Table> &Tables);

/// Writes the tables of a report, that of the phases first. They hold all their
/// rows, whatever ReportOptions::NumSlowest is.
void writePageTables(JSONWriter &J, PageNames &Names, const Profile &P,
                     ReportOptions Options);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_PAGE_PAGETABLES_H
