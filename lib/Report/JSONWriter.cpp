//===- JSONWriter.cpp - JSON, streamed ------------------------------------===//

#include "Report/JSONWriter.h"

#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

JSONWriter &JSONWriter::key(std::string_view Key) {
  // Most of a profile is keys that follow a comma, so that case is one write.
  if (Current != Lines && !IsEmpty)
    OS << ", \"";
  else
    separate() << '"';
  OS << Key << "\": ";
  AfterKey = true;
  return *this;
}

void JSONWriter::string(std::string_view Text) {
  writeJSONString(separate(), Text);
}

void JSONWriter::number(const NumberText &Value) { separate() << Value; }

void JSONWriter::number(uint64_t Value) { separate() << Value; }

void JSONWriter::boolean(bool Value) {
  separate() << (Value ? "true" : "false");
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

TextStream &JSONWriter::separate() {
  if (std::exchange(AfterKey, false))
    return OS;
  if (!std::exchange(IsEmpty, false))
    OS << (Current == Lines ? "," : ", ");
  return Current == Lines ? (OS << '\n').indent(Indent) : OS;
}

JSONWriter::Style JSONWriter::open(char Bracket, Style Inner) {
  separate() << Bracket;
  Indent += Inner == Lines;
  IsEmpty = true;
  return std::exchange(Current, Inner);
}

void JSONWriter::close(char Bracket, Style Outer) {
  Indent -= Current == Lines;
  if (Current == Lines && !IsEmpty)
    (OS << '\n').indent(Indent);
  OS << Bracket;
  Current = Outer;
  IsEmpty = false;
}
