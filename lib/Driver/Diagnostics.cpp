//===- Diagnostics.cpp - Warnings and errors ------------------------------===//

#include "Driver/Diagnostics.h"
#include "Host/OutputFile.h"

#include <algorithm>
#include <tuple>

using namespace phasetime;

void detail::writeToStandardError(std::string_view Text) {
  // Not through a stream, which may be locked, or gone by the time of exit().
  std::ignore = writeToDescriptor(StandardError, Text);
}

void detail::printDiagnostic(std::string_view Severity,
                             std::string_view Lines) {
  std::string Text;
  while (!Lines.empty()) {
    std::string_view Line = Lines.substr(0, Lines.find('\n'));
    Text.append("phasetime: ")
        .append(Severity)
        .append(": ")
        .append(Line)
        .append("\n");
    Lines.remove_prefix(std::min(Line.size() + 1, Lines.size()));
  }
  writeToStandardError(Text);
}
