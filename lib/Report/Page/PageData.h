//===- PageData.h - What a page's script draws ------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_PAGE_PAGEDATA_H
#define PHASETIME_LIB_REPORT_PAGE_PAGEDATA_H

#include "phasetime/Profile/Profile.h"
#include "phasetime/Report/ReportOptions.h"

namespace phasetime::detail {

/// Returns the JSON that script/main.js reads. Its form is no promise.
std::string pageData(const Profile &P, const ReportOptions &Options);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_PAGE_PAGEDATA_H
