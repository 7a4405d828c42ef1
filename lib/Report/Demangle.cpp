//===- Demangle.cpp - Source names of symbols -----------------------------===//

#include "llvm/Demangle/Demangle.h"
#include "Report/Text.h"

using namespace phasetime;

std::string phasetime::detail::demangled(llvm::StringRef Name) {
  return llvm::demangle(Name.str());
}
