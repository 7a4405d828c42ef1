//===- History.cpp - Figures for services that keep a history -------------===//

#include "Compare/Output/Verdict.h"

#include <cmath>

using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::detail;
using llvm::raw_ostream;

/// Returns the points by name. Two budgets may limit the same figure.
static std::map<std::string, HistoryPoint> listPoints(const VerdictReport &V) {
  std::map<std::string, HistoryPoint> Points;
  for (const VerdictRow &Row : V.Rows)
    for (const HistoryPoint &S : Row.History)
      Points.emplace(S.Name, S);
  return Points;
}

static void writeValue(JSONWriter &J, const HistoryPoint &S) {
  J.key("value").number(
      NumberText(S.Value, S.Value == std::round(S.Value) ? 0 : 4));
}

/// Writes the input of github-action-benchmark's customSmallerIsBetter tool.
void compare::writeGitHubBenchmark(const VerdictReport &V, raw_ostream &OS) {
  JSONWriter J(OS);
  J.objects(listPoints(V), [&](const auto &Entry) {
    J.key("name").string(Entry.first);
    J.key("unit").string(Entry.second.Unit);
    writeValue(J, Entry.second);
  });
  OS << '\n';
}

/// Writes the Bencher Metric Format, whose built-in "latency" is in ns.
void compare::writeBencher(const VerdictReport &V, raw_ostream &OS) {
  std::map<std::string, HistoryPoint> Points = listPoints(V);
  OS << '{';
  const char *Separator = "\n ";
  for (const auto &Entry : Points) {
    const HistoryPoint &S = Entry.second;
    writeJSONString(OS << std::exchange(Separator, ",\n "), S.Name);
    JSONWriter J(OS << ": ");
    J.object([&] {
      J.key(S.Unit == "ns" ? llvm::StringRef("latency") : S.Unit).object([&] {
        writeValue(J, S);
      });
    });
  }
  OS << "\n}\n";
}
