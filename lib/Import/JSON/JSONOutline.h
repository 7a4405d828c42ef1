//===- JSONOutline.h - Where JSON begins and ends ---------------*- C++ -*-===//
//
// A parser wants one whole document. These find one amid other text, and tell
// its format and its length, by brackets and quotes alone.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_IMPORT_JSON_JSONOUTLINE_H
#define PHASETIME_LIB_IMPORT_JSON_JSONOUTLINE_H

#include "Import/Formats.h"

namespace phasetime::importer {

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
/// it returns true. Returns how far it has looked.
const char *findJSONKey(llvm::StringRef Text,
                        llvm::function_ref<bool(const JSONKey &)> Visit);

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_JSON_JSONOUTLINE_H
