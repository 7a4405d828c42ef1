//===- Facts.h - The sentences that head a summary --------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_SUMMARY_FACTS_H
#define PHASETIME_LIB_REPORT_SUMMARY_FACTS_H

#include "phasetime/Profile/Profile.h"
#include "phasetime/Report/ReportOptions.h"

namespace phasetime::detail {

/// Returns the total and what it covers, the split by stage, and whatever
/// qualifies the figures. Each sentence starts with a word and a colon, as the
/// notes of a table do, and may hold any bytes.
std::vector<std::string> stateFacts(const Profile &P,
                                    const ReportOptions &Options);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_SUMMARY_FACTS_H
