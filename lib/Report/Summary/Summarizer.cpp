//===- Summarizer.cpp - The slowest things in a profile -------------------===//

#include "Report/Summary/Summarizer.h"
#include "Profile/Fields.h"
#include "Profile/Filter.h"
#include "Profile/TableWords.h"
#include "Report/Shorten.h"
#include "Report/Summary/Build.h"
#include "Report/Tables/Sections.h"
#include "Report/TimeUnder.h"

using namespace phasetime;
using namespace phasetime::detail;

/// Returns \p Wall by the CPU clock, if it is another tool's report that has
/// both kinds of time.
static std::optional<Profile> byCpuTime(const Profile &Wall) {
  std::optional<Profile> Copy;
  if constexpr (SummarizesBuilds)
    if (Wall.TotalCpuNs)
      useCpuTimes(Copy.emplace(Wall));
  return Copy;
}

Summarizer::Summarizer(const Profile &Measured, const ReportOptions &Options,
                       size_t MaxRows)
    : Measured(Measured), ByCpuTime(byCpuTime(Measured)),
      P(ByCpuTime ? *ByCpuTime : Measured), Options(Options), MaxRows(MaxRows) {
}

void Summarizer::addFact(std::string Sentence) {
  if (!Sentence.empty())
    Result.Facts.push_back(std::move(Sentence));
}

std::string Summarizer::duration(uint64_t Ns) const {
  return formatDuration(Ns, P.Origin.ResolutionNs.value_or(0));
}

Table &Summarizer::addList(RowKind Kind, std::string_view Title) {
  if (!Result.Lists.empty() && Result.Lists.back().Rows.empty())
    Result.Lists.pop_back();
  Table &T = Result.Lists.emplace_back(tableOf(P, "", Title));
  T.Kind = Kind;
  T.ShowsFiles = true;
  return T;
}

bool Summarizer::addRow(std::string_view Name, uint64_t Ns, uint64_t WholeNs) {
  Table &T = Result.Lists.back();
  if (T.Rows.size() == MaxRows)
    return false;
  T.addRow(Name).share(TimeTitle, Ns, WholeNs, CellType::DurationAndShare);
  return true;
}

bool Summarizer::offerRow(std::string_view Name, uint64_t Ns,
                          uint64_t WholeNs) {
  const std::vector<Row> &Rows = Result.Lists.back().Rows;
  return Ns && (Rows.empty() || percentOf(Ns, Rows[0].Cells[0].Integer) >= 1) &&
         addRow(Name, Ns, WholeNs);
}

void Summarizer::phases(bool WithLeaders) {
  const bool HasSelf =
      selfTimesSuffice(sumOf(P.Phases).SelfNs.value_or(0), P.TotalNs) ||
      std::all_of(P.Phases.begin(), P.Phases.end(),
                  [](const PhaseTotals &Phase) {
                    return Phase.SelfNs || !Phase.InclusiveNs;
                  });
  Table &T =
      addList(RowKind::Phase, HasSelf ? "Slowest phases, by self time"
                                      : "Slowest phases, by inclusive time");
  PhaseLabels Labels(P);
  ReportOptions Order;
  Order.Sort = HasSelf ? SortKey::Self : SortKey::Inclusive;
  for (PhaseIndex I : PhaseRows(P, Order).Shown) {
    const PhaseTotals &Phase = P.Phases[I];
    const Figure Ns = HasSelf ? Phase.SelfNs : sortValue(Phase, Order.Sort);
    if (!offerRow(Labels[I], Ns.value_or(0), P.TotalNs))
      continue;
    ListedPhases.push_back(&Phase);
    T.number(CountTitle, Phase.Count)
        .lowerBoundIf(P.Origin.CountsAreLowerBounds);
    if (WithLeaders && !Phase.SlowestUnits.empty())
      T.Rows.back().Leader = std::make_shared<UnitShare>(Phase.SlowestUnits[0]);
  }
  T.dropIfUnknown(CountTitle);
}

void Summarizer::files(bool OnlySources) {
  if (P.NumInputs < 2)
    return;
  addList(RowKind::Work, "Slowest files");
  for (const InputRecord &Input : P.SlowestInputs)
    if (!OnlySources || !Input.SourceFile.empty())
      offerRow(inputName(Input), Input.TotalNs, P.TotalNs);
}

bool Summarizer::subjects(std::string_view Kind, std::string_view Title,
                          uint64_t WholeNs) {
  Table &T = addList(RowKind::Work, Title);
  for (const SubjectTotals &S : subjectsOf(P, Kind)) {
    if (!offerRow(shownName(S.Name), rankedNs(S), WholeNs))
      break;
    T.lowerBoundIf(timeIsLowerBound(S));
    T.number(CountTitle, S.Count).lowerBoundIf(countIsLowerBound(P, S));
    // A profile of one file need not repeat its name.
    if ((Kind == FunctionKind || S.IsLocal) && S.File != P.SourceFile)
      T.Rows.back().File = S.File;
  }
  T.dropIfUnknown(CountTitle);
  if (!T.Rows.empty())
    ListedKinds.push_back(Kind);
  return !T.Rows.empty();
}

void Summarizer::units(bool AsCompiles) {
  const uint64_t WholeNs = AsCompiles ? allUnits(P).Latency.SumNs : P.TotalNs;
  Table &T =
      addList(RowKind::Work,
              AsCompiles ? "Slowest compiles, as a share of all compiling"
                         : "Slowest units");
  for (const UnitRecord &U : P.Units) {
    if (!offerRow(AsCompiles ? unitLabel(U) : shownName(U.Name), U.TotalNs,
                  WholeNs))
      break;
    T.lowerBoundIf(unitsAreLowerBounds(P));
    T.Rows.back().Target = shownName(U.Name);
    if (AsCompiles)
      T.text("Tier", U.Kind).width(0, MinShortWidth);
    else if (U.File != P.SourceFile)
      T.Rows.back().File = U.File;
  }
}

Summary Summarizer::build() {
  const bool IsJIT = Result.IsOfJIT = isOfJIT();
  totals();
  if (IsJIT) {
    tiers();
    warmUp();
  }
  phases(/*WithLeaders=*/!IsJIT);
  if (IsJIT) {
    units(/*AsCompiles=*/true);
    waste();
    repeats();
    deoptimisations();
  }

  files(/*OnlySources=*/IsJIT);
  subjects(HeaderKind, "Slowest headers, with what they include", P.TotalNs);
  if constexpr (SummarizesBuilds)
    topChain();
  if (!subjects(TemplateKind, "Slowest templates, all instances together",
                P.TotalNs))
    subjects(InstantiationKind, "Slowest instantiations", P.TotalNs);
  if (!IsJIT && !subjects(FunctionKind, "Slowest functions", P.TotalNs))
    units(/*AsCompiles=*/false);
  if constexpr (SummarizesBuilds)
    steps();

  // A host may have any number of kinds; the tables of a report list them all.
  constexpr size_t MaxLists = 7;
  auto IsEmpty = [](const Table &T) { return T.Rows.empty(); };
  for (std::string_view Kind : otherSubjectKinds(P)) {
    if (build::isKindOfBuild(Kind) || (IsJIT && Kind == DeoptKind))
      continue;
    if (Result.Lists.size() - IsEmpty(Result.Lists.back()) < MaxLists)
      subjects(Kind, "Slowest by " + std::string(orUnnamed(Kind)), P.TotalNs);
  }
  eraseIf(Result.Lists, IsEmpty);
  qualifications();
  return std::move(Result);
}

Figures detail::subjectTotals(const Profile &P, std::string_view Kind) {
  Figures Sum;
  for (const SubjectTotals &S : subjectsOf(P, Kind, /*WithOthers=*/true)) {
    addInto(Sum.Count, S.Count);
    addInto(Sum.SelfNs, S.SelfNs);
  }
  return Sum;
}
