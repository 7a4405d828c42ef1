//===- PageTable.h - A table, as a page's data ------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_PAGE_PAGETABLE_H
#define PHASETIME_LIB_REPORT_PAGE_PAGETABLE_H

#include "Report/Page/Topics.h"

namespace phasetime::detail {

/// Writes the members of the object that script/cells.js describes.
void writePageTable(JSONWriter &J, Topics &Numbers, const Table &T);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_PAGE_PAGETABLE_H
