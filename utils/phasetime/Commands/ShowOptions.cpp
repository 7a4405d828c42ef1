//===- ShowOptions.cpp - Choosing and writing a report --------------------===//

#include "Commands/ShowOptions.h"
#include "Console.h"
#include "Process/Workspace.h"

#include "Profile/Filter.h"
#include "phasetime/Report/Report.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

void Selection::addOption(OptionParser &Parser, const char *Help) {
  Parser.add(Noun, "NAME", Help, [this](StringRef Text) {
    Patterns.push_back({Text});
    if (Expected<GlobPattern> Glob = GlobPattern::create(Text))
      Patterns.back().Glob = std::move(*Glob);
    else
      consumeError(Glob.takeError());
    return Error::success();
  });
}

bool Selection::matches(StringRef Name) {
  if (empty())
    return true;
  Seen.emplace(Name);
  bool Any = false;
  for (Pattern &P : Patterns)
    if (P.Text == Name || (P.Glob && P.Glob->match(Name)))
      Any = P.Matched = true;
  return Any;
}

Error Selection::checkAllMatched() const {
  for (const Pattern &P : Patterns) {
    if (P.Matched)
      continue;
    std::string Message = ("no " + Twine(Noun) + " matches '" + P.Text).str();
    std::vector<StringRef> Names(Seen.begin(), Seen.end());
    StringRef Nearest = nearestName(P.Text, Names);
    if (Names.empty())
      return makeError(Message + "'; the input tells of none");
    if (Nearest.empty())
      return makeError(Message + "'");
    return makeError(Message + "'; did you mean '" + Nearest + "'?");
  }
  return Error::success();
}

void ShowOptions::addOptions(OptionParser &Parser) {
  Parser.addOutput(Output);
  Parser.addReportOptions(Report);
  Phases.addOption(Parser, "Keep only this phase. The three filters take the "
                           "wildcards *, ? and [a-z], and may be repeated");
  Groups.addOption(Parser, "Keep only the phases of this group");
  Threads.addOption(Parser, "Keep only the threads with this name or id");
  Parser.addUnsigned("jobs", "N", "Read at most N files at once", Reading.Jobs);
}

void ShowOptions::applyFilters(Profile &P) {
  if (!Threads.empty())
    phasetime::detail::keepThreads(P, [&](const ThreadRecord &T) {
      bool ByName = Threads.matches(T.Name);
      return (T.Id && Threads.matches(std::to_string(*T.Id))) || ByName;
    });
  if (!Phases.empty() || !Groups.empty())
    phasetime::detail::keepPhases(P, [&](const PhaseTotals &Phase) {
      bool ByName = Phases.matches(Phase.Name);
      return Groups.matches(Phase.Group) && ByName;
    });
}

static bool isTerminal(StringRef Output) {
  if (Output == "/dev/stderr")
    return sys::Process::StandardErrIsDisplayed();
  return (Output.empty() || Output == "-") &&
         sys::Process::StandardOutIsDisplayed();
}

Error ShowOptions::check() const {
  if (Report.Kind == Format::Pprof && isTerminal(Output))
    return makeError("a pprof profile is binary; write it to a file with -o");
  return Error::success();
}

Error ShowOptions::write(const Profile &P, ArrayRef<std::string> Inputs) const {
  for (const Selection *S : {&Threads, &Groups, &Phases})
    if (Error E = S->checkAllMatched())
      return E;

  std::string Source;
  for (const std::string &Input : Inputs)
    Source += (Source.empty() ? "" : " ") + shellQuote(Input);
  ReportOptions Options = Report;
  Options.Source = Inputs.empty() ? "-" : std::string_view(Source);
  Options.Color = isTerminal(Output) && allowsColor();
  return writeOutput(Output,
                     [&](raw_ostream &OS) { writeReport(P, OS, Options); });
}
