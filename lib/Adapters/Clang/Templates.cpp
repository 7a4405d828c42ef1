//===- Templates.cpp - Timing the instantiation of templates --------------===//
//
// A compile meets tens of thousands of instances, and printing the name of one
// can take longer than compiling it. A SubjectScope needs its name at the
// start, so these are summed here, by number, and only the slowest are named.
// The recorder learns how slow the others can have been, and marks the figures
// that they might add to.
//
//===----------------------------------------------------------------------===//

#include "Adapters/Clang/FrontEnd.h"
#include "Profile/SubjectSum.h"
#include "Record/Hooks.h"
#include "phasetime/Record/Scope.h"
#include "phasetime/Record/Subject.h"
#include "clang/Sema/Sema.h"

#if __has_include("clang/Sema/TemplateInstCallback.h")
#include "Profile/TemplateName.h"
#include "clang/Sema/TemplateInstCallback.h"

using namespace clang;
using phasetime::Phase;
using namespace phasetime::detail;

static constexpr Phase InstantiateClass("instantiate class", FrontEndGroup);
static constexpr Phase InstantiateFunction("instantiate function",
                                           FrontEndGroup);

/// How many subjects of each kind get a name. That of an instance costs most.
static constexpr size_t NamedTemplates = 500, NamedInstances = 100;

/// Returns what qualifies the name of \p D, or null at the top.
static const NamedDecl *qualifierOf(const NamedDecl &D) {
  for (const DeclContext *In = D.getDeclContext(); In; In = In->getParent())
    if (isa<NamedDecl>(In) && !In->isInlineNamespace())
      return cast<NamedDecl>(In);
  return nullptr;
}

/// Returns the name that all instances of a template share. templateNameOf()
/// finds that in an instance's name, which would take far longer to print.
static std::string templateName(const NamedDecl &Instance) {
  const NamedDecl *Outer = qualifierOf(Instance);
  std::string Name = Outer ? templateName(*Outer) + "::" : "";
  if (isa<CXXConversionDecl>(Instance))
    return Name + "operator " + AnyConversion;
  if (Instance.getDeclName())
    return Name + Instance.getNameAsString();
  return Name + (isa<NamespaceDecl>(Instance) ? "(anonymous namespace)"
                                              : "(anonymous class)");
}

/// Returns a number that stands for templateName(), at far less cost.
static llvm::hash_code templateKey(const NamedDecl &Instance) {
  uint64_t Key = 0;
  for (const NamedDecl *D = &Instance; D; D = qualifierOf(*D)) {
    // The names of these hold a type, which differs between instances.
    bool NamesType =
        isa<CXXConstructorDecl, CXXDestructorDecl, CXXConversionDecl>(D);
    uint64_t Part = NamesType ? uint64_t(D->getKind())
                              : D->getDeclName().getAsOpaqueInteger();
    // hash_combine() would cost several times as much as all the rest.
    Key = (Key ^ Key >> 29 ^ Part) * 0xbf58476d1ce4e5b9;
  }
  // The high bits are mixed best, and DenseMap reserves the greatest keys.
  return (Key ^ Key >> 32) & INT64_MAX;
}

namespace {

/// A type is stored once however often it is used, so a small program can have
/// a name of gigabytes. This counts the parts of a name, up to a limit.
class PartBudget {
public:
  bool fits(const NamedDecl &D) {
    if (--Left < 0)
      return false;
    const TemplateArgumentList *Arguments = nullptr;
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&D))
      Arguments = &Class->getTemplateArgs();
    else if (const auto *Function = dyn_cast<FunctionDecl>(&D))
      Arguments = Function->getTemplateSpecializationArgs();
    const NamedDecl *Outer = qualifierOf(D);
    return (!Arguments || allFit(Arguments->asArray())) &&
           (!Outer || fits(*Outer));
  }

private:
  bool fits(const TemplateArgument &Argument) {
    if (Argument.getKind() == TemplateArgument::Pack)
      return allFit(Argument.pack_elements());
    if (Argument.getKind() == TemplateArgument::Type)
      return fits(Argument.getAsType());
    return --Left >= 0;
  }

  bool fits(QualType T) {
    if (--Left < 0)
      return false;
    if (const TagDecl *Tag = T->getAsTagDecl())
      return fits(*Tag);
    if (const auto *Function = T->getAs<FunctionProtoType>())
      return fits(Function->getReturnType()) &&
             allFit(Function->getParamTypes());
    if (const auto *Array = T->getAsArrayTypeUnsafe())
      return fits(Array->getElementType());
    return T->getPointeeType().isNull() || fits(T->getPointeeType());
  }

  template <typename T> bool allFit(ArrayRef<T> Parts) {
    return llvm::all_of(Parts, [this](const T &Part) { return fits(Part); });
  }

  int Left = 2000;
};

/// The totals of a template or of an instance.
struct TemplateTotals : NestedTotals {
  const NamedDecl *Instance = nullptr;
};

/// Times the instantiation of classes and of function bodies. Clang also
/// reports much other work, such as each reuse of an instance.
class TemplateWatcher final : public TemplateInstantiationCallback {
  using Work = Sema::CodeSynthesisContext;

public:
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

  void publish();

private:
  struct Activation {
    Activation(const NamedDecl &D, size_t Template)
        : Timer(isa<FunctionDecl>(D) ? InstantiateFunction : InstantiateClass),
          Instance(D), Template(Template) {}

    phasetime::Scope Timer;
    const NamedDecl &Instance;
    size_t Template;
    uint64_t StartNs = recordingNowNs(), InnerNs = 0;
  };

  LLVM_ATTRIBUTE_NOINLINE void begin(const Work &W) {
    IsTimed.push_back(isDefinition(W));
    if (!IsTimed.back())
      return;
    const auto &D = *cast<NamedDecl>(W.Entity);
    auto [Found, IsNew] = ByKey.try_emplace(templateKey(D), Templates.size());
    if (IsNew)
      Templates.push_back({{}, &D});
    ++Templates[Found->second].NumOpen;
    Open.emplace_back(D, Found->second);
  }

  LLVM_ATTRIBUTE_NOINLINE void end() {
    if (!IsTimed.pop_back_val())
      return;
    Activation &Ended = Open.back();
    Ended.Timer.end();
    uint64_t Ns = saturatingSub(recordingNowNs(), Ended.StartNs);
    Instances.push_back(
        {NestedTotals::ofOne(Ns, Ended.InnerNs), &Ended.Instance});
    Templates[Ended.Template].close(Ns, Ended.InnerNs);
    Open.pop_back();
    if (!Open.empty())
      Open.back().InnerNs += Ns;
  }

  static bool isDefinition(const Work &W) {
    // A class is also reported while its specialization is chosen, and a
    // function while its deduced arguments go into its declaration.
    if (const auto *Class = dyn_cast_or_null<CXXRecordDecl>(W.Entity))
      return Class->getTemplateSpecializationKind() != TSK_Undeclared;
    return isa_and_nonnull<FunctionDecl>(W.Entity) && W.NumTemplateArgs == 0;
  }

  SmallVector<bool, 32> IsTimed;
  SmallVector<Activation, 32> Open;
  llvm::DenseMap<llvm::hash_code, size_t> ByKey;
  std::vector<TemplateTotals> Templates, Instances;
};

} // namespace

/// Returns the name that -ftime-trace gives: "std::vector<int>::push_back". It
/// is empty if the arguments have so many parts that nobody could read it.
static std::string instanceName(const NamedDecl &Instance) {
  std::string Name;
  if (PartBudget().fits(Instance)) {
    llvm::raw_string_ostream Out(Name);
    Instance.getNameForDiagnostic(
        Out, Instance.getASTContext().getPrintingPolicy(), /*Qualified=*/true);
  }
  return Name;
}

/// Adds \p All to the profile, with names for the slowest \p NumNamed. One that
/// is given no name joins the others.
static void publishSlowest(const char *Kind, std::vector<TemplateTotals> All,
                           size_t NumNamed,
                           std::string (*NameOf)(const NamedDecl &)) {
  auto Cut = All.begin() + std::min(NumNamed, All.size());
  std::nth_element(All.begin(), Cut, All.end(), [](auto &A, auto &B) {
    return A.InclusiveNs > B.InclusiveNs;
  });

  uint64_t Count = 0, SelfNs = 0, MaxEachNs = 0;
  for (auto It = All.begin(); It != All.end(); ++It) {
    if (std::string Name = It < Cut ? NameOf(*It->Instance) : "";
        !Name.empty()) {
      phasetime::addSubject(Kind, Name, It->Count, It->SelfNs, It->InclusiveNs);
      continue;
    }
    Count += It->Count;
    SelfNs += It->SelfNs;
    MaxEachNs = std::max(MaxEachNs, It->InclusiveNs);
  }
  if (Count)
    phasetime::addSubject(Kind, "", Count, SelfNs, MaxEachNs);
}

void TemplateWatcher::publish() {
  ByKey.clear();
  publishSlowest(TemplateKind, std::move(Templates), NamedTemplates,
                 templateName);
  publishSlowest(InstantiationKind, std::move(Instances), NamedInstances,
                 instanceName);
}

std::function<void()> phasetime::detail::watchTemplates(Sema &S) {
  auto *Watcher = new TemplateWatcher;
  S.TemplateInstCallbacks.emplace_back(Watcher);
  return [Watcher] { Watcher->publish(); };
}

#else

std::function<void()> phasetime::detail::watchTemplates(clang::Sema &S) {
  if (S.getLangOpts().CPlusPlus)
    addNote(UnseenLabel,
            "templates were not seen, since this clang has no hook for them; "
            "phasetime run --time-trace sees them.");
  return [] {};
}

#endif
