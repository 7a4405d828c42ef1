//===- Main.cpp - Run LLVM IR on ORC, and time it -------------------------===//

#include "Adapters/ORC/Compat.h"
#include "Exit.h"
#include "Extract.h"
#include "Optimizer.h"
#include "Profile/Words.h"
#include "Program.h"
#include "Tiers.h"
#include "phasetime/Adapters/ORC.h"
#include "phasetime/PhaseTime.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/TargetSelect.h"

#include <cstdio>
#include <pthread.h>
#include <thread>

using namespace llvm;
using namespace llvm::orc;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::jit;

namespace {

enum class JITKind { Eager, Lazy };

struct Options {
  static constexpr unsigned MaxThreads = 256;

  bool isLazy() const { return Lazy || Tiered || Kind == JITKind::Lazy; }

  cl::OptionCategory Category{"JIT options"};
  cl::opt<std::string> Input{cl::Positional, cl::Required,
                             cl::desc("<FILE.ll|FILE.bc>"), cl::cat(Category)};
  cl::list<std::string> Arguments{
      cl::ConsumeAfter, cl::desc("[program arguments]"), cl::cat(Category)};
  cl::opt<JITKind> Kind{
      "jit-kind", cl::desc("When to compile"), cl::init(JITKind::Eager),
      cl::values(clEnumValN(JITKind::Eager, "orc",
                            "The whole module, before it runs (default)"),
                 clEnumValN(JITKind::Lazy, "orc-lazy",
                            "Each function, at its first call")),
      cl::cat(Category)};
  cl::opt<bool> Lazy{"lazy", cl::desc("The same as -jit-kind=orc-lazy"),
                     cl::cat(Category)};
  cl::list<std::string> ExtraModules{
      "extra-module", cl::value_desc("FILE"), cl::CommaSeparated,
      cl::cat(Category), cl::desc("Link another module into the program")};
  cl::opt<bool> Tiered{
      "tiered", cl::cat(Category),
      cl::desc(
          "Compile lazily at -O0, and optimise the functions that get hot")};
  cl::opt<unsigned> HotThreshold{
      "hot-threshold", cl::init(10000), cl::value_desc("N"), cl::cat(Category),
      cl::desc(
          "A function is hot after N calls and turns of its loops (10000)")};
  cl::opt<bool> Foreground{
      "optimize-in-foreground", cl::cat(Category),
      cl::desc("Have the program wait while a hot function is optimised")};
  cl::opt<unsigned> Level{"O",
                          cl::Prefix,
                          cl::ZeroOrMore,
                          cl::init(2),
                          cl::desc("Optimisation level: -O0 to -O3 (-O2)"),
                          cl::value_desc("level"),
                          cl::cat(Category)};
  cl::opt<unsigned> Threads{
      "compile-threads", cl::value_desc("N"), cl::cat(Category),
      cl::desc("Compile on N threads (0: on the thread that asks)")};
  cl::opt<double> BudgetMs{
      "compile-budget", cl::value_desc("MS"), cl::cat(Category),
      cl::desc("Fall back to -O0 after MS milliseconds of compiling")};
  cl::list<std::string> Libraries{
      "dlopen", cl::value_desc("library"), cl::cat(Category),
      cl::desc("Load a shared library for the program to call")};
};

} // namespace

static void printError(const Twine &Message) {
  errs() << ("phasetime-jit: error: " + Message + "\n").str();
}

/// Ends the process without running any more of the program.
[[noreturn]] static void fail(const Twine &Message) {
  printError(Message);
  std::exit(1);
}

static void check(Error Err) {
  if (Err)
    fail(toString(std::move(Err)));
}

template <typename T> static T check(Expected<T> Value) {
  check(Value.takeError());
  return std::move(*Value);
}

/// For the functions that compiled code calls.
static LLJIT *RunningJIT = nullptr;
static Tiers *RunningTiers = nullptr;

/// Ends the threads that compile. \p Reason is for the work that they abandon.
static void stopCompileThreads(const char *Reason) {
  if (RunningTiers)
    RunningTiers->stopThread(Reason);
  joinCompileThreads(*RunningJIT);
}

[[noreturn]] static void failToCompile(const Twine &What) {
  stopCompileThreads("program ended");
  fail("could not compile " + What);
}

static void checkOptions(const Options &Flags) {
  if (Flags.Level > 3)
    fail("-O" + Twine(Flags.Level) + " is no level; use -O0, -O1, -O2 or -O3");
  if (Flags.Threads > Options::MaxThreads)
    fail("-compile-threads takes 0 to " + Twine(Options::MaxThreads));
  if (!(Flags.BudgetMs >= 0))
    fail("-compile-budget takes a number of milliseconds, 0 or more");
  if (!Flags.HotThreshold)
    fail("-hot-threshold takes a number, 1 or more");
  if (!Flags.Tiered &&
      (Flags.HotThreshold.getNumOccurrences() || Flags.Foreground))
    fail("-hot-threshold and -optimize-in-foreground need -tiered");
}

static void loadLibraries(const Options &Flags) {
  for (const std::string &Path : Flags.Libraries) {
    std::string Reason;
    if (sys::DynamicLibrary::LoadLibraryPermanently(Path.c_str(), &Reason))
      fail("cannot load '" + Path + "': " + Reason);
  }
}

namespace {
/// How one JIT compiles.
struct Compiler {
  unsigned Level;
  unsigned Threads;
  CompileBudget *Budget;
  /// What RunningTiers does to each module first, if anything.
  void (Tiers::*Prepare)(Module &) = nullptr;
};
} // namespace

static Error useStubAddresses(Module &M) {
  for (Function &F : M) {
    if (F.isDeclarationForLinker() || !F.hasAddressTaken())
      continue;
    auto Stub = RunningJIT->lookup(F.getName());
    if (!Stub)
      return Stub.takeError();
    setKnownAddress(F, reinterpret_cast<void *>(toFunction<void()>(*Stub)));
  }
  return Error::success();
}

template <typename BuilderT>
static auto createJIT(BuilderT &Builder, const Compiler &How) {
  CompileBudget *Budget = How.Budget;
  JITTargetMachineBuilder Target = check(JITTargetMachineBuilder::detectHost());
  Target.setCodeGenOptLevel(static_cast<CodeGenLevel>(How.Level));
  Builder.setJITTargetMachineBuilder(Target);
  Builder.setNumCompileThreads(How.Threads);
  Builder.setPlatformSetUp(setUpInactivePlatform);
  preferJITLink(Builder);

  auto JIT = check(createTimedJIT(Builder, [=](Module &M) -> Error {
    if (std::is_same_v<BuilderT, LLLazyJITBuilder>)
      if (Error Err = useStubAddresses(M))
        return Err;
    if (How.Prepare)
      (RunningTiers->*How.Prepare)(M);
    if (Budget)
      Budget->beginCompile();
    auto Machine = JITTargetMachineBuilder(Target).createTargetMachine();
    if (!Machine)
      return Machine.takeError();
    optimize(M, **Machine, How.Level, Budget);
    return Error::success();
  }));
  if (Budget)
    JIT->getIRCompileLayer().setNotifyCompiled(
        [Budget](auto &, ThreadSafeModule) { Budget->endCompile(); });
  check(registerUnwindTables(*JIT));
  JIT->getExecutionSession().setErrorReporter(
      [](Error Err) { printError(toString(std::move(Err))); });
  return JIT;
}

/// Gives the program this process's symbols, but our own ways to exit.
static void addRuntime(LLJIT &JIT) {
  JITDylib &Runtime = JIT.getExecutionSession().createBareJITDylib("runtime");
  check(Runtime.define(absoluteSymbols(
      {{JIT.mangleAndIntern("exit"), toSymbol(&exitProgram)},
       {JIT.mangleAndIntern("atexit"), toSymbol(&atExit)},
       {JIT.mangleAndIntern("__cxa_atexit"), toSymbol(&cxaAtExit)},
       {JIT.mangleAndIntern("__cxa_thread_atexit"),
        toSymbol(&cxaThreadAtExit)}})));
  Runtime.addGenerator(
      check(DynamicLibrarySearchGenerator::GetForCurrentProcess(
          JIT.getDataLayout().getGlobalPrefix())));
  JIT.getMainJITDylib().setLinkOrder(
      {{&Runtime, JITDylibLookupFlags::MatchExportedSymbolsOnly}});
}

static LLJIT &startEagerJIT(ThreadSafeModule IR, const Compiler &How) {
  LLJITBuilder Builder;
  LLJIT *JIT = RunningJIT = createJIT(Builder, How).release();
  addRuntime(*JIT);
  check(JIT->addIRModule(std::move(IR)));
  return *JIT;
}

static LLJIT &startLazyJIT(ThreadSafeModule IR, const Compiler &How) {
  LLLazyJITBuilder Builder;
  Builder.setLazyCompileFailureAddr(toBuilderAddress(
      +[] { failToCompile("a function that the program called"); }));
  if (RunningTiers)
    RunningTiers->shareStubs(
        Builder,
        check(JITTargetMachineBuilder::detectHost()).getTargetTriple());
  LLLazyJIT *JIT = createJIT(Builder, How).release();
  RunningJIT = JIT;
  addRuntime(*JIT);
  check(JIT->addLazyIRModule(std::move(IR)));
  return *JIT;
}

/// Returns a JIT that holds \p IR. It is never destroyed: the program's threads
/// and thread-local destructors may run its code until the process is gone.
static LLJIT &startJIT(ThreadSafeModule IR, const Options &Flags,
                       CompileBudget *Budget) {
  if (!Flags.Tiered)
    return (Flags.isLazy() ? startLazyJIT : startEagerJIT)(
        std::move(IR), {Flags.Level, Flags.Threads, Budget});

  IR.withModuleDo(
      [&](Module &M) { RunningTiers = new Tiers(M, Flags.HotThreshold); });
  LLJIT &Baseline = startLazyJIT(
      std::move(IR), {0, Flags.Threads, nullptr, &Tiers::prepareBaseline});
  LLJITBuilder Builder;
  LLJIT *Optimizing =
      createJIT(Builder, {Flags.Level, 0, Budget, &Tiers::prepareOptimized})
          .release();
  RunningTiers->start(Baseline, *Optimizing, Flags.Foreground);
  return Baseline;
}

template <typename Fn> static Fn *lookUp(LLJIT &JIT, const std::string &Name) {
  auto Symbol = JIT.lookup(Name);
  if (Symbol)
    return toFunction<Fn>(*Symbol);
  printError(toString(Symbol.takeError()));
  failToCompile("'" + Name + "'");
}

[[noreturn]] static void run(Program P, const Options &Flags,
                             char **Environment, Recording &Report) {
  CompileBudget Budget(Flags.BudgetMs / 1000);
  LLJIT &JIT = startJIT(std::move(P.IR), Flags,
                        Flags.BudgetMs.getNumOccurrences() ? &Budget : nullptr);

  auto *Main = lookUp<int(int, char **, char **)>(JIT, "main");
  std::vector<void (*)()> Constructors, Destructors;
  for (const std::string &Name : P.Constructors)
    Constructors.push_back(lookUp<void()>(JIT, Name));
  for (const std::string &Name : P.Destructors)
    Destructors.push_back(lookUp<void()>(JIT, Name));

  std::vector<std::string> Words{Flags.Input};
  append_range(Words, Flags.Arguments);
  std::vector<char *> Argv;
  for (std::string &Word : Words)
    Argv.push_back(Word.data());
  Argv.push_back(nullptr);

  // A child would have no compile threads, and ORC's locks as they left them.
  pthread_atfork([] { stopCompileThreads("program forked"); }, nullptr,
                 nullptr);

  // The scope must outlive the guard, but not time its listing of the threads.
  std::optional<Scope> Execute;
  MainThreadGuard Guard;
  Execute.emplace(phasetime::detail::ExecutePhaseName,
                  phasetime::detail::JITGroup);
  addExitHandler([&, MainThread = std::this_thread::get_id()] {
    std::fflush(nullptr);
    if (std::this_thread::get_id() == MainThread)
      Execute.reset();
    stopCompileThreads("program ended");
    Report.finish();
  });
  for (auto *Destructor : reverse(Destructors))
    addExitHandler(Destructor);
  for (auto *Constructor : Constructors)
    Constructor();
  int Status = Main(Words.size(), Argv.data(), Environment);
  exitProgram(P.MainReturnsStatus ? Status : 0);
}

int main(int Argc, char **Argv, char **Environment) {
  InitLLVM Init(Argc, Argv, /*InstallPipeSignalExitHandler=*/false);
  setBugReportMsg("phasetime-jit, or the program that it ran, crashed.\n");
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();

  // The shared LLVM brings hundreds of flags, which work but would fill -help.
  cl::HideUnrelatedOptions(ArrayRef<const cl::OptionCategory *>());
  Options Flags;
  registerOptions();
  cl::ParseCommandLineOptions(Argc, Argv,
                              "Runs LLVM IR on ORC, and times its phases\n");
  checkOptions(Flags);
  Settings Chosen;
  check(Chosen.parseProcessFlags());
  loadLibraries(Flags);

  Recording Report(std::move(Chosen));
  addToCrashReport();
  setThreadName("main");
  std::vector<std::string> Paths{Flags.Input};
  append_range(Paths, Flags.ExtraModules);
  run(check(readProgram(Paths, Flags.isLazy())), Flags, Environment, Report);
}
