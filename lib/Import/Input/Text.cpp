//===- Text.cpp - Pieces of text that many formats share ------------------===//

#include "Import/Input/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

/// Two numbers below this can be added or subtracted freely.
static constexpr int64_t NumberLimit = int64_t(1) << 62;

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
  if (Rest.consume_front(".")) {
    for (; !Rest.empty() && isDigit(Rest[0]); Rest = Rest.drop_front()) {
      Scale /= 10;
      Value += (Rest[0] - '0') * Scale;
    }
  }
  Text = Rest;
  return Negative ? -Value : Value;
}

std::optional<Cell> importer::consumeCell(StringRef &Text, int64_t NsPerUnit) {
  StringRef Rest = Text;
  std::optional<int64_t> Ns = consumeDecimal(Rest, NsPerUnit);
  if (!Ns || !consumeWord(Rest, "("))
    return std::nullopt;
  std::optional<int64_t> Share = consumeDecimal(Rest, 10);
  if (!Share || !consumeWord(Rest, "%)"))
    return std::nullopt;
  Text = Rest;
  return Cell{*Ns, *Share};
}

bool importer::containsCell(StringRef Text) {
  for (size_t End; (End = Text.find("%)")) != StringRef::npos;
       Text = Text.drop_front(End + 2)) {
    StringRef Before = Text.take_front(End).rtrim("0123456789. ");
    if (Before.consume_back(" (") && !Before.empty() && isDigit(Before.back()))
      return true;
  }
  return false;
}

bool importer::containsTablePart(StringRef Text) {
  return containsCell(Text) || Text.contains("---") ||
         Text.contains("Total Execution Time") ||
         Text.contains("Time variable");
}

StringRef importer::dropInstanceNumber(StringRef Name) {
  StringRef Stem = Name.rtrim("0123456789");
  return Stem.size() != Name.size() && Stem.consume_back(" #") ? Stem : Name;
}

std::optional<int64_t> importer::scaleAndRound(double Value, int64_t Scale) {
  Value *= double(Scale);
  if (!(std::fabs(Value) < double(NumberLimit)))
    return std::nullopt;
  return std::llround(Value);
}
