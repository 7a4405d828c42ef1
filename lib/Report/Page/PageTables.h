//===- PageTables.h - A report's tables, as a page's data -------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_PAGE_PAGETABLES_H
#define PHASETIME_LIB_REPORT_PAGE_PAGETABLES_H

#include "Report/Page/PageNames.h"
#include "phasetime/Report/ReportOptions.h"

namespace phasetime::detail {

/// Writes the tables that script/table.js draws, that of the phases first, as
/// one array: each table's head, followed by its rows and notes. They hold all
/// their rows, whatever ReportOptions::NumSlowest is.
void writePageTables(JSONWriter &J, PageNames &Names, const Profile &P,
                     ReportOptions Options);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_PAGE_PAGETABLES_H
