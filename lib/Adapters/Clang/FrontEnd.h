//===- FrontEnd.h - The parts of clang's adapter ----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_CLANG_FRONTEND_H
#define PHASETIME_LIB_ADAPTERS_CLANG_FRONTEND_H

#include <functional>

namespace clang {
class CodeGenOptions;
class Sema;
} // namespace clang
namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace phasetime::detail {

/// Times the templates that \p S instantiates, or notes that this clang cannot
/// tell. Call the result at the end of parsing, to name the slowest.
std::function<void()> watchTemplates(clang::Sema &S);

/// Takes the arguments that `phasetime run` added out of \p Options. Returns
/// whether clang may have copied them from there, to put them in the module.
bool eraseAddedArguments(clang::CodeGenOptions &Options);

/// Takes them out of the module, before the first pass that runs on it.
void eraseAddedArguments(llvm::PassInstrumentationCallbacks &Callbacks);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_CLANG_FRONTEND_H
