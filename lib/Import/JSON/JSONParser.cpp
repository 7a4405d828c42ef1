//===- JSONParser.cpp - simdjson, with errors that give a place -----------===//

#include "Import/JSON/JSONParser.h"
#include "Import/Input/Limits.h"
#include "Import/Input/Text.h"
#include "Import/JSON/JSONOutline.h"

#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

/// A part of this size and its parsed form stay in the processor's cache.
static constexpr size_t PartBytes = 64 << 10;

simdjson::error_code JSONParser::parse(StringRef Text, bool AsElements) {
  Buffer.clear();
  Buffer.reserve(Text.size() + 2 + simdjson::SIMDJSON_PADDING);
  Buffer.append(AsElements, '[');
  Buffer.append(Text.data(), Text.size());
  Buffer.append(AsElements, ']');
  if (Parser.capacity() < Buffer.size())
    if (auto Code = Parser.allocate(Buffer.size(), MaxJSONDepth + 1))
      return Code;
  return Parser.parse(Buffer).get(Root);
}

/// simdjson gives no position. LLVM's parser does, but is too slow and hungry
/// for a large text. \p Begin is where Buffer's first character stands.
Error JSONParser::explain(simdjson::error_code Code, const char *Begin,
                          const Input &In) const {
  constexpr size_t MaxBytesToSearch = 2 << 20;
  size_t Offset = 0;
  if (Buffer.size() <= MaxBytesToSearch) {
    std::string Message = toString(json::parse(Buffer).takeError());
    StringRef Rest = StringRef(Message).split("byte=").second;
    if (!Rest.consumeInteger(10, Offset) && Rest.consume_front("]: "))
      return In.error(Begin + std::min(Offset, Buffer.size() - 1),
                      "invalid JSON: " + Rest);
  }
  return In.error(Begin, Twine("invalid JSON from here on: ") +
                             simdjson::error_message(Code));
}

std::optional<JSONValue> JSONParser::tryParse(StringRef Text) {
  if (parse(Text, false))
    return std::nullopt;
  return Root;
}

Expected<JSONValue> JSONParser::parseDocument(const char *Begin, Input &In) {
  JSONExtent Extent = measureJSON(In.from(Begin));
  if (Error E = checkExtent(Extent, In))
    return E;
  if (auto Code = parse(StringRef(Begin, Extent.End - Begin), false))
    return explain(Code, Begin, In);
  In.moveTo(Extent.End);
  return Root;
}

/// Guesses at a part: the text up to a comma between two objects.
static StringRef guessPart(StringRef Text) {
  StringRef Window = Text.take_front(PartBytes);
  while (!Window.empty()) {
    Window = Window.take_front(Window.rfind('{') + 1);
    if (!Window.consume_back("{"))
      break;
    StringRef Part = Window.rtrim();
    if (Part.consume_back(",") && endsWith(Part.rtrim(), "}"))
      return Part;
  }
  return {};
}

/// Finds a part by measuring its elements, one by one.
static Expected<StringRef> measurePart(StringRef Text, const Input &In) {
  StringRef Rest = Text.ltrim();
  auto Part = [&] { return Text.drop_back(Rest.size()); };
  while (!startsWith(Rest, "]") && Part().size() < PartBytes) {
    JSONExtent Element = measureJSON(Rest);
    if (Error E = checkExtent(Element, In))
      return E;
    Rest = In.from(Element.End).ltrim();
  }
  if (Rest.empty())
    return In.truncated("a JSON document");
  return Part();
}

Expected<const char *>
JSONParser::forEachElement(const char *Begin, const Input &In,
                           function_ref<Error(JSONValue)> Visit) {
  for (const char *Separator = Begin;;) {
    // A guess that cuts a string or an element in two cannot parse.
    StringRef Text = In.from(Separator + 1);
    StringRef Part = guessPart(Text);
    if (Part.empty() || parse(Part, true)) {
      if (Error E = measurePart(Text, In).moveInto(Part))
        return E;
      if (auto Code = parse(Part, true))
        return explain(Code, Separator, In);
    }
    JSONArray Elements = Root.get_array().value_unsafe();
    for (JSONValue Element : Elements)
      if (Error E = Visit(Element))
        return E;

    Separator = Part.end();
    if (*Separator == ']')
      return Separator + 1;
    if (*Separator != ',')
      return In.error(Separator, "invalid JSON: expected , or ]");
  }
}

std::optional<int64_t> importer::toNanoseconds(JSONValue Value,
                                               int64_t NsPerUnit) {
  double Real;
  if (Value.get(Real))
    return std::nullopt;
  std::optional<int64_t> Ns = scaleAndRound(Real, NsPerUnit);
  // A double cannot hold the nanoseconds since 1970.
  if (int64_t Whole; Ns && !Value.get(Whole))
    return Whole * NsPerUnit;
  return Ns;
}
