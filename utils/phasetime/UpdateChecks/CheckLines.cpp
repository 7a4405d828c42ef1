//===- CheckLines.cpp - FileCheck directives for a report -----------------===//

#include "Console.h"
#include "UpdateChecks/FileCheckCalls.h"

#include "Import/Formats/PhaseTimeTable.h"
#include "Import/Input/Tokens.h"
#include "Profile/TableWords.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::tool;

using Lines = ArrayRef<StringRef>;

static constexpr const char *Anything = "{{.*}}";

namespace {
class CheckWriter {
public:
  explicit CheckWriter(FileCheckCall &Call)
      : Style(Call.Style), Checks(Call.Checks) {}

  void pinExactly(Lines Output);
  /// Returns whether there was a table of phases.
  bool pinMasked(Lines Output);

private:
  /// Returns whether FileCheck takes the blanks after a colon for the
  /// pattern's.
  bool keepsBlanks() const {
    return Style.MatchFullLines && Style.StrictWhitespace;
  }
  std::string escape(StringRef Text) const;
  void add(StringRef Kind, StringRef Pattern);
  void addLine(StringRef Line);
  std::string maskRow(const importer::OwnRow &Row) const;
  void pinTable(Lines Section);

  const CheckStyle &Style;
  std::vector<std::string> &Checks;
};
} // namespace

/// Returns a pattern for \p Text in which neither FileCheck nor lit finds any
/// syntax of its own.
std::string CheckWriter::escape(StringRef Text) const {
  static constexpr StringLiteral LitKeywords[] = {
      "RUN:",    "XFAIL:",         "REQUIRES:", "UNSUPPORTED:",
      "DEFINE:", "ALLOW_RETRIES:", "END."};
  std::string Pattern;
  while (!Text.empty()) {
    auto Consume = [&](StringRef Prefix) { return Text.consume_front(Prefix); };
    if (any_of(Style.Folders, Consume)) {
      Pattern += Anything;
    } else if (const auto *Word = find_if(LitKeywords, Consume);
               Word != std::end(LitKeywords)) {
      Pattern += (Word->drop_back() + "{{[" + Word->take_back() + "]}}").str();
    } else if (Consume("{{")) {
      Pattern += "{{[{][{]}}";
    } else if (Consume("[[")) {
      Pattern += "{{\\[\\[}}";
    } else {
      Pattern += Text[0];
      Text = Text.drop_front();
    }
  }
  return Pattern;
}

void CheckWriter::add(StringRef Kind, StringRef Pattern) {
  std::string Check = Kind.str() + ':';
  if (keepsBlanks()) {
    Check += Pattern;
  } else {
    // Keep the columns of a table in line with each other.
    Check.resize(StringRef("-NEXT: ").size(), ' ');
    // Unanchored, "load" would also match "load2".
    Check +=
        Style.MatchFullLines ? Pattern.rtrim().str() : Pattern.str() + "{{$}}";
  }
  Checks.push_back(std::move(Check));
}

/// Pins \p Line somewhere after the last.
void CheckWriter::addLine(StringRef Line) {
  if (!Line.trim().empty())
    add("", escape(Line));
}

void CheckWriter::pinExactly(Lines Output) {
  for (StringRef Line : Output) {
    if (Checks.empty())
      addLine(Line);
    else if (Line.empty())
      Checks.push_back("-EMPTY:");
    else
      add("-NEXT", Line.trim().empty() ? "{{^[[:blank:]]+}}" : escape(Line));
  }
  Checks.push_back(keepsBlanks() ? "-NOT:{{.}}" : "-NOT:  {{.}}");
}

/// Returns a pattern that pins only the counts and the name of \p Row.
std::string CheckWriter::maskRow(const importer::OwnRow &Row) const {
  std::string Pattern = Anything + Row.Counts.str();
  if (!Row.Counts.empty() && Row.Counts.end() != Row.Rest.begin())
    Pattern += Anything;
  return Pattern + escape(Row.Rest);
}

/// Pins the lines that follow the banner of a table of phases.
void CheckWriter::pinTable(Lines Section) {
  importer::OwnColumns Columns;
  Section = Section.drop_until(
      [&](StringRef Line) { return Columns.readHeading(Line); });
  if (Section.empty())
    return;
  addLine(Section[0]);

  std::vector<std::string> Rows;
  std::string Total;
  bool IsInterrupted = false;
  for (StringRef Line : Section.drop_front()) {
    // Times are masked, so their unit does not matter.
    std::optional<importer::OwnRow> Row =
        Columns.parseRow(Line, /*NsPerUnit=*/1);
    if (Row && Row->isTotal()) {
      Total = maskRow(*Row);
      break;
    }
    if (Row)
      Rows.push_back(maskRow(*Row));
    else
      IsInterrupted = true;
  }

  // Rows in the order of their times come in no fixed order. One too many
  // still shows, in the total's count.
  if (!Style.SortedByName)
    llvm::sort(Rows, [](StringRef A, StringRef B) {
      return std::pair(A.rsplit("  ").second, A) <
             std::pair(B.rsplit("  ").second, B);
    });
  const char *InOrder = Style.SortedByName && !IsInterrupted ? "-NEXT" : "";
  for (const std::string &Row : Rows)
    add(Style.SortedByName ? InOrder : "-DAG", Row);
  if (!Total.empty())
    add(InOrder, Total);

  // Of the notes, only these depend on the program alone.
  for (StringRef Line : Section)
    if (StringRef Label = importer::splitNote(Line).first;
        Label == OpenLabel || Label == MisuseLabel)
      addLine(Line);
}

bool CheckWriter::pinMasked(Lines Output) {
  auto IsRule = importer::isRule;
  bool Found = false;
  // A banner is a title between two rules.
  while ((Output = Output.drop_until(IsRule)).size() >= 3) {
    StringRef Middle = Output[1], Title = importer::titleInBanner(Middle);
    Output = Output.drop_front(3);
    Lines Section = Output.take_until(IsRule);
    if (Title == PhaseTableTitle || Title == PhaseTreeTitle) {
      Found = true;
      addLine(Middle);
      pinTable(Section);
    } else if (Title == StatisticsTitle && !Section.empty()) {
      addLine(Middle);
      for (StringRef Line : Section.drop_front().take_until(
               [](StringRef Line) { return Line.empty(); }))
        addLine(Line);
    }
  }
  return Found;
}

static SmallVector<StringRef, 0> splitLines(StringRef Text) {
  SmallVector<StringRef, 0> Result;
  Text.rtrim('\n').split(Result, '\n');
  for (StringRef &Line : Result)
    Line.consume_back("\r");
  return Result;
}

Error tool::makeChecks(FileCheckCall &Call) {
  StringRef Output = Call.Inputs[0], Again = Call.Inputs[1];
  if (Output.trim().empty())
    return makeError("FileCheck gets no input; reports go to standard error, "
                     "so it may need 2>&1");
  if (Output.contains('\0'))
    return makeError("FileCheck's input is not text");

  FileCheckCall Second = Call;
  CheckWriter First(Call);
  SmallVector<StringRef, 0> OutputLines = splitLines(Output);
  // Short times round to the same figure, and do so only on this machine.
  if (Output == Again && none_of(OutputLines, [](StringRef Line) {
        StringRef Label = importer::splitNote(Line).first;
        return Label == MachineLabel || Label == OverheadLabel;
      })) {
    First.pinExactly(OutputLines);
    return Error::success();
  }

  if (!First.pinMasked(OutputLines))
    return makeError("the output changes from run to run, and only the table "
                     "and tree formats can be masked; use "
                     "-time-phases-clock=step");
  CheckWriter(Second).pinMasked(splitLines(Again));
  if (Call.Checks != Second.Checks)
    return makeError("the phases or their counts change from run to run");
  return Error::success();
}
