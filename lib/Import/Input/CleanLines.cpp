//===- CleanLines.cpp - Undoing what terminals and web pages add ----------===//

#include "Import/Input/Decode.h"
#include "Import/Input/Text.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

/// Takes a space such as a web page has: no-break, en, em, figure or narrow.
static bool consumeWideSpace(StringRef &Text) {
  for (StringRef Space : {"\xC2\xA0", "\xE2\x80\x82", "\xE2\x80\x83",
                          "\xE2\x80\x87", "\xE2\x80\xAF"})
    if (Text.consume_front(Space))
      return true;
  return false;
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

/// Returns \p Line, which has no line ending, cleaned; perhaps in \p Scratch.
/// Any change makes it shorter.
static StringRef cleanLine(StringRef Line, std::string &Scratch) {
  // Joining files leaves marks in the middle.
  Line.consume_front("\xEF\xBB\xBF");
  if (!Line.contains('\033') && !Line.contains('\xC2') &&
      !Line.contains('\xE2'))
    return Line;
  Scratch.clear();
  // Within a JSON string, any space is data.
  for (bool InString = false; !Line.empty();) {
    if (Line.consume_front("\033")) {
      Line = dropEscapeSequence(Line);
    } else if (!InString && consumeWideSpace(Line)) {
      Scratch += ' ';
    } else {
      InString ^= Line.front() == '"';
      StringRef Taken = Line.take_front(
          startsWith(Line, "\\\"") || startsWith(Line, "\\\\") ? 2 : 1);
      Scratch += Taken;
      Line = Line.drop_front(Taken.size());
    }
  }
  return Scratch;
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
