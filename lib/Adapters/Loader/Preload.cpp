//===- Preload.cpp - Timing an unchanged host of libLLVM ------------------===//
//
// Under LD_PRELOAD, this library defines a few of LLVM's functions before
// libLLVM does. The first call to any of them loads the back end; until then, a
// process pays for nothing. Each call goes on to the LLVM that it was meant
// for, which need not be the one that is timed. libLLVM binds its own calls
// internally, so only the host's come here.
//
//===----------------------------------------------------------------------===//

#include "Adapters/Loader/BackEnd.h"
#include "Adapters/Loader/Loader.h"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <unistd.h>

using namespace phasetime::detail;
using llvm::legacy::PassManagerBase;

/// The library of each LLVM that the host has called, by Library::id().
static std::atomic<const void *> KnownLLVMs[8];
/// The number of threads that may be loading a back end.
static std::atomic<unsigned> NumLoading;
/// The one of those libraries that is timed, and its back end.
static std::atomic<const void *> TimedLLVM;
static std::atomic<const PreloadHooks *> Hooks;
/// The process that the recording belongs to. A child of vfork() is another.
static std::atomic<pid_t> RecordingProcess;

static bool isKnown(const Library &Home) {
  for (const auto &Known : KnownLLVMs)
    if (Known == Home.id())
      return true;
  return false;
}

/// Returns false if \p Home was known, or too many are.
static bool addKnown(const Library &Home) {
  for (auto &Slot : KnownLLVMs) {
    const void *Held = nullptr;
    if (Slot.compare_exchange_strong(Held, Home.id()))
      return true;
    if (Held == Home.id())
      break;
  }
  return false;
}

static void loadBackEnd(const Library &Home, const Library &Caller) {
  if (hasOwnRecorder())
    return note("has its own copy of PhaseTime, so its LLVM was timed only by "
                "that; link it with libPhaseTime.so to time both");

  // A back end binds to the global scope first, whichever LLVM is there.
  unsigned Version = versionOfLLVM(Home);
  Library Global = findGlobalLLVM();
  const void *None = nullptr;
  if ((Global && Global != Home) ||
      !TimedLLVM.compare_exchange_strong(None, Home.id()))
    return note("has a second LLVM (version %u, in %s), which was not timed; "
                "to time it, use it in a process of its own",
                Version, fileName(Home.path()));

  void *Part =
      openBackEnd("Preload", Version, Caller, Global ? Library() : Home);
  if (!Part) {
    TimedLLVM = nullptr;
    return;
  }
  RecordingProcess = getpid();
  pthread_atfork(nullptr, nullptr, [] { RecordingProcess = getpid(); });
  Hooks = PHASETIME_FIND(Part, phasetimeInstallPreload)();
}

/// Returns the hooks for the LLVM in \p Home, or null if it is not timed.
static const PreloadHooks *hooksFor(const Library &Home,
                                    const Library &Caller) {
  if (!isKnown(Home)) {
    ++NumLoading;
    if (addKnown(Home))
      loadBackEnd(Home, Caller);
    --NumLoading;
  }
  // Not for ever: this thread may hold the dynamic linker's lock, which the
  // loading one needs.
  for (unsigned MillisecondsLeft = 1000; NumLoading && MillisecondsLeft;
       --MillisecondsLeft)
    usleep(1000);
  return TimedLLVM == Home.id() ? Hooks.load() : nullptr;
}

/// Returns the definition of \p Name that \p Caller would have had without us.
static void *findDefinition(const char *Name, const Library &Caller) {
  // The back end names no library, since it serves any of its version.
  if (const PreloadHooks *Timed = Hooks;
      Timed && Caller == Library::holding(Timed))
    return Library::holding(TimedLLVM).find(Name);

  Library Preload = Library::holding(&Hooks);
  auto FindThrough = [&](const Library &User) {
    void *Found = User.find(Name);
    return Found && Library::holding(Found) != Preload ? Found : nullptr;
  };
  // RTLD_NEXT misses a library that was loaded with RTLD_LOCAL.
  void *Found = FindThrough(Caller);
  if (!Found)
    Found = dlsym(RTLD_NEXT, Name);
  if (Found)
    return Found;
  // A tail call hides its caller, which was most likely loaded last.
  for (unsigned I = 0; Library Each = Library::at(I); ++I)
    if (void *Later = FindThrough(Each))
      Found = Later;
  return Found;
}

namespace {

/// One call that the host made to a function of LLVM's, of the type \p Fn.
template <typename Fn> class Call {
public:
  /// \p InCaller is an address in the library that called, or in its LLVM.
  Call(const char *Name, const void *InCaller) {
    Library Caller = Library::holding(InCaller);
    void *Found = findDefinition(Name, Caller);
    Real = reinterpret_cast<Fn *>(Found);
    if (Found)
      Timed = hooksFor(Library::holding(Found), Caller);
  }

  /// Does nothing if the host has no such function, and only probed for it.
  template <typename... Ts> auto forward(Ts... Arguments) const {
    return Real ? Real(Arguments...) : decltype(Real(Arguments...))();
  }

  /// Does the same inside a scope.
  template <typename... Ts> auto time(TimedCall Which, Ts... Arguments) const {
    struct Scope {
      ~Scope() {
        if (Timed)
          Timed->Leave(Token);
      }
      const PreloadHooks *Timed;
      uint64_t Token;
    } Open{Timed, Timed ? Timed->Enter(Which) : 0};
    return forward(Arguments...);
  }

  /// Null unless the call is to the LLVM that is timed.
  const PreloadHooks *Timed = nullptr;

private:
  Fn *Real;
};

} // namespace

/// Begins the definition of the function that has the symbol \p Symbol.
#define INTERPOSE(Result, Name, Symbol, ...)                                   \
  Result Name(__VA_ARGS__) asm(Symbol);                                        \
  Result Name(__VA_ARGS__)

// A host initialises a target before it can build a code generator. These are
// those of LLVM 14 to 22, with the experimental ones.
#define TARGET(Name)                                                           \
  INTERPOSE(void, initialize##Name, "LLVMInitialize" #Name "TargetInfo", ) {   \
    Call<void()>("LLVMInitialize" #Name "TargetInfo",                          \
                 __builtin_return_address(0))                                  \
        .forward();                                                            \
  }
TARGET(AArch64)
TARGET(AMDGPU)
TARGET(ARC)
TARGET(ARM)
TARGET(AVR)
TARGET(BPF)
TARGET(CSKY)
TARGET(DirectX)
TARGET(Hexagon)
TARGET(Lanai)
TARGET(LoongArch)
TARGET(M68k)
TARGET(MSP430)
TARGET(Mips)
TARGET(NVPTX)
TARGET(PowerPC)
TARGET(RISCV)
TARGET(SPIRV)
TARGET(Sparc)
TARGET(SystemZ)
TARGET(VE)
TARGET(WebAssembly)
TARGET(X86)
TARGET(XCore)
TARGET(Xtensa)

// The members of PassBuilder that fill an analysis manager. Unlike those of its
// constructor, their symbols are the same from LLVM 14 to 22.
#define ANALYSES(Level, Symbol)                                                \
  INTERPOSE(void, register##Level, "_ZN4llvm11PassBuilder" Symbol,             \
            llvm::PassBuilder *Builder, void *Manager) {                       \
    Call<decltype(register##Level)> C("_ZN4llvm11PassBuilder" Symbol,          \
                                      __builtin_return_address(0));            \
    if (C.Timed)                                                               \
      C.Timed->AttachTo##Level(*Builder, Manager);                             \
    C.forward(Builder, Manager);                                               \
  }
ANALYSES(Module,
         "22registerModuleAnalysesERNS_15AnalysisManagerINS_6ModuleEJEEE")
ANALYSES(CGSCC, "21registerCGSCCAnalysesERNS_15AnalysisManagerINS_"
                "13LazyCallGraph3SCCEJRS2_EEE")
ANALYSES(Function, "24registerFunctionAnalysesERNS_15AnalysisManagerINS_"
                   "8FunctionEJEEE")
ANALYSES(Loop, "20registerLoopAnalysesERNS_15AnalysisManagerINS_4LoopEJRNS_"
               "27LoopStandardAnalysisResultsEEEE")

// The ways to run a legacy pass manager. Its virtual table tells which LLVM
// made it, even after a tail call.
#define LEGACY_RUN(Result, Name, Symbol)                                       \
  INTERPOSE(Result, Name, Symbol, PassManagerBase *Passes, void *IR) {         \
    Call<decltype(Name)> C(Symbol, *reinterpret_cast<void **>(Passes));        \
    if (C.Timed)                                                               \
      C.Timed->AttachToLegacy(*Passes);                                        \
    return C.forward(Passes, IR);                                              \
  }
LEGACY_RUN(int, runOnModuleFromC, "LLVMRunPassManager")
LEGACY_RUN(int, runOnFunctionFromC, "LLVMRunFunctionPassManager")
LEGACY_RUN(bool, runOnModule, "_ZN4llvm6legacy11PassManager3runERNS_6ModuleE")
LEGACY_RUN(bool, runOnFunction,
           "_ZN4llvm6legacy19FunctionPassManager3runERNS_8FunctionE")

// These fill a legacy pass manager, up to LLVM 16.
#define POPULATE(Level)                                                        \
  INTERPOSE(void, populate##Level,                                             \
            "LLVMPassManagerBuilderPopulate" #Level "PassManager",             \
            void *Builder, void **Passes) {                                    \
    Call<decltype(populate##Level)>(                                           \
        "LLVMPassManagerBuilderPopulate" #Level "PassManager", *Passes)        \
        .time(TimedCall::BuildPipeline, Builder, Passes);                      \
  }
POPULATE(Function)
POPULATE(Module)

// This compiles and links what it finds, as PostgreSQL's "emission" does.
INTERPOSE(void *, lookUp, "LLVMOrcLLJITLookup", void *JIT, void *Result,
          const char *Name) {
  return Call<decltype(lookUp)>("LLVMOrcLLJITLookup",
                                __builtin_return_address(0))
      .time(TimedCall::LookUpSymbol, JIT, Result, Name);
}

INTERPOSE(void *, runPassesOnModule, "LLVMRunPasses", llvm::Module *M,
          const char *Pipeline, llvm::TargetMachine *Machine, void *Options) {
  Call<decltype(runPassesOnModule)> C("LLVMRunPasses",
                                      __builtin_return_address(0));
  return C.Timed ? C.Timed->RunPasses(M, nullptr, Pipeline, Machine, Options)
                 : C.forward(M, Pipeline, Machine, Options);
}

INTERPOSE(void *, runPassesOnFunction, "LLVMRunPassesOnFunction",
          llvm::Function *F, const char *Pipeline, llvm::TargetMachine *Machine,
          void *Options) {
  Call<decltype(runPassesOnFunction)> C("LLVMRunPassesOnFunction",
                                        __builtin_return_address(0));
  return C.Timed ? C.Timed->RunPasses(nullptr, F, Pipeline, Machine, Options)
                 : C.forward(F, Pipeline, Machine, Options);
}

/// Looked up beforehand, since a signal handler may call _exit().
static void (*NextExit)(int);
[[gnu::constructor]] static void findNextExit() {
  NextExit = reinterpret_cast<void (*)(int)>(dlsym(RTLD_NEXT, "_exit"));
}

/// While a handler runs, its signal is blocked.
static bool mayBeInSignalHandler() {
  sigset_t Blocked;
  sigemptyset(&Blocked);
  pthread_sigmask(SIG_BLOCK, nullptr, &Blocked);
  return !sigisemptyset(&Blocked);
}

// Forked workers, such as Python's, end this way to skip the exit handlers.
INTERPOSE(void, exitAtOnce, "_exit", int Status) {
  const PreloadHooks *Timed = Hooks;
  if (Timed && RecordingProcess == getpid() && !mayBeInSignalHandler())
    Timed->Finish();
  if (NextExit)
    NextExit(Status);
  _Exit(Status);
}

/// Says which LLVMs in this process were out of reach.
[[gnu::destructor]] static void noteUnseenLLVMs() {
  // No LLVM that can generate code is smaller.
  constexpr size_t MinCodeSize = 4 << 20;
  if (!isUnderRun())
    return;
  for (unsigned I = 0; Library Each = Library::at(I); ++I) {
    if (Each.codeSize() < MinCodeSize || isKnown(Each))
      continue;
    const char *Name = *Each.path() ? fileName(Each.path()) : "the program";
    if (std::strncmp(Name, "libLLVM", 7) == 0) {
      auto *FirstTarget =
          reinterpret_cast<void *(*)()>(Each.find("LLVMGetFirstTarget"));
      if (FirstTarget && FirstTarget())
        note("was not timed: it looks up the functions of %s by itself; call "
             "them from a program or library that is linked with it",
             Name);
    } else if (!exportsClang(Each) && isFirstToAsk(Each)) {
      if (unsigned Version = Each.searchForLLVM())
        note("has LLVM %u linked statically into %s, which was not timed; use "
             "a build that has a shared libLLVM, or PhaseTime's adapters",
             Version, Name);
    }
  }
}
