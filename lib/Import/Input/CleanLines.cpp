//===- CleanLines.cpp - Undoing what terminals and CI add -----------------===//

#include "Import/Input/Decode.h"
#include "Import/Input/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

static constexpr StringLiteral NoBreakSpace = "\xC2\xA0";

/// Takes a match of \p Shape off the front of \p Text. In a shape, 9 is a run
/// of digits, A a letter, _ any number of spaces, and all else itself.
static bool consumeShape(StringRef &Text, StringRef Shape) {
  StringRef Rest = Text;
  for (char C : Shape) {
    size_t Size = 0;
    if (C == '9')
      Size = Rest.take_while(isDigit).size();
    else if (C == '_')
      Size = indentOf(Rest);
    else if (!Rest.empty())
      Size = C == 'A' ? isAlpha(Rest[0]) : Rest[0] == C;
    if (!Size && C != '_')
      return false;
    Rest = Rest.drop_front(Size);
  }
  Text = Rest;
  return true;
}

static bool consumeAnyShape(StringRef &Text,
                            std::initializer_list<StringRef> Shapes) {
  return any_of(Shapes, [&](StringRef S) { return consumeShape(Text, S); });
}

/// Takes a time of day, with any date, fraction and zone.
static bool consumeTime(StringRef &Text) {
  consumeAnyShape(Text, {"9-9-9T", "9-9-9 ", "9/9/9 ", "AAA _9 "});
  if (!consumeShape(Text, "9:9:9"))
    return false;
  consumeAnyShape(Text, {".9", ",9"});
  consumeAnyShape(Text, {"Z", "+9:9", "-9:9", "+9", "-9", " UTC"});
  return true;
}

/// `gh run view --log` puts the job and the step before each timestamp.
static StringRef dropJobAndStep(StringRef Line) {
  constexpr size_t MaxLength = 512;
  StringRef Rest = Line;
  for (int Field = 0; Field != 2; ++Field) {
    size_t Tab = Rest.take_front(MaxLength).find('\t');
    if (Tab == StringRef::npos)
      return Line;
    Rest = Rest.drop_front(Tab + 1);
  }
  StringRef Stamp = Rest;
  return consumeShape(Stamp, "9-9-9T9:9:9.9Z") ? Rest : Line;
}

/// Returns \p Line without its timestamp and the one space that follows.
static StringRef dropTimestamp(StringRef Line) {
  StringRef Rest = skipBlanks(dropJobAndStep(Line));
  // The prefixes of `docker build` and of the kernel's log.
  if (!consumeAnyShape(Rest, {"#9 9.9", "[_9.9]"})) {
    bool InBrackets = Rest.consume_front("[");
    if (!consumeTime(Rest) || (InBrackets && !Rest.consume_front("]")))
      return Line;
    // GitLab adds the number of the stream, and TeamCity a level and a step.
    if (consumeAnyShape(Rest, {" 9O", " 9E", "_:", "A:"}))
      consumeShape(Rest, "\t_[Step 9/9]");
  }
  if (Rest.empty() || Rest.consume_front(" ") || Rest.consume_front("\t"))
    return Rest;
  return Line;
}

/// Returns what follows an escape sequence (ECMA-48), given what follows ESC.
static StringRef dropEscapeSequence(StringRef Text) {
  auto DropUpTo = [&](char Last) {
    return Text.drop_while([&](char C) { return C >= ' ' && C <= Last; });
  };
  if (Text.consume_front("["))
    return DropUpTo('?').substr(1);
  if (!Text.consume_front("]") && !Text.consume_front("_"))
    return DropUpTo('/').substr(1);
  // A link or a CI marker ends in BEL, or in another escape sequence.
  Text = Text.substr(Text.find_first_of("\a\033"));
  Text.consume_front("\a");
  return Text;
}

/// Text copied from a web page has no-break spaces. In JSON they are data.
static bool hasPastedSpaces(StringRef Line) {
  return !Line.contains('"') && Line.contains(NoBreakSpace);
}

/// Returns \p Line, which has no line ending, cleaned; perhaps in \p Scratch.
/// Any change makes it shorter.
static StringRef cleanLine(StringRef Line, std::string &Scratch) {
  // Joining files leaves marks in the middle.
  Line.consume_front("\xEF\xBB\xBF");
  bool IsPasted = hasPastedSpaces(Line);
  if (!IsPasted && !Line.contains('\033'))
    return dropTimestamp(Line);
  Scratch.clear();
  while (!Line.empty()) {
    if (Line.consume_front("\033")) {
      Line = dropEscapeSequence(Line);
    } else if (IsPasted && Line.consume_front(NoBreakSpace)) {
      Scratch += ' ';
    } else {
      Scratch += Line.front();
      Line = Line.drop_front();
    }
  }
  return dropTimestamp(Scratch);
}

StringRef importer::cleanLines(StringRef Text, std::string &Storage) {
  std::string Clean, Scratch;
  // All before this has been cleaned into Clean; all from here is unchanged.
  const char *Unchanged = Text.begin();
  for (StringRef Rest = Text, Line; !Rest.empty();) {
    std::tie(Line, Rest) = Rest.split('\n');
    if (!Line.contains('\r') && cleanLine(Line, Scratch).size() == Line.size())
      continue;
    Clean.reserve(Text.size());
    Clean.append(Unchanged, Line.begin());
    Unchanged = Line.end();
    // A lone CR starts a line afresh, as in a progress display.
    for (StringRef Parts = Line.rtrim('\r'), Part; !Parts.empty();) {
      std::tie(Part, Parts) = Parts.split('\r');
      Clean += cleanLine(Part, Scratch);
      if (!Parts.empty())
        Clean += '\n';
    }
  }
  if (Unchanged == Text.begin())
    return Text;
  Clean.append(Unchanged, Text.end());
  Storage = std::move(Clean);
  return Storage;
}
