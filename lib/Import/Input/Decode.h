//===- Decode.h - From a file as people keep it to text ---------*- C++ -*-===//
//
// The text is unpacked, in UTF-8, with plain newlines, and without a byte-order
// mark, terminal codes or no-break spaces. A file is read a block at a time and
// never mapped, so another process may rewrite it meanwhile.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_DECODE_H
#define PHASETIME_LIB_IMPORT_INPUT_DECODE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace phasetime::importer {

/// Sees each line, with its newline, as soon as it is decoded. Returns whether
/// it takes the line, which is then left out of the text.
using LineTaker = llvm::function_ref<llvm::Expected<bool>(llvm::StringRef)>;

/// Returns the text in \p Bytes. \p Name is for messages. \p IsText says that
/// they are neither packed nor UTF-16, however they begin.
llvm::Expected<std::string> decode(llvm::StringRef Bytes, llvm::StringRef Name,
                                   LineTaker Take = nullptr,
                                   bool IsText = false);

/// Does the same for a file, or for standard input if \p Path is "-".
llvm::Expected<std::string> decodeFile(llvm::StringRef Path,
                                       llvm::StringRef Name,
                                       LineTaker Take = nullptr);

/// Takes a line off \p Text, and appends it to \p Clean without its end and
/// what terminals and web pages add. Returns whether it had an end. A lone CR
/// is one, since it starts a line afresh in a progress display.
bool takeCleanLine(llvm::StringRef &Text, std::string &Clean);

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_DECODE_H
