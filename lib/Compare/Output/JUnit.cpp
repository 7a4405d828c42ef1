//===- JUnit.cpp - A verdict as a JUnit test report -----------------------===//

#include "Compare/Output/Verdict.h"
#include "Report/Page/Page.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::detail;
using llvm::raw_ostream;
using llvm::StringRef;

namespace {
struct TestCase {
  std::string Name;
  /// "failure", "error", "skipped", or empty for a pass.
  StringRef Outcome;
  std::string Message;
};
} // namespace

static StringRef outcomeOf(Verdict Status, bool Required) {
  return Status == Verdict::Pass   ? ""
         : Status == Verdict::Fail ? "failure"
         : Required                ? "error"
                                   : "skipped";
}

static std::string escape(StringRef Text) {
  std::string Safe = terminalSafe(Text);
  // XML has no way to write U+FFFE or U+FFFF, so they become U+FFFD.
  for (const char *Banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
    for (size_t At = 0; (At = Safe.find(Banned, At)) != std::string::npos;)
      Safe[At + 2] = '\xBD';
  return htmlEscaped(Safe);
}

static std::vector<TestCase> listCases(const VerdictReport &V) {
  // There may be a verdict with no rows, as when time runs out at once.
  std::vector<TestCase> Cases = {
      {"(verdict)", outcomeOf(V.Status, true), verdictLine(V)}};
  for (const auto &[Row, Cells] : llvm::zip(V.Rows, V.Cells.Rows)) {
    std::vector<std::string> Parts;
    for (size_t I = 0; I != V.Cells.Columns.size(); ++I)
      if (std::string Text = V.Cells.cellText(Cells, I, TimeUnit::Seconds);
          !Text.empty())
        Parts.push_back(std::string(V.Cells.Columns[I].Title) + ": " + Text);
    Cases.push_back({Cells.Name, outcomeOf(Row.Status, Row.Required),
                     llvm::join(Parts, ", ")});
  }
  return Cases;
}

void compare::writeJUnit(const VerdictReport &V, raw_ostream &OS) {
  std::vector<TestCase> Cases = listCases(V);
  auto Count = [&](StringRef Outcome) {
    return llvm::count_if(
        Cases, [&](const TestCase &Case) { return Case.Outcome == Outcome; });
  };
  OS << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
     << " <testsuite name=\"phasetime." << V.Command << "\" tests=\""
     << Cases.size() << "\" failures=\"" << Count("failure") << "\" errors=\""
     << Count("error") << "\" skipped=\"" << Count("skipped") << "\">\n";
  for (const TestCase &Case : Cases) {
    std::string Message = escape(Case.Message);
    OS << "  <testcase classname=\"phasetime." << V.Command << "\" name=\""
       << escape(Case.Name) << "\">";
    if (Case.Outcome.empty())
      OS << "<system-out>" << Message << "</system-out>";
    else
      OS << '<' << Case.Outcome << " message=\"" << Message << "\">" << Message
         << "</" << Case.Outcome << '>';
    OS << "</testcase>\n";
  }
  OS << " </testsuite>\n</testsuites>\n";
}
