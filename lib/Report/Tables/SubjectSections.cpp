//===- SubjectSections.cpp - The tables of what the time was spent on -----===//

#include "Profile/Fields.h"
#include "Profile/Includes.h"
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

/// Writes the leading subjects of one kind. A title may not hold a host's text,
/// so without \p Known the kind gets a column.
static void
writeSubjectTable(Layout &Out,
                  const std::vector<const SubjectTotals *> &Subjects,
                  const KnownKind *Known) {
  if (Subjects.empty())
    return;
  TableHead Head{Known ? Known->Title : "Slowest subjects",
                 {{"Inclusive", Column::Duration},
                  {"Self Time", Column::Duration},
                  {"Count"}},
                 Known ? Known->NameTitle : "Subject"};
  if (!Known)
    Head.Columns.emplace_back(Column{"Kind"}).fit(Subjects.front()->Kind);
  for (const SubjectTotals *S : Subjects)
    if (!S->File.empty())
      Head.DetailTitle = "File";

  Out.beginTable(std::move(Head));
  for (const SubjectTotals *S : Subjects) {
    Out.figure(S->InclusiveNs);
    Out.figure(S->SelfNs);
    Out.figure(S->Count);
    if (!Known)
      Out.text(S->Kind);
    Out.endRow({demangled(orUnnamed(S->Name)), S->File});
  }
  Out.endTable();
}

void Sections::subjects() {
  auto LeadersOf = [&](std::string_view Kind) {
    std::vector<const SubjectTotals *> Leaders;
    auto It = std::partition_point(
        P.Subjects.begin(), P.Subjects.end(),
        [&](const SubjectTotals &S) { return S.Kind < Kind; });
    for (; It != P.Subjects.end() && It->Kind == Kind &&
           Leaders.size() < Options.NumSlowest;
         ++It)
      Leaders.push_back(&*It);
    return Leaders;
  };
  for (const KnownKind &Known : KnownKinds)
    writeSubjectTable(Out, LeadersOf(Known.Kind), &Known);
  for (size_t I = 0; I != P.Subjects.size(); ++I) {
    const std::string &Kind = P.Subjects[I].Kind;
    auto IsThis = [&](const KnownKind &Known) { return Kind == Known.Kind; };
    if ((!I || Kind != P.Subjects[I - 1].Kind) &&
        std::none_of(std::begin(KnownKinds), std::end(KnownKinds), IsThis))
      writeSubjectTable(Out, LeadersOf(Kind), nullptr);
  }
}
