//===- ORC.cpp - Hooking the layers of an ORC JIT -------------------------===//

#include "phasetime/Adapters/ORC.h"

#include "Adapters/ORC/Compat.h"
#include "Adapters/ORC/Compilation.h"
#include "Profile/Words.h"
#include "phasetime/Record/Control.h"
#include "phasetime/Record/Handoff.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/ObjectTransformLayer.h"
#include "llvm/ExecutionEngine/Orc/OrcABISupport.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/Threading.h"

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

using namespace llvm;
using namespace llvm::orc;
using namespace phasetime;
using namespace phasetime::detail;

static constexpr Phase Materialize("materialize", JITGroup);

namespace {

/// Runs each materialization in a scope, under the phase that asked for it, on
/// a fixed set of named threads or else in place. The other tasks continue
/// lookups, and always run in place, so a compile thread may wait for one.
class Dispatcher final : public TaskDispatcher {
public:
  explicit Dispatcher(unsigned NumThreads) {
    std::lock_guard<std::mutex> Lock(Mutex);
    for (unsigned Number = 1; Number <= NumThreads; ++Number)
      Threads.emplace_back([this, Number] { serve(Number); });
  }
  ~Dispatcher() override { shutdown(); }

  void dispatch(std::unique_ptr<Task> T) override {
    if (!isa<MaterializationTask>(*T))
      return T->run();
    // What a materialization needs was asked for by whoever asked for that.
    Job New{std::move(T), Innermost ? Innermost->From : Handoff::capture()};
    if (std::lock_guard Lock(Mutex); !Threads.empty()) {
      Queue.push_back(std::move(New));
      return Changed.notify_one();
    }
    materialize(New);
  }

  void shutdown() override {
    std::unique_lock<std::mutex> Lock(Mutex);
    std::vector<std::thread> Ending = std::exchange(Threads, {});
    Lock.unlock();
    Changed.notify_all();
    for (std::thread &Thread : Ending)
      Thread.join();
  }

  /// Returns the compilation of the calling thread's materialization, which
  /// holds it until it ends or takeCompilation() is called. Outside any, these
  /// return a new one each time.
  static std::shared_ptr<Compilation> currentCompilation() {
    std::shared_ptr<Compilation> Result = takeCompilation();
    if (Innermost)
      Innermost->Compiling = Result;
    return Result;
  }

  static std::shared_ptr<Compilation> takeCompilation() {
    if (Innermost && Innermost->Compiling)
      return std::move(Innermost->Compiling);
    return std::make_shared<Compilation>();
  }

private:
  /// A materialization, and where it was asked for.
  struct Job {
    std::unique_ptr<Task> Work;
    Handoff From;
    std::shared_ptr<Compilation> Compiling = nullptr;
  };

  static void materialize(Job &This) {
    Scope Timer(Materialize, This.From);
    SaveAndRestore<Job *> Nest(Innermost, &This);
    This.Work->run();
    This.Compiling.reset();
    This.Work.reset();
  }

  void serve(unsigned Number) {
    std::string Name = "compile-" + std::to_string(Number);
    set_thread_name(Name);
    setThreadName(Name);

    for (;;) {
      std::unique_lock<std::mutex> Lock(Mutex);
      Changed.wait(Lock, [this] { return !Queue.empty() || Threads.empty(); });
      if (Queue.empty())
        return;
      Job Next = std::move(Queue.front());
      Queue.pop_front();
      Lock.unlock();
      materialize(Next);
    }
  }

  static inline thread_local Job *Innermost = nullptr;
  std::mutex Mutex;
  std::condition_variable Changed;
  std::deque<Job> Queue;
  /// Empty once shut down.
  std::vector<std::thread> Threads;
};

class TimedCompiler final : public IRCompileLayer::IRCompiler {
public:
  explicit TimedCompiler(std::unique_ptr<IRCompiler> Inner)
      : IRCompiler(Inner->getManglingOptions()), Inner(std::move(Inner)) {}

  Compilation::Object operator()(Module &M) override {
    return Dispatcher::currentCompilation()->codegen(
        M, [&] { return (*Inner)(M); });
  }

private:
  std::unique_ptr<IRCompiler> Inner;
};

/// Takes each link over from its materialization, which it may outlive.
class LinkTimer final : public LinkPluginBase {
public:
  void modifyPassConfig(MaterializationResponsibility &Symbols,
                        jitlink::LinkGraph &,
                        jitlink::PassConfiguration &Config) override {
    std::shared_ptr<Compilation> Owner = Dispatcher::takeCompilation();
    Compilation *Link = Owner.get();
    Link->runLink();
    keepDependencies(Config);

    // The linker looks its symbols up between these two lists of passes.
    Config.PostAllocationPasses.push_back([Link](jitlink::LinkGraph &) {
      Link->parkLink();
      return Error::success();
    });
    Config.PreFixupPasses.insert(Config.PreFixupPasses.begin(),
                                 [Link](jitlink::LinkGraph &) {
                                   Link->runLink();
                                   return Error::success();
                                 });

    std::lock_guard<std::mutex> Lock(Mutex);
    Links[&Symbols] = std::move(Owner);
  }

  Error notifyEmitted(MaterializationResponsibility &Symbols) override {
    take(Symbols);
    return Error::success();
  }

  Error notifyFailed(MaterializationResponsibility &Symbols) override {
    if (std::shared_ptr<Compilation> Link = take(Symbols))
      Link->setFailed();
    return Error::success();
  }

private:
  std::shared_ptr<Compilation> take(MaterializationResponsibility &Symbols) {
    std::lock_guard<std::mutex> Lock(Mutex);
    std::shared_ptr<Compilation> Link = Links.lookup(&Symbols);
    Links.erase(&Symbols);
    return Link;
  }

  std::mutex Mutex;
  DenseMap<MaterializationResponsibility *, std::shared_ptr<Compilation>> Links;
};

/// Suspends the caller of a function that is not yet compiled. ORC's own
/// manager waits where nothing can be hooked.
class SuspendingCallThrough final : public LazyCallThroughManager {
public:
  SuspendingCallThrough(ExecutionSession &Session, OrcAddress OnFailure)
      : LazyCallThroughManager(Session, OnFailure, nullptr) {}

  template <typename ABI> Error createTrampolines() {
    auto Created = LocalTrampolinePool<ABI>::Create(
        [this](OrcAddress Trampoline, NotifyLandingResolvedFunction Notify) {
          Notify(waitForLanding(Trampoline));
        });
    if (!Created)
      return Created.takeError();
    Trampolines = std::move(*Created);
    setTrampolinePool(*Trampolines);
    return Error::success();
  }

private:
  OrcAddress waitForLanding(OrcAddress Trampoline) {
    Suspension Waiting;
    // Shared, since this thread may return while another is in set_value().
    auto Landing = std::make_shared<std::promise<OrcAddress>>();
    std::future<OrcAddress> Result = Landing->get_future();
    resolveTrampolineLandingAddress(Trampoline, [Landing](OrcAddress Address) {
      Landing->set_value(Address);
    });
    return Result.get();
  }

  std::unique_ptr<TrampolinePool> Trampolines;
};

} // namespace

static Error alreadySet(const char *What) {
  return createStringError(inconvertibleErrorCode(),
                           "createTimedJIT makes the JIT's %s, but the builder "
                           "already has one",
                           What);
}

static Error addSession(LLJITBuilderState &Builder) {
  if (Builder.ES || Builder.EPC)
    return alreadySet("session and process control");
  auto Control = SelfExecutorProcessControl::Create(
      nullptr, std::make_unique<Dispatcher>(Builder.NumCompileThreads));
  if (!Control)
    return Control.takeError();
  Builder.ES = std::make_unique<ExecutionSession>(std::move(*Control));
  useSessionDispatcher(Builder);
  return Error::success();
}

/// On other processors ORC's manager serves, and waits count as self time.
static Error addCallThrough(LLLazyJITBuilderState &Builder) {
  auto Manager = std::make_unique<SuspendingCallThrough>(
      *Builder.ES, fromBuilder(Builder.LazyCompileFailureAddr));
  const Triple &Host =
      Builder.ES->getExecutorProcessControl().getTargetTriple();
  bool IsX86 = Host.getArch() == Triple::x86_64 && !Host.isOSWindows();
  if (!IsX86 && Host.getArch() != Triple::aarch64)
    return Error::success();
  if (Error Err = IsX86 ? Manager->createTrampolines<OrcX86_64_SysV>()
                        : Manager->createTrampolines<OrcAArch64>())
    return Err;
  Builder.LCTMgr = std::move(Manager);
  return Error::success();
}

static void addCompiler(LLJITBuilderState &Builder) {
  Builder.CreateCompileFunction =
      [CreateHostCompiler = std::move(Builder.CreateCompileFunction)](
          JITTargetMachineBuilder Target)
      -> Expected<std::unique_ptr<IRCompileLayer::IRCompiler>> {
    if (!CreateHostCompiler)
      return std::make_unique<TimedCompiler>(
          std::make_unique<ConcurrentIRCompiler>(std::move(Target)));
    auto Host = CreateHostCompiler(std::move(Target));
    if (!Host)
      return Host.takeError();
    return std::make_unique<TimedCompiler>(std::move(*Host));
  };
}

static void hookLayers(LLJIT &JIT, ModuleOptimizer Optimize) {
  if (Optimize)
    JIT.getIRTransformLayer().setTransform(
        [Optimize = std::move(Optimize)](
            ThreadSafeModule Locked,
            MaterializationResponsibility &) -> Expected<ThreadSafeModule> {
          if (Error Err = Locked.withModuleDo([&](Module &M) {
                return Dispatcher::currentCompilation()->optimize(
                    M, [&] { return Optimize(M); });
              }))
            return Err;
          return Locked;
        });

  // RuntimeDyld has no plugins, so there a link ends with its materialization.
  JIT.getObjTransformLayer().setTransform(
      [](std::unique_ptr<MemoryBuffer> Code) {
        Dispatcher::currentCompilation()->runLink();
        return Code;
      });
  if (auto *Linker = dyn_cast<ObjectLinkingLayer>(&JIT.getObjLinkingLayer()))
    Linker->addPlugin(std::make_unique<LinkTimer>());
}

template <typename BuilderT>
static auto create(BuilderT &Builder, ModuleOptimizer Optimize) {
  addCompiler(Builder);
  auto JIT = Builder.create();
  if (JIT)
    hookLayers(**JIT, std::move(Optimize));
  else if (Builder.ES)
    consumeError(Builder.ES->endSession());
  return JIT;
}

Expected<std::unique_ptr<LLJIT>>
phasetime::createTimedJIT(LLJITBuilder &Builder, ModuleOptimizer Optimize) {
  if (Error Err = addSession(Builder))
    return Err;
  return create(Builder, std::move(Optimize));
}

Expected<std::unique_ptr<LLLazyJIT>>
phasetime::createTimedJIT(LLLazyJITBuilder &Builder, ModuleOptimizer Optimize) {
  if (Builder.LCTMgr)
    return alreadySet("call-through manager");
  if (Error Err = addSession(Builder))
    return Err;
  if (Error Err = addCallThrough(Builder))
    return joinErrors(std::move(Err), Builder.ES->endSession());
  return create(Builder, std::move(Optimize));
}

Unit *phasetime::currentFunctionUnit() {
  return Dispatcher::currentCompilation()->onlyUnit();
}

void phasetime::joinCompileThreads(LLJIT &JIT) {
  JIT.getExecutionSession()
      .getExecutorProcessControl()
      .getDispatcher()
      .shutdown();
}
