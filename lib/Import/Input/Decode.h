//===- Decode.h - From a file as people keep it to text ---------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_DECODE_H
#define PHASETIME_LIB_IMPORT_INPUT_DECODE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace phasetime::importer {

/// How much of a file checkBytes() needs, to tell text from binary data.
constexpr size_t SampleBytes = 4096;

/// Fails if \p Bytes, which may be the start of a file, are too many or cannot
/// be text that decode() reads.
llvm::Error checkBytes(llvm::StringRef Bytes, llvm::StringRef Name);

/// Returns the text in \p Bytes: unpacked, in UTF-8, with plain newlines, and
/// without a byte-order mark, terminal codes or no-break spaces. The result
/// lies in \p Bytes if they are clean, and otherwise in \p Storage.
llvm::Expected<llvm::StringRef>
decode(llvm::StringRef Bytes, llvm::StringRef Name, std::string &Storage);

/// The last step of decode().
llvm::StringRef cleanLines(llvm::StringRef Text, std::string &Storage);

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_DECODE_H
