//===- LLVMTimerJSON.cpp - LLVM's timers as JSON --------------------------===//
//
//   {"time.sdag.combine1.wall": 1.156e-03, "time.sdag.combine1.user": 1.1e-03}
//
// Each instance of a pass repeats its keys. Statistics stand among them.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats.h"
#include "Import/Formats/LLVMTimers.h"
#include "Import/Input/Text.h"
#include "Import/JSON/JSONParser.h"
#include "Profile/Fields.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

static Error readTimers(const JSONKey &First, Input &In) {
  JSONParser Parser;
  Expected<JSONValue> Root = Parser.parseDocument(First.Document, In);
  if (!Root)
    return Root.takeError();

  std::map<StringRef, MapVector<StringRef, TimerRow>> Groups;
  std::vector<CounterValue> Counters;
  JSONObject Members = Root->get_object().value_unsafe();
  for (auto Member : Members) {
    StringRef Key = Member.key;
    bool IsTimer = Key.consume_front("time.");
    auto [Group, Rest] = Key.split('.');
    if (uint64_t Value; !IsTimer && !Member.value.get(Value))
      Counters.push_back({Rest.str(), Group.str(), "", Value});
    auto [Name, Column] = Rest.rsplit('.');
    if (!IsTimer || (Column != "wall" && Column != "user" && Column != "sys"))
      continue;

    std::optional<int64_t> Ns = toNanoseconds(Member.value, NsPerSecond);
    if (!Ns)
      return In.error(First.Document, "time." + Key + " is not a time");
    // A difference of two rounded CPU times can fall just below zero.
    uint64_t Time = std::max<int64_t>(*Ns, 0);
    TimerRow &Row = Groups[Group][Name];
    Row.Name = Name;
    if (Column == "wall")
      Row.WallNs = saturatingAdd(Row.WallNs, Time);
    else
      phasetime::detail::addInto(Row.CpuNs, Time);
  }

  std::vector<TimerTable> Tables;
  for (const auto &[Group, Rows] : Groups) {
    TimerTable &Table = Tables.emplace_back();
    Table.Group = Group;
    Table.MayBeOld = Rows.count("ModuleInlinerWrapperPass");
    for (const auto &Entry : Rows) {
      Table.Rows.push_back(Entry.second);
      Table.TotalNs = saturatingAdd(Table.TotalNs, Entry.second.WallNs);
    }
  }
  LLVMTimers Timers;
  Timers.addRun(std::move(Tables));
  Profile P = std::move(Timers).finish();
  P.Counters = std::move(Counters);
  // Merging sums the statistics that repeat.
  In.addReport(merge(P, Profile()));
  return Error::success();
}

const JSONFormat importer::LLVMTimerJSONFormat = {
    [](const JSONKey &Key) {
      return !Key.inArray() && startsWith(Key.Name, "time.") &&
             endsWith(Key.Name, ".wall");
    },
    readTimers};
