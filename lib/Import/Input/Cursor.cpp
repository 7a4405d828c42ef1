//===- Cursor.cpp - A position in the text of a file ----------------------===//

#include "Import/Input/Cursor.h"
#include "Import/Input/Tokens.h"

using namespace llvm;
using namespace phasetime::importer;

void Cursor::setText(StringRef NewText, uint64_t FirstIndex,
                     ArrayRef<uint32_t> Moved) {
  Text = Rest = NewText;
  LatestLine = Text.take_front(0);
  Counted = Text.begin();
  CountedLine = FirstIndex;
  Origins = Moved;
}

StringRef Cursor::takeLine() {
  StringRef Line = takeLineFrom(Rest);
  if (!Line.empty())
    LatestLine = Line;
  return Line;
}

StringRef Cursor::peekLine() const {
  StringRef Copy = Rest;
  return takeLineFrom(Copy);
}

uint64_t Cursor::countLinesTo(const char *Position) const {
  if (Position < Counted)
    CountedLine -= std::count(Position, Counted, '\n');
  else
    CountedLine += std::count(Counted, Position, '\n');
  Counted = Position;
  return CountedLine;
}

uint64_t Cursor::lineOf(const char *Position) const {
  uint64_t Kept = countLinesTo(Position);
  if (Kept < Origins.size())
    Kept = Origins[Kept];
  uint64_t Line = Kept;
  for (auto [Next, Count] : NumDropped)
    Line += Next <= Kept ? Count : 0;
  return Line;
}

std::string Cursor::place(const char *Position) const {
  StringRef Before = before(Position);
  size_t Column = Before.size() - Before.rfind('\n');
  return (Name + ":" + Twine(lineOf(Position) + 1) + ":" + Twine(Column)).str();
}

Error Cursor::error(const char *Position, const Twine &Cause) const {
  return errorAt(place(Position), Cause);
}

Error Cursor::truncated(const Twine &What, const char *Hint) const {
  return errorAt<CutOff>(place(Text.rtrim().end()),
                         "truncated: the file ends inside " + What + "; " +
                             Hint);
}
