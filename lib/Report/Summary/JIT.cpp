//===- JIT.cpp - What a summary says of a JIT -----------------------------===//
//
// Each unit is taken for a compile, and its kind for the tier.
//
//===----------------------------------------------------------------------===//

#include "Profile/Fields.h"
#include "Profile/Sort.h"
#include "Profile/TableWords.h"
#include "Report/Shorten.h"
#include "Report/Summary/Summarizer.h"

using namespace phasetime;
using namespace phasetime::detail;

bool Summarizer::isOfJIT() const {
  if (isPinned(P.Origin) && !Options.ShowUnitDetails)
    return false;
  if (subjectTotals(P, DeoptKind).Count)
    return true;
  // An ahead-of-time compiler has units too: the functions of its source files
  // and, in clang's trace, the front end's work on them.
  if (P.UnitKinds.size() >
      P.UnitKinds.count(FunctionKind) + P.UnitKinds.count(FrontEndKind))
    return true;
  if (P.Units.empty())
    return false;
  return P.groupTotalNs(JITGroup) ||
         (P.Origin.Sources.empty() && P.SourceFile.empty() &&
          P.Units[0].File.empty());
}

void Summarizer::tiers() {
  const Histogram All = allUnits(P).Latency;
  if (!All.Count)
    return;
  // Compile threads run beside the program, so they can outgrow the wall clock.
  uint64_t WholeNs = All.SumNs;
  const char *Whole = nullptr;
  for (auto [Ns, Name] : {std::pair(wallClockNs(P), "wall-clock time"),
                          std::pair(P.ProcessCpuNs, "CPU time")}) {
    if (Ns >= All.SumNs) {
      WholeNs = *Ns;
      Whole = Name;
    }
  }
  std::string Text = "Compiling: " + duration(All.SumNs) + " in " +
                     plural(All.Count, "compile");
  if (Whole)
    Text += ", " + formatPercent(All.SumNs, WholeNs) + " of the run's " + Whole;
  addFact(Text + '.');

  std::vector<std::pair<std::string_view, const Histogram *>> Tiers;
  for (const auto &[Kind, Totals] : P.UnitKinds)
    Tiers.emplace_back(Kind, &Totals.Latency);
  sortBy(Tiers,
         [](auto &A, auto &B) { return A.second->SumNs > B.second->SumNs; });
  Table &T = addList(RowKind::UnitKind, "Compiling by tier");
  if (Whole)
    T.NameTitle.append(", as a share of the run's ").append(Whole);
  for (auto [Kind, Latency] : Tiers)
    if (addRow(orUnnamed(Kind), Latency->SumNs, WholeNs))
      T.number(CountTitle, Latency->Count);
}

void Summarizer::warmUp() {
  // A few late compiles are usual, and do not prolong the warm-up.
  constexpr double WarmShare = 0.95, LatePercent = 80;
  const UnitActivity Activity = allUnits(P).ByStart;
  const uint64_t CutNs =
      slicesToReach(Activity.Ns, WarmShare) * Activity.IntervalNs;
  if (!CutNs)
    return;
  // A compile that had begun by then may have gone on for long.
  uint64_t EndNs = CutNs;
  for (const UnitRecord &U : P.Units)
    if (U.StartNs && *U.StartNs < CutNs)
      EndNs = std::max(EndNs, saturatingAdd(*U.StartNs, U.TotalNs));

  const std::string End = formatDuration(EndNs, Activity.IntervalNs);
  const Figure &RunNs = longestRunNs(P);
  if (!RunNs)
    return addFact("Warm-up: 95% of the compiling was done after " + End +
                   "; the input does not say how long the run went on.");
  const std::string Run = duration(*RunNs);
  if (percentOf(EndNs, *RunNs) > LatePercent)
    return addFact("Warm-up: never ended; compiling went on into the last "
                   "fifth of the run's " +
                   Run + '.');
  Result.WarmUpEndNs = EndNs;
  addFact("Warm-up: ended after " + End + " of " + Run +
          ", when 95% of the compiling was done.");
}

/// A compile that succeeded can have a reason too, and wastes no time. But
/// neither does one that failed within a tick of the clock, or before it began.
static bool isReasonOfFailure(const Profile &P, const KindReason &R) {
  if (R.WastedNs)
    return true;
  for (const UnitRecord &U : P.Units)
    if (U.Kind == R.Kind && U.Reason == R.Reason)
      return U.Result != Outcome::Succeeded;
  const UnitTotals &Tier = P.UnitKinds.at(std::string(R.Kind));
  uint64_t NumLeft = saturatingAdd(Tier.Failed, Tier.Abandoned);
  for (const auto &Other : Tier.Reasons)
    NumLeft =
        saturatingSub(NumLeft, Other.second.WastedNs ? Other.second.Count : 0);
  return R.Count <= NumLeft;
}

void Summarizer::waste() {
  const UnitTotals All = allUnits(P);
  const uint64_t NumWasted = saturatingAdd(All.Failed, All.Abandoned);
  if (!NumWasted)
    return;

  Table &T = addList(RowKind::Other, "Time wasted, by tier and reason");
  ReasonTotals Explained;
  for (const KindReason &R : rankReasons(P)) {
    if (!isReasonOfFailure(P, R))
      continue;
    addInto(Explained, R);
    if (addRow(std::string(orUnnamed(R.Kind)).append(": ").append(R.Reason),
               R.WastedNs, All.Latency.SumNs))
      T.number(CountTitle, R.Count);
  }

  // A profile that lacks the sum tells only of the compiles that gave a reason.
  const uint64_t WastedNs = All.WastedNs.value_or(Explained.WastedNs);
  const bool IsExact = All.WastedNs || Explained.Count >= NumWasted;
  addFact((IsExact ? "Wasted: " : "Wasted: at least ") + duration(WastedNs) +
          ", " + formatPercent(WastedNs, All.Latency.SumNs) +
          " of the compiling, on " +
          plural(NumWasted, "failed or abandoned compile") + '.');
}

void Summarizer::repeats() {
  const uint64_t WholeNs = allUnits(P).Latency.SumNs;
  Table &T = addList(RowKind::Work, "Compiled again and again");
  for (const RepeatedUnit &U : P.RepeatedUnits) {
    // One compile in each tier is how a JIT is meant to work.
    if (U.Count <= U.Kinds.size() ||
        !addRow(shownName(U.Name), U.TotalNs, WholeNs))
      continue;
    const bool IsBound = isLowerBound(P, U);
    T.lowerBoundIf(IsBound).number(CountTitle, U.Count).lowerBoundIf(IsBound);
  }
}

void Summarizer::deoptimisations() {
  std::vector<const SubjectTotals *> Deopts;
  for (const SubjectTotals &S : subjectsOf(P, DeoptKind))
    Deopts.push_back(&S);
  sortBy(Deopts, [](auto *A, auto *B) { return A->Count > B->Count; });
  Table &T = addList(RowKind::Other,
                     "Deoptimised most often, of " +
                         plural(subjectTotals(P, DeoptKind).Count.value_or(0),
                                "deoptimisation"));
  for (const SubjectTotals *S : firstFew(Deopts, MaxRows)) {
    T.addRow(orUnnamed(S->Name)).number(CountTitle, S->Count);
    T.lowerBoundIf(countIsLowerBound(P, *S));
  }
}
