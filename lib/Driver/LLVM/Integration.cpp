//===- Integration.cpp - LLVM's statistics, streams and crash report ------===//

#include "Driver/Integration.h"
#include "Driver/LLVM/Support.h"
#include "Host/Process.h"
#include "Record/Sharing.h"
#include "phasetime/Driver/Recording.h"
#include "phasetime/Record/Control.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>
#include <cstring>

using namespace phasetime;
using llvm::StringRef;

static std::atomic<const detail::LLVMSupport *> SupportOfHost;

void detail::useSupport(const LLVMSupport &Table) { SupportOfHost = &Table; }

static const detail::LLVMSupport &support() {
  const detail::LLVMSupport *Table = SupportOfHost;
  return Table ? *Table : detail::linkedSupport();
}

void detail::applyCommandLine(Settings &Target) {
  support().ApplyParsedFlags(Target);
}

/// Held around calls that take LLVM's own locks, and across a fork.
static detail::PatientLock CallLock;
static constexpr std::chrono::seconds CallPatience(1);
static thread_local detail::Turn *TurnAcrossFork;

void detail::holdBackLLVMCalls() {
  TurnAcrossFork = new (std::nothrow) Turn(CallLock, CallPatience);
}

void detail::allowLLVMCalls() { delete TurnAcrossFork; }

void detail::withDefaultOutput(const std::function<void(int FD)> &Use) {
  std::shared_ptr<int> FD = [] {
    Turn Mine(CallLock, CallPatience);
    return support().OpenInfoOutput();
  }();
  Use(*FD);
}

void detail::trackStatistics() { support().EnableStatistics(); }

/// Returns the rows of LLVM's table, "VALUE GROUP - DESCRIPTION". Printing it
/// also sorts the statistics into the same order.
static std::vector<CounterValue> readTable() {
  std::string Table = support().PrintStatistics();
  std::vector<CounterValue> Rows;
  for (StringRef Line : llvm::split(Table, '\n')) {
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
  bool IsEmpty = support().GetStatistics().empty();
  HasThrown = false;
  return !IsEmpty;
}

void detail::addStatistics(Profile &P) {
  Turn Mine(CallLock, CallPatience);
  if (!Mine || !hasStatistics())
    return;
  std::vector<CounterValue> Rows;
  if (isOnlyThread())
    Rows = readTable();
  auto Values = support().GetStatistics();
  if (Rows.size() != Values.size())
    Rows.assign(Values.size(), {"", "llvm", ""});

  auto Key = [](const CounterValue &C) { return std::tie(C.Group, C.Name); };
  for (size_t I = 0; I != Rows.size(); ++I) {
    CounterValue &Row = Rows[I];
    Row.Name = Values[I].first;
    auto Place = std::partition_point(
        P.Counters.begin(), P.Counters.end(),
        [&](const CounterValue &C) { return Key(C) < Key(Row); });
    if (Place == P.Counters.end() || Key(*Place) != Key(Row))
      Place = P.Counters.insert(Place, Row);
    Place->Value += Values[I].second;
  }
}

static void printOpenScopes(void *) {
  char Line[2048] = "phasetime: crashed ";
  size_t Prefix = std::strlen(Line);
  size_t Length = describeOpenScopes(Line + Prefix, sizeof(Line) - Prefix);
  if (!Length)
    return;
  Line[Prefix + Length] = '\n';
  std::ignore = detail::writeToDescriptor(detail::StandardError,
                                          {Line, Prefix + Length + 1});
}

void phasetime::addToCrashReport() {
  static std::atomic<bool> Added;
  if (!Added.exchange(true))
    support().AddSignalHandler(printOpenScopes, nullptr);
}
