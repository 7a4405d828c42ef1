//===- BudgetFile.cpp - Reading a budget file -----------------------------===//

#include "Compare/Budget/Budget.h"
#include "Compare/Lines.h"
#include "Report/MakeError.h"
#include "Report/OptionTable.h"
#include "Report/Text.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::detail;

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

  BadValue name(std::string &Name) {
    if (atEnd() || isComparison(Rest[0]))
      return {"expected a name"};
    if (!Rest.consume_front("\"")) {
      Name = word();
      return {};
    }
    for (; !Rest.empty(); Rest = Rest.drop_front()) {
      if (Rest.consume_front("\""))
        return {};
      if (Rest.size() > 1)
        Rest.consume_front("\\");
      Name += Rest[0];
    }
    return {"the name has no closing quote"};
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

} // namespace

static BadValue isNot(StringRef Word, const Twine &What) {
  return {("'" + Word + "' is not " + What).str()};
}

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

static BadValue parsePhaseFigure(StringRef Word, Budget &B) {
  static constexpr struct {
    const char *Name;
    Figure Figures::*Member;
    Budget::Quantity Kind;
  } Choices[] = {{"count", &Figures::Count, Budget::Count},
                 {"recursive", &Figures::RecursiveCount, Budget::Count},
                 {"depth", &Figures::MaxDepth, Budget::Count},
                 {"self", &Figures::SelfNs, Budget::Duration},
                 {"inclusive", &Figures::InclusiveNs, Budget::Duration},
                 {"suspended", &Figures::SuspendedNs, Budget::Duration},
                 {"cpu", &Figures::SelfCpuNs, Budget::Duration},
                 {"instructions", &Figures::SelfInstructions, Budget::Count},
                 {"share", &Figures::SelfNs, Budget::Percent}};
  if (parsePercentile(Word, B))
    return {};
  std::string Names;
  for (const auto &Choice : Choices) {
    if (Word == Choice.Name) {
      B.Member = Choice.Member;
      B.Kind = Choice.Kind;
      return {};
    }
    Names.append(Choice.Name).append(", ");
  }
  return isNot(Word, "a figure of a phase; expected " + Names +
                         "max or a percentile such as p99");
}

/// Parses all that comes before the comparison.
static BadValue parseMeasured(Lexer &Line, Budget &B) {
  if (BadValue Bad = readEnum(Line.word(),
                              {"phase", "units", "counter", "total", "elapsed",
                               "misuse", "subject", "cpu", "peak-memory"},
                              B.About))
    return Bad;
  if (B.About == Budget::Total || B.About == Budget::Elapsed ||
      B.About == Budget::Cpu)
    B.Kind = Budget::Duration;
  if (B.About == Budget::PeakMemory)
    B.Kind = Budget::Size;

  if (B.About == Budget::Subject)
    if (BadValue Bad = Line.name(B.SubjectKind))
      return Bad;
  if (B.About == Budget::Phase || B.About == Budget::Counter ||
      B.About == Budget::Subject ||
      (B.About == Budget::Units && !Line.isBeforeLastWord()))
    if (BadValue Bad = Line.name(B.Name.emplace()))
      return Bad;

  if (B.About != Budget::Phase && B.About != Budget::Subject &&
      B.About != Budget::Units)
    return {};
  StringRef Word = Line.word();
  if (B.About == Budget::Units)
    return Word == "count" || parsePercentile(Word, B)
               ? BadValue()
               : isNot(Word, "a figure of units; expected count, max or a "
                             "percentile such as p99");
  if (size_t Unused; B.About == Budget::Subject)
    if (BadValue Bad = readChoice(Word, {"count", "self", "inclusive"}, Unused))
      return Bad;
  return parsePhaseFigure(Word, B);
}

/// \p Word must be in lower case.
static std::optional<double> readSize(const std::string &Word) {
  double Bytes = 1;
  for (const ScaledUnit &Unit : SizeUnits)
    if (auto Size = readQuantity(
            Word, {{StringRef(Unit.Symbol).lower(), Bytes *= Unit.Factor}}))
      return Size;
  return readQuantity(Word,
                      {{"kib", 1 << 10}, {"mib", 1 << 20}, {"gib", 1 << 30}});
}

static BadValue parseLimit(StringRef Word, Budget &B) {
  if (B.Kind == Budget::Duration)
    return readDuration(Word, B.Limit);
  if (B.Kind == Budget::Count)
    return Word.getAsInteger(10, B.Limit) ? isNot(Word, "a whole number")
                                          : BadValue();
  // A bare 0.4 might be meant as 40%.
  bool IsShare = B.Kind == Budget::Percent;
  std::optional<double> Amount =
      IsShare ? readQuantity(Word, {{"%", 1e4}}) : readSize(Word.lower());
  if (!Amount)
    return isNot(Word, IsShare ? "a percentage, such as 40%"
                               : "a size; expected a number and B, kB, MB, GB, "
                                 "TB, KiB, MiB or GiB");
  B.Limit = roundToInteger(*Amount);
  return {};
}

static BadValue parseBudget(StringRef Text, Budget &B) {
  Lexer Line(Text);
  if (BadValue Bad = parseMeasured(Line, B))
    return Bad;
  B.Measured = Text.drop_back(Line.rest().size()).trim().str();

  StringRef Comparison = Line.word();
  size_t Unused;
  if (BadValue Bad =
          readChoice(Comparison, {"<=", "<", "==", ">=", ">"}, Unused))
    return Bad;
  B.AllowsLess = Comparison.contains('<');
  B.AllowsEqual = Comparison.contains('=');
  B.AllowsGreater = Comparison.contains('>');

  StringRef Word = Line.rest().split('#').first;

  B.Text = StringRef(Text.begin(), Word.end() - Text.begin()).trim().str();
  return parseLimit(Word.trim(), B);
}

static BadValue parseVersion(Lexer &Line) {
  unsigned Version = 0;
  if (Line.word().getAsInteger(10, Version) || !Version || !Line.atEnd())
    return {"expected 'version " + std::to_string(LatestVersion) + "'"};
  if (Version > LatestVersion)
    return {"budget version " + std::to_string(Version) +
            " is newer than this tool reads (" + std::to_string(LatestVersion) +
            "); upgrade phasetime"};
  return {};
}

Expected<std::vector<Budget>> compare::parseBudgets(StringRef Text,
                                                    StringRef FileName) {
  std::vector<Budget> Budgets;
  Error Errors = Error::success();
  for (auto &[LineText, Place] : linesOf(Text, FileName)) {
    Lexer Line(LineText);
    Budget B;
    B.Place = std::move(Place);
    auto Locate = [&](const BadValue &Bad) {
      return joinErrors(std::move(Errors),
                        makeError(B.Place + ": " + Bad.Message));
    };
    if (Budgets.empty() && Line.word() == "version") {
      // The lines of another version would only give misleading errors.
      if (BadValue Bad = parseVersion(Line))
        return Locate(Bad);
      continue;
    }
    if (BadValue Bad = parseBudget(LineText, B))
      Errors = Locate(Bad);
    Budgets.push_back(std::move(B));
  }
  if (Errors)
    return Errors;
  if (Budgets.empty())
    return makeError(FileName + ": no budgets; a line such as 'phase parse "
                                "count <= 100' is one");
  return Budgets;
}
