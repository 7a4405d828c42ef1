//===- PageData.cpp - What a page's script draws --------------------------===//

#include "Report/Page/PageData.h"
#include "Profile/Fields.h"
#include "Profile/Includes.h"
#include "Report/Page/PageTables.h"
#include "Report/Rows.h"
#include "Report/Shorten.h"
#include "Report/Stacks.h"
#include "Report/Summary/Summary.h"

using namespace phasetime;
using namespace phasetime::detail;

namespace {

class DataWriter {
public:
  DataWriter(const Profile &P, const ReportOptions &Options, TextStream OS)
      : P(P), Options(Options), Labels(P), J(OS) {}

  void write();

private:
  void settings();
  void findings();
  void phases();
  void groups();
  void tree();
  void causes();
  void charts();
  /// Writes the members of a unit, a subject or a file.
  void item(std::string_view Name, uint64_t Ns, std::string_view File = {});

  const Profile &P;
  const ReportOptions &Options;
  const PhaseLabels Labels;
  JSONWriter J;
  PageNames Names;
};

} // namespace

void DataWriter::item(std::string_view Name, uint64_t Ns,
                      std::string_view File) {
  J.key("name").number(Names(demangled(orUnnamed(Name))));
  J.key("ns").number(Ns);
  if (!File.empty())
    J.key("file").number(Names(File));
}

void DataWriter::settings() {
  J.key("total").number(P.TotalNs);
  J.key("numSlowest").number(Options.NumSlowest);
  J.mark("countsAreLowerBounds", P.Origin.CountsAreLowerBounds);
  // Seconds are the default, and give way to the unit that suits each time.
  constexpr const char *Symbols[] = {"", "ms", "us", "ns"};
  J.optional("unit", std::string_view(Symbols[size_t(Options.Unit)]));
}

void DataWriter::findings() {
  constexpr size_t MaxRows = 5, LabelSize = 72;
  const Summary S = summarize(P, Options, MaxRows);
  J.key("facts").array([&] {
    for (const std::string &Fact : S.Facts)
      J.string(terminalSafe(Fact));
  });
  J.key("findings").objects(S.Lists, [&](const Table &List) {
    J.key("title").string(terminalSafe(List.NameTitle));
    J.key("whole").number(List.Columns.front().Whole);
    std::vector<std::string> Short;
    for (const Row &R : List.Rows)
      Short.push_back(terminalSafe(R.Name));
    Short = shortenApart(Short, LabelSize);
    J.key("rows").objects(List.Rows, [&](const Row &R) {
      J.key("name").number(Names(R.Target.empty() ? R.Name : R.Target));
      J.key("label").string(Short[&R - List.Rows.data()]);
      for (const Cell &C : R.Cells)
        if (C.Type != CellType::Text && C.IsKnown)
          J.key(C.isTime() ? "ns" : "count").number(C.Integer);
      if (!R.File.empty())
        J.key("file").number(Names(R.File));
      if (!R.Leader.empty())
        J.key("unit").object([&] { item(R.Leader, R.LeaderNs); });
    });
  });
}

void DataWriter::phases() {
  std::vector<PhaseIndex> Detailed;
  for (PhaseIndex I = 0; I != P.Phases.size(); ++I)
    if (!P.Phases[I].SlowestUnits.empty() || !P.Phases[I].SeriesNs.empty())
      Detailed.push_back(I);
  J.key("phases").objects(Detailed, [&](PhaseIndex I) {
    const PhaseTotals &Phase = P.Phases[I];
    J.key("name").number(Names(Labels[I]));
    J.optional("self", Phase.SelfNs);
    J.list("series", Phase.SeriesNs);
    J.key("units").objects(Phase.SlowestUnits, [&](const UnitShare &U) {
      item(U.Name, U.Ns, U.File.empty() ? P.SourceFile : U.File);
    });
  });
}

void DataWriter::groups() {
  constexpr size_t MaxPhases = 10;
  std::map<std::string_view, std::vector<PhaseIndex>> Slowest;
  for (PhaseIndex I : PhaseRows(P, {}).Shown) {
    const PhaseTotals &Phase = P.Phases[I];
    if (!Phase.Group.empty() && Slowest[Phase.Group].size() != MaxPhases)
      Slowest[Phase.Group].push_back(I);
  }
  J.key("groups").objects(Slowest, [&](const auto &Group) {
    J.key("name").number(Names(Group.first));
    J.key("phases").objects(Group.second, [&](PhaseIndex I) {
      J.key("name").number(Names(Labels[I]));
      J.key("ns").number(sortValue(P.Phases[I], SortKey::Self).value_or(0));
    });
  });
}

void DataWriter::tree() {
  // Each node is [parent + 1, name, self time, count, open count].
  J.key("tree").array([&] {
    for (const TreeNode &N : flameTree(P))
      J.array([&] {
        J.number(uint32_t(N.Parent + 1));
        J.number(Names(Labels[N.Phase]));
        J.number(N.SelfNs.value_or(0));
        if (N.Count)
          J.number(*N.Count);
        if (N.Count && N.OpenCount)
          J.number(*N.OpenCount);
      });
  });
}

void DataWriter::causes() {
  J.key("units").objects(P.Units, [&](const UnitRecord &U) {
    item(U.Name, U.TotalNs, U.File.empty() ? P.SourceFile : U.File);
    // Its row in the table of units also gives its outcome.
    J.key("row").number(Names(unitLabel(U)));
    J.key("phases").array([&] {
      for (const PhaseDuration &Part : U.Phases)
        J.array([&] {
          J.number(Names(Labels[Part.Phase]));
          J.number(Part.Ns);
        });
    });
  });
  J.key("subjects").objects(P.Subjects, [&](const SubjectTotals &S) {
    bool IsOfThisFile = S.File.empty() && S.Kind == FunctionKind;
    item(S.Name, S.InclusiveNs.value_or(S.SelfNs.value_or(0)),
         IsOfThisFile ? P.SourceFile : S.File);
    J.key("kind").string(S.Kind);
    auto [Includer, Header] = llvm::StringRef(S.Name).split(IncludeArrow);
    if (S.Kind == IncludeKind && !Header.empty()) {
      J.key("includer").number(Names(Includer));
      J.key("header").number(Names(Header));
    }
  });
  J.key("files").objects(P.SlowestInputs, [&](const InputRecord &Input) {
    item(Input.SourceFile.empty() ? Input.Name : Input.SourceFile,
         Input.TotalNs);
  });
}

/// Writes bars of [least ns, greatest ns, count], each half an octave wide.
static void writeBars(JSONWriter &J, const Histogram &H) {
  constexpr unsigned Step = Histogram::BucketsPerOctave / 2;
  std::map<unsigned, uint64_t> Bars;
  for (auto [Bucket, Count] : H.Buckets)
    Bars[Bucket / Step] += Count;
  if (Bars.empty())
    return;
  for (unsigned I = Bars.begin()->first; I <= Bars.rbegin()->first; ++I)
    J.array([&] {
      J.number(Histogram::lowerBound(I * Step));
      J.number(Histogram::upperBound(I * Step + Step - 1));
      J.number(Bars[I]);
    });
}

void DataWriter::charts() {
  J.optional("interval", P.SeriesIntervalNs);
  J.key("gauges").objects(P.Gauges, [&](const GaugeValue &G) {
    J.key("name").number(Names(orUnnamed(G.Name)));
    J.list("series", G.Series);
  });
  J.key("kinds").objects(P.UnitKinds, [&](const auto &Entry) {
    J.key("name").number(Names(orUnnamed(Entry.first)));
    J.key("bars").array([&] { writeBars(J, Entry.second.Latency); });
  });
}

void DataWriter::write() {
  J.object(
      [&] {
        settings();
        findings();
        phases();
        groups();
        tree();
        causes();
        charts();
        writePageTables(J.key("tables"), Names, P, Options);
        Names.write(J.key("names"));
      },
      JSONWriter::Lines);
}

std::string detail::pageData(const Profile &P, const ReportOptions &Options) {
  std::string Data;
  DataWriter(P, Options, Data).write();
  return Data;
}
