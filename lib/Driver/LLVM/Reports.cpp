//===- Reports.cpp - LLVM's statistics and report stream ------------------===//

#include "Driver/Integration.h"
#include "Driver/Patience.h"
#include "Host/Process.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>

using namespace phasetime;
using llvm::StringRef;

/// Held around calls that take LLVM's own locks, and across a fork.
static std::timed_mutex CallLock;
static thread_local bool IsHeldForFork;

void detail::holdBackLLVMCalls() {
  IsHeldForFork = false;
  if (auto Guard = lockIfFreed(CallLock))
    IsHeldForFork = Guard.release();
}

void detail::allowLLVMCalls() {
  if (IsHeldForFork)
    CallLock.unlock();
}

namespace {

/// A raw_fd_ostream spins on a full descriptor, and ends the process over an
/// error, so only its descriptor is used.
struct StreamInternals : llvm::raw_fd_ostream {
  static int descriptorOf(const llvm::raw_fd_ostream &OS) {
    return (OS.*&StreamInternals::get_fd)();
  }
};

} // namespace

void detail::withDefaultOutput(const std::function<void(int FD)> &Use) {
  auto Stream = [] {
    auto Guard = lockIfFreed(CallLock);
    return llvm::CreateInfoOutputFile();
  }();
  // Every version of LLVM returns a raw_fd_ostream; not all declare so.
  Use(StreamInternals::descriptorOf(
      static_cast<llvm::raw_fd_ostream &>(*Stream)));
}

void detail::trackStatistics() {
  if (!llvm::AreStatisticsEnabled())
    llvm::EnableStatistics(/*DoPrintOnExit=*/false);
}

/// Returns the rows of LLVM's table, "VALUE GROUP - DESCRIPTION". Printing it
/// also sorts the statistics into the same order.
static std::vector<CounterValue> readTable() {
  std::string Table;
  llvm::raw_string_ostream OS(Table);
  llvm::PrintStatistics(OS);

  std::vector<CounterValue> Rows;
  for (StringRef Line : llvm::split(OS.str(), '\n')) {
    Line = Line.ltrim();
    if (uint64_t Value; Line.consumeInteger(10, Value))
      continue;
    auto [Group, Description] = Line.split(" - ");
    Rows.push_back({"", Group.trim().str(), Description.str()});
  }
  return Rows;
}

/// LLVM does not unwind, so if memory runs out inside it, its locks stay held
/// and another call would never return. Call this with CallLock held.
static bool hasStatistics() {
  static bool HasThrown = false;
  if (HasThrown)
    return false;
  HasThrown = true;
  bool IsEmpty = llvm::GetStatistics().empty();
  HasThrown = false;
  return !IsEmpty;
}

void detail::addStatistics(Profile &P) {
  auto Guard = lockIfFreed(CallLock);
  if (!Guard || !hasStatistics())
    return;
  std::vector<CounterValue> Rows;
  if (isOnlyThread())
    Rows = readTable();
  auto Values = llvm::GetStatistics();
  if (Rows.size() != Values.size())
    Rows.assign(Values.size(), {"", "llvm", ""});

  auto Key = [](const CounterValue &C) { return std::tie(C.Group, C.Name); };
  for (size_t I = 0; I != Rows.size(); ++I) {
    CounterValue &Row = Rows[I];
    Row.Name = Values[I].first.str();
    auto Place = std::partition_point(
        P.Counters.begin(), P.Counters.end(),
        [&](const CounterValue &C) { return Key(C) < Key(Row); });
    if (Place == P.Counters.end() || Key(*Place) != Key(Row))
      Place = P.Counters.insert(Place, Row);
    Place->Value += Values[I].second;
  }
}
