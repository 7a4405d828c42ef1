// A host of LLVM's C API that knows nothing of PhaseTime. TARGET names the only
// target that it initialises, and TRIPLE what it compiles for.

#include "llvm-c/Core.h"
#include "llvm-c/IRReader.h"
#include "llvm-c/Linker.h"
#include "llvm-c/Transforms/PassBuilder.h"

#include <stdlib.h>

#ifndef TARGET
#define TARGET X86
#define TRIPLE "x86_64-linux-gnu"
#endif
#define JOIN(A, B, C) A##B##C
#define INITIALIZE(Target, Part) JOIN(LLVMInitialize, Target, Part)()

void initialize(void) {
  INITIALIZE(TARGET, TargetInfo);
  INITIALIZE(TARGET, Target);
  INITIALIZE(TARGET, TargetMC);
  INITIALIZE(TARGET, AsmPrinter);
}

/// Optimises the file and links it into an empty module. Then writes that as an
/// object, unless Output is null.
void compile(const char *Input, const char *Output) {
  char *Message;
  LLVMContextRef Context = LLVMContextCreate();
  LLVMMemoryBufferRef Text;
  LLVMModuleRef Parsed;
  LLVMTargetRef Target;
  if (LLVMCreateMemoryBufferWithContentsOfFile(Input, &Text, &Message) ||
      LLVMParseIRInContext(Context, Text, &Parsed, &Message) ||
      LLVMGetTargetFromTriple(TRIPLE, &Target, &Message))
    abort();
  LLVMTargetMachineRef Machine =
      LLVMCreateTargetMachine(Target, TRIPLE, "", "", LLVMCodeGenLevelDefault,
                              LLVMRelocPIC, LLVMCodeModelDefault);

  LLVMPassBuilderOptionsRef Options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetLoopVectorization(Options, 0);
  LLVMPassBuilderOptionsSetDebugLogging(Options, getenv("LOG_PASSES") != NULL);
  if (!LLVMRunPasses(Parsed, "no-such-pass", Machine, Options) ||
      LLVMRunPasses(Parsed, "default<O2>", Machine, Options))
    abort();
  if (!Output)
    return;

  LLVMModuleRef Whole = LLVMModuleCreateWithNameInContext("whole", Context);
  if (LLVMLinkModules2(Whole, Parsed) ||
      LLVMTargetMachineEmitToFile(Machine, Whole, (char *)Output,
                                  LLVMObjectFile, &Message))
    abort();
  LLVMContextDispose(Context);
}
