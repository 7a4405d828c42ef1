//===- CrashReport.cpp - Our line in LLVM's crash report ------------------===//

#include "Host/OutputFile.h"
#include "phasetime/Driver/Recording.h"
#include "phasetime/Record/Control.h"
#include "llvm/Support/Signals.h"

#include <cstring>

using namespace phasetime;

static void printOpenScopes(void *) {
  char Line[2048] = "phasetime: crashed ";
  size_t Prefix = std::strlen(Line);
  size_t Length = describeOpenScopes(Line + Prefix, sizeof(Line) - Prefix);
  if (!Length)
    return;
  Line[Prefix + Length] = '\n';
  std::ignore = detail::writeToDescriptor(detail::StandardError,
                                          {Line, Prefix + Length + 1});
}

void phasetime::addToCrashReport() {
  static std::atomic<bool> Added;
  if (!Added.exchange(true))
    llvm::sys::AddSignalHandler(printOpenScopes, nullptr);
}
