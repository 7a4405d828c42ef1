//===- JSONParser.cpp - simdjson, with errors that give a place -----------===//

#include "Import/JSON/JSON.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

/// A part of this size and its parsed form stay in the processor's cache.
static constexpr size_t PartBytes = 64 << 10;

/// LLVM and MLIR print numbers in their host's locale. A member's value cannot
/// be followed by a comma and a digit, so that comma is a decimal one. Makes
/// each a point, and returns whether there were any.
static bool replaceDecimalCommas(std::string &Text) {
  bool Replaced = false;
  for (size_t I = 0; I < Text.size(); ++I) {
    if (Text[I] == '"') {
      I = measureJSON(StringRef(Text).substr(I)).End - Text.data() - 1;
    } else if (Text[I] == ':') {
      size_t End = Text.find_first_not_of(" -0123456789", I + 1);
      if (End != std::string::npos && Text[End] == ',' &&
          isDigit(Text[End - 1]) && isDigit(Text[End + 1])) {
        Text[End] = '.';
        Replaced = true;
      }
    }
  }
  return Replaced;
}

simdjson::error_code JSONParser::parse(StringRef Text, bool AsElements) {
  Buffer.clear();
  Buffer.reserve(Text.size() + 2 + simdjson::SIMDJSON_PADDING);
  Buffer.append(AsElements, '[');
  Buffer.append(Text.data(), Text.size());
  Buffer.append(AsElements, ']');
  if (Parser.capacity() < Buffer.size())
    if (auto Code = Parser.allocate(Buffer.size(), MaxJSONDepth + 1))
      return Code;
  simdjson::error_code Code = Parser.parse(Buffer).get(Root);
  if (Code && replaceDecimalCommas(Buffer))
    Code = Parser.parse(Buffer).get(Root);
  return Code;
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

Expected<JSONValue> JSONParser::parseOutline(const char *Begin, Input &In,
                                             MemberPlaces &LongArrays) {
  std::string Outline;
  const char *Copied = Begin;
  JSONKey Last = {"", In.from(Begin), Begin};
  auto EndMember = [&](const char *Next) {
    StringRef Value = Last.Value.take_front(Next - Last.Value.begin());
    if (Value.size() > PartBytes && Value[0] == '[' &&
        LongArrays.try_emplace(Last.Name, Value.begin()).second)
      Outline.append(std::exchange(Copied, Value.begin() + Value.rfind(']')),
                     Value.begin() + 1);
  };
  const char *End = findJSONKey(In.from(Begin), [&](const JSONKey &Key) {
    EndMember(Key.Name.begin());
    Last = Key;
    return false;
  });
  if (startsWith(In.from(End), "}")) {
    EndMember(End);
    In.moveTo(End + 1);
    if (!parse(Outline.append(Copied, End + 1), false))
      return Root;
  }
  // Only the whole text tells where a fault is.
  LongArrays.clear();
  return parseDocument(Begin, In);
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

/// Finds a part by measuring its elements, one by one. A comma, a bracket or
/// the end of the text follows it.
static Expected<StringRef> measurePart(StringRef Text, const Input &In) {
  StringRef Rest = Text.ltrim();
  auto Part = [&] { return Text.drop_back(Rest.size()); };
  for (StringRef Next = Rest;
       !Next.empty() && Next[0] != ']' && Part().size() < PartBytes;) {
    JSONExtent Element = measureJSON(Next);
    if (Error E = checkExtent(Element, In))
      return E;
    Next = Rest = In.from(Element.End).ltrim();
    if (Next.consume_front(","))
      Next = Next.ltrim();
  }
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
    if (In.from(Separator).empty())
      return Separator;
    if (*Separator == ']')
      return Separator + 1;
    if (*Separator != ',')
      return In.error(Separator, "invalid JSON: expected , or ]");
  }
}

std::optional<int64_t> importer::scaleDecimal(JSONValue Value, int64_t Scale) {
  double Real;
  if (std::string_view Quoted; !Value.get(Quoted)) {
    StringRef Text = Quoted;
    std::optional<int64_t> Scaled = consumeDecimal(Text, Scale);
    // A comma might separate thousands.
    if (Text.empty() && !StringRef(Quoted).contains(','))
      return Scaled;
    if (StringRef(Quoted).getAsDouble(Real))
      return std::nullopt;
  } else if (Value.get(Real)) {
    return std::nullopt;
  }
  Real *= double(Scale);
  if (!(std::fabs(Real) < double(NumberLimit)))
    return std::nullopt;
  return std::llround(Real);
}

std::optional<int64_t>
importer::toScaled(simdjson::simdjson_result<JSONValue> Member, int64_t Scale) {
  JSONValue Value;
  return Member.get(Value) ? std::nullopt : toScaled(Value, Scale);
}

Figure importer::amountOf(simdjson::simdjson_result<JSONValue> Member,
                          int64_t Scale) {
  std::optional<int64_t> Amount = toScaled(Member, Scale);
  return Amount && *Amount >= 0 ? Figure(*Amount) : std::nullopt;
}
