//===- TemplateNames.cpp - Names of templates and instances ---------------===//

#include "Adapters/Clang/TemplateNames.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

/// Returns what qualifies the name of \p D, or null at the top.
static const NamedDecl *qualifierOf(const NamedDecl &D) {
  for (const DeclContext *In = D.getDeclContext(); In; In = In->getParent())
    if (isa<NamedDecl>(In) && !In->isInlineNamespace())
      return cast<NamedDecl>(In);
  return nullptr;
}

std::string phasetime::detail::templateName(const NamedDecl &Instance) {
  const NamedDecl *Outer = qualifierOf(Instance);
  std::string Name = Outer ? templateName(*Outer) + "::" : "";
  if (isa<CXXConversionDecl>(Instance))
    return Name + "operator (conversion)";
  if (Instance.getDeclName())
    return Name + Instance.getNameAsString();
  return Name + (isa<NamespaceDecl>(Instance) ? "(anonymous namespace)"
                                              : "(anonymous class)");
}

llvm::hash_code phasetime::detail::templateKey(const NamedDecl &Instance) {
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

} // namespace

std::string phasetime::detail::instanceName(const NamedDecl &Instance) {
  std::string Name;
  if (PartBudget().fits(Instance)) {
    llvm::raw_string_ostream Out(Name);
    Instance.getNameForDiagnostic(
        Out, Instance.getASTContext().getPrintingPolicy(), /*Qualified=*/true);
  }
  return Name;
}
