//===- PageData.cpp - What a page's script draws --------------------------===//

#include "Profile/Fields.h"
#include "Profile/Includes.h"
#include "Profile/Paths.h"
#include "Profile/TableWords.h"
#include "Profile/TemplateName.h"
#include "Report/CallTrees.h"
#include "Report/Page/Page.h"
#include "Report/Rows.h"
#include "Report/Shorten.h"
#include "Report/Summary/Build.h"
#include "Report/Summary/Summarizer.h"
#include "Report/Tables/Sections.h"
#include "Report/TimeUnder.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace phasetime;
using namespace phasetime::detail;

/// The most rows in a table of units or subjects: those of one recording, and
/// "(others)".
static constexpr size_t MaxPageRows = Profile::MaxSubjects + 1;

namespace {

class DataWriter {
public:
  DataWriter(const Profile &P, const ReportOptions &Options, TextStream OS)
      : P(P), Options(Options), Labels(P), J(OS), Numbers(P) {}

  void write();

private:
  void settings();
  void summary();
  void activity();
  void tables();
  void phases();
  void groups();
  void tree();
  void units();
  void subjects();
  void charts();

  uint64_t phase(PhaseIndex I) { return Numbers(RowKind::Phase, Labels[I]); }
  /// Writes the members of a unit, a subject or a file.
  void item(std::string_view Name, uint64_t Ns, std::string_view File = {});

  const Profile &P;
  const ReportOptions &Options;
  const PhaseLabels Labels;
  JSONWriter J;
  Topics Numbers;
};

} // namespace

void DataWriter::item(std::string_view Name, uint64_t Ns,
                      std::string_view File) {
  J.key("topic").number(Numbers.work(shownName(Name), File));
  J.key("ns").number(Ns);
  if (!File.empty())
    J.key("file").number(Numbers.work(File));
}

void DataWriter::settings() {
  J.key("total").number(P.TotalNs);
  J.key("slack").number(roundingSlackNs(P));
  J.key("numSlowest").number(Options.NumSlowest);
  J.mark("countsAreLowerBounds", P.Origin.CountsAreLowerBounds);
  J.optional("resolution", P.Origin.ResolutionNs);
  J.key("durationUnits").objects(DurationUnits, [&](const ScaledUnit &Unit) {
    J.key("symbol").string(Unit.Symbol);
    J.key("factor").number(Unit.Factor);
  });
  // The script looks for these among titles, kinds and names.
  J.key("words").object([&] {
    for (auto [Key, Word] : {std::pair("time", TimeTitle),
                             {"selfTime", SelfTimeTitle},
                             {"inclusive", InclusiveTitle},
                             {"suspended", SuspendedTitle},
                             {"count", CountTitle},
                             {"phase", PhaseTitle},
                             {"header", HeaderKind},
                             {"template", TemplateKind},
                             {"instantiation", InstantiationKind},
                             {"function", FunctionKind},
                             {"others", OthersName},
                             {"arrow", IncludeArrow}})
      J.key(Key).string(Word);
  });
  // Seconds are the default, and give way to the unit that suits each time.
  if (Options.Unit != TimeUnit::Seconds)
    J.key("unit").object([&] {
      const TimeUnitInfo &Unit = TimeUnits[size_t(Options.Unit)];
      J.key("symbol").string(Unit.Symbol);
      J.key("ns").number(Unit.Ns);
      J.key("decimals")
          .number(Unit.decimals(P.Origin.ResolutionNs.value_or(0)));
    });
}

void DataWriter::summary() {
  constexpr size_t MaxRows = 5, LabelSize = 72;
  Summary S = Summarizer(P, Options, MaxRows).build();
  if (P.TotalCpuNs)
    S.Facts.emplace_back("Clocks: these lists go by CPU time. The flame graph "
                         "and the table of phases go by the wall clock, and "
                         "the table has a column for CPU time.");
  J.key("facts").array([&] {
    for (const std::string &Fact : S.Facts)
      J.string(terminalSafe(Fact));
  });
  for (Table &List : S.Lists) {
    // A JIT has more lists to fit on one screen.
    if (S.IsOfJIT && List.Kind != RowKind::UnitKind)
      List.Rows.resize(std::min<size_t>(List.Rows.size(), 3));
    std::vector<std::string> Short;
    for (const Row &R : List.Rows)
      Short.push_back(terminalSafe(R.Name));
    Short = shortenApart(Short, LabelSize);
    for (Row &R : List.Rows) {
      if (R.Target.empty())
        R.Target = R.Name;
      R.Name = Short[&R - List.Rows.data()];
    }
  }
  J.key("lists").objects(
      S.Lists, [&](const Table &List) { writePageTable(J, Numbers, List); });
  J.optional("warmUpEnd", S.WarmUpEndNs);
  if (S.IsOfJIT)
    J.key("activity").object([&] { activity(); });
}

/// Writes the compile time of each tier, in slices that cover the whole run.
void DataWriter::activity() {
  constexpr uint64_t MaxSlices = 64;
  const UnitActivity All = allUnits(P).ByStart;
  const uint64_t EndNs = std::max<uint64_t>(longestRunNs(P).value_or(0),
                                            All.IntervalNs * All.Ns.size());
  const uint64_t IntervalNs = sliceLengthFor(EndNs, All.IntervalNs, MaxSlices);

  J.key("interval").number(IntervalNs);
  J.key("layers").objects(P.UnitKinds, [&](const auto &Entry) {
    const UnitActivity &A = Entry.second.ByStart;
    std::vector<uint64_t> Slices(EndNs / IntervalNs + 1);
    overlay(Slices, IntervalNs, A.Ns, A.IntervalNs);
    J.key("topic").number(Numbers(RowKind::UnitKind, orUnnamed(Entry.first)));
    J.list("series", Slices);
  });
}

void DataWriter::tables() {
  ReportOptions AllRows = Options;
  AllRows.NumSlowest = MaxPageRows;
  auto Write = [&](Table T) {
    if (T.Columns.empty())
      return;
    // The last column has the kind, which tells such tables apart.
    if (T.Title == OtherSubjectsTitle)
      T.Title += ": " + T.Rows[0].Cells.back().Text;
    // The summary has given the total already.
    if (!T.Rows.empty() && T.Rows.back().IsTotal)
      T.Caption.clear();
    for (const Column &C : std::vector(T.Columns))
      T.dropIfUnknown(C.Title);
    if (T.Kind == RowKind::Work && T.Rows.size() == MaxPageRows &&
        T.Rows.back().Name != OthersName)
      T.Notes.emplace_back("The page lists only these. `phasetime show "
                           "--subject=NAME` finds any other.");
    J.object([&] { writePageTable(J, Numbers, T); });
  };
  J.key("tables").array(
      [&] {
        forEachTable(P, AllRows, /*AsTree=*/false, Write);
        Write(counterTable(P));
      },
      JSONWriter::Lines);
}

void DataWriter::phases() {
  static constexpr const char *Bases[] = {"whole", "self", "under", "atLeast"};
  const TimeUnder Under(P);
  auto WriteRanking = [&](PhaseIndex I) {
    TimeUnder::Ranking Slowest = Under.rank(I);
    if (Slowest.Units.empty())
      return;
    J.object([&] {
      J.key("topic").number(phase(I));
      J.key("basis").string(Bases[size_t(Slowest.Basis)]);
      J.key("units").objects(Slowest.Units, [&](const UnitShare &U) {
        item(U.Name, U.Ns, fileIn(P, U.File));
      });
    });
  };
  J.key("rankings").array([&] {
    for (PhaseIndex I = 0; I != P.Phases.size(); ++I)
      if (!P.Units.empty() || !P.Phases[I].SlowestUnits.empty())
        WriteRanking(I);
  });
}

void DataWriter::groups() {
  std::map<std::string_view, std::vector<PhaseIndex>> Members;
  for (PhaseIndex I = 0; I != P.Phases.size(); ++I)
    if (!P.Phases[I].Group.empty())
      Members[P.Phases[I].Group].push_back(I);
  J.key("groups").objects(Members, [&](const auto &Group) {
    J.key("topic").number(Numbers(RowKind::Group, Group.first));
    J.mark("hasInclusive", llvm::any_of(Group.second, [&](PhaseIndex I) {
             return !P.Phases[I].SelfNs;
           }));
    J.key("phases").objects(
        Group.second,
        [&](PhaseIndex I) {
          J.key("topic").number(phase(I));
          J.key("ns").number(sortValue(P.Phases[I], SortKey::Self).value_or(0));
        },
        JSONWriter::Inline);
  });
}

void DataWriter::tree() {
  // Each node is [parent + 1, topic, self time, count, open count].
  J.key("tree").array([&] {
    for (const TreeNode &N : flameTree(P))
      J.array([&] {
        J.number(uint32_t(N.Parent + 1));
        J.number(phase(N.Phase));
        J.number(N.SelfNs.value_or(0));
        if (N.Count)
          J.number(*N.Count);
        if (N.Count && N.OpenCount)
          J.number(*N.OpenCount);
      });
  });
}

void DataWriter::units() {
  J.key("units").objects(P.Units, [&](const UnitRecord &U) {
    item(U.Name, U.TotalNs, fileIn(P, U.File));
    J.key("phases").array([&] {
      for (const PhaseDuration &Part : U.Phases)
        J.array([&] {
          J.number(phase(Part.Phase));
          J.number(Part.Ns);
        });
    });
  });
  J.key("files").objects(P.SlowestInputs, [&](const InputRecord &Input) {
    item(inputName(Input), Input.TotalNs);
  });
}

void DataWriter::subjects() {
  // Chains need every include, and to know every header.
  std::vector<const SubjectTotals *> Listed;
  std::vector<Include> Includes;
  std::map<std::string_view, size_t> NumOfKind;
  for (const SubjectTotals &S : P.Subjects) {
    if (std::optional<Include> Step = asInclude(S))
      Includes.push_back(*Step);
    if (S.Name != OthersName &&
        (++NumOfKind[S.Kind] <= MaxPageRows || S.Kind == HeaderKind))
      Listed.push_back(&S);
  }
  llvm::StringSet<> Templates;
  for (const SubjectTotals &S : subjectsOf(P, TemplateKind))
    Templates.insert(shownName(S.Name));
  const auto Inputs = indexInputs(P);
  auto WriteFigures = [&](const SubjectTotals &S) {
    J.optional("count", S.Count);
    J.mark("isLowerBound", timeIsLowerBound(S));
  };
  J.key("subjects").objects(Listed, [&](const SubjectTotals *S) {
    item(S->Name, rankedNs(*S), fileOf(*S, P.SourceFile));
    J.key("kind").string(S->Kind);
    WriteFigures(*S);
    if (S->Kind == build::CompileStepKind)
      J.key("sources").array([&] {
        for (const InputRecord *Input : Inputs.find(sourceOfObject(S->Name)))
          J.number(Numbers.work(shownName(inputName(*Input))));
      });
    if (S->Kind == InstantiationKind)
      if (std::string Template = shownName(templateNameOf(S->Name));
          Templates.contains(Template))
        J.key("template").number(Numbers.work(Template));
  });
  J.key("includes").objects(Includes, [&](const Include &Step) {
    J.key("from").number(Numbers.work(Step.From));
    J.key("to").number(Numbers.work(Step.To));
    J.key("ns").number(rankedNs(*Step.Subject));
    WriteFigures(*Step.Subject);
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
  J.key("series").object([&] {
    J.optional("interval", P.SeriesIntervalNs);
    J.key("layers").array([&] {
      for (PhaseIndex I = 0; I != P.Phases.size(); ++I)
        if (!P.Phases[I].SeriesNs.empty())
          J.object([&] {
            J.key("topic").number(phase(I));
            J.list("series", P.Phases[I].SeriesNs);
          });
    });
  });
  J.key("gauges").objects(P.Gauges, [&](const GaugeValue &G) {
    J.key("topic").number(Numbers(RowKind::Other, withGroup(G.Name, G.Group)));
    J.list("series", G.Series);
  });
  J.key("kinds").objects(P.UnitKinds, [&](const auto &Entry) {
    J.key("topic").number(Numbers(RowKind::UnitKind, orUnnamed(Entry.first)));
    J.key("bars").array([&] { writeBars(J, Entry.second.Latency); });
  });
}

void DataWriter::write() {
  J.object(
      [&] {
        settings();
        summary();
        tables();
        phases();
        groups();
        tree();
        units();
        subjects();
        charts();
        Numbers.write(J.key("topics"));
      },
      JSONWriter::Lines);
}

void detail::writePageData(const Profile &P, TextStream OS,
                           const ReportOptions &Options) {
  // Text leaves another tool's CPU times out of its table.
  std::optional<Profile> WithCpu;
  if (P.TotalCpuNs)
    WithCpu.emplace(P).Origin.Metrics.insert(Metric::Cpu);
  DataWriter(WithCpu ? *WithCpu : P, Options, OS).write();
}
