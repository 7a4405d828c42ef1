//===- ShowOptions.cpp - Choosing and writing a report --------------------===//

#include "Commands/ShowOptions.h"
#include "Console.h"
#include "Process/Workspace.h"

#include "Host/OutputFile.h"
#include "Profile/Filter.h"
#include "Profile/TableWords.h"
#include "Report/CallTrees.h"
#include "Report/Formats.h"
#include "Report/Rows.h"
#include "Report/Tables/TextTable.h"
#include "Report/TimeUnder.h"
#include "phasetime/Report/Report.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using namespace phasetime::detail;

void Selection::addOption(Invocation &Call, const char *Help) {
  Call.add(Noun, "NAME", Help, [this](StringRef Text) {
    Patterns.emplace_back(Text);
    return BadValue();
  });
}

bool Selection::matches(StringRef Name, std::optional<StringRef> Group,
                        StringRef File) {
  if (empty())
    return true;
  if (Group)
    Seen.addLabel(Name, *Group);
  else
    Seen.addName(Name, /*IsFile=*/File == Name);
  bool Any = false;
  for (Pattern &P : Patterns)
    if (Group ? P.isLabelOf(Name, *Group) : P.isNameOf(Name, File))
      Any = P.Matched = true;
  return Any;
}

void Selection::preferNamesOf(const Profile &Input) {
  for (Pattern &P : Patterns)
    P.preferNamesOf(Input.Subjects);
}

bool Selection::accepts(StringRef Name) const {
  return empty() ||
         any_of(Patterns, [&](const Pattern &P) { return P.isNameOf(Name); });
}

Error Selection::checkAllMatched() const {
  for (const Pattern &P : Patterns)
    if (!P.Matched)
      return makeError("no " + Twine(Noun) + " matches '" + P.text() + "'" +
                       (Seen.Forms.empty()
                            ? "; the input tells of none"
                            : didYouMean(nearestName(P.text(), Seen.Forms))));
  return Error::success();
}

void ShowOptions::addOptions(Invocation &Call) {
  Call.addOutput(Output);
  addReportOptions(Call, Report);
  Phases.addOption(
      Call, "Keep only this phase. Each NAME may have the "
            "wildcards *, ? and [a-z], and each such option may be repeated");
  Groups.addOption(Call, "Keep only the phases of this group");
  Threads.addOption(Call, "Keep only the threads with this name or id");
  Subjects.addOption(Call, "Keep only this header, template or function");
  UnitNames.addOption(Call, "Keep only the units with this name");
  UnitKinds.addOption(Call, "Keep only the units of this kind");
  Call.add("from", "DURATION",
           "Keep only the units that began this long into the run, or later",
           FromNs, readDuration);
  Call.add("until", "DURATION",
           "Keep only the units that began earlier than this", UntilNs,
           readDuration);
  Call.add("min-time", "DURATION",
           "Keep only the units that took at least this long", MinNs,
           readDuration);
  Call.addJobs(Reading.Jobs);
}

bool ShowOptions::keepsUnit(const UnitRecord &Unit) const {
  if ((FromNs || UntilNs) && !Unit.StartNs)
    return false;
  return Unit.StartNs >= FromNs && (!UntilNs || Unit.StartNs < UntilNs) &&
         Unit.TotalNs >= MinNs && UnitKinds.accepts(Unit.Kind) &&
         UnitNames.accepts(Unit.Name);
}

void ShowOptions::applyFilters(Profile &P) {
  const bool IsSubtracted = SubtractsFromInputs && P.OverheadNs;
  if (IsSubtracted)
    subtractOverhead(P);
  Subjects.preferNamesOf(P);
  if (!Subjects.empty())
    keepSubjects(P, [&](StringRef Name, StringRef File) {
      return Subjects.matches(Name, std::nullopt, File);
    });
  if (!Threads.empty())
    keepThreads(P, [&](const ThreadRecord &T) {
      bool ByName = Threads.matches(T.Name);
      return (T.Id && Threads.matches(std::to_string(*T.Id))) || ByName;
    });
  auto KeepsPhase = [&](const PhaseTotals &Phase) {
    bool ByName = Phases.matches(Phase.Name, Phase.Group);
    return (Groups.matches(Phase.Group) ||
            Groups.matches(shownGroup(Phase.Group))) &&
           ByName;
  };
  if (!Phases.empty())
    rankByTimeUnder(P, KeepsPhase);
  if (!Phases.empty() || !Groups.empty())
    keepPhases(P, KeepsPhase);
  // The estimate, which has a note of its own, does not survive a filter.
  if (IsSubtracted && !P.OverheadNs)
    P.Notes.push_back(
        {OverheadLabel,
         "the probes' cost is subtracted from the phases' times."});
}

static bool goesToTerminal(const std::string &Output) {
  return isStandardOutput(Output) ? isTerminal(StandardOutput)
                                  : isTerminal(Output);
}

Error ShowOptions::prepare() {
  if (!UnitNames.empty() || !UnitKinds.empty() || FromNs || UntilNs || MinNs)
    Reading.KeepUnit = [this](const UnitRecord &U) { return keepsUnit(U); };
  // Each input has its own estimate, which says nothing of a subject's units.
  SubtractsFromInputs = subtractsOverhead(Report) && Subjects.empty();
  // Filtering each input makes the slowest inputs those for the filter.
  if (SubtractsFromInputs || !Subjects.empty() || !Threads.empty() ||
      !Phases.empty() || !Groups.empty())
    Reading.Filter = [this](Profile &P) { applyFilters(P); };
  const auto &Info = infoOfFormat(Report.Kind);
  if (Info.IsBinary && goesToTerminal(Output))
    return makeError(Twine("a ") + Info.Name +
                     " profile is binary; write it to a file with -o");
  return Error::success();
}

Error ShowOptions::write(const Profile &P, ArrayRef<std::string> Inputs) const {
  if (Reading.KeepUnit && P.UnitKinds.empty())
    return makeError("no unit passes the filters; a profile lists only its "
                     "slowest units, and -time-phases-unit-log lists all");
  for (const Selection *S : {&Subjects, &Threads, &Groups, &Phases})
    if (Error E = S->checkAllMatched())
      return E;

  std::string Source;
  for (StringRef Input : Inputs) {
    // A page is passed around, so it does not say where its inputs were kept.
    if (Report.Kind == Format::HTML)
      Input = sys::path::filename(Input.rtrim('/'));
    Source += (Source.empty() ? "" : " ") + shellQuote(Input);
  }
  ReportOptions Options = Report;
  Options.Source = Inputs.empty() ? "-" : std::string_view(Source);
  Options.Color = goesToTerminal(Output) && allowsColor();
  // These filters are what the summary ends with, so they keep to its width.
  if (!Options.Width && Options.Kind == Format::Table &&
      (!Phases.empty() || !Subjects.empty()) && !isPinned(P.Origin))
    Options.Width = ScreenWidth;
  return writeOutput(Output, [&](raw_ostream &OS) {
    if (SubtractsFromInputs)
      return infoOfFormat(Options.Kind).Write(P, OS, Options);
    writeReport(P, OS, Options);
  });
}
