//===- LLVMTimerJSON.cpp - LLVM's timers as JSON --------------------------===//
//
//   {"time.sdag.combine1.wall": 1.156e-03, "time.sdag.combine1.user": 1.1e-03}
//
// Each instance of a pass repeats its keys. Statistics stand among them.
// clang-tidy's --store-check-profile wraps such an object in another:
//
//   {"file": "a.cpp", "profile": {"time.clang-tidy.misc-a.wall": 3.1e-02}}
//
//===----------------------------------------------------------------------===//

#include "Import/Formats/LLVMTimers.h"
#include "Import/JSON/JSON.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

static Error readTimers(const JSONKey &Found, Input &In) {
  const bool IsWrapped = Found.Name == "profile";
  const char *Begin = IsWrapped ? Found.Value.begin() : Found.Document;
  JSONParser Parser;
  Expected<JSONValue> Root = Parser.parseDocument(Begin, In);
  if (!Root)
    return Root.takeError();

  std::map<StringRef, MapVector<StringRef, TableRow>> Groups;
  std::vector<CounterValue> Counters;
  JSONObject Members = Root->get_object().value_unsafe();
  for (auto Member : Members) {
    StringRef Key = Member.key;
    bool IsTimer = Key.consume_front("time.");
    auto [Group, Rest] = Key.split('.');
    if (uint64_t Value; !IsTimer && !Member.value.get(Value))
      Counters.push_back({Rest.str(), Group.str(), "", Value});
    auto [Name, Column] = Rest.rsplit('.');
    bool IsTime = Column == "wall" || Column == "user" || Column == "sys";
    if (!IsTimer || (!IsTime && Column != "mem" && Column != "instr"))
      continue;

    std::optional<int64_t> Value =
        toScaled(Member.value, IsTime ? NsPerSecond : 1);
    if (!Value)
      return In.error(Begin, "time." + Key + " is not a number in range");
    // Memory can shrink, and a difference of two rounded CPU times can fall
    // just below zero.
    uint64_t Amount = std::max<int64_t>(*Value, 0);
    TableRow &Row = Groups[Group][Name];
    Row.Name = Name;
    if (Column == "wall")
      Row.Ns = saturatingAdd(Row.Ns, Amount);
    else
      addInto(IsTime            ? Row.CpuNs
              : Column == "mem" ? Row.MemoryBytes
                                : Row.Instructions,
              Amount);
  }

  LLVMTimers Timers;
  for (const auto &[Group, Rows] : Groups) {
    std::vector<TableRow> List;
    TableRow Total;
    for (const auto &Entry : Rows)
      Total.add(List.emplace_back(Entry.second));
    Timers.add({Group, List, Total});
  }
  Profile P = std::move(Timers).finish(/*IsPartial=*/false);
  P.Counters = std::move(Counters);
  phasetime::detail::rankCountersAndGauges(P);
  // clang-tidy does not escape the path, so it may not be a valid JSON string.
  P.SourceFile = findMember(In.from(Found.Document), "file").trim('"').str();
  In.addReport(std::move(P));
  return IsWrapped ? skipToEnd(In.rest().begin(), In) : Error::success();
}

static bool isTimerKey(const JSONKey &Key) {
  if (Key.inArray())
    return false;
  if (Key.Name == "profile")
    return startsWith(Key.Value, "{") &&
           startsWith(Key.Value.drop_front().ltrim(), "\"time.");
  return startsWith(Key.Name, "time.") && endsWith(Key.Name, ".wall");
}

const JSONFormat importer::LLVMTimerJSONFormat = {isTimerKey, readTimers};
