//===- JSON.h - Finding and parsing JSON amid other text --------*- C++ -*-===//
//
// A parser wants one whole document, so brackets and quotes alone first tell
// where one ends, and what keys it has. simdjson then parses it.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_IMPORT_JSON_JSON_H
#define PHASETIME_LIB_IMPORT_JSON_JSON_H

#include "Import/Formats.h"
#include "Import/Input/Tokens.h"
#include "llvm/Support/MathExtras.h"

#include <simdjson.h>

namespace phasetime::importer {

using JSONValue = simdjson::dom::element;
using JSONArray = simdjson::dom::array;
using JSONObject = simdjson::dom::object;

struct JSONExtent {
  enum { Whole, Truncated, TooDeep, Foreign } Kind;
  /// Just past the value, or at the fault.
  const char *End;
};

/// Finds the end of the value that \p Text begins with. With \p Depth, finds
/// the end of that many arrays and objects, which are already open.
JSONExtent measureJSON(llvm::StringRef Text, unsigned Depth = 0);

/// Returns the error for a value that is not whole, or else success.
llvm::Error checkExtent(JSONExtent Extent, const Input &In);

/// Moves \p In past the document of which \p Position is at the top level.
llvm::Error skipToEnd(const char *Position, Input &In);

/// Calls \p Visit on the keys of the document that \p Text begins with, until
/// it returns true. \p Text may also begin at the comma before a key. Returns
/// how far it has looked.
const char *findJSONKey(llvm::StringRef Text,
                        llvm::function_ref<bool(const JSONKey &)> Visit);

/// Returns the text of the value of such a document's first key called \p Name.
llvm::StringRef findMember(llvm::StringRef Text, llvm::StringRef Name);

/// A value that this returns lasts until it next parses.
class JSONParser {
public:
  /// Where each of some members of an object begins, by its key.
  using MemberPlaces = llvm::StringMap<const char *>;

  /// Parses the document at \p Begin, and moves \p In past it.
  llvm::Expected<JSONValue> parseDocument(const char *Begin, Input &In);
  /// Does the same for an object, in little memory: members that are long
  /// arrays come out empty, and \p LongArrays lists them for forEachElement().
  llvm::Expected<JSONValue> parseOutline(const char *Begin, Input &In,
                                         MemberPlaces &LongArrays);

  /// Calls \p Visit on each element of the array at \p Begin, and returns the
  /// array's end. Parses a small part at a time, so it needs little memory.
  /// A comma may follow the last element, and the text may end after either.
  llvm::Expected<const char *>
  forEachElement(const char *Begin, const Input &In,
                 llvm::function_ref<llvm::Error(JSONValue)> Visit);

  /// Returns the value of \p Text, if it is valid.
  std::optional<JSONValue> tryParse(llvm::StringRef Text);

private:
  /// Parses \p Text, between brackets if \p AsElements, into Root.
  simdjson::error_code parse(llvm::StringRef Text, bool AsElements);
  llvm::Error explain(simdjson::error_code Code, const char *Begin,
                      const Input &In) const;

  simdjson::dom::parser Parser;
  /// What was last parsed.
  std::string Buffer;
  JSONValue Root;
};

/// Does toScaled() for a value that is not a whole number.
std::optional<int64_t> scaleDecimal(JSONValue Value, int64_t Scale);

/// Returns \p Value times \p Scale, as a whole number, if it is a number,
/// perhaps in quotes, within the range that consumeDecimal() has.
inline std::optional<int64_t> toScaled(JSONValue Value, int64_t Scale) {
  // A double cannot hold the nanoseconds since 1970.
  int64_t Whole;
  if (Value.get(Whole))
    return scaleDecimal(Value, Scale);
  if (llvm::MulOverflow(Whole, Scale, Whole) || Whole <= -NumberLimit ||
      Whole >= NumberLimit)
    return std::nullopt;
  return Whole;
}

/// Does the same for a member that may be missing.
std::optional<int64_t> toScaled(simdjson::simdjson_result<JSONValue> Member,
                                int64_t Scale);
/// Also refuses one that is negative.
Figure amountOf(simdjson::simdjson_result<JSONValue> Member, int64_t Scale = 1);

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_JSON_JSON_H
