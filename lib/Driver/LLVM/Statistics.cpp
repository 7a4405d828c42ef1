//===- Statistics.cpp - The host's llvm::Statistic values -----------------===//

#include "Driver/LLVM/Statistics.h"
#include "Driver/LLVM/LLVMCallLock.h"
#include "phasetime/Host/Threads.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>

using namespace phasetime;
using llvm::StringRef;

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
  llvm::SmallVector<StringRef> Lines;
  StringRef(OS.str()).split(Lines, '\n');

  std::vector<CounterValue> Rows;
  for (StringRef Line : Lines) {
    Line = Line.ltrim();
    if (uint64_t Value; Line.consumeInteger(10, Value))
      continue;
    auto [Group, Description] = Line.split(" - ");
    Rows.push_back({"", Group.trim().str(), Description.str()});
  }
  return Rows;
}

static bool isOnlyThread() {
  std::vector<NativeThread> Threads;
  return !listThreads(Threads) &&
         std::count_if(Threads.begin(), Threads.end(),
                       [](const NativeThread &T) { return T.Alive; }) == 1;
}

void detail::addStatistics(Profile &P) {
  std::lock_guard Guard(LLVMCallLock);
  if (llvm::GetStatistics().empty())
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
