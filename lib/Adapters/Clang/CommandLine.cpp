//===- CommandLine.cpp - Keeping our arguments out of objects -------------===//
//
// `phasetime run` adds arguments that load the plugin, and names them in
// PHASETIME_ADDED_ARGUMENTS. Flags such as -grecord-command-line would store
// them in the object, which a compiler cache then serves to plain builds.
//
//===----------------------------------------------------------------------===//

#include "Adapters/Clang/FrontEnd.h"
#include "Adapters/Passes/PassTimer.h"
#include "Profile/Words.h"
#include "clang/Basic/CodeGenOptions.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"

#include <cstdlib>

using namespace phasetime;
using llvm::StringRef;

/// Returns "-Xclang -load -Xclang PLUGIN", or nothing.
static StringRef addedArguments() {
  const char *Text = std::getenv(detail::AddedArgumentsVariable);
  return Text ? Text : "";
}

/// Erases the first \p Part from \p Whole, and returns whether there was one.
template <typename T, typename U>
static bool eraseSequence(T &Whole, const U &Part) {
  auto At = std::search(Whole.begin(), Whole.end(), Part.begin(), Part.end(),
                        [](const auto &A, const auto &B) {
                          return A == typename T::value_type(B);
                        });
  if (At == Whole.end())
    return false;
  Whole.erase(At, At + Part.size());
  return true;
}

/// Erases the added arguments from the driver's command line. They have nothing
/// that clang would quote.
static bool eraseFromDriverLine(std::string &Line) {
  return eraseSequence(Line, " " + addedArguments().str());
}

bool detail::eraseAddedArguments(clang::CodeGenOptions &Options) {
  std::string Plugin = addedArguments().rsplit(' ').second.str();
  if (Plugin.empty())
    return false;
  // These are the compiler's own arguments, for CodeView and -fembed-bitcode.
  eraseSequence(Options.CommandLineArgs,
                std::array<std::string, 2>{"-load", Plugin});
  eraseSequence(Options.CmdArgs, std::string("-load") + '\0' + Plugin + '\0');

  bool InDebugInfo = eraseFromDriverLine(Options.DwarfDebugFlags);
  return eraseFromDriverLine(Options.RecordCommandLine) || InDebugInfo;
}

static void eraseFromOperand(llvm::MDNode &Node, unsigned Operand) {
  auto *Old = llvm::dyn_cast_or_null<llvm::MDString>(Node.getOperand(Operand));
  if (std::string Line = Old ? Old->getString().str() : "";
      eraseFromDriverLine(Line))
    Node.replaceOperandWith(Operand,
                            llvm::MDString::get(Node.getContext(), Line));
}

void detail::eraseAddedArguments(
    llvm::PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerBeforeNonSkippedPassCallback(
      [IsDone = false](StringRef, const llvm::Any &IR) mutable {
        const auto *M = IsDone ? nullptr : getIf<llvm::Module>(IR);
        if (!M)
          return;
        IsDone = true;
        for (const char *List : {"llvm.dbg.cu", "llvm.commandline"})
          if (const llvm::NamedMDNode *Nodes = M->getNamedMetadata(List))
            for (unsigned I = 0; I != Nodes->getNumOperands(); ++I)
              for (unsigned J = 0; J != Nodes->getOperand(I)->getNumOperands();
                   ++J)
                eraseFromOperand(*Nodes->getOperand(I), J);
      });
}
