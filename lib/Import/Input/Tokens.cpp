//===- Tokens.cpp - Pieces of text that many formats share ----------------===//

#include "Import/Input/Tokens.h"
#include "Profile/TableWords.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

StringRef importer::takeLineFrom(StringRef &Text) {
  StringRef Line;
  while (Line.empty() && !Text.empty()) {
    size_t End = std::min(Text.find('\n'), Text.size() - 1) + 1;
    Line = Text.take_front(End).rtrim();
    Text = Text.drop_front(End);
  }
  return Line;
}

bool importer::consumeWord(StringRef &Text, StringRef Word) {
  StringRef Rest = skipBlanks(Text);
  if (!Rest.consume_front(Word))
    return false;
  Text = Rest;
  return true;
}

std::optional<int64_t> importer::consumeDecimal(StringRef &Text,
                                                int64_t Scale) {
  StringRef Rest = skipBlanks(Text);
  bool Negative = Rest.consume_front("-");
  uint64_t Whole;
  if (Rest.consumeInteger(10, Whole) || Whole >= uint64_t(NumberLimit / Scale))
    return std::nullopt;
  int64_t Value = int64_t(Whole) * Scale;
  if (Rest.size() > 1 && (Rest[0] == '.' || Rest[0] == ',') &&
      isDigit(Rest[1])) {
    for (Rest = Rest.drop_front(); !Rest.empty() && isDigit(Rest[0]);
         Rest = Rest.drop_front()) {
      Scale /= 10;
      Value += (Rest[0] - '0') * Scale;
    }
  }
  Text = Rest;
  return Negative ? -Value : Value;
}

std::optional<uint64_t> importer::consumeSeconds(StringRef &Text,
                                                 unsigned NumDecimals) {
  StringRef Rest = Text;
  std::optional<int64_t> Ns = consumeDecimal(Rest, NsPerSecond);
  StringRef Number = Text.drop_back(Rest.size());
  size_t Point = Number.find_first_of(".,");
  if (Point == StringRef::npos || Number.size() - Point - 1 != NumDecimals)
    return std::nullopt;
  Text = Rest;
  return std::max<int64_t>(Ns.value_or(0), 0);
}

std::optional<int64_t> importer::consumeShare(StringRef &Text) {
  StringRef Rest = Text;
  if (!consumeWord(Rest, "("))
    return std::nullopt;
  // A table of zeros divides by its total.
  std::optional<int64_t> Share = 0;
  if (!consumeWord(Rest, "nan") && !consumeWord(Rest, "-nan") &&
      !consumeWord(Rest, "inf"))
    Share = consumeDecimal(Rest, 10);
  if (!Share || !consumeWord(Rest, "%)"))
    return std::nullopt;
  Text = Rest;
  return Share;
}

std::optional<TimeAndShare> importer::consumeCell(StringRef &Text,
                                                  int64_t NsPerUnit) {
  StringRef Rest = Text;
  std::optional<int64_t> Ns = consumeDecimal(Rest, NsPerUnit);
  std::optional<int64_t> Share = consumeShare(Rest);
  if (!Ns || !Share)
    return std::nullopt;
  Text = Rest;
  return TimeAndShare{*Ns, *Share};
}

// It takes more than consumeCell() does, so as to find a cell that is torn.
size_t importer::findCell(StringRef Text) {
  for (size_t End = 0; (End = Text.find("%)", End)) != StringRef::npos; ++End) {
    StringRef Plain = Text.take_front(End).rtrim("0123456789., ");
    StringRef Before = Plain.rtrim("-nafi ");
    const bool IsPlain = Before.size() == Plain.size();
    if (!Before.consume_back(" (") || Before.empty() || !isDigit(Before.back()))
      continue;
    // A share that is negative or no number follows only a time.
    const size_t Start = Before.rtrim("0123456789.,-").size();
    if (IsPlain || Before.find_first_of(".,", Start) != StringRef::npos)
      return Start;
  }
  return StringRef::npos;
}

unsigned importer::countCells(StringRef Text) {
  unsigned Count = 0;
  while (consumeSeconds(Text, /*NumDecimals=*/4) && consumeShare(Text))
    ++Count;
  return Count;
}

size_t importer::findRule(StringRef Line) {
  return std::min(Line.find("===---"), Line.find("===\xE2\x80"));
}

bool importer::isRule(StringRef Line) {
  return findRule(Line) == indentOf(Line) || endsWith(Line, "---===");
}

bool importer::isColumnHeading(StringRef Line) {
  StringRef Words = Line.rtrim(Dashes);
  return Words.size() != Line.size() && endsWith(Words.rtrim(), "Name") &&
         Line.contains("Wall Time");
}

bool importer::isElision(StringRef Line, bool IsAmongRows) {
  static constexpr StringLiteral Signs[] = {
      "cut", "elided", "etc", "more", "omitted", "snip", "snipped", "trimmed"};
  static constexpr StringLiteral Fillers[] = {
      "and",   "entries", "here", "lines", "many", "of",     "on",
      "other", "passes",  "rest", "rows",  "so",   "tables", "the"};
  StringRef Text = Line.ltrim(" \t[(<{/*#-").rtrim(" \t])>}/*-");
  // LLVM puts dots around its titles.
  if (Text.contains(" report ") || containsCell(Text))
    return false;
  bool HasDots = IsAmongRows && (Text == "." || Text == ".." || Text == ":");
  for (StringRef Dots : {"...", ". .", "\xE2\x80\xA6", "\xE2\x8B\xAE"})
    HasDots |= Text.consume_front(Dots);

  unsigned NumSigns = 0, NumOthers = 0;
  for (StringRef Word; !Text.empty();) {
    std::tie(Word, Text) = getToken(Text, " \t()[],");
    std::string Lower = Word.rtrim(".").lower();
    if (is_contained(Signs, Lower))
      ++NumSigns;
    else if (any_of(Lower, isAlpha) && !is_contained(Fillers, Lower))
      ++NumOthers;
  }
  if (!NumOthers)
    return HasDots || NumSigns;
  // A program's progress looks like "... done".
  bool IsAside = StringRef("[(<").contains(skipBlanks(Line).front()) &&
                 StringRef("])>").contains(Line.rtrim().back());
  return (NumSigns && (HasDots || IsAside)) ||
         (IsAmongRows && HasDots && (NumOthers > 1 || IsAside));
}

bool importer::containsTablePart(StringRef Text) {
  return containsCell(Text) || Text.contains("---") ||
         Text.contains(phasetime::detail::TotalCaption) ||
         Text.contains("Time variable");
}

StringRef importer::dropInstanceNumber(StringRef Name) {
  StringRef Stem = Name.rtrim("0123456789");
  return Stem.size() != Name.size() && Stem.consume_back(" #") ? Stem : Name;
}

size_t importer::widthOfBlanks(StringRef Line, StringRef Rest) {
  constexpr size_t TabStop = 8;
  auto ColumnOf = [&](StringRef Tail) {
    size_t Column = 0;
    for (char C : Line.take_front(Tail.begin() - Line.begin()))
      Column += C == '\t' ? TabStop - Column % TabStop : 1;
    return Column;
  };
  return ColumnOf(skipBlanks(Rest)) - ColumnOf(Rest);
}
