//===- Budget.cpp - Limits on a profile's figures -------------------------===//

#include "Compare/Budget/Budget.h"
#include "Compare/Grid.h"
#include "Compare/Stats/PhaseNames.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;

static Error notMeasured(const Twine &Hint = "") {
  return make_error<StringError>("the profile does not have this figure" + Hint,
                                 inconvertibleErrorCode());
}

/// Returns whether a count of no misuse is known, and not merely unread.
static bool countsMisuse(const Provenance &Origin) {
  return Origin.Sources.size() == Origin.Sources.count("phasetime-table");
}

/// Returns the phase or the counter that \p Label names.
template <typename T>
static Expected<const T *> findItem(const std::vector<T> &Items,
                                    StringRef Label, StringRef Noun) {
  std::set<PhaseKey> Keys;
  for (const T &Item : Items)
    Keys.insert({Item.Name, Item.Group});
  Expected<PhaseKey> Key = findByLabel(Label, Keys, Noun);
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
  switch (B.Subject) {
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
    if (!P.ElapsedNs)
      return notMeasured();
    return *P.ElapsedNs;
  case Budget::Misuse:
    if (!countsMisuse(P.Origin))
      return notMeasured("; only PhaseTime counts misuse");
    return P.Misuse.total();
  }
  llvm_unreachable("unknown subject");
}

static std::string describe(uint64_t Value, const Budget &B) {
  if (B.Kind == Budget::Count)
    return std::to_string(Value);
  if (B.Kind == Budget::Percent)
    return formatFraction(Value / 1e6);
  // Rounding must not make a time that is over its limit look equal to it.
  std::string Rounded = formatTime(Value);
  if (Value != B.Limit && Rounded == formatTime(B.Limit))
    return std::to_string(Value) + " ns";
  return Rounded;
}

Expected<BudgetResult> compare::checkBudget(const Budget &B, const Profile &P) {
  Expected<uint64_t> Value = measure(B, P);
  if (!Value)
    return make_error<StringError>(B.Place + ": " + toString(Value.takeError()),
                                   inconvertibleErrorCode());
  bool Holds = *Value < B.Limit    ? B.AllowsLess
               : *Value == B.Limit ? B.AllowsEqual
                                   : B.AllowsGreater;
  return BudgetResult{Holds, describe(*Value, B)};
}
