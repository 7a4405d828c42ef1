//===- FrontEnd.h - Timing clang's front end --------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_CLANG_FRONTEND_H
#define PHASETIME_LIB_ADAPTERS_CLANG_FRONTEND_H

#include <string_view>

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace phasetime::detail {

/// What the front end's timer needs of the plugin around it.
struct FrontEndHooks {
  /// Called as the compile of a source file begins. Returns whether to time it.
  bool (*BeginCompile)(std::string_view File);
  /// What -fpass-plugin would have had clang call.
  void (*AttachPasses)(llvm::PassBuilder &);
};

/// If this process is clang, has it time each source file that it compiles.
void registerFrontEnd(const FrontEndHooks &Hooks);

/// Says that IR generation is over, if the calling thread was timing that.
void noteBackEndBegins();

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_CLANG_FRONTEND_H
