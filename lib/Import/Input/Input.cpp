//===- Input.cpp - One file, as its readers see it ------------------------===//

#include "Import/Input/Input.h"
#include "Profile/Filter.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

void Input::note(Damage &Kind, StringRef Line) {
  if (!Kind.Count++)
    Kind.FirstPlace = place(Line.begin());
  if (KeepReport && &Kind != &Interruptions)
    Losses.insert(lineOf(Line.begin()));
}

void Input::noteNoReport(function_ref<Error()> Explain) {
  if (WhyNoReport.empty())
    WhyNoReport = toString(Explain());
}

bool Input::addReport(Profile P, StringRef Lines, bool IsFiltered) {
  // The lines of a log are no part of the text, and may all come after it.
  if (Lines.empty())
    Lines = (Rest.empty() ? Text : before(Rest.begin()).rtrim())
                .substr(LatestLine.begin() - Text.begin());
  if (KeepUnit && !IsFiltered)
    keepUnits(P, KeepUnit);
  const ReportPlace At = {
      size_t(lineOf(Lines.begin())), size_t(lineOf(Lines.end())),
      countLinesTo(Lines.begin()), countLinesTo(Lines.end())};
  if (KeepReport) {
    // The caller may take a report out of the sum, so each has its own mark.
    P.Origin.Partial |=
        Losses.lower_bound(At.FirstLine) != Losses.upper_bound(At.LastLine);
    if (!KeepReport(P, At))
      return false;
  }
  Compiles.addReport(P, At);
  if (RunHolder::kindOf(P) == RunHolder::Other) {
    Reports.add(std::move(P));
    return true;
  }
  Holders.emplace_back((Name + ":" + Twine(At.FirstLine + 1)).str(), P);
  const auto Run = recordedRun(P);
  size_t New = OfRuns.size();
  OfRuns.push_back(std::move(P));
  // findOverlaps() will leave out all but the latest snapshot of a run, so the
  // others can give up their memory now.
  if (!Run)
    return true;
  auto [Latest, IsFirst] = LatestOfRun.try_emplace(Run->first, New);
  if (IsFirst)
    return true;
  size_t Older = New;
  if (recordedRun(OfRuns[Latest->second]) <= Run)
    std::swap(Older, Latest->second);
  OfRuns[Older] = Profile();
  return true;
}

void Input::noteOtherLine(StringRef Line) {
  Announcement *Step = Listener ? Listener->read(Line) : nullptr;
  if (!Step)
    return;
  Step->Line = lineOf(Line.begin());
  Step->Position = countLinesTo(Line.begin());
  Step->HadPrefix = PrefixedLines.first <= Step->Position &&
                    Step->Position < PrefixedLines.second;
}

void Input::warnOfDamage() const {
  const char *KeepJobsApart = "; keep the output of parallel jobs apart (make "
                              "--output-sync, or ninja), or build with -j1";
  if (Garbled.Count)
    Warn(Garbled.FirstPlace + ": left out " +
         plural(Garbled.Count, "garbled row") +
         (Garbled.Count == 1 ? "" : ", from here on") +
         ", so some figures are too low" +
         (Interruptions.Count > Excerpts.Count
              ? KeepJobsApart
              : "; this row's columns are not those of its table"));
  else if (Excerpts.Count)
    Warn(Excerpts.FirstPlace + ": this is an excerpt of a report, so rows "
                               "are missing and the total may be wrong");
  else if (Interruptions.Count)
    Warn(Interruptions.FirstPlace + ": other output interrupts a table in " +
         plural(Interruptions.Count, "place") + ", so rows may be garbled" +
         KeepJobsApart);
}

Expected<Profile> Input::finish() && {
  if (!hasReport() && KeepReport)
    return Profile();
  if (!hasReport() && !WhyNoReport.empty())
    return make_error<NotAReport>(WhyNoReport, inconvertibleErrorCode());
  if (!hasReport() && NumDropped.empty() && Text.ltrim().empty())
    return errorAt<NotAReport>(Name, "the file is empty; most compilers print "
                                     "their timings on standard error (2>)");
  if (!hasReport())
    return errorAt<NotAReport>(place(Text.ltrim().begin()),
                               "unknown format: no timing report on any line; "
                               "'phasetime show --help' lists the formats");

  if (Error E = findOverlaps(Holders, Warn))
    return E;
  // A sum that names some of its runs must name all, or another file that has
  // those would seem to hold all of it.
  auto NamesRuns = [](const RunHolder &H) {
    return H.Is == RunHolder::Recorded || H.Is == RunHolder::Merged;
  };
  const bool NamesAll = any_of(Holders, NamesRuns);
  if (NamesAll && !Reports.empty()) {
    Profile Others = std::exchange(Reports, {}).finish();
    Others.Runs = runsOf(Others, Name);
    Reports.add(std::move(Others));
  }
  for (auto [Holder, P] : zip(Holders, OfRuns)) {
    if (NamesAll && !NamesRuns(Holder))
      P.Runs = Holder.Runs;
    if (!Holder.Replacement)
      Reports.add(std::move(P));
  }
  Profile Sum = std::move(Reports).finish();
  if (Sum.Phases.empty() && !KeepReport && Garbled.Count)
    return errorAt(Garbled.FirstPlace,
                   "no figures: no row can be read, since their "
                   "columns are not those of any known table");
  if (Sum.Phases.empty() && !KeepReport && Excerpts.Count)
    return errorAt(Excerpts.FirstPlace, "no figures: this excerpt has no rows");

  Compiles.listAsInputs(Sum, Name);
  warnOfDamage();
  if (Sum.Origin.NestingLost)
    warn("the rows have lost their indentation, so the report cannot say "
         "which lies within which");
  Sum.Origin.Partial |= Garbled.Count || Excerpts.Count;
  if (uint64_t TwiceNs =
          std::min(HostlessPassesNs, HostsOfPassesNs).value_or(0)) {
    Sum.TotalNs = saturatingSub(Sum.TotalNs, TwiceNs);
    // The host gives no CPU time.
    Sum.TotalCpuNs.reset();
  }
  return Sum;
}
