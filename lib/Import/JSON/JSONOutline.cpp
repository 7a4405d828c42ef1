//===- JSONOutline.cpp - Where JSON begins and ends -----------------------===//

#include "Import/JSON/JSON.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

/// Returns whether \p C can be part of a number, true, false or null.
static bool isScalarPart(char C) {
  return (C >= '0' && C <= '9') || StringRef(".-+Eaeflnrstu").contains(C);
}

/// Measures a string, from just after its opening quote.
static JSONExtent measureString(const char *P, const char *End) {
  for (; P != End; ++P) {
    if (*P == '"')
      return {JSONExtent::Whole, P + 1};
    if (*P == '\n' && P + 1 != End)
      return {JSONExtent::Foreign, P};
    if (*P == '\\' && P + 1 != End)
      ++P;
  }
  return {JSONExtent::Truncated, End};
}

JSONExtent importer::measureJSON(StringRef Text, unsigned Depth) {
  for (const char *P = Text.begin(), *End = Text.end(); P != End;) {
    switch (*P++) {
    case ' ':
    case '\t':
    case '\n':
    case ',':
    case ':':
      continue;
    case '[':
    case '{':
      if (++Depth > MaxJSONDepth)
        return {JSONExtent::TooDeep, P - 1};
      break;
    case ']':
    case '}':
      if (!Depth--)
        return {JSONExtent::Foreign, P - 1};
      break;
    case '"': {
      JSONExtent String = measureString(P, End);
      if (String.Kind != JSONExtent::Whole)
        return String;
      P = String.End;
      break;
    }
    default:
      if (!isScalarPart(P[-1]))
        return {JSONExtent::Foreign, P - 1};
      P = std::find_if_not(P, End, isScalarPart);
    }
    if (!Depth)
      return {JSONExtent::Whole, P};
  }
  return {JSONExtent::Truncated, Text.end()};
}

Error importer::checkExtent(JSONExtent Extent, const Input &In) {
  if (Extent.Kind == JSONExtent::Truncated)
    return In.truncated("a JSON document");
  if (Extent.Kind == JSONExtent::TooDeep)
    return In.error(Extent.End, "JSON nested deeper than the limit of " +
                                    Twine(MaxJSONDepth));
  if (Extent.Kind != JSONExtent::Foreign)
    return Error::success();
  StringRef Fault = In.from(Extent.End).take_front(16).split('\n').first;
  if (Fault.empty())
    return In.error(Extent.End, "invalid JSON: the line ends inside a string; "
                                "it was wrapped or cut");
  return In.error(Extent.End, "invalid JSON: unexpected '" + Fault + "'");
}

Error importer::skipToEnd(const char *Position, Input &In) {
  JSONExtent Rest = measureJSON(In.from(Position), /*Depth=*/1);
  In.moveTo(Rest.End);
  return checkExtent(Rest, In);
}

const char *importer::findJSONKey(StringRef Text,
                                  function_ref<bool(const JSONKey &)> Visit) {
  const char *Document = Text.begin();
  auto Consume = [&](StringRef Token) {
    Text = Text.ltrim();
    return Text.consume_front(Token);
  };
  auto MovePast = [&](JSONExtent Extent) {
    Text = Text.drop_front(Extent.End - Text.begin());
    return Extent.Kind == JSONExtent::Whole;
  };

  // To avoid a last comma, some writers put an empty object first.
  bool IsArray = Consume("[");
  if (IsArray && Consume("{}"))
    Consume(",");
  if (!Consume("{") && (IsArray || !Consume(",")))
    return Text.begin();
  while (Consume("\"")) {
    const char *Name = Text.begin();
    if (!MovePast(measureString(Name, Text.end())))
      break;
    JSONKey Key = {StringRef(Name, Text.begin() - 1 - Name), {}, Document};
    if (!Consume(":"))
      break;
    Key.Value = Text.ltrim();
    if (Visit(Key) || !MovePast(measureJSON(Text)) || !Consume(","))
      break;
  }
  return Text.begin();
}

StringRef importer::findMember(StringRef Text, StringRef Name) {
  StringRef Value;
  findJSONKey(Text, [&](const JSONKey &Key) {
    if (Key.Name == Name)
      Value =
          Key.Value.take_front(measureJSON(Key.Value).End - Key.Value.begin());
    return Key.Name == Name;
  });
  return Value;
}
