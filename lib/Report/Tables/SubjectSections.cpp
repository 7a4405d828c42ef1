//===- SubjectSections.cpp - The tables of what the time was spent on -----===//

#include "Profile/Fields.h"
#include "Profile/Includes.h"
#include "Profile/SubjectSum.h"
#include "Profile/TableWords.h"
#include "Report/Shorten.h"
#include "Report/Tables/Sections.h"

using namespace phasetime;
using namespace phasetime::detail;

void Sections::chains() {
  if (isPinned(P.Origin))
    return;
  // One narrow column leaves most room for the chains.
  const auto Chains = subjectsOf(P, IncludeChainKind);
  const bool HasTimes = std::all_of(Chains.begin(), Chains.end(),
                                    [](auto &S) { return S.InclusiveNs; });
  Table &T = addTable(RowKind::Other, "Chains of includes", "Source -> Header");
  // A chain that is too wide loses its middle, so it is given again below.
  T.DetailsShortNames =
      Options.Kind == Format::Table || Options.Kind == Format::Tree;
  T.DetailTitle = T.DetailsShortNames ? "Chain" : "";
  for (const SubjectTotals &S : Chains) {
    T.addRow(S.Name, T.DetailsShortNames ? bareChain(S.Name) : "");
    if (HasTimes)
      T.duration(InclusiveTitle, S.InclusiveNs)
          .lowerBoundIf(timeIsLowerBound(S));
    else
      T.number("Depth", filesOfChain(S.Name).size() - 1);
  }
  if (!T.Rows.empty() && maxUnlisted(P, IncludeKind))
    T.Notes.emplace_back("Chains: the profile does not list every include, so "
                         "some chains may be missing or cut.");
}

void Sections::subjects() {
  auto AddTable = [&](std::string_view Kind, const char *Title,
                      const char *NameTitle, bool ShowsKind = false) {
    Table &T = addTable(RowKind::Work, Title, NameTitle);
    for (const SubjectTotals &S : subjectsOf(P, Kind, /*WithOthers=*/true)) {
      if (T.Rows.size() == Options.NumSlowest)
        break;
      T.addRow(shownName(S.Name), S.File).Rows.back().File = S.File;
      T.duration(InclusiveTitle, S.InclusiveNs)
          .lowerBoundIf(timeIsLowerBound(S));
      T.duration(SelfTimeTitle, S.SelfNs).lowerBoundIf(timeIsLowerBound(S));
      T.number(CountTitle, S.Count).lowerBoundIf(countIsLowerBound(P, S));
      if (ShowsKind)
        T.text("Kind", Kind);
      if (!S.File.empty())
        T.DetailTitle = "File";
    }
  };
  for (const TitledKind &Known : TitledKinds)
    AddTable(Known.Kind, Known.Title, Known.NameTitle);
  for (std::string_view Kind : otherSubjectKinds(P)) {
    // A host's own kind gets a column, since tests pin the title.
    if (Kind != DeoptKind || isPinned(P.Origin)) {
      AddTable(Kind, OtherSubjectsTitle, "Subject", /*ShowsKind=*/true);
      continue;
    }
    AddTable(Kind, "Deoptimisations", "Method: Reason", /*ShowsKind=*/true);
    Last.dropIfUnknown(InclusiveTitle);
    Last.dropIfUnknown(SelfTimeTitle);
  }
}
