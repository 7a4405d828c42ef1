//===- JSONWriter.cpp - JSON, streamed ------------------------------------===//

#include "Report/JSONWriter.h"

#include <array>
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

JSONWriter &JSONWriter::key(std::string_view Key) {
  separate();
  put("\"");
  put(Key);
  put("\": ");
  AfterKey = true;
  return *this;
}

static bool needsNoEscapes(std::string_view Text) {
  static constexpr auto IsSpecial = [] {
    std::array<bool, 256> Table = {};
    for (unsigned C = 0; C != Table.size(); ++C)
      Table[C] = C < ' ' || C > '~' || C == '"' || C == '\\';
    return Table;
  }();
  bool HasSpecial = false;
  for (unsigned char C : Text)
    HasSpecial |= IsSpecial[C];
  return !HasSpecial;
}

void JSONWriter::string(std::string_view Text) {
  separate();
  if (needsNoEscapes(Text)) {
    put("\"");
    put(Text);
    put("\"");
  } else {
    flush();
    writeJSONString(OS, Text);
  }
  endValue();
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
