//===- FrontEnd.cpp - Timing clang's front end ----------------------------===//
//
// Clang's parser hands each declaration to a list of consumers. One of ours
// goes on each side of clang's own, which generates IR and, at the end of the
// file, runs the back end.
//
//===----------------------------------------------------------------------===//

#include "Adapters/BackEnd/TimedProcess.h"
#include "Adapters/Clang/CommandLine.h"
#include "Adapters/Clang/SubjectTally.h"
#include "Adapters/Clang/TemplateNames.h"
#include "Adapters/Loader/BackEnd.h"
#include "Profile/Fields.h"
#include "Profile/Includes.h"
#include "Record/Hooks.h"
#include "phasetime/Record/Scope.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/SemaConsumer.h"

#if __has_include("clang/Sema/TemplateInstCallback.h")
#include "clang/Sema/TemplateInstCallback.h"
#define PHASETIME_SEES_TEMPLATES
#endif
#if LLVM_VERSION_MAJOR < 18
#include "llvm/Passes/PassPlugin.h"
#endif

#include <set>

using namespace clang;
using phasetime::Phase;
using namespace phasetime::detail;

static constexpr Phase Parse("parse", "frontend");
static constexpr Phase ParseHeader("parse header", "frontend");
static constexpr Phase InstantiateClass("instantiate class", "frontend");
static constexpr Phase InstantiateFunction("instantiate function", "frontend");
static constexpr Phase GenerateIR("generate IR", "frontend");
static constexpr Phase OtherAction("write or analyze AST", "frontend");
static constexpr Phase BackEnd("back end", "backend");

/// How many subjects of each kind get a name. That of an instance costs most.
static constexpr size_t NamedHeaders = phasetime::Profile::MaxSubjects;
static constexpr size_t NamedIncludes = phasetime::Profile::MaxSubjects;
static constexpr size_t NamedTemplates = 500;
static constexpr size_t NamedInstances = 100;

namespace {

/// The scopes and subjects of the compile of one source file.
class CompileTimer {
public:
  CompileTimer(const Phase &Consume, StringRef Source)
      : Consume(Consume), Source(findSourcePath(Source)) {
    Open.emplace_back(Parse);
  }
  ~CompileTimer() { endAll(); }

  void enterHeader(FileID Id, const FileEntry &File) {
    Open.emplace_back(ParseHeader);
    Include Edge(OpenHeaders.empty() ? nullptr : OpenHeaders.back().second,
                 &File);
    OpenHeaders.emplace_back(Id, &File);
    uint64_t Now = recordingNowNs();
    Headers.enter(llvm::hash_value(&File), &File, Now);
    Includes.enter(llvm::hash_value(Edge), &*SeenIncludes.insert(Edge).first,
                   Now);
  }
  /// Does nothing unless \p Id is the innermost header.
  void leaveHeader(FileID Id) {
    if (OpenHeaders.empty() || OpenHeaders.back().first != Id)
      return;
    OpenHeaders.pop_back();
    Open.pop_back();
    uint64_t Now = recordingNowNs();
    Headers.leave(Now);
    Includes.leave(Now);
  }

  void enterInstance(const NamedDecl &D) {
    Open.emplace_back(isa<FunctionDecl>(D) ? InstantiateFunction
                                           : InstantiateClass);
    Templates.enter(templateKey(D), &D, recordingNowNs());
  }
  void leaveInstance() {
    Open.pop_back();
    Instances.push_back(Templates.leave(recordingNowNs()));
  }

  void enterConsumer() { Open.emplace_back(Consume); }
  void leaveConsumer() { Open.pop_back(); }

  /// Names the subjects, as clang may free the AST before its back end runs.
  void endParsing();
  void beginBackEnd() {
    if (std::exchange(InLastConsumer, false))
      Open.back().switchTo(BackEnd);
  }
  void endAll() {
    InLastConsumer = false;
    while (!Open.empty())
      Open.pop_back();
  }

  /// Whether the module will hold arguments that `phasetime run` added.
  bool HasAddedArguments = false;

private:
  /// The header that includes, or null for the source file, and the included.
  using Include = std::pair<const FileEntry *, const FileEntry *>;

  void publishHeaders();

  const Phase &Consume;
  const std::string Source;
  SmallVector<phasetime::Scope, 32> Open;
  SmallVector<std::pair<FileID, const FileEntry *>, 16> OpenHeaders;
  bool InLastConsumer = false;
  SubjectTally Headers;
  std::set<Include> SeenIncludes;
  SubjectTally Includes;
  SubjectTally Templates;
  std::vector<UnnamedSubject> Instances;
};

using SharedTimer = std::shared_ptr<CompileTimer>;

} // namespace

/// The timer of the compile that this thread is doing, until that ends.
static thread_local std::weak_ptr<CompileTimer> Current;

void CompileTimer::publishHeaders() {
  auto PathOf = [](const void *File) {
    return static_cast<const FileEntry *>(File)->tryGetRealPathName().str();
  };
  publishSubjects(HeaderKind, Headers.take(), NamedHeaders, PathOf);
  publishSubjects(
      IncludeKind, Includes.take(), NamedIncludes, [&](const void *Edge) {
        auto [From, To] = *static_cast<const Include *>(Edge);
        return (From ? PathOf(From) : Source) + IncludeArrow + PathOf(To);
      });
}

void CompileTimer::endParsing() {
  while (!OpenHeaders.empty())
    leaveHeader(OpenHeaders.back().first);

  publishHeaders();
  publishSubjects(TemplateKind, Templates.take(), NamedTemplates,
                  [](const void *D) {
                    return templateName(*static_cast<const NamedDecl *>(D));
                  });
  publishSubjects(InstantiationKind, std::move(Instances), NamedInstances,
                  [](const void *D) {
                    return instanceName(*static_cast<const NamedDecl *>(D));
                  });

  Open.back().switchTo(Consume);
  InLastConsumer = true;
}

namespace {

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
      Timer->enterHeader(Id, *File);
  }

private:
  SharedTimer Timer;
  const SourceManager &Sources;
};

#ifdef PHASETIME_SEES_TEMPLATES
/// Times the instantiation of classes and of function bodies. Clang also
/// reports much other work, such as each reuse of an instance.
class TemplateWatcher final : public TemplateInstantiationCallback {
  using Work = Sema::CodeSynthesisContext;

public:
  explicit TemplateWatcher(SharedTimer Timer) : Timer(std::move(Timer)) {}

  void initialize(const Sema &) override {}
  void finalize(const Sema &) override {}

  // Most calls are for other work, and return with no prologue.
  void atTemplateBegin(const Sema &, const Work &W) override {
    if (W.Kind == Work::TemplateInstantiation)
      begin(W);
  }
  void atTemplateEnd(const Sema &, const Work &W) override {
    if (W.Kind == Work::TemplateInstantiation)
      end();
  }

private:
  LLVM_ATTRIBUTE_NOINLINE void begin(const Work &W) {
    IsTimed.push_back(isDefinition(W));
    if (IsTimed.back())
      Timer->enterInstance(*cast<NamedDecl>(W.Entity));
  }
  LLVM_ATTRIBUTE_NOINLINE void end() {
    if (IsTimed.pop_back_val())
      Timer->leaveInstance();
  }

  static bool isDefinition(const Work &W) {
    // A class is also reported while its specialization is chosen, and a
    // function while its deduced arguments go into its declaration.
    if (const auto *Class = dyn_cast_or_null<CXXRecordDecl>(W.Entity))
      return Class->getTemplateSpecializationKind() != TSK_Undeclared;
    return isa_and_nonnull<FunctionDecl>(W.Entity) && W.NumTemplateArgs == 0;
  }

  SharedTimer Timer;
  SmallVector<bool, 32> IsTimed;
};
#endif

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

#ifdef PHASETIME_SEES_TEMPLATES
  void InitializeSema(Sema &S) override {
    S.TemplateInstCallbacks.push_back(std::make_unique<TemplateWatcher>(Timer));
  }
#endif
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
  void HandleTranslationUnit(ASTContext &) override { Timer->endAll(); }

private:
  CodeGenOptions &Options;
  bool ClearedAST;
};

} // namespace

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
    else if (Loaded->getPluginName() == "PhaseTime")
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
#ifndef PHASETIME_SEES_TEMPLATES
    if (Compiler.getLangOpts().CPlusPlus)
      addNote(UnseenLabel,
              "templates were not seen, since this clang has no hook for them; "
              "phasetime run --time-trace sees them.");
#endif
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
