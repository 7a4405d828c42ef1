//===- Formats.h - What the reader of a format is ---------------*- C++ -*-===//
//
// Any file may be a log, so a report may begin on any line. A new format is one
// file, which Formats.def names. This header gives it all that readers share.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_IMPORT_FORMATS_H
#define PHASETIME_LIB_IMPORT_FORMATS_H

#include "Import/Input/Input.h"
#include "Import/Input/Limits.h"
#include "Import/Input/RowTable.h"
#include "Import/Input/Tokens.h"
#include "Profile/Sources.h"

namespace phasetime::importer {

namespace source = detail::source;

/// Finds the reports of one format among the lines of one file.
///
/// A log may be of any size, so the reader of a LOG_FORMAT is offered each line
/// while the file is still being read. The Input then holds that line alone,
/// and only for the call. The lines that it takes need no memory.
class TextReader {
public:
  virtual ~TextReader() = default;

  /// Returns where in a line this format's text begins, if the line is one
  /// that shows this; or else npos. What stands before may be a log's prefix.
  virtual size_t findStart(llvm::StringRef) const {
    return llvm::StringRef::npos;
  }

  /// Returns whether \p Line, just taken from \p In, belongs to this format.
  /// If it does, this may take more lines, and add reports.
  virtual llvm::Expected<bool> read(llvm::StringRef Line, Input &In) = 0;

  /// Is offered a line that no reader took. Returns whether it is a row of an
  /// excerpt that lacks its heading, and if so begins that table.
  virtual bool readStray(llvm::StringRef, Input &) { return false; }

  /// Adds any report that it has been gathering.
  virtual llvm::Error finish(Input &) { return llvm::Error::success(); }
};

/// A key of a JSON object or, for an array, of the object that it begins with.
struct JSONKey {
  /// Escapes are left as they are.
  llvm::StringRef Name;
  /// All the text from the start of its value on.
  llvm::StringRef Value;
  /// The first character of the whole document.
  const char *Document;

  bool inArray() const { return *Document == '['; }
};

struct JSONFormat {
  /// Returns whether only this format has such a key.
  bool (*Owns)(const JSONKey &Key);
  /// Adds the report that holds \p Key, and moves \p In past it.
  llvm::Error (*Read)(const JSONKey &Key, Input &In);
};

#define TEXT_FORMAT(Name) std::unique_ptr<TextReader> create##Name##Reader();
#define LOG_FORMAT(Name) TEXT_FORMAT(Name)
#define JSON_FORMAT(Name) extern const JSONFormat Name##Format;
#include "Import/Formats.def"

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_FORMATS_H
