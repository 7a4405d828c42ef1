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
  std::string legend() const;

  /// Returns the sum of the slices under each bar or, for \p Levels, their
  /// greatest.
  std::vector<uint64_t> bars(const std::vector<uint64_t> &Series,
                             bool Levels) const;
  /// Returns the end of the slice by which \p Share of the series had passed.
  Figure timeOf(const std::vector<uint64_t> &Series, double Share) const;

private:
  uint64_t endOf(size_t Slices) const {
    return roundToInteger(double(IntervalNs) * double(Slices));
  }

  uint64_t IntervalNs;
  size_t NumSlices = 0, SlicesPerBar = 1, NumBars = 0;
};

} // namespace

TimeAxis::TimeAxis(const Profile &P)
    : IntervalNs(P.SeriesIntervalNs.value_or(0)) {
  if (!IntervalNs)
    return;
  NumSlices = numSlices(P);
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
  overlay(Bars, SlicesPerBar, Series, 1, Levels ? greaterOf : saturatingAdd);
  return Bars;
}

Figure TimeAxis::timeOf(const std::vector<uint64_t> &Series,
                        double Share) const {
  size_t Count = slicesToReach(Series, Share);
  return Count ? Figure(endOf(Count)) : std::nullopt;
}

void Sections::series() {
  TimeAxis Axis(P);
  // A compiler's time is spread over many phases, so its groups tell best when
  // it was busy.
  std::map<std::string_view, std::vector<uint64_t>> Groups;
  bool HasAny = false;
  for (const PhaseTotals &Phase : P.Phases) {
    HasAny |= !Phase.SeriesNs.empty();
    if (!Phase.Group.empty() && !Phase.SeriesNs.empty())
      overlay(Groups[Phase.Group], 1, Phase.SeriesNs, 1);
  }
  if (Axis.empty() || !HasAny)
    return;

  Table &T = addTable(RowKind::Phase, "Self time over the run");
  T.Caption = Axis.legend();
  auto AddRow = [&](const std::vector<uint64_t> &Series,
                    std::string_view Name) {
    T.addRow(Name);
    T.duration("50% By", Axis.timeOf(Series, 0.5));
    T.duration("99% By", Axis.timeOf(Series, 0.99));
    T.chart("Over Time", Axis.bars(Series, /*Levels=*/false));
  };
  for (PhaseIndex I : firstFew(Rows.Shown, Options.NumSlowest))
    if (!P.Phases[I].SeriesNs.empty())
      AddRow(P.Phases[I].SeriesNs, Labels[I]);
  for (const auto &[Group, Series] : Groups)
    AddRow(Series, "(group " + std::string(Group) + ")");
}

void Sections::gauges() {
  constexpr size_t AnyNumberWidth = 20;
  TimeAxis Axis(P);
  Table &T = addTable(RowKind::Other, "Gauges");
  for (const GaugeValue &G : P.Gauges) {
    T.addRow(orUnnamed(G.Name), G.Description);
    T.Rows.back().Target = withGroup(G.Name, G.Group);
    T.number("Last", G.Last).width(0, AnyNumberWidth);
    T.number("Peak", G.Peak).width(0, AnyNumberWidth);
    T.text("Group", G.Group);
    if (!Axis.empty())
      T.chart("Over Time", Axis.bars(G.Series, /*Levels=*/true));
    if (!G.Description.empty())
      T.DetailTitle = "Description";
  }
  if (!Axis.empty())
    T.Caption = Axis.legend();
}
