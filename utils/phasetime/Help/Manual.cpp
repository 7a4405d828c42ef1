//===- Manual.cpp - The manual page ---------------------------------------===//

#include "Help/Help.h"

#include "Driver/Integration.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using namespace phasetime::detail;

/// Returns \p Text in a form that roff prints as it is, so that a command can
/// be copied from the page.
static std::string roff(StringRef Text) {
  std::string Result;
  for (char C : Text) {
    if (C == '.' && (Result.empty() || Result.back() == '\n'))
      Result += "\\&";
    if (C == '\\')
      Result += "\\e";
    else if (C == '-')
      Result += "\\-";
    else if (C == '\'')
      Result += "\\(aq";
    else
      Result += C;
  }
  return Result;
}

static void writeVerbatim(raw_ostream &OS, StringRef Lines) {
  OS << ".PP\n.nf\n" << roff(Lines.rtrim()) << "\n.fi\n";
}

static void writeOptions(raw_ostream &OS, const OptionTable &Table) {
  for (const Option &O : Table.Options)
    if (O.Name != "help" && O.Name != "h")
      OS << ".TP\n\\fB" << roff(Table.usageOf(O)) << "\\fR\n"
         << roff(O.Help) << '\n';
}

void tool::writeManual(raw_ostream &OS) {
  OS << R"(.TH PHASETIME 1 "" "phasetime )" << PHASETIME_VERSION << R"("
.nh
.ad l
.SH NAME
phasetime \- )"
     << Purpose << R"(
.SH SYNOPSIS
.B phasetime
SUBCOMMAND [OPTION]... [ARGUMENT]...
.SH SUBCOMMANDS
)";
  for (const Subcommand *S : Subcommands)
    OS << ".TP 15\n.B " << roff(S->Name) << '\n' << roff(S->Summary) << '\n';

  for (const Subcommand *S : Subcommands) {
    OS << ".SS phasetime " << roff(S->Name) << "\n\\fBphasetime "
       << roff(S->Name) << "\\fR " << roff(S->Usage) << '\n';
    for (StringRef Paragraph : split(StringRef(S->Description).rtrim(), "\n\n"))
      // Only a table or an example is indented.
      if (Paragraph.front() == ' ' || Paragraph.contains("\n "))
        writeVerbatim(OS, Paragraph);
      else
        OS << ".PP\n" << roff(Paragraph) << '\n';
    visitOptions(*S, [&](const OptionTable &T) { writeOptions(OS, T); });
    OS << ".PP\nExamples:\n";
    writeVerbatim(OS, S->Examples);
  }

  OS << R"(.SH ENVIRONMENT
A program that uses the PhaseTime library or loads its plugin reads these flags
from
.BR PHASETIME_OPTIONS :
)";
  Settings Unused;
  writeOptions(OS, commandLineFlags(Unused));
  OS << ".SH EXIT STATUS\n" << ExitCodeHelp << '\n';
}
