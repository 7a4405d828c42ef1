//===- JSONParser.h - simdjson, with errors that give a place ---*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_JSON_JSONPARSER_H
#define PHASETIME_LIB_IMPORT_JSON_JSONPARSER_H

#include "Import/Input/Input.h"

#include <simdjson.h>

namespace phasetime::importer {

using JSONValue = simdjson::dom::element;
using JSONArray = simdjson::dom::array;
using JSONObject = simdjson::dom::object;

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

/// Returns a time in units of \p NsPerUnit as nanoseconds, if it is a number,
/// perhaps in quotes, within the range that consumeDecimal() has.
std::optional<int64_t> toNanoseconds(JSONValue Value, int64_t NsPerUnit);

/// Does the same for a member that may be missing, and may not be negative.
Figure amountOf(simdjson::simdjson_result<JSONValue> Member, int64_t Scale = 1);

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_JSON_JSONPARSER_H
