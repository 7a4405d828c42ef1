//===- Verdict.cpp - A verdict as text and as JSON ------------------------===//

#include "Compare/Output/Verdict.h"
#include "Report/Tables/TextTable.h"

#include <cmath>

using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::detail;
using llvm::raw_ostream;
using llvm::StringRef;

const char *compare::nameOf(Verdict V) {
  static constexpr const char *Names[] = {"pass", "inconclusive", "fail",
                                          "error"};
  return Names[size_t(V)];
}

std::string compare::verdictWord(Verdict V) {
  return StringRef(nameOf(V)).upper();
}

std::string compare::spell(const std::vector<Clause> &Sentence,
                           size_t MaxMentions, Escape ForName,
                           Escape ForRemark) {
  auto Describe = [&](const auto &Mention) {
    const auto &[Name, Remark] = Mention;
    return ForName(Name) + (Remark.empty() ? "" : ' ' + ForRemark(Remark));
  };
  std::string Text;
  for (const Clause &C : Sentence)
    Text += C.Lead + (C.Mentions.empty() ? "" : " ") +
            listed(C.Mentions, MaxMentions, Describe, C.Separator);
  return Text;
}

std::string compare::verdictLine(const VerdictReport &V) {
  constexpr size_t MaxMentions = 10;
  return verdictWord(V.Status) + ": " +
         spell(V.Sentence, MaxMentions, terminalSafe, terminalSafe);
}

std::string compare::formatFraction(double Fraction) {
  return std::string(NumberText::scaled(roundToInteger(Fraction * 1e6), 4)) +
         '%';
}

std::string compare::formatEstimate(const Interval &Growth) {
  return formatGrowth(Growth.Value) + " [" + formatGrowth(Growth.Lower) + ", " +
         formatGrowth(Growth.Upper) + ']';
}

void compare::writePercent(JSONWriter &J, StringRef Key, double Fraction) {
  J.key(Key).number(NumberText(100 * std::min(Fraction, 1e20), 3));
}

void compare::writeEstimate(JSONWriter &J, const Interval &Growth) {
  writePercent(J, "estimate_percent", Growth.Value);
  writePercent(J, "lower_percent", Growth.Lower);
  writePercent(J, "upper_percent", Growth.Upper);
}

Table &compare::addAmount(Table &T, std::string_view Column,
                          std::optional<double> Value, StringRef Unit) {
  auto Add = Unit == "ns"      ? &Table::duration
             : Unit == "bytes" ? &Table::bytes
                               : &Table::number;
  return (T.*Add)(Column, Value ? Figure(roundToInteger(*Value)) : Figure());
}

std::string compare::formatAmount(uint64_t Amount, StringRef Unit) {
  return Unit == "ns"      ? formatDuration(Amount)
         : Unit == "bytes" ? formatBytes(Amount)
                           : plural(Amount, Unit.drop_back());
}

void compare::writeSnugTables(std::vector<Table> Tables, raw_ostream &OS) {
  for (Table &T : Tables)
    for (Column &C : T.Columns)
      C.Type = CellType::Text;
  TextStyle Style;
  Style.Width = ScreenWidth;
  writeTextTables(OS, Tables, Style);
}

static void writeText(const VerdictReport &V, raw_ostream &OS) {
  writeSnugTables(V.Tables, OS);
  if (!V.Tables.empty())
    OS << '\n';
  for (const std::string &Line : V.Lines)
    OS << terminalSafe(Line) << '\n';
  OS << verdictLine(V) << '\n';
}

void compare::writeDocument(
    raw_ostream &OS, StringRef Command,
    llvm::function_ref<void(JSONWriter &)> WriteMembers) {
  JSONWriter J(OS);
  J.object(
      [&] {
        J.key("format").string("phasetime-" + Command.str());
        J.key("version").number(1);
        WriteMembers(J);
      },
      JSONWriter::Lines);
  OS << '\n';
}

static void writeVerdictJSON(const VerdictReport &V, raw_ostream &OS) {
  writeDocument(OS, V.Command, [&](JSONWriter &J) {
    J.key("verdict").string(nameOf(V.Status));
    J.key("summary").string(verdictLine(V));
    J.list("warnings", V.Warnings);
    if (V.WriteMembers)
      V.WriteMembers(J);
    J.key("rows").objects(V.Rows, [&](const VerdictRow &Row) {
      Row.WriteMembers(J);
      J.key("verdict").string(nameOf(Row.Status));
    });
  });
}

/// Returns the points by name. Two budgets may limit the same figure.
static std::map<std::string, HistoryPoint> listPoints(const VerdictReport &V) {
  std::map<std::string, HistoryPoint> Points;
  for (const VerdictRow &Row : V.Rows)
    for (const HistoryPoint &S : Row.History)
      Points.emplace(S.Name, S);
  return Points;
}

static void writeValue(JSONWriter &J, const HistoryPoint &S) {
  J.key("value").number(
      NumberText(S.Value, S.Value == std::round(S.Value) ? 0 : 4));
}

/// Writes the input of github-action-benchmark's customSmallerIsBetter tool.
static void writeGitHubBenchmark(const VerdictReport &V, raw_ostream &OS) {
  JSONWriter J(OS);
  J.objects(listPoints(V), [&](const auto &Entry) {
    J.key("name").string(Entry.first);
    J.key("unit").string(Entry.second.Unit);
    writeValue(J, Entry.second);
  });
  OS << '\n';
}

/// Writes the Bencher Metric Format, whose built-in "latency" is in ns.
static void writeBencher(const VerdictReport &V, raw_ostream &OS) {
  JSONWriter J(OS);
  auto WriteMembers = [&] {
    for (const auto &Entry : listPoints(V))
      J.escapedKey(Entry.first).object([&] {
        const HistoryPoint &S = Entry.second;
        J.key(S.Unit == "ns" ? "latency" : S.Unit).object([&] {
          writeValue(J, S);
        });
      });
  };
  J.object(WriteMembers, JSONWriter::Lines);
  OS << '\n';
}

void compare::writeVerdict(const VerdictReport &V, VerdictFormat Format,
                           raw_ostream &OS) {
  static constexpr void (*Writers[])(const VerdictReport &, raw_ostream &) = {
      writeText,  writeComment,         writeVerdictJSON,
      writeJUnit, writeGitHubBenchmark, writeBencher};
  static_assert(std::size(Writers) == std::size(VerdictFormatNames));
  Writers[size_t(Format)](V, OS);
}
