//===- Budget.cpp - Limits on a profile's figures -------------------------===//

#include "Compare/Budget/Budget.h"
#include "Compare/Grid.h"
#include "Compare/Stats/PhaseNames.h"
#include "Report/MakeError.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using phasetime::detail::makeError;

static constexpr const char *ProcessHint =
    "; PhaseTime's JSON has it, except under the step and manual clocks";

static Error notMeasured(const Twine &Hint = "") {
  return makeError("the profile does not have this figure" + Hint);
}

static Expected<uint64_t> require(const Figure &Value, const Twine &Hint = "") {
  if (!Value)
    return notMeasured(Hint);
  return *Value;
}

/// Returns whether a count of no misuse is known, and not merely unread.
static bool countsMisuse(const Provenance &Origin) {
  return Origin.Sources.size() == Origin.Sources.count("phasetime-table");
}

/// Returns the phase or the counter that \p Label names.
template <typename T>
static Expected<const T *> findItem(const std::vector<T> &Items,
                                    StringRef Label, StringRef Noun) {
  auto FindAmong = [&](auto IsCandidate) {
    std::set<PhaseKey> Keys;
    for (const T &Item : Items)
      if (IsCandidate(Item.Name))
        Keys.insert({Item.Name, Item.Group});
    return findByLabel(Label, Keys, Noun);
  };
  // A label begins with the name. Only a suggestion needs all the others.
  Expected<PhaseKey> Key = FindAmong(
      [&](StringRef Name) { return Label.take_front(Name.size()) == Name; });
  if (!Key) {
    consumeError(Key.takeError());
    Key = FindAmong([](StringRef) { return true; });
  }
  if (!Key)
    return Key.takeError();
  return &*llvm::find_if(Items, [&](const T &Item) {
    return Item.Name == Key->first && Item.Group == Key->second;
  });
}

static Expected<uint64_t> measurePhase(const Budget &B, const Profile &P) {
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
    return notMeasured(B.Member == &Figures::SelfCpuNs ||
                               B.Member == &Figures::SelfInstructions
                           ? "; record it with -time-phases-metrics"
                           : "; PhaseTime's JSON has them all");
  if (B.Kind == Budget::Percent)
    return roundToInteger(1e4 *
                          phasetime::detail::percentOf(*Value, P.TotalNs));
  return *Value;
}

static Expected<uint64_t> measureSubject(const Budget &B, const Profile &P) {
  if (P.Subjects.empty())
    return notMeasured("; it has no subjects");
  std::set<PhaseKey> Kinds, Names;
  for (const SubjectTotals &S : P.Subjects) {
    Kinds.insert({S.Kind, ""});
    if (S.Kind != B.SubjectKind)
      continue;
    std::string Shown = phasetime::detail::demangled(S.Name);
    if (S.Name == *B.Name || Shown == *B.Name)
      return require(B.Member == &Figures::Count    ? S.Count
                     : B.Member == &Figures::SelfNs ? S.SelfNs
                                                    : S.InclusiveNs);
    Names.insert({std::move(Shown), ""});
  }
  Expected<PhaseKey> Nearest =
      Names.empty() ? findByLabel(B.SubjectKind, Kinds, "kind of subject")
                    : findByLabel(*B.Name, Names, B.SubjectKind);
  return Nearest ? notMeasured() : Nearest.takeError();
}

static Expected<uint64_t> measureUnits(const Budget &B, const Profile &P) {
  Histogram Latency;
  std::set<PhaseKey> Kinds;
  for (const auto &[Kind, Totals] : P.UnitKinds) {
    Kinds.insert({Kind, ""});
    if (!B.Name || Kind == *B.Name)
      Latency.add(Totals.Latency);
  }
  if (B.Name)
    if (Error E = findByLabel(*B.Name, Kinds, "kind of unit").takeError())
      return E;
  // A list of the slowest units alone does not say how many there were, nor
  // does the lack of one in another format.
  if (!Latency.Count &&
      (B.Percentile || !P.Units.empty() || !P.Origin.Sources.empty()))
    return notMeasured("; it has no totals of finished units");
  return B.Percentile ? Latency.percentile(*B.Percentile) : Latency.Count;
}

static Expected<uint64_t> measure(const Budget &B, const Profile &P) {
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
  llvm_unreachable("unknown scope");
}

static std::string describe(uint64_t Value, const Budget &B) {
  if (B.Kind == Budget::Count)
    return std::to_string(Value);
  if (B.Kind == Budget::Percent)
    return formatFraction(Value / 1e6);
  auto Round = [&](uint64_t Amount) {
    return B.Kind == Budget::Size ? phasetime::detail::formatBytes(Amount)
                                  : formatTime(Amount);
  };
  // Rounding must not make a figure that is over its limit look equal to it.
  if (Value != B.Limit && Round(Value) == Round(B.Limit))
    return std::to_string(Value) + (B.Kind == Budget::Size ? " B" : " ns");
  return Round(Value);
}

/// Returns whether \p P holds nothing that its program measured.
static bool isEmpty(const Profile &P) {
  return P.Phases.empty() && P.Counters.empty() && P.UnitKinds.empty() &&
         P.Subjects.empty() && !P.TotalNs;
}

Expected<BudgetResult> compare::checkBudget(const Budget &B, const Profile &P) {
  Expected<uint64_t> Value = measure(B, P);
  if (!Value)
    return makeError(B.Place + ": " + toString(Value.takeError()));
  bool Holds = *Value < B.Limit    ? B.AllowsLess
               : *Value == B.Limit ? B.AllowsEqual
                                   : B.AllowsGreater;
  if (Holds && isEmpty(P) && B.About != Budget::Cpu &&
      B.About != Budget::PeakMemory)
    return makeError(B.Place + ": the report has no figures");
  return BudgetResult{Holds, *Value, describe(*Value, B)};
}
