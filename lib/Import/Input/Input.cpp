//===- Input.cpp - One file, as its readers see it ------------------------===//

#include "Import/Input/Input.h"
#include "Import/Input/Errors.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

static StringRef takeLineFrom(StringRef &Text) {
  StringRef Line;
  while (Line.empty() && !Text.empty()) {
    size_t End = std::min(Text.find('\n'), Text.size() - 1) + 1;
    Line = Text.take_front(End).rtrim();
    Text = Text.drop_front(End);
  }
  return Line;
}

StringRef Input::takeLine() { return takeLineFrom(Rest); }

StringRef Input::peekLine() const {
  StringRef Copy = Rest;
  return takeLineFrom(Copy);
}

std::string Input::place(const char *Position) const {
  StringRef Before = Text.take_front(Position - Text.begin());
  size_t Column = Before.size() - Before.rfind('\n');
  return (Name + ":" + Twine(Before.count('\n') + 1) + ":" + Twine(Column))
      .str();
}

Error Input::error(const char *Position, const Twine &Cause) const {
  return errorAt(place(Position), Cause);
}

Error Input::truncated(const Twine &What) const {
  return error(Text.rtrim().end(), "truncated: the file ends inside " + What +
                                       "; was its writer stopped early?");
}

void Input::noteGarbled(StringRef FirstLine, uint64_t NumRows) {
  if (!Garbled.Count)
    Garbled.First = FirstLine.begin();
  Garbled.Count += NumRows;
}

void Input::noteInterruption(StringRef Line) {
  if (!Interruptions.Count++)
    Interruptions.First = Line.begin();
}

void Input::addReport(Profile P) {
  phasetime::detail::canonicalize(P);
  Reports.add(std::move(P));
}

Profile Input::finish() && {
  const char *Remedy = "; keep the output of parallel jobs apart (make "
                       "--output-sync, or ninja), or build with -j1";
  if (Garbled.Count)
    Warn(place(Garbled.First) + ": left out " + Twine(Garbled.Count) +
         (Garbled.Count == 1 ? " garbled row" : " garbled rows, from here on") +
         ", so some figures are too low" + Remedy);
  else if (Interruptions.Count)
    Warn(place(Interruptions.First) + ": other output interrupts a table in " +
         Twine(Interruptions.Count) +
         (Interruptions.Count == 1 ? " place" : " places") +
         ", so rows may be garbled" + Remedy);
  return std::move(Reports).finish();
}
