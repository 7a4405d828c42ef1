//===- SubjectSections.cpp - The tables of what the time was spent on -----===//

#include "Profile/Fields.h"
#include "Profile/Includes.h"
#include "Profile/SubjectSum.h"
#include "Report/Shorten.h"
#include "Report/Tables/Sections.h"

using namespace phasetime;
using namespace phasetime::detail;

namespace {
struct KnownKind {
  const char *Kind, *Title, *NameTitle;
};
} // namespace

/// In the order of their tables, which come before those of a host's own kinds.
static constexpr KnownKind KnownKinds[] = {
    {HeaderKind, "Slowest headers", "Header"},
    {IncludeKind, "Slowest includes", "Includer -> Header"},
    {TemplateKind, "Slowest templates", "Template"},
    {InstantiationKind, "Slowest instantiations", "Instantiation"},
    {FunctionKind, "Slowest functions", "Function"},
};

void Sections::chains() {
  if (isPinned(P.Origin))
    return;
  // One narrow column leaves most room for the chains.
  constexpr size_t NameColumn = 18;
  auto IsChain = [](auto &S) { return S.Kind == IncludeChainKind; };
  const bool HasTimes =
      std::all_of(P.Subjects.begin(), P.Subjects.end(),
                  [&](auto &S) { return !IsChain(S) || S.InclusiveNs; });
  Table &T = addTable(RowKind::Other, "Chains of includes", "Source -> Header");
  for (const SubjectTotals &S : P.Subjects) {
    if (!IsChain(S))
      continue;

    // A chain that is too wide loses its middle, so it is given again below.
    std::string Whole = bareChain(S.Name);
    bool IsCut = Options.Width && Whole.size() > Options.Width - NameColumn;
    T.addRow(S.Name, IsCut ? Whole : "");
    if (IsCut)
      T.DetailTitle = "Chain";
    if (HasTimes)
      T.duration("Inclusive", S.InclusiveNs).lowerBoundIf(S.MaxMissing);
    else
      T.number("Depth", filesOfChain(S.Name).size() - 1);
  }
  if (!T.Rows.empty() && maxUnlisted(P, IncludeKind))
    T.Notes.emplace_back("Chains: the profile does not list every include, so "
                         "some chains may be missing or cut.");
}

void Sections::subjects() {
  // A host's own kind gets a column, since tests pin the title.
  auto AddTable = [&](std::string_view Kind, const KnownKind *Known) {
    Table &T = Known ? addTable(RowKind::Work, Known->Title, Known->NameTitle)
                     : addTable(RowKind::Work, "Slowest subjects", "Subject");
    auto S = std::partition_point(
        P.Subjects.begin(), P.Subjects.end(),
        [&](const SubjectTotals &S) { return S.Kind < Kind; });
    for (; S != P.Subjects.end() && S->Kind == Kind &&
           T.Rows.size() < Options.NumSlowest;
         ++S) {
      T.addRow(demangled(orUnnamed(S->Name)), S->File);
      T.Rows.back().File = S->File;
      T.duration("Inclusive", S->InclusiveNs).lowerBoundIf(S->MaxMissing);
      T.duration("Self Time", S->SelfNs).lowerBoundIf(S->MaxMissing);
      T.number("Count", S->Count).lowerBoundIf(isLowerBound(P, *S));
      if (!Known)
        T.text("Kind", Kind);
      if (!S->File.empty())
        T.DetailTitle = "File";
    }
    if (Kind == DeoptKind && !isPinned(P.Origin)) {
      T.Title = "Deoptimisations";
      T.NameTitle = "Method: Reason";
      T.dropIfUnknown("Inclusive");
      T.dropIfUnknown("Self Time");
    }
  };
  for (const KnownKind &Known : KnownKinds)
    AddTable(Known.Kind, &Known);
  for (size_t I = 0; I != P.Subjects.size(); ++I) {
    const std::string &Kind = P.Subjects[I].Kind;
    auto IsThis = [&](const KnownKind &Known) { return Kind == Known.Kind; };
    if ((!I || Kind != P.Subjects[I - 1].Kind) && Kind != IncludeChainKind &&
        std::none_of(std::begin(KnownKinds), std::end(KnownKinds), IsThis))
      AddTable(Kind, nullptr);
  }
}
