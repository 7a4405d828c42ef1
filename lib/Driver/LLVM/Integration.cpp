//===- Integration.cpp - What a host that has LLVM may call ---------------===//

#include "Driver/Integration.h"
#include "Driver/Output.h"
#include "Report/MakeError.h"
#include "phasetime/Driver/Recording.h"
#include "phasetime/Record/Control.h"
#include "llvm/ADT/StringExtras.h"

#include <cstring>

using namespace phasetime;
using namespace phasetime::detail;

static std::atomic<const LLVMSupport *> SupportOfHost;

void detail::useSupport(const LLVMSupport &Table) { SupportOfHost = &Table; }

const LLVMSupport *detail::llvmSupport() {
  const LLVMSupport *Table = SupportOfHost;
  return Table ? Table : &linkedSupport();
}

static llvm::Error errorForEachLine(llvm::StringRef Lines) {
  llvm::Error All = llvm::Error::success();
  for (llvm::StringRef Line : llvm::split(Lines, '\n'))
    if (!Line.empty())
      All = joinErrors(std::move(All), makeError(Line));
  return All;
}

llvm::Error Settings::parse(std::string_view Flags) {
  return errorForEachLine(applyFlags(Flags));
}

llvm::Error Settings::parseProcessFlags() {
  return errorForEachLine(applyProcessFlags());
}

static void printOpenScopes(void *) {
  char Line[2048] = "phasetime: crashed ";
  size_t Prefix = std::strlen(Line);
  size_t Length = describeOpenScopes(Line + Prefix, sizeof(Line) - Prefix);
  if (!Length)
    return;
  Line[Prefix + Length] = '\n';
  writeToStandardError({Line, Prefix + Length + 1});
}

void phasetime::addToCrashReport() {
  static std::atomic<bool> Added;
  if (!Added.exchange(true))
    llvmSupport()->AddSignalHandler(printOpenScopes, nullptr);
}
