//===- HTML.cpp - One self-contained page ---------------------------------===//
//
// The page holds its data as JSON, from which the modules in script/ draw as
// much as is in view. A browser that runs no scripts shows the text reports.
//
//===----------------------------------------------------------------------===//

#include "Report/Formats.h"
#include "Report/Page/Page.h"
#include "Report/Shorten.h"
#include "Report/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

// Defines PageStyle and PageScript.
#include "Page.inc"

namespace {
/// Passes JSON on with no '<', so that no name can end the script element.
struct ScriptData {
  void write(const char *Text, size_t Size) {
    std::string_view Separator;
    for (llvm::StringRef Part : llvm::split({Text, Size}, '<'))
      OS << std::exchange(Separator, "\\u003c") << Part;
  }

  TextStream OS;
};
} // namespace

std::string detail::htmlEscaped(std::string_view Text) {
  std::string Result;
  llvm::raw_string_ostream OS(Result);
  llvm::printHTMLEscaped(Text, OS);
  return Result;
}

static std::string htmlSafe(std::string_view Name, size_t MaxSize) {
  return htmlEscaped(shorten(terminalSafe(Name), MaxSize));
}

static std::string titleOf(const Profile &P, const ReportOptions &Options) {
  std::string_view Subject = P.SourceFile;
  if (Subject.empty())
    Subject = P.Process ? std::string_view(P.Process->Program) : Options.Source;
  if (Subject.empty() || Subject == "-")
    return "PhaseTime report";
  return "PhaseTime report: " + htmlSafe(Subject, 60);
}

static std::string describeOrigin(const Profile &P,
                                  const ReportOptions &Options) {
  std::string Text = P.Origin.Sources.empty()
                         ? "recorded by PhaseTime"
                         : "imported from " + joined(P.Origin.Sources, ", ");
  Text = htmlSafe(Text, 200);
  if (Options.Source.empty())
    return "Source: " + Text;
  return "Source: " +
         (Options.Source == "-" ? "standard input"
                                : htmlSafe(Options.Source, 200)) +
         ", " + Text;
}

static std::string textReports(const Profile &P, ReportOptions Options) {
  std::string Text;
  TextStream OS(Text);
  Options.Color = false;
  writeSummary(P, OS, Options);
  OS << '\n';
  // The page's size should not double for the sake of a long table.
  constexpr size_t MaxRows = 1000;
  if (P.Phases.size() > MaxRows)
    Options.FoldPercent = std::max(Options.FoldPercent, 100.0 / MaxRows);
  writeTable(P, OS, Options);
  return Text;
}

void detail::writeHTML(const Profile &P, TextStream OS,
                       const ReportOptions &Options) {
  std::string Title = titleOf(P, Options);
  OS << R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; )"
     << R"(style-src 'unsafe-inline'; script-src 'unsafe-inline'">)"
     << "\n<title>" << Title << "</title>\n<style>\n"
     << PageStyle << "</style></head>\n<body><header><hgroup><h1>" << Title
     << "</h1>\n<p class=\"note\">" << describeOrigin(P, Options)
     << "</p></hgroup></header>\n<noscript><pre>\n"
     << htmlEscaped(textReports(P, Options)) << "</pre></noscript>\n";

  OS << R"(<script type="application/json" id="data">)";
  ScriptData Data = {OS};
  writePageData(P, Data, Options);
  OS << "</script>\n<script type=\"module\">\n"
     << PageScript << "</script></body></html>\n";
}
