//===- Budget.cpp - Limits on a profile's figures -------------------------===//

#include "Compare/Budget/Budget.h"
#include "Compare/Diff/Lists.h"
#include "Profile/Paths.h"
#include "Profile/SubjectSum.h"
#include "Profile/TableWords.h"
#include "Profile/TemplateName.h"
#include "Report/MakeError.h"
#include "Report/NamePattern.h"
#include "Report/Rows.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::detail;

namespace {
/// What a report knows of a figure, in the unit of Budget::Limit.
struct Reading {
  Reading(uint64_t Value) : Least(Value), Most(Value) {}

  /// Allows for a figure that is too low by up to \p Missing.
  void widen(uint64_t Missing, const char *Reason) {
    Most = saturatingAdd(Most, Missing);
    if (Missing)
      Doubt = Reason;
  }

  uint64_t Least;
  uint64_t Most;
  /// Why those differ.
  const char *Doubt = "";
};
} // namespace

static constexpr uint64_t Unbounded = ~uint64_t(0);
static constexpr const char *DroppedEvents =
    "the trace leaves out short events; record with PhaseTime's plugin, as "
    "'phasetime run' does";
static constexpr const char *ProcessHint =
    "; PhaseTime's JSON has it, except under the step and manual clocks";

static Error notMeasured(const Twine &Hint = "") {
  return makeError("the profile does not have this figure" + Hint);
}

static Expected<Reading> require(const Figure &Value, const Twine &Hint = "") {
  if (!Value)
    return notMeasured(Hint);
  return *Value;
}

/// Returns the phase or the counter that \p Label names.
template <typename T>
static Expected<const T *> findItem(const std::vector<T> &Items,
                                    StringRef Label, StringRef Noun) {
  std::vector<const T *> Namesakes;
  for (const T &Item : Items) {
    if (!NamePattern::exactly(Label).isLabelOf(Item.Name, Item.Group))
      continue;
    if (Label == withGroup(Item.Name, Item.Group))
      return &Item;
    Namesakes.push_back(&Item);
  }
  if (Namesakes.size() == 1)
    return Namesakes[0];
  std::string Choices;
  for (const T *Item : Namesakes)
    Choices += (Choices.empty() ? "'" : " or '") +
               withGroup(Item->Name, Item->Group) + "'";
  if (!Choices.empty())
    return makeError("more than one " + Noun + " is named '" + Label +
                     "'; write " + Choices);
  KnownNames Labels;
  for (const T &Item : Items)
    Labels.addLabel(Item.Name, Item.Group);
  return unknownName(Noun, Label, Labels);
}

static Expected<Reading> measurePhase(const Budget &B, const Profile &P) {
  Expected<const PhaseTotals *> Found = findItem(P.Phases, *B.Name, "phase");
  if (!Found)
    return Found.takeError();
  const PhaseTotals &Phase = **Found;
  if (B.Percentile) {
    if (!Phase.Latency || !Phase.Latency->Count)
      return notMeasured("; record it with -time-phases-metrics=latency");
    return Phase.Latency->percentile(*B.Percentile);
  }
  Figure Value = Phase.*B.Member;
  // Stored profiles may hold a zero for a hardware counter that had stopped.
  if (B.Member == &Figures::SelfInstructions && Value == 0u &&
      Phase.SelfNs > 0u)
    return notMeasured("; the hardware counter did not run");
  if (!Value)
    return notMeasured(
        B.Member == &Figures::SelfCpuNs ||
                B.Member == &Figures::SelfInstructions
            ? "; record it with -time-phases-metrics, in scopes and not spans"
            : "; PhaseTime's JSON has them all");
  if (B.Kind == Budget::Percent)
    return roundToInteger(1e4 * shareOf(*Value, P.TotalNs));
  Reading Result = *Value;
  if (B.Member == &Figures::SelfCpuNs)
    Result.widen(Phase.SelfWithoutCpuNs.value_or(0),
                 "spans, or some of the reports, have no CPU times");
  if (B.Kind == Budget::Count && P.Origin.CountsAreLowerBounds)
    Result.widen(Unbounded, DroppedEvents);
  return Result;
}

/// Returns whether \p B says that its subject must not occur at all.
static bool isBan(const Budget &B) {
  return B.Kind == Budget::Count && !B.AllowsGreater &&
         B.Limit == (B.AllowsEqual ? 0 : 1);
}

static bool hasAtWordStart(StringRef Text, StringRef Part) {
  for (size_t At = 0; (At = Text.find(Part, At)) != StringRef::npos; ++At)
    if (!At || !isWordByte(Text[At - 1]))
      return true;
  return false;
}

/// Fails unless \p B can be judged on a subject that \p P does not list. Only a
/// ban can, since any other budget is more likely to be misspelt.
static Error checkAbsentSubject(const Budget &B, const Profile &P) {
  KnownNames Kinds, Names;
  // The plugin follows includes whenever it sees clang parse.
  if (P.Origin.Sources.empty() && P.find(ParsePhaseName, FrontEndGroup))
    Kinds.addName(HeaderKind);
  bool LacksItsArguments = false;
  for (const SubjectTotals &S : P.Subjects) {
    Kinds.Forms.insert(S.Kind);
    if (S.Kind != B.SubjectKind || S.Name == OthersName)
      continue;
    std::string Shown = demangled(S.Name);
    // A template's arguments may stand anywhere in a name.
    std::string Template = templateNameOf(Shown);
    for (const std::string &Form :
         {Shown, Template == Shown ? "" : Template + '<'})
      for (const char *Next : {"(", "<", DeoptSeparator})
        LacksItsArguments |= hasAtWordStart(Form, *B.Name + Next);
    Names.addName(S.Name, /*IsFile=*/S.Kind == HeaderKind);
  }
  if (Kinds.Forms.empty())
    return notMeasured("; it has no subjects");
  if (!Kinds.Forms.count(B.SubjectKind))
    return unknownName("kind of subject", B.SubjectKind, Kinds);
  if (!isBan(B) || LacksItsArguments)
    return unknownName(B.SubjectKind, *B.Name, Names);
  return Error::success();
}

static Expected<Reading> measureSubject(const Budget &B, const Profile &P) {
  const auto OfKind = subjectsOf(P, B.SubjectKind, /*WithOthers=*/true);
  NamePattern Pattern = NamePattern::exactly(*B.Name);
  Pattern.preferNamesOf(OfKind);
  Figure Sum;
  uint64_t Missing = 0;
  // A function that is local to a file may have namesakes that are not listed.
  bool MayHaveNamesakes = false;
  for (const SubjectTotals &S : OfKind) {
    if (!Pattern.isNameOf(S.Name, fileOfSubject(P, S)))
      continue;
    Figure Value = B.Member == &Figures::Count    ? S.Count
                   : B.Member == &Figures::SelfNs ? S.SelfNs
                                                  : S.InclusiveNs;
    if (!Value)
      return notMeasured();
    addInto(Sum, Value);
    addInto(Missing, S.MaxMissing);
    MayHaveNamesakes |= S.IsLocal && Pattern.isNameOf(S.Name);
  }
  if (!Sum)
    if (Error E = checkAbsentSubject(B, P))
      return E;
  if (!Sum || MayHaveNamesakes)
    addInto(Missing, maxUnlisted(P, B.SubjectKind));

  Reading Result = Sum.value_or(0);
  Result.widen(
      Missing,
      Sum ? "a table of subjects was full, and may have lost a part of this one"
          : "the report does not list every subject of this kind");
  // No report marks the times for this, but what it missed may hide a breach.
  if (Sum ? lacksPartsOfSubjects(P, B.SubjectKind)
          : !sawEverySubject(P, B.SubjectKind))
    Result.widen(Unbounded,
                 P.Origin.CountsAreLowerBounds
                     ? DroppedEvents
                     : "the report lacks the subjects of some of the work");
  return Result;
}

static Expected<Reading> measureUnits(const Budget &B, const Profile &P) {
  Histogram Latency;
  KnownNames Kinds;
  for (const auto &[Kind, Totals] : P.UnitKinds) {
    bool IsNamed = B.Name && NamePattern::exactly(*B.Name).isNameOf(Kind);
    Kinds.Forms.insert(IsNamed ? *B.Name : Kind);
    if (!B.Name || IsNamed)
      Latency.add(Totals.Latency);
  }
  if (B.Name && !Kinds.Forms.count(*B.Name))
    return unknownName("kind of unit", *B.Name, Kinds);
  // A list of the slowest units alone does not say how many there were, nor
  // does the lack of one in another format.
  if (!Latency.Count &&
      (B.Percentile || !P.Units.empty() || !P.Origin.Sources.empty()))
    return notMeasured("; it has no totals of finished units");
  Reading Result =
      B.Percentile ? Latency.percentile(*B.Percentile) : Latency.Count;
  if (P.Origin.CountsAreLowerBounds) {
    // The units that are missing are the short ones.
    if (B.Percentile.value_or(100) < 100)
      Result.Least = 0;
    Result.widen(Unbounded, DroppedEvents);
  }
  return Result;
}

static Expected<Reading> measure(const Budget &B, const Profile &P) {
  switch (B.About) {
  case Budget::Phase:
    return measurePhase(B, P);
  case Budget::Units:
    return measureUnits(B, P);
  case Budget::Counter: {
    Expected<const CounterValue *> Counter =
        findItem(P.Counters, *B.Name, "counter");
    if (!Counter)
      return Counter.takeError();
    return (*Counter)->Value;
  }
  case Budget::Total:
    return P.TotalNs;
  case Budget::Elapsed:
    return require(P.ElapsedNs);
  case Budget::Subject:
    return measureSubject(B, P);
  case Budget::Cpu:
    return require(P.ProcessCpuNs, ProcessHint);
  case Budget::PeakMemory:
    return require(P.PeakMemoryBytes, ProcessHint);
  case Budget::Misuse:
    if (!countsMisuse(P.Origin))
      return notMeasured("; only PhaseTime counts misuse");
    return P.Misuse.total();
  }
  llvm_unreachable("unknown target");
}

/// Indexed by Budget::Quantity.
static constexpr const char *BudgetUnits[] = {"count", "ns", "percent",
                                              "bytes"};

static std::string describeValue(uint64_t Value, const Budget &B) {
  if (B.Kind == Budget::Count)
    return std::to_string(Value);
  if (B.Kind == Budget::Percent)
    return formatFraction(Value / 1e6);
  auto Round = [&](uint64_t Amount) {
    return formatAmount(Amount, BudgetUnits[B.Kind]);
  };
  // Rounding must not make a figure that is over its limit look equal to it.
  if (Value != B.Limit && Round(Value) == Round(B.Limit))
    return std::to_string(Value) + (B.Kind == Budget::Size ? " B" : " ns");
  return Round(Value);
}

static bool allows(const Budget &B, uint64_t Value) {
  return Value < B.Limit    ? B.AllowsLess
         : Value == B.Limit ? B.AllowsEqual
                            : B.AllowsGreater;
}

/// Returns a reading on which \p B either holds or is broken, wherever in it
/// the true figure lies.
static Expected<Reading> measureDecisively(const Budget &B, const Profile &P) {
  Expected<Reading> R = measure(B, P);
  if (!R)
    return R;
  bool Holds = allows(B, R->Least);
  if (Holds != allows(B, R->Most) ||
      Holds != allows(B, std::clamp(B.Limit, R->Least, R->Most)))
    return makeError("the figure is at least " + describeValue(R->Least, B) +
                     ", but may be more: " + R->Doubt);
  if (Holds && isEmpty(P) && B.About != Budget::Cpu &&
      B.About != Budget::PeakMemory)
    return makeError("the report has no figures");
  return R;
}

static void addBudgetRow(VerdictReport &V, const Budget &B,
                         const std::optional<Reading> &R) {
  // A share is held in millionths.
  bool IsShare = B.Kind == Budget::Percent;
  VerdictRow &Row = V.Rows.emplace_back();
  Row.WriteMembers = [=](JSONWriter &J) {
    J.key("name").string(B.Text);
    J.key("place").string(B.Place);
    J.key("unit").string(BudgetUnits[B.Kind]);
    J.key("limit").number(NumberText::scaled(B.Limit, IsShare ? 4 : 0));
    if (R)
      J.key("value").number(NumberText::scaled(R->Least, IsShare ? 4 : 0));
    J.mark("lower_bound", R && R->Least != R->Most);
  };
  V.Cells.addRow(B.Text);
  if (!R) {
    Row.Status = Verdict::Undecided;
    V.Cells.number("Actual", std::nullopt).text("Verdict", "unknown");
    return;
  }
  Row.Status = allows(B, R->Least) ? Verdict::Pass : Verdict::Fail;
  Row.History.push_back(
      {B.Measured, BudgetUnits[B.Kind], R->Least / (IsShare ? 1e4 : 1)});
  std::string Actual =
      (R->Least != R->Most ? LowerBoundMark : "") + describeValue(R->Least, B);
  const char *Word = Row.Status == Verdict::Pass ? "ok" : "BROKEN";
  V.Cells.text("Actual", Actual).text("Verdict", Word);
  // An editor can go to the place that such a line begins with.
  V.Lines.push_back(B.Place + ": " + Word + ": " + B.Text + " (is " + Actual +
                    ')');
}

Error compare::checkBudgets(ArrayRef<Budget> Budgets, const Profile &P,
                            VerdictReport &V) {
  V.Status = Verdict::Pass;
  size_t NumBroken = 0, NumUnknown = 0;
  Error Errors = Error::success();
  for (const Budget &B : Budgets) {
    std::optional<Reading> R;
    if (Error E = measureDecisively(B, P).moveInto(R))
      Errors = joinErrors(std::move(Errors),
                          makeError(B.Place + ": " + toString(std::move(E))));
    addBudgetRow(V, B, R);
    V.Status = std::max(V.Status, V.Rows.back().Status);
    NumBroken += V.Rows.back().Status == Verdict::Fail;
    NumUnknown += !R;
  }
  std::string Lead = std::to_string(NumBroken) + " of " +
                     plural(Budgets.size(), "budget") + " broken";
  if (NumUnknown)
    Lead += ", and " + std::to_string(NumUnknown) + " not checked";
  V.Sentence = {{Lead}};
  return Errors;
}
