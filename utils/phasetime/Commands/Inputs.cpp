//===- Inputs.cpp - Reading the reports that a user names -----------------===//

#include "Commands/Inputs.h"
#include "Console.h"

#include "llvm/Support/Process.h"

using namespace llvm;
using namespace phasetime;

void tool::showReadingProgress(size_t Done, size_t Total) {
  if (Done != Total)
    showProgress("Read " + Twine(Done) + " of " + Twine(Total) + " files");
}

Expected<Profile> tool::readInputs(ArrayRef<std::string> Operands,
                                   importer::InputOptions Options) {
  const std::string StandardInput = "-";
  if (Operands.empty()) {
    if (sys::Process::StandardInIsUserInput())
      return makeError("no input; name a file or a directory, or pipe a "
                       "report in");
    Operands = StandardInput;
  }
  Options.Progress = showReadingProgress;
  Expected<Profile> Sum =
      importer::mergeInputs(Operands, printWarning, Options);
  clearProgress();
  return Sum;
}
