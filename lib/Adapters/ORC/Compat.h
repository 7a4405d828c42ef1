//===- Compat.h - What differs between versions of ORC ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_ORC_COMPAT_H
#define PHASETIME_LIB_ADAPTERS_ORC_COMPAT_H

#include "llvm/Config/llvm-config.h"
#include "llvm/ExecutionEngine/JITLink/EHFrameSupport.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"

#if __has_include("llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h")
#include "llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h"
#endif
#if LLVM_VERSION_MAJOR >= 20
#include "llvm/ExecutionEngine/Orc/EHFrameRegistrationPlugin.h"
#endif

namespace phasetime::detail {

/// An address in the executor, as a builder takes it and as the rest of ORC
/// does.
using BuilderAddress =
    decltype(llvm::orc::LLLazyJITBuilderState::LazyCompileFailureAddr);
#if LLVM_VERSION_MAJOR < 17
using OrcAddress = llvm::JITTargetAddress;
#else
using OrcAddress = llvm::orc::ExecutorAddr;
#endif

#if LLVM_VERSION_MAJOR < 18
using CodeGenLevel = llvm::CodeGenOpt::Level;
#else
using CodeGenLevel = llvm::CodeGenOptLevel;
#endif

template <typename T> BuilderAddress toBuilderAddress(T *Pointer) {
  return BuilderAddress(reinterpret_cast<uintptr_t>(Pointer));
}

inline OrcAddress fromBuilder(BuilderAddress Address) {
  return OrcAddress(llvm::orc::ExecutorAddr(Address).getValue());
}

template <typename T> OrcAddress toOrcAddress(T *Pointer) {
  return OrcAddress(reinterpret_cast<uintptr_t>(Pointer));
}

/// Returns the definition of an exported symbol at \p Pointer.
template <typename T> llvm::orc::SymbolMap::mapped_type toSymbol(T *Pointer) {
  return {toOrcAddress(Pointer), llvm::JITSymbolFlags::Exported};
}

/// Returns the function that LLJIT::lookup() found.
template <typename Fn, typename SymbolT> Fn *toFunction(const SymbolT &Symbol) {
#if LLVM_VERSION_MAJOR < 15
  return llvm::jitTargetAddressToFunction<Fn *>(Symbol.getAddress());
#else
  return Symbol.template toPtr<Fn *>();
#endif
}

/// A base for link plugins that keep nothing per resource.
class LinkPluginBase : public llvm::orc::ObjectLinkingLayer::Plugin {
  using Key = llvm::orc::ResourceKey;
#if LLVM_VERSION_MAJOR < 16
  llvm::Error notifyRemovingResources(Key) override {
    return llvm::Error::success();
  }
  void notifyTransferringResources(Key, Key) override {}
#else
  llvm::Error notifyRemovingResources(llvm::orc::JITDylib &, Key) override {
    return llvm::Error::success();
  }
  void notifyTransferringResources(llvm::orc::JITDylib &, Key, Key) override {}
#endif
};

/// LLVM 19 overlooks what a block refers to directly, and so may call a
/// function ready while another thread is still linking its callee. This has
/// each block refer to all that its object needs, by way of one more block.
inline void
keepDependencies([[maybe_unused]] llvm::jitlink::PassConfiguration &Config) {
#if LLVM_VERSION_MAJOR == 19
  using namespace llvm;
  using namespace llvm::jitlink;
  Config.PostPrunePasses.push_back(+[](LinkGraph &Graph) -> Error {
    static constexpr char Filler[1] = {};
    Section &Home = Graph.createSection(
        "$__dependencies", orc::MemProt::Read | orc::MemProt::Exec);
    Block &Needs = Graph.createContentBlock(Home, Filler, {}, 1, 0);
    for (Symbol *Needed : Graph.external_symbols())
      Needs.addEdge(Edge::KeepAlive, 0, *Needed, 0);
    Symbol &Via = Graph.addAnonymousSymbol(Needs, 0, 1, false, true);
    for (Symbol *Defined : Graph.defined_symbols())
      if (Defined->getScope() != jitlink::Scope::Local)
        Defined->getBlock().addEdge(Edge::KeepAlive, 0, Via, 0);
    return Error::success();
  });
#endif
}

/// Has the session in \p Builder give its tasks to its own dispatcher, which
/// stands in for the builder's compile threads.
inline void useSessionDispatcher(llvm::orc::LLJITBuilderState &Builder) {
#if LLVM_VERSION_MAJOR < 19
  Builder.ES->setDispatchTask(
      [&Dispatcher = Builder.ES->getExecutorProcessControl().getDispatcher()](
          std::unique_ptr<llvm::orc::Task> T) {
        Dispatcher.dispatch(std::move(T));
      });
#else
  if (!Builder.SupportConcurrentCompilation)
    Builder.SupportConcurrentCompilation = Builder.NumCompileThreads > 0;
#endif
  Builder.NumCompileThreads = 0;
}

/// Has \p Builder, whose target is set, use JITLink as later versions do.
inline void
preferJITLink([[maybe_unused]] llvm::orc::LLJITBuilderState &Builder) {
#if LLVM_VERSION_MAJOR < 17
  using namespace llvm;
  if (Builder.JTMB->getTargetTriple().getArch() != Triple::x86_64)
    return;
  Builder.JTMB->setRelocationModel(Reloc::PIC_).setCodeModel(CodeModel::Small);
  Builder.CreateObjectLinkingLayer = [](orc::ExecutionSession &Session,
                                        const Triple &) {
    auto Layer = std::make_unique<orc::ObjectLinkingLayer>(Session);
    Layer->addPlugin(std::make_unique<orc::EHFrameRegistrationPlugin>(
        Session, std::make_unique<jitlink::InProcessEHFrameRegistrar>()));
    return Layer;
  };
#endif
}

/// Lets exceptions unwind through the code of a JIT that has no platform.
inline llvm::Error
registerUnwindTables([[maybe_unused]] llvm::orc::LLJIT &JIT) {
  // From LLVM 20 on, it is the platform that does this.
#if LLVM_VERSION_MAJOR >= 20
  using namespace llvm::orc;
  auto *Linker = llvm::dyn_cast<ObjectLinkingLayer>(&JIT.getObjLinkingLayer());
  if (!Linker)
    return llvm::Error::success();
#if LLVM_VERSION_MAJOR == 20
  Linker->addPlugin(std::make_unique<EHFrameRegistrationPlugin>(
      JIT.getExecutionSession(),
      std::make_unique<llvm::jitlink::InProcessEHFrameRegistrar>()));
#else
  auto Plugin = EHFrameRegistrationPlugin::Create(JIT.getExecutionSession());
  if (!Plugin)
    return Plugin.takeError();
  Linker->addPlugin(std::move(*Plugin));
#endif
#endif
  return llvm::Error::success();
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_ORC_COMPAT_H
