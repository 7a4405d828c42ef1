//===- Show.cpp - phasetime show ------------------------------------------===//

#include "Commands/Inputs.h"
#include "Console.h"
#include "Subcommand.h"

#include "Profile/Filter.h"
#include "phasetime/Report/Report.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

namespace {
/// The names or wildcard patterns given to one option.
class Selection {
public:
  explicit Selection(const char *Noun) : Noun(Noun) {}

  void addOption(OptionParser &Parser, const char *Help) {
    Parser.add(Noun, "NAME", Help, [this](StringRef Text) {
      Patterns.push_back({Text, GlobPattern::create(Text)});
      return Error::success();
    });
  }

  bool empty() const { return Patterns.empty(); }

  /// Returns whether \p Name is selected, as all are if there is no pattern.
  bool matches(StringRef Name);

  /// Fails if a pattern has matched nothing, which is most likely a typo.
  Error checkAllMatched() const;

private:
  struct Pattern {
    Pattern(StringRef Text, Expected<GlobPattern> Parsed) : Text(Text) {
      // A name such as "operator[" can still match as it is.
      if (Parsed)
        Glob = std::move(*Parsed);
      else
        consumeError(Parsed.takeError());
    }

    StringRef Text;
    std::optional<GlobPattern> Glob;
    bool Matched = false;
  };

  const char *Noun;
  std::vector<Pattern> Patterns;
  std::set<std::string> Seen;
};

class Show final : public Command {
public:
  void addOptions(OptionParser &Parser) override;
  Expected<ExitCode> run(ArrayRef<std::string> Operands) override;

private:
  void filter(Profile &P);

  std::string Output;
  ReportOptions Report;
  importer::InputOptions Reading;
  Selection Phases{"phase"}, Groups{"group"}, Threads{"thread"};
};
} // namespace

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

void Show::addOptions(OptionParser &Parser) {
  Parser.addOutput(Output);
  Parser.addReportOptions(Report);
  Phases.addOption(Parser, "Keep only this phase. The three filters take the "
                           "wildcards *, ? and [a-z], and may be repeated");
  Groups.addOption(Parser, "Keep only the phases of this group");
  Threads.addOption(Parser, "Keep only the threads with this name or id");
  Parser.addUnsigned("jobs", "N", "Read at most N files at once", Reading.Jobs);
}

void Show::filter(Profile &P) {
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

Expected<ExitCode> Show::run(ArrayRef<std::string> Operands) {
  if (Report.Kind == Format::Pprof && (Output.empty() || Output == "-") &&
      sys::Process::StandardOutIsDisplayed())
    return makeError("a pprof profile is binary; write it to a file with -o");

  // Filtering each input makes the slowest inputs those for the filter.
  Reading.Filter = [this](Profile &P) { filter(P); };
  Reading.Ignore = Output;
  Expected<Profile> Sum = readInputs(Operands, Reading);
  if (!Sum)
    return Sum.takeError();
  for (const Selection *S : {&Threads, &Groups, &Phases})
    if (Error E = S->checkAllMatched())
      return E;
  if (Error E = writeOutput(
          Output, [&](raw_ostream &OS) { writeReport(*Sum, OS, Report); }))
    return E;
  return ExitCode::Success;
}

const Subcommand tool::ShowSubcommand = {
    "show",
    "print any compiler's timings, added up, in any format",
    "[OPTION]... [INPUT]...",
    R"(Adds up the reports in files, directories or standard input (-), and prints the
sum. It tells these formats by their content, alone or amid a build's log:

  PhaseTime    JSON, table, tree, trace
  LLVM, clang  -time-passes, -ftime-report, timer JSON, -ftime-trace
  GCC          -ftime-report
  MLIR         -mlir-timing, as a tree, a list or JSON
  rustc        -Z time-passes, as text or JSON
  HotSpot      -XX:+CITime)",
    R"(phasetime show --fold=1% build/
make --output-sync -j8 2>&1 | phasetime show
phasetime show --phase='Inst*' --sort=count --unit=ms main.json
phasetime show --format=html -o report.html build/)",
    create<Show>};
