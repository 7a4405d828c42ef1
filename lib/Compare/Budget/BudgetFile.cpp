//===- BudgetFile.cpp - Reading a budget file -----------------------------===//

#include "Compare/Budget/Budget.h"
#include "Report/MakeError.h"
#include "Report/Options.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using phasetime::detail::makeError;
using phasetime::detail::parseChoice;

static constexpr unsigned LatestVersion = 1;

namespace {
/// Splits a line into words, quoted names and comparisons, up to any comment.
class Lexer {
public:
  explicit Lexer(StringRef Line) : Rest(Line) {}

  bool atEnd() {
    Rest = Rest.ltrim();
    return Rest.empty() || Rest[0] == '#';
  }
  StringRef rest() const { return Rest; }

  /// Returns the next word or comparison, or nothing at the end.
  StringRef word() {
    if (atEnd())
      return "";
    StringRef Word =
        Rest.take_front(isComparison(Rest[0]) ? Rest.find_first_not_of("<=>")
                                              : Rest.find_first_of("<=> \t"));
    Rest = Rest.drop_front(Word.size());
    return Word;
  }

  Expected<std::string> name() {
    if (atEnd() || isComparison(Rest[0]))
      return makeError("expected a name");
    if (!Rest.consume_front("\""))
      return word().str();
    for (std::string Name; !Rest.empty(); Rest = Rest.drop_front()) {
      if (Rest.consume_front("\""))
        return Name;
      if (Rest.size() > 1)
        Rest.consume_front("\\");
      Name += Rest[0];
    }
    return makeError("the name has no closing quote");
  }

  /// Returns whether the word after the next one is a comparison.
  bool isBeforeLastWord() const {
    Lexer Ahead = *this;
    Ahead.word();
    return Ahead.atEnd() || isComparison(Ahead.Rest[0]);
  }

private:
  static bool isComparison(char C) { return StringRef("<=>").contains(C); }

  StringRef Rest;
};

struct PhaseFigure {
  const char *Name;
  Figure Figures::*Member;
  Budget::Unit Kind;
};
} // namespace

/// Parses "p99" or "max", and returns whether \p Word was one of those.
static bool parsePercentile(StringRef Word, Budget &B) {
  double Percent = 100;
  if (Word != "max" && (!Word.consume_front("p") || Word.getAsDouble(Percent) ||
                        !(Percent > 0 && Percent <= 100)))
    return false;
  B.Percentile = Percent;
  B.Kind = Budget::Duration;
  return true;
}

static Error parsePhaseFigure(StringRef Word, Budget &B) {
  static constexpr PhaseFigure Choices[] = {
      {"count", &Figures::Count, Budget::Count},
      {"recursive", &Figures::RecursiveCount, Budget::Count},
      {"depth", &Figures::MaxDepth, Budget::Count},
      {"self", &Figures::SelfNs, Budget::Duration},
      {"inclusive", &Figures::InclusiveNs, Budget::Duration},
      {"suspended", &Figures::SuspendedNs, Budget::Duration},
      {"cpu", &Figures::SelfCpuNs, Budget::Duration},
      {"instructions", &Figures::SelfInstructions, Budget::Count},
      {"share", &Figures::SelfNs, Budget::Percent}};
  if (parsePercentile(Word, B))
    return Error::success();
  std::string Names;
  for (const PhaseFigure &Choice : Choices) {
    if (Word == Choice.Name) {
      B.Member = Choice.Member;
      B.Kind = Choice.Kind;
      return Error::success();
    }
    Names.append(Choice.Name).append(", ");
  }
  return makeError("'" + Word + "' is not a figure of a phase; expected " +
                   Names + "max or a percentile such as p99");
}

static Error parseSubjectFigure(StringRef Word, Budget &B) {
  if (Error E = parseChoice(Word, {"count", "self", "inclusive"}).takeError())
    return E;
  return parsePhaseFigure(Word, B);
}

/// Parses all that comes before the comparison.
static Error parseMeasured(Lexer &Line, Budget &B) {
  Expected<size_t> About =
      parseChoice(Line.word(), {"phase", "units", "counter", "total", "elapsed",
                                "misuse", "subject", "cpu", "peak-memory"});
  if (!About)
    return About.takeError();
  B.About = Budget::Scope(*About);
  if (B.About == Budget::Total || B.About == Budget::Elapsed ||
      B.About == Budget::Cpu)
    B.Kind = Budget::Duration;
  if (B.About == Budget::PeakMemory)
    B.Kind = Budget::Size;

  if (B.About == Budget::Subject)
    if (Error E = Line.name().moveInto(B.SubjectKind))
      return E;
  if (B.About == Budget::Phase || B.About == Budget::Counter ||
      B.About == Budget::Subject ||
      (B.About == Budget::Units && !Line.isBeforeLastWord())) {
    Expected<std::string> Name = Line.name();
    if (!Name)
      return Name.takeError();
    B.Name = std::move(*Name);
  }

  if (B.About == Budget::Phase)
    return parsePhaseFigure(Line.word(), B);
  if (B.About == Budget::Subject)
    return parseSubjectFigure(Line.word(), B);
  if (B.About == Budget::Units)
    if (StringRef Word = Line.word();
        Word != "count" && !parsePercentile(Word, B))
      return makeError("'" + Word +
                       "' is not a figure of units; expected count, max or a "
                       "percentile such as p99");
  return Error::success();
}

static Expected<uint64_t> parseSize(StringRef Word) {
  static constexpr std::pair<const char *, double> Units[] = {
      {"b", 1},         {"kb", 1e3},      {"mb", 1e6},     {"gb", 1e9},
      {"kib", 1 << 10}, {"mib", 1 << 20}, {"gib", 1 << 30}};
  StringRef Digits = Word.take_front(Word.find_first_not_of("0123456789."));
  std::string Unit = Word.drop_front(Digits.size()).trim().lower();
  double Number = 0;
  for (auto [Name, Bytes] : Units)
    if (Unit == Name && !Digits.getAsDouble(Number))
      return roundToInteger(Number * Bytes);
  return makeError("'" + Word +
                   "' is not a size; expected a number and B, kB, MB, GB, KiB, "
                   "MiB or GiB");
}

static Expected<uint64_t> parseLimit(StringRef Word, Budget::Unit Kind) {
  if (Kind == Budget::Duration)
    return phasetime::detail::parseDuration(Word);
  if (Kind == Budget::Size)
    return parseSize(Word);
  if (Kind == Budget::Percent) {
    // A bare 0.4 might be meant as 40%.
    if (Word.take_back() != "%")
      return makeError("'" + Word + "' is not a percentage, such as 40%");
    Expected<double> Percent = phasetime::detail::parsePercent(Word);
    if (!Percent)
      return Percent.takeError();
    return roundToInteger(*Percent * 1e4);
  }
  uint64_t Count = 0;
  if (Word.getAsInteger(10, Count))
    return makeError("'" + Word + "' is not a whole number");
  return Count;
}

static Error parseBudget(StringRef Text, Budget &B) {
  Lexer Line(Text);
  if (Error E = parseMeasured(Line, B))
    return E;
  B.Measured = Text.drop_back(Line.rest().size()).trim().str();

  StringRef Comparison = Line.word();
  if (Error E =
          parseChoice(Comparison, {"<=", "<", "==", ">=", ">"}).takeError())
    return E;
  B.AllowsLess = Comparison.contains('<');
  B.AllowsEqual = Comparison.contains('=');
  B.AllowsGreater = Comparison.contains('>');

  StringRef Word = Line.rest().split('#').first;
  Expected<uint64_t> Limit = parseLimit(Word.trim(), B.Kind);
  if (!Limit)
    return Limit.takeError();
  B.Limit = *Limit;
  B.Text = StringRef(Text.begin(), Word.end() - Text.begin()).trim().str();
  return Error::success();
}

static Error parseVersion(Lexer &Line) {
  unsigned Version = 0;
  if (Line.word().getAsInteger(10, Version) || !Version || !Line.atEnd())
    return makeError("expected 'version " + Twine(LatestVersion) + "'");
  if (Version > LatestVersion)
    return makeError("budget version " + Twine(Version) +
                     " is newer than this tool reads (" + Twine(LatestVersion) +
                     "); upgrade phasetime");
  return Error::success();
}

Expected<std::vector<Budget>> compare::parseBudgets(StringRef Text,
                                                    StringRef FileName) {
  std::vector<Budget> Budgets;
  Error Errors = Error::success();
  for (unsigned Number = 1; !Text.empty(); ++Number) {
    StringRef LineText = Text.split('\n').first.rtrim();
    Text = Text.split('\n').second;
    Lexer Line(LineText);
    if (Line.atEnd())
      continue;

    Budget B;
    B.Place = (FileName + ":" + Twine(Number)).str();
    auto Locate = [&](Error E) {
      return joinErrors(std::move(Errors),
                        makeError(B.Place + ": " + toString(std::move(E))));
    };
    if (Budgets.empty() && Line.word() == "version") {
      // The lines of another version would only give misleading errors.
      if (Error E = parseVersion(Line))
        return Locate(std::move(E));
      continue;
    }
    if (Error E = parseBudget(LineText, B))
      Errors = Locate(std::move(E));
    Budgets.push_back(std::move(B));
  }
  if (Errors)
    return Errors;
  if (Budgets.empty())
    return makeError(FileName + ": no budgets; a line such as 'phase parse "
                                "count <= 100' is one");
  return Budgets;
}
