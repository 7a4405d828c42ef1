//===- Report.cpp - Writing a profile -------------------------------------===//

#include "Report/Formats.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;

static constexpr FormatInfo Formats[] = {
    {"table", "txt", writeTable},
    {"tree", "txt", writeTable},
    {"json", "json", writeJSON},
};

ArrayRef<FormatInfo> phasetime::detail::formats() { return Formats; }

void phasetime::writeReport(const Profile &P, raw_ostream &OS,
                            const ReportOptions &Options) {
  formats()[size_t(Options.Kind)].Write(P, OS, Options);
}
