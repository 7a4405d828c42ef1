//===- UnitLog.cpp - Finished units, in bounded memory --------------------===//

#include "Record/Units/UnitLog.h"
#include "Profile/Builder.h"
#include "Profile/Fields.h"

using namespace phasetime;
using namespace phasetime::detail;

void UnitSummary::add(std::string_view Kind, const UnitTotals &More) {
  std::string Name(Kind);
  bool HasRoom = Kinds.size() < limits::UnitKinds || Kinds.count(Name);
  addInto(Kinds[HasRoom ? Name : OverflowName], More);
}

void UnitSummary::add(UnitRecord Unit) {
  Slowest.push_back(std::move(Unit));
  std::push_heap(Slowest.begin(), Slowest.end(), isSlower);
  if (Slowest.size() <= Profile::MaxSlowest)
    return;
  std::pop_heap(Slowest.begin(), Slowest.end(), isSlower);
  Slowest.pop_back();
}

/// Returns the entry called \p Name or, past \p Limit entries, the overflow's.
template <typename T>
static T *entryCalled(std::string_view Name, Registry<T> &In, size_t Limit) {
  auto Matches = [&](const T &Entry) { return Entry.Name == Name; };
  if (T *Found = In.find(hashText(Name), Matches))
    return Found;
  if (In.size() >= Limit)
    Name = OverflowName;
  return In.findOrAdd(hashText(Name), Matches,
                      [&](T &New) { New.Name = Name; });
}

void UnitLog::OptionalSum::add(Figure Value) {
  if (!Value)
    return;
  Total.set(saturatingAdd(Total.get(), *Value));
  IsPresent.set(true);
}

Figure UnitLog::OptionalSum::read() const {
  return IsPresent.get() ? Figure(Total.get()) : std::nullopt;
}

bool UnitLog::Kind::add(const UnitState &U) {
  Latency.add(U.TotalNs);
  if (U.Result != Outcome::Succeeded)
    (U.Result == Outcome::Failed ? Failed : Abandoned).add(1);
  InputSize.add(U.InputSize);
  OutputSize.add(U.OutputSize);
  CpuNs.add(U.CpuNs);
  if (U.QueueWaitNs)
    QueueWait.add(*U.QueueWaitNs);
  if (U.Reason.empty())
    return true;

  Reason *Same = entryCalled(U.Reason, Reasons, limits::UnitReasons);
  if (!Same)
    return false;
  Same->Count.add(1);
  Same->WastedNs.add(U.Result == Outcome::Succeeded ? 0 : U.TotalNs);
  return true;
}

UnitTotals UnitLog::Kind::read() const {
  UnitTotals Totals;
  // These first, so that they cannot exceed the number of units.
  Totals.Failed = Failed.acquire();
  Totals.Abandoned = Abandoned.acquire();
  Reasons.forEach([&](uint64_t, const Reason &R) {
    Totals.Reasons[R.Name] = {R.Count.acquire(), R.WastedNs.get()};
  });
  Totals.Latency = Latency.read();
  Totals.QueueWait = QueueWait.read();
  Totals.InputSize = InputSize.read();
  Totals.OutputSize = OutputSize.read();
  Totals.CpuNs = CpuNs.read();
  return Totals;
}

UnitLog::~UnitLog() {
  for (UnitState *U : Uncounted)
    U->release();
}

bool UnitLog::add(UnitState &Finished) {
  Kind *Totals = entryCalled(Finished.kind(), Kinds, limits::UnitKinds);
  bool Whole = Totals && Totals->add(Finished);
  Slowest.offer(Finished, Finished.TotalNs);
  Finished.forEachPhase([&](NameId Phase, uint64_t Ns) {
    if (auto *Top = SlowestInPhase.findOrAdd(Phase))
      Top->offer(Finished, std::min(Ns, Finished.TotalNs));
  });
  if (wasAttempted(Finished.Result, Finished.TotalNs))
    countRepeat(Finished);
  return Whole;
}

void UnitLog::countRepeat(UnitState &Finished) {
  constexpr size_t MaxUncounted = 1 << 14;
  LibraryCall Call;
  User Holder = User::None;
  if (!RepeatsUser.compare_exchange_strong(Holder, User::Writer) &&
      Holder == User::Reader) {
    if (Uncounted.size() < MaxUncounted &&
        tryAllocating([&] { Uncounted.push_back(&Finished); }))
      Finished.retain();
    else
      LostRepeats = true;
    HasUncounted = true;
    return;
  }
  if (Holder == User::Writer) {
    // A signal handler jumped out of a change, so even freeing it is unsafe.
    std::ignore = Repeats.release();
    LostRepeats = true;
  }

  auto Count = [&](const UnitState &U) {
    if (!tryAllocating([&] {
          if (!Repeats)
            Repeats = std::make_unique<RepeatTable>();
          Repeats->add(U.name(), U.kind(), U.TotalNs);
        }))
      LostRepeats = true;
  };
  Count(Finished);
  while (!Uncounted.empty()) {
    UnitState *Earlier = Uncounted.back();
    Uncounted.pop_back();
    Count(*Earlier);
    Earlier->release();
  }
  HasUncounted.store(false, std::memory_order_relaxed);
  RepeatsUser.store(User::None, std::memory_order_release);
}

void UnitLog::readRepeats(UnitSummary &Summary) {
  // The writer keeps the table for nanoseconds, unless it has been stopped.
  bool IsTaken = false;
  for (unsigned Tries = 0; Tries != 1000 && !IsTaken; ++Tries) {
    User Holder = User::None;
    IsTaken = RepeatsUser.compare_exchange_strong(Holder, User::Reader);
  }
  bool IsRead = IsTaken && tryAllocating([&] {
                  if (Repeats)
                    Summary.Repeats.add(*Repeats);
                });
  Summary.MissedRepeats |= !IsRead || HasUncounted || LostRepeats;
  if (IsTaken)
    RepeatsUser = User::None;
}

void UnitLog::read(std::string_view Thread, UnitSummary &Summary,
                   std::map<NameId, PhaseTotals> &Phases) {
  Slowest.forEach([&](const UnitState &U) {
    UnitRecord Unit = U.record();
    Unit.Thread = Thread;
    Summary.add(std::move(Unit));
  });
  SlowestInPhase.forEach([&](NameId Phase, const auto &Top) {
    std::vector<UnitShare> &Shares = Phases[Phase].SlowestUnits;
    Top.forEach(
        [&](const UnitState &U) { keepIfSlowest(Shares, U.shareOf(Phase)); });
  });
  Kinds.forEach(
      [&](uint64_t, const Kind &K) { Summary.add(K.Name, K.read()); });
  readRepeats(Summary);
}
