//===- Findings.cpp - Findings as text and as JSON ------------------------===//

#include "Compare/Output/Writers.h"

using namespace phasetime;
using namespace phasetime::compare;
using llvm::raw_ostream;
using llvm::StringRef;
using phasetime::detail::JSONWriter;

std::string compare::verdictLine(const Findings &F) {
  std::string Line = StringRef(nameOf(F.Status)).upper() + ": " + F.Lead;
  for (const Findings::Culprit &C : F.Culprits)
    Line += (&C == &F.Culprits.front() ? " " : "; ") + C.Name + ' ' + C.Detail;
  return phasetime::detail::terminalSafe(Line + F.Tail);
}

void compare::writePercent(JSONWriter &J, StringRef Key, double Fraction) {
  J.key(Key).number(
      phasetime::detail::NumberText(100 * std::min(Fraction, 1e20), 3));
}

static void writeJSON(const Findings &F, raw_ostream &OS) {
  JSONWriter J(OS);
  auto WriteMembers = [&] {
    J.key("format").string("phasetime-" + F.Command.str());
    J.key("version").number(1);
    J.key("verdict").string(nameOf(F.Status));
    J.key("summary").string(verdictLine(F));
    J.list("warnings", F.Warnings);
    if (F.WriteMembers)
      F.WriteMembers(J);
    J.key("rows").objects(F.Rows, [&](const Finding &Row) {
      Row.WriteMembers(J);
      J.key("verdict").string(nameOf(Row.Status));
    });
  };
  J.object(WriteMembers, JSONWriter::Lines);
  OS << '\n';
}

void compare::writeFindings(const Findings &F, FindingsFormat Format,
                            raw_ostream &OS) {
  switch (Format) {
  case FindingsFormat::Table:
    OS << F.Table << verdictLine(F) << '\n';
    return;
  case FindingsFormat::Markdown:
    return writeComment(F, OS);
  case FindingsFormat::JSON:
    return writeJSON(F, OS);
  case FindingsFormat::JUnit:
    return writeJUnit(F, OS);
  case FindingsFormat::GitHubBenchmark:
    return writeGitHubBenchmark(F, OS);
  case FindingsFormat::Bencher:
    return writeBencher(F, OS);
  }
}
