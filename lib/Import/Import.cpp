//===- Import.cpp - Finding the reports in one file -----------------------===//

#include "Import/Import.h"
#include "Import/Input/Decode.h"
#include "Import/Input/Errors.h"
#include "Import/Input/Text.h"
#include "Import/JSON/JSONOutline.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

static constexpr const JSONFormat *JSONFormats[] = {
#define JSON_FORMAT(Name) &Name##Format,
#include "Import/Formats.def"
};

static bool beginsJSON(StringRef Text) {
  return startsWith(Text, "{") || startsWith(Text, "[");
}

namespace {
/// Hands each JSON document to the format that owns one of its keys.
class JSONReader final : public TextReader {
public:
  Expected<bool> read(StringRef Line, Input &In) override;

private:
  const JSONFormat *findOwner(StringRef Text, JSONKey &Found);

  /// Brackets before this are inside a document that was no report.
  const char *Examined = nullptr;
};
} // namespace

const JSONFormat *JSONReader::findOwner(StringRef Text, JSONKey &Found) {
  if (!beginsJSON(Text) || (Examined && Text.begin() < Examined))
    return nullptr;
  const JSONFormat *Owner = nullptr;
  Examined = findJSONKey(Text, [&](const JSONKey &Key) {
    for (const JSONFormat *Format : JSONFormats)
      if (Format->Owns(Key))
        Owner = Format;
    Found = Key;
    return Owner != nullptr;
  });
  return Owner;
}

Expected<bool> JSONReader::read(StringRef Line, Input &In) {
  // Clang's traces end in no newline, so thousands may share one line.
  StringRef Text = In.from(Line.begin());
  for (bool Taken = false;; Taken = true, Text = In.rest()) {
    JSONKey Key = {};
    const JSONFormat *Owner = findOwner(skipBlanks(Text), Key);
    if (!Owner)
      return Taken;
    if (Error E = Owner->Read(Key, In))
      return E;
  }
}

static Error explainUnknown(StringRef Text, StringRef Name, const Input &In) {
  Text = Text.ltrim();
  if (Text.empty())
    return errorAt<NotAReport>(Name, "the file is empty; most compilers print "
                                     "their timings on standard error (2>)");
  if (beginsJSON(Text)) {
    JSONExtent Extent = measureJSON(Text);
    if (Extent.Kind == JSONExtent::Truncated ||
        Extent.Kind == JSONExtent::TooDeep)
      return make_error<NotAReport>(toString(checkExtent(Extent, In)),
                                    inconvertibleErrorCode());
  }
  return errorAt<NotAReport>(In.place(Text.begin()),
                             "unknown format: no timing report on any line; "
                             "'phasetime show --help' lists the formats");
}

Expected<Profile> importer::readProfile(StringRef Bytes, StringRef Name,
                                        WarningHandler Warn) {
  std::string Storage;
  Expected<StringRef> Text = decode(Bytes, Name, Storage);
  if (!Text)
    return Text.takeError();

  const std::unique_ptr<TextReader> Readers[] = {
      std::make_unique<JSONReader>(),
#define TEXT_FORMAT(Name) create##Name##Reader(),
#include "Import/Formats.def"
  };
  Input In(*Text, Name, Warn);
  for (StringRef Line; !(Line = In.takeLine()).empty();) {
    for (const auto &Reader : Readers) {
      Expected<bool> Taken = Reader->read(Line, In);
      if (!Taken)
        return Taken.takeError();
      if (*Taken)
        break;
    }
  }
  for (const auto &Reader : Readers)
    if (Error E = Reader->finish(In))
      return E;
  if (!In.hasReport())
    return explainUnknown(*Text, Name, In);
  return std::move(In).finish();
}

/// Reads a pipe or a device, which may never end.
static Expected<Profile> readStream(sys::fs::file_t File, StringRef Name,
                                    WarningHandler Warn) {
  std::string Bytes;
  for (;;) {
    char Block[1 << 16];
    Expected<size_t> Size = sys::fs::readNativeFile(File, Block);
    if (!Size)
      return errorAt(Name, toString(Size.takeError()));
    if (!*Size)
      return readProfile(Bytes, Name, Warn);
    Bytes.append(Block, *Size);
    if (Error E = checkBytes(Bytes, Name))
      return E;
  }
}

StringRef importer::displayName(StringRef Path) {
  return Path == "-" ? "<stdin>" : Path;
}

Expected<Profile> importer::readProfileFile(StringRef Path,
                                            WarningHandler Warn) {
  if (Path == "-")
    return readStream(sys::fs::getStdinHandle(), displayName(Path), Warn);

  if (sys::fs::is_regular_file(Path)) {
    auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                        /*RequiresNullTerminator=*/false);
    if (!Buffer)
      return errorAt(Path, Buffer.getError().message());
    return readProfile((*Buffer)->getBuffer(), Path, Warn);
  }

  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return errorAt(Path, toString(File.takeError()));
  Expected<Profile> Result = readStream(*File, Path, Warn);
  std::ignore = sys::fs::closeFile(*File);
  return Result;
}
