// A consumer that parses its command line with LLVM.

#include "phasetime/PhaseTime.h"
#include "llvm/Support/CommandLine.h"

static void parse() { PHASETIME_SCOPE("parse"); }

int main(int Argc, char **Argv) {
  phasetime::registerOptions();
  llvm::cl::ParseCommandLineOptions(Argc, Argv);
  phasetime::Recording Recording;
  parse();
}
