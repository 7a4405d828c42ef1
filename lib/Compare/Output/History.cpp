//===- History.cpp - Findings for services that keep a history ------------===//

#include "Compare/Output/Writers.h"

#include <cmath>

using namespace phasetime;
using namespace phasetime::compare;
using llvm::raw_ostream;
using phasetime::detail::JSONWriter;

/// Returns the samples by name. Two budgets may limit the same figure.
static std::map<std::string, Sample> listSamples(const Findings &F) {
  std::map<std::string, Sample> Samples;
  for (const Finding &Row : F.Rows)
    for (const Sample &S : Row.Samples)
      Samples.emplace(S.Name, S);
  return Samples;
}

static void writeValue(JSONWriter &J, const Sample &S) {
  J.key("value").number(phasetime::detail::NumberText(
      S.Value, S.Value == std::round(S.Value) ? 0 : 4));
}

/// Writes the input of github-action-benchmark's customSmallerIsBetter tool.
void compare::writeGitHubBenchmark(const Findings &F, raw_ostream &OS) {
  JSONWriter J(OS);
  J.objects(listSamples(F), [&](const auto &Entry) {
    J.key("name").string(Entry.first);
    J.key("unit").string(Entry.second.Unit);
    writeValue(J, Entry.second);
  });
  OS << '\n';
}

/// Writes the Bencher Metric Format, whose built-in "latency" is in ns.
void compare::writeBencher(const Findings &F, raw_ostream &OS) {
  std::map<std::string, Sample> Samples = listSamples(F);
  OS << '{';
  const char *Separator = "\n ";
  for (const auto &Entry : Samples) {
    const Sample &S = Entry.second;
    phasetime::detail::writeJSONString(OS << std::exchange(Separator, ",\n "),
                                       S.Name);
    JSONWriter J(OS << ": ");
    J.object([&] {
      J.key(S.Unit == "ns" ? llvm::StringRef("latency") : S.Unit).object([&] {
        writeValue(J, S);
      });
    });
  }
  OS << "\n}\n";
}
