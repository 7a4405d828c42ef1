//===- FrontEnd.cpp - Timing clang's front end ----------------------------===//
//
// Clang's parser hands each declaration to a list of consumers. One of ours
// goes on each side of clang's own, which generates IR and, at the end of the
// file, runs the back end.
//
//===----------------------------------------------------------------------===//

#include "Adapters/Clang/FrontEnd.h"
#include "Adapters/BackEnd/TimedProcess.h"
#include "Adapters/Loader/BackEnd.h"
#include "Profile/Fields.h"
#include "Profile/Includes.h"
#include "phasetime/Record/Scope.h"
#include "phasetime/Record/Subject.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/SemaConsumer.h"

#if LLVM_VERSION_MAJOR < 18
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace clang;
using phasetime::Phase;
using namespace phasetime::detail;

static constexpr Phase Parse(ParsePhaseName, FrontEndGroup);
static constexpr Phase ParseHeader("parse header", FrontEndGroup);
static constexpr Phase GenerateIR("generate IR", FrontEndGroup);
static constexpr Phase OtherAction("write or analyze AST", FrontEndGroup);
static constexpr Phase BackEnd(BackEndPhaseName, BackEndGroup);

namespace {

/// The scopes and subjects of the compile of one source file.
class CompileTimer {
public:
  CompileTimer(const Phase &Consume, StringRef Source)
      : Consume(Consume), Source(findSourcePath(Source)) {}

  void enterHeader(FileID Id, StringRef Path) {
    Include.assign(Headers.empty() ? Source : Headers.back().Path);
    Include.append({IncludeArrow, Path});
    Headers.push_back({Id,
                       Path,
                       phasetime::Scope(ParseHeader),
                       {HeaderKind, Path},
                       {IncludeKind, Include.str()}});
  }
  /// Does nothing unless \p Id is the innermost header.
  void leaveHeader(FileID Id) {
    if (Headers.empty() || Headers.back().Id != Id)
      return;
    Headers.back().Timer.end();
    Headers.pop_back();
  }

  void enterConsumer() { Consumers.emplace_back(Consume); }
  void leaveConsumer() { Consumers.pop_back(); }

  /// Names the templates, as clang may free the AST before its back end runs.
  void endParsing() {
    while (!Headers.empty())
      leaveHeader(Headers.back().Id);
    if (NameTemplates)
      NameTemplates();
    Stage.switchTo(Consume);
    InLastConsumer = true;
  }
  void beginBackEnd() {
    if (std::exchange(InLastConsumer, false))
      Stage.switchTo(BackEnd);
  }
  void end() {
    InLastConsumer = false;
    Stage.end();
  }

  std::function<void()> NameTemplates;
  /// Whether the module will hold arguments that `phasetime run` added.
  bool HasAddedArguments = false;

private:
  struct OpenHeader {
    FileID Id;
    StringRef Path;
    phasetime::Scope Timer;
    phasetime::SubjectScope Header, Include;
  };

  const Phase &Consume;
  const std::string Source;
  /// Room for the name of an include.
  SmallString<256> Include;
  bool InLastConsumer = false;
  /// Outermost first, since members and elements are destroyed from the last.
  phasetime::Scope Stage{Parse};
  SmallVector<OpenHeader, 16> Headers;
  SmallVector<phasetime::Scope, 4> Consumers;
};

using SharedTimer = std::shared_ptr<CompileTimer>;

/// Files change only while the parser reads, so never inside an instantiation
/// or a consumer.
class HeaderWatcher final : public PPCallbacks {
public:
  HeaderWatcher(SharedTimer Timer, const SourceManager &Sources)
      : Timer(std::move(Timer)), Sources(Sources) {}

  void FileChanged(SourceLocation Where, FileChangeReason Reason,
                   SrcMgr::CharacteristicKind, FileID Previous) override {
    if (Reason == ExitFile)
      return Timer->leaveHeader(Previous);
    // A line marker, too, claims to enter a file, but not at its start.
    auto [Id, Offset] = Sources.getDecomposedLoc(Where);
    if (Reason != EnterFile || Offset != 0 || Id == Sources.getMainFileID())
      return;
    if (const FileEntry *File = Sources.getFileEntryForID(Id))
      Timer->enterHeader(Id, File->tryGetRealPathName());
  }

private:
  SharedTimer Timer;
  const SourceManager &Sources;
};

/// Calls \p Notify for each declaration that may have IR generated for it.
template <void (CompileTimer::*Notify)()> class Notifier : public SemaConsumer {
public:
  explicit Notifier(SharedTimer Timer) : Timer(std::move(Timer)) {}

  bool HandleTopLevelDecl(DeclGroupRef) final {
    notify();
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *) final { notify(); }
  void HandleTagDeclDefinition(TagDecl *) final { notify(); }
  void HandleTagDeclRequiredDefinition(const TagDecl *) final { notify(); }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *) final { notify(); }
  void HandleVTable(CXXRecordDecl *) final { notify(); }
  void CompleteTentativeDefinition(VarDecl *) final { notify(); }

protected:
  SharedTimer Timer;

private:
  void notify() { (*Timer.*Notify)(); }
};

struct ConsumerBefore final : Notifier<&CompileTimer::enterConsumer> {
  using Notifier::Notifier;

  void InitializeSema(Sema &S) override {
    Timer->NameTemplates = watchTemplates(S);
  }
  void HandleTranslationUnit(ASTContext &) override { Timer->endParsing(); }
};

class ConsumerAfter final : public Notifier<&CompileTimer::leaveConsumer> {
public:
  ConsumerAfter(SharedTimer Timer, CodeGenOptions &Options)
      : Notifier(std::move(Timer)), Options(Options),
        ClearedAST(Options.ClearASTBeforeBackend) {}

  /// Clang keeps the AST for the sake of any consumer after its own. This one
  /// has no need of it, but another plugin's might.
  void Initialize(ASTContext &) override {
    if (llvm::hasNItems(FrontendPluginRegistry::entries(), 2))
      Options.ClearASTBeforeBackend = ClearedAST;
  }
  void HandleTranslationUnit(ASTContext &) override { Timer->end(); }

private:
  CodeGenOptions &Options;
  bool ClearedAST;
};

} // namespace

/// The timer of the compile that this thread is doing, until that ends.
static thread_local std::weak_ptr<CompileTimer> Current;

static bool generatesIR(frontend::ActionKind Action) {
  using namespace frontend;
  return llvm::is_contained(std::array{EmitAssembly, EmitBC, EmitLLVM,
                                       EmitLLVMOnly, EmitCodeGenOnly, EmitObj},
                            Action);
}

/// Does what -fpass-plugin would.
static void askForPassBuilder(CompilerInstance &Compiler) {
#if LLVM_VERSION_MAJOR >= 18
  Compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
      phasetimeAttachPlugin);
#else
  for (const std::string &Path : Compiler.getFrontendOpts().Plugins) {
    auto Loaded = llvm::PassPlugin::Load(Path);
    if (!Loaded)
      consumeError(Loaded.takeError());
    else if (Loaded->getPluginName() == ProductName.data())
      Compiler.getCodeGenOpts().PassPlugins.push_back(Path);
  }
#endif
}

namespace {

template <PluginASTAction::ActionType Place> struct Action : PluginASTAction {
  ActionType getActionType() final { return Place; }

  /// The build of an implicit module counts toward the #include that asks for
  /// it, since clang may run it on another thread while the first one waits.
  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &) final {
    const FrontendOptions &Options = Compiler.getFrontendOpts();
    if (Options.BuildingImplicitModule || Options.Inputs.empty() ||
        !Options.Inputs[0].isFile() || !beginCompile())
      return false;
    noteSourceFile(Options.Inputs[0].getFile());
    return true;
  }
};

struct ActionBefore final : Action<PluginASTAction::AddBeforeMainAction> {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef Source) override {
    auto Timer = std::make_shared<CompileTimer>(
        generatesIR(Compiler.getFrontendOpts().ProgramAction) ? GenerateIR
                                                              : OtherAction,
        Source);
    Current = Timer;
    Timer->HasAddedArguments = eraseAddedArguments(Compiler.getCodeGenOpts());
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<HeaderWatcher>(Timer, Compiler.getSourceManager()));
    askForPassBuilder(Compiler);
    return std::make_unique<ConsumerBefore>(std::move(Timer));
  }
};

struct ActionAfter final : Action<PluginASTAction::AddAfterMainAction> {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<ConsumerAfter>(Current.lock(),
                                           Compiler.getCodeGenOpts());
  }
};

} // namespace

/// Clang builds its pipeline once it has generated all IR.
static void notePipeline(llvm::PassInstrumentationCallbacks &Callbacks) {
  SharedTimer Timer = Current.lock();
  if (!Timer)
    return;
  Timer->beginBackEnd();
  if (std::exchange(Timer->HasAddedArguments, false))
    eraseAddedArguments(Callbacks);
}

void phasetime::detail::phasetimeInstallFrontEnd() {
  setPipelineListener(notePipeline);
  static FrontendPluginRegistry::Add<ActionBefore> Before(
      "phasetime-begin", "Begins PhaseTime's scopes");
  static FrontendPluginRegistry::Add<ActionAfter> After(
      "phasetime-end", "Ends PhaseTime's scopes");
}
