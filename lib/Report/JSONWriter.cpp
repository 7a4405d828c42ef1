//===- JSONWriter.cpp - JSON, streamed ------------------------------------===//

#include "Report/JSONWriter.h"

#include <charconv>
#include <cstring>
#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

void JSONWriter::flush() {
  OS << std::string_view(Buffer, std::exchange(Used, 0));
}

inline void JSONWriter::put(std::string_view Text) {
  if (Text.size() > sizeof(Buffer) - Used) {
    flush();
    OS << Text;
  } else if (!Text.empty()) {
    std::memcpy(Buffer + Used, Text.data(), Text.size());
    Used += Text.size();
  }
}

inline void JSONWriter::separate() {
  if (std::exchange(AfterKey, false))
    return;
  bool IsFirst = std::exchange(IsEmpty, false);
  if (Current == Lines)
    newLine(!IsFirst);
  else if (!IsFirst)
    put(", ");
}

void JSONWriter::newLine(bool AfterComma) {
  put(AfterComma ? ",\n" : "\n");
  for (unsigned I = 0; I != Indent; ++I)
    put(" ");
}

/// Writes a quote, \p Text and \p End, with one test for room in most cases.
inline void JSONWriter::putQuoted(std::string_view Text, std::string_view End) {
  char *Next = Buffer + Used;
  size_t Size = 1 + Text.size() + End.size();
  if (Size > sizeof(Buffer) - Used) {
    flush();
    OS << '"' << Text << End;
    return;
  }
  Used += Size;
  *Next++ = '"';
  End.copy(Next + Text.size(), End.size());
  Text.copy(Next, Text.size());
}

JSONWriter &JSONWriter::key(std::string_view Key) {
  separate();
  AfterKey = true;
  putQuoted(Key, "\": ");
  return *this;
}

/// Returns whether \p Text is printable ASCII with no quote or backslash. It
/// tests eight bytes at once, each for a carry or borrow into its top bit.
static bool needsNoEscapes(std::string_view Text) {
  constexpr uint64_t Ones = 0x0101010101010101, TopBits = Ones << 7;
  uint64_t Word = ' ' * Ones, Marks = 0;
  auto Test = [&] {
    Marks |= Word | (Word + Ones) | (Word - ' ' * Ones) |
             ((Word ^ '"' * Ones) - Ones) | ((Word ^ '\\' * Ones) - Ones);
  };
  if (Text.size() < sizeof(Word)) {
    for (unsigned char C : Text)
      Word = Word << 8 | C;
  } else {
    // The last word may overlap the one before.
    const char *Last = Text.data() + Text.size() - sizeof(Word);
    for (const char *Next = Text.data(); Next < Last; Next += sizeof(Word)) {
      std::memcpy(&Word, Next, sizeof(Word));
      Test();
    }
    std::memcpy(&Word, Last, sizeof(Word));
  }
  Test();
  return !(Marks & TopBits);
}

void JSONWriter::string(std::string_view Text) {
  separate();
  if (needsNoEscapes(Text)) {
    putQuoted(Text, "\"");
  } else {
    flush();
    writeJSONString(OS, Text);
  }
  endValue();
}

JSONWriter &JSONWriter::escapedKey(std::string_view Key) {
  string(Key);
  put(": ");
  AfterKey = true;
  return *this;
}

void JSONWriter::number(const NumberText &Value) {
  separate();
  put(Value);
  endValue();
}

void JSONWriter::number(uint64_t Value) {
  constexpr size_t MaxDigits = 20;
  separate();
  if (sizeof(Buffer) - Used < MaxDigits)
    flush();
  Used = std::to_chars(Buffer + Used, std::end(Buffer), Value).ptr - Buffer;
  endValue();
}

void JSONWriter::boolean(bool Value) {
  separate();
  put(Value ? "true" : "false");
  endValue();
}

void JSONWriter::optional(std::string_view Key, const Figure &Value) {
  if (Value)
    key(Key).number(*Value);
}

void JSONWriter::optional(std::string_view Key, std::string_view Text) {
  if (!Text.empty())
    key(Key).string(Text);
}

void JSONWriter::mark(std::string_view Key, bool IsSet) {
  if (IsSet)
    key(Key).boolean(true);
}

JSONWriter::Style JSONWriter::open(char Bracket, Style Inner) {
  separate();
  put({&Bracket, 1});
  ++Depth;
  Indent += Inner == Lines;
  IsEmpty = true;
  return std::exchange(Current, Inner);
}

void JSONWriter::close(char Bracket, Style Outer) {
  --Depth;
  Indent -= Current == Lines;
  if (Current == Lines && !IsEmpty)
    newLine(/*AfterComma=*/false);
  put({&Bracket, 1});
  Current = Outer;
  IsEmpty = false;
  endValue();
}
