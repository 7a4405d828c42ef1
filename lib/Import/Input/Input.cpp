//===- Input.cpp - One file, as its readers see it ------------------------===//

#include "Import/Input/Input.h"
#include "Import/Input/Errors.h"
#include "Import/Input/Tokens.h"
#include "Profile/Fields.h"
#include "Profile/Filter.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

void Input::setText(StringRef NewText, uint64_t FirstIndex,
                    ArrayRef<uint32_t> Moved) {
  Text = Rest = NewText;
  LatestLine = Text.take_front(0);
  Counted = Text.begin();
  CountedLine = FirstIndex;
  Origins = Moved;
}

void Input::dropLine() { ++NumDropped[countLinesTo(Text.begin())]; }

StringRef Input::takeLine() {
  StringRef Line = takeLineFrom(Rest);
  if (!Line.empty())
    LatestLine = Line;
  return Line;
}

StringRef Input::peekLine() const {
  StringRef Copy = Rest;
  return takeLineFrom(Copy);
}

uint64_t Input::countLinesTo(const char *Position) const {
  if (Position < Counted)
    CountedLine -= std::count(Position, Counted, '\n');
  else
    CountedLine += std::count(Counted, Position, '\n');
  Counted = Position;
  return CountedLine;
}

uint64_t Input::lineOf(const char *Position) const {
  uint64_t Kept = countLinesTo(Position);
  if (Kept < Origins.size())
    Kept = Origins[Kept];
  uint64_t Line = Kept;
  for (auto [Next, Count] : NumDropped)
    Line += Next <= Kept ? Count : 0;
  return Line;
}

std::string Input::place(const char *Position) const {
  StringRef Before = before(Position);
  size_t Column = Before.size() - Before.rfind('\n');
  return (Name + ":" + Twine(lineOf(Position) + 1) + ":" + Twine(Column)).str();
}

Error Input::error(const char *Position, const Twine &Cause) const {
  return errorAt(place(Position), Cause);
}

Error Input::truncated(const Twine &What, const char *Hint) const {
  return errorAt<CutOff>(place(Text.rtrim().end()),
                         "truncated: the file ends inside " + What + "; " +
                             Hint);
}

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

StringRef Input::latestLines() const {
  return before(Rest.begin()).rtrim().substr(LatestLine.begin() - Text.begin());
}

void Input::addReport(Profile P, bool IsFiltered) {
  canonicalize(P);
  addCanonical(latestLines(), std::move(P), IsFiltered);
}

void Input::addReport(Profile P, SubjectSum &Subjects) {
  canonicalize(P);
  Subjects.add(P);
  Subjects.writeTo(P);
  addCanonical(latestLines(), std::move(P), /*IsFiltered=*/false);
}

bool Input::addReportAt(StringRef Lines, Profile P) {
  canonicalize(P);
  return addCanonical(Lines, std::move(P), /*IsFiltered=*/false);
}

bool Input::addCanonical(StringRef Lines, Profile P, bool IsFiltered) {
  if (KeepUnit && !IsFiltered)
    keepUnits(P, KeepUnit);
  if (KeepReport) {
    // The caller may take a report out of the sum, so each has its own mark.
    uint64_t FirstLine = lineOf(Lines.begin()), LastLine = lineOf(Lines.end());
    P.Origin.Partial |=
        Losses.lower_bound(FirstLine) != Losses.upper_bound(LastLine);
    if (!KeepReport(P, FirstLine, LastLine))
      return false;
  }
  Compiles.addReport(P, Lines.begin() - Text.begin(),
                     Lines.end() - Text.begin());
  if (!P.Process || !P.Origin.Sources.empty()) {
    addToSum(std::move(P));
    return true;
  }
  auto [Latest, IsNew] = Snapshots.try_emplace(runId(*P.Process));
  NumSuperseded += !IsNew;
  if (IsNew || Latest->second.Process->TakenUnixNs <= P.Process->TakenUnixNs)
    Latest->second = std::move(P);
  return true;
}

void Input::addToSum(Profile P) {
  if (!First) {
    First = std::move(P);
    return;
  }
  if (!All)
    All.emplace().add(std::exchange(*First, {}));
  All->add(P);
}

void Input::noteOtherLine(StringRef Line) {
  // A caller that chooses among the reports names them itself.
  if (!KeepReport && !KeepUnit)
    Compiles.read(Line, Line.begin() - Text.begin());
}

/// Makes the compiles of a build's log its inputs, as if each had a file.
void Input::listCompiles(Profile &Sum) {
  Compiles.nameSources(/*IsSynced=*/false);
  const std::deque<CompileReport> &All = Compiles.reports();
  if (Sum.NumInputs || All.size() < 2 ||
      all_of(All, [](const CompileReport &C) { return C.Source.empty(); }))
    return;
  Sum.NumInputs = All.size();
  for (const CompileReport &C : All)
    Sum.SlowestInputs.push_back({C.name(), C.Ns, C.name()});
  canonicalize(Sum);
}

void Input::warnOfDamage() const {
  const char *KeepJobsApart = "; keep the output of parallel jobs apart (make "
                              "--output-sync, or ninja), or build with -j1";
  if (Garbled.Count)
    Warn(Garbled.FirstPlace + ": left out " + Twine(Garbled.Count) +
         (Garbled.Count == 1 ? " garbled row" : " garbled rows, from here on") +
         ", so some figures are too low" +
         (Interruptions.Count > Excerpts.Count
              ? KeepJobsApart
              : "; this row's columns are not those of its table"));
  else if (Excerpts.Count)
    Warn(Excerpts.FirstPlace + ": this is an excerpt of a report, so rows "
                               "are missing and the total may be wrong");
  else if (Interruptions.Count)
    Warn(Interruptions.FirstPlace + ": other output interrupts a table in " +
         Twine(Interruptions.Count) +
         (Interruptions.Count == 1 ? " place" : " places") +
         ", so rows may be garbled" + KeepJobsApart);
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

  if (size_t N = NumSuperseded)
    warn("left out " + Twine(N) + (N == 1 ? " snapshot" : " snapshots") +
         " that a later one of the same process contains");
  for (auto &Snapshot : Snapshots)
    addToSum(std::move(Snapshot.second));
  Profile Sum = All ? std::move(*All).finish() : std::move(*First);
  if (Sum.Phases.empty() && !KeepReport && Garbled.Count)
    return errorAt(Garbled.FirstPlace,
                   "no figures: no row can be read, since their "
                   "columns are not those of any known table");
  if (Sum.Phases.empty() && !KeepReport && Excerpts.Count)
    return errorAt(Excerpts.FirstPlace, "no figures: this excerpt has no rows");

  listCompiles(Sum);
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
