//===- SeriesSections.cpp - The tables with a time axis -------------------===//

#include "Profile/Fields.h"
#include "Report/Tables/Sections.h"

using namespace phasetime;
using namespace phasetime::detail;

namespace {

/// Draws series as bars, each of which covers a whole number of slices.
class TimeAxis {
public:
  explicit TimeAxis(const Profile &P);

  bool empty() const { return !NumSlices; }
  Column column() const { return {"Over Time", Column::Chart, 0, NumBars}; }
  std::string legend() const;

  /// Returns the sum of the slices under each bar or, for \p Levels, their
  /// greatest.
  std::vector<uint64_t> bars(const std::vector<uint64_t> &Series,
                             bool Levels) const;
  /// Returns the end of the slice by which \p Share of the series had passed.
  Figure timeOf(const std::vector<uint64_t> &Series, double Share) const;

private:
  uint64_t endOf(size_t Slices) const {
    return uint64_t(std::min(double(IntervalNs) * double(Slices), 0x1p63));
  }

  uint64_t IntervalNs;
  size_t NumSlices = 0, SlicesPerBar = 1, NumBars = 0;
};

} // namespace

TimeAxis::TimeAxis(const Profile &P)
    : IntervalNs(P.SeriesIntervalNs.value_or(0)) {
  if (!IntervalNs)
    return;
  for (const PhaseTotals &Phase : P.Phases)
    NumSlices = std::max(NumSlices, Phase.SeriesNs.size());
  for (const GaugeValue &G : P.Gauges)
    NumSlices = std::max(NumSlices, G.Series.size());
  constexpr size_t MaxBars = 40;
  SlicesPerBar = std::max<size_t>((NumSlices + MaxBars - 1) / MaxBars, 1);
  NumBars = (NumSlices + SlicesPerBar - 1) / SlicesPerBar;
}

std::string TimeAxis::legend() const {
  return "Each bar is " + formatDuration(endOf(SlicesPerBar)) +
         ", and each row has its own scale";
}

std::vector<uint64_t> TimeAxis::bars(const std::vector<uint64_t> &Series,
                                     bool Levels) const {
  std::vector<uint64_t> Bars(NumBars);
  for (size_t I = 0; I != Series.size(); ++I) {
    uint64_t &Bar = Bars[I / SlicesPerBar];
    Bar = Levels ? std::max(Bar, Series[I]) : saturatingAdd(Bar, Series[I]);
  }
  return Bars;
}

Figure TimeAxis::timeOf(const std::vector<uint64_t> &Series,
                        double Share) const {
  double Whole = 0, Passed = 0;
  for (uint64_t Ns : Series)
    Whole += double(Ns);
  for (size_t I = 0; I != Series.size(); ++I) {
    Passed += double(Series[I]);
    if (Passed > 0 && Passed >= Share * Whole)
      return endOf(I + 1);
  }
  return std::nullopt;
}

void Sections::series() {
  TimeAxis Axis(P);
  // A compiler's time is spread over many phases, so its groups tell best when
  // it was busy.
  std::map<std::string_view, std::vector<uint64_t>> Groups;
  bool HasAny = false;
  for (const PhaseTotals &Phase : P.Phases) {
    HasAny |= !Phase.SeriesNs.empty();
    if (Phase.Group.empty() || Phase.SeriesNs.empty())
      continue;
    std::vector<uint64_t> &Series = Groups[Phase.Group];
    Series.resize(std::max(Series.size(), Phase.SeriesNs.size()));
    for (size_t I = 0; I != Phase.SeriesNs.size(); ++I)
      Series[I] = saturatingAdd(Series[I], Phase.SeriesNs[I]);
  }
  if (Axis.empty() || !HasAny)
    return;

  TableHead Head{"Self time over the run",
                 {{"50% By", Column::Duration},
                  {"99% By", Column::Duration},
                  Axis.column()}};
  Head.Summary = Axis.legend();
  Out.beginTable(std::move(Head));
  auto AddRow = [&](const std::vector<uint64_t> &Series,
                    std::string_view Name) {
    Out.figure(Axis.timeOf(Series, 0.5));
    Out.figure(Axis.timeOf(Series, 0.99));
    Out.chart(Axis.bars(Series, /*Levels=*/false));
    Out.endRow({Name});
  };
  for (PhaseIndex I : FirstFew(Rows.Shown, Options.NumSlowest))
    if (!P.Phases[I].SeriesNs.empty())
      AddRow(P.Phases[I].SeriesNs, Labels[I]);
  for (const auto &[Group, Series] : Groups)
    AddRow(Series, "(group " + std::string(Group) + ")");
  Out.endTable();
}

void Sections::gauges() {
  if (P.Gauges.empty())
    return;
  TimeAxis Axis(P);
  TableHead Head{"Gauges", {{"Last"}, {"Peak"}, {"Group"}}};
  for (const GaugeValue &G : P.Gauges) {
    Head.Columns[0].fit(NumberText(G.Last));
    Head.Columns[1].fit(NumberText(G.Peak));
    Head.Columns[2].fit(G.Group);
    if (!G.Description.empty())
      Head.DetailTitle = "Description";
  }
  if (!Axis.empty()) {
    Head.Columns.push_back(Axis.column());
    Head.Summary = Axis.legend();
  }
  Out.beginTable(std::move(Head));
  for (const GaugeValue &G : P.Gauges) {
    Out.figure(G.Last);
    Out.figure(G.Peak);
    Out.text(G.Group);
    if (!Axis.empty())
      Out.chart(Axis.bars(G.Series, /*Levels=*/true));
    Out.endRow({orUnnamed(G.Name), G.Description});
  }
  Out.endTable();
}
