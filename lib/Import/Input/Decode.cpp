//===- Decode.cpp - From a file as people keep it to text -----------------===//

#include "Import/Input/Decode.h"
#include "Import/Import.h"
#include "Import/Input/Limits.h"
#include "Import/Input/Tokens.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"

#define ZLIB_CONST
#include <zlib.h>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

static constexpr size_t BlockBytes = 64 << 10;

namespace {
/// Passes each block of a file through the steps below, from top to bottom.
class Decoder {
public:
  /// \p FileBytes is the size of the file, or 0 if that is not known.
  Decoder(StringRef Name, uint64_t FileBytes, LineTaker Take)
      : Name(Name), FileBytes(FileBytes), Take(Take) {}
  Decoder(const Decoder &) = delete;
  Decoder &operator=(const Decoder &) = delete;
  ~Decoder() { inflateEnd(&Gzip); }

  /// Every block but the last must be full.
  Error add(StringRef Block);
  Error addText(StringRef Part);
  Expected<std::string> finish() &&;

private:
  Error unpack(StringRef Packed);
  Error convert(StringRef Bytes);
  Error makeRoom(size_t Size);
  Error endLine();
  Error offerLine();

  std::string gzipPlace() const {
    return (Name + ": byte " + Twine(NumRead - Gzip.avail_in)).str();
  }
  Error utf16Error() const {
    return errorAt<NotAReport>(
        Name, "begins as UTF-16, but is truncated or is not valid UTF-16");
  }

  StringRef Name;
  uint64_t FileBytes;
  LineTaker Take;
  uint64_t NumRead = 0, NumUnpacked = 0;

  z_stream Gzip = {};
  bool IsPacked = false, InGzipMember = false;
  /// For UTF-16: the byte-order mark, and then any part of a character.
  std::string Unconverted;

  /// The lines that were not taken, and from LineStart the unfinished one.
  std::string Text;
  size_t LineStart = 0;
  bool TookAny = false;
};
} // namespace

Error Decoder::add(StringRef Block) {
  if (!NumRead && startsWith(Block, "\x1F\x8B")) {
    constexpr int GzipWrapper = 16;
    if (inflateInit2(&Gzip, MAX_WBITS + GzipWrapper) != Z_OK)
      return errorAt(Name, "out of memory");
    IsPacked = true;
  }
  NumRead += Block.size();
  return IsPacked ? unpack(Block) : convert(Block);
}

Error Decoder::unpack(StringRef Packed) {
  for (bool MayHaveMore = false;;) {
    // Files joined by cat are one gzip file, and a tape pads it with zeros.
    if (!InGzipMember)
      Packed = Packed.ltrim('\0');
    if (Packed.empty() && !MayHaveMore)
      return Error::success();

    char Block[BlockBytes / 2];
    Gzip.next_in = Packed.bytes_begin();
    Gzip.avail_in = Packed.size();
    Gzip.next_out = reinterpret_cast<Bytef *>(Block);
    Gzip.avail_out = sizeof(Block);
    int Status = inflate(&Gzip, Z_NO_FLUSH);
    Packed = Packed.take_back(Gzip.avail_in);
    InGzipMember = Status != Z_STREAM_END;
    MayHaveMore = InGzipMember && !Gzip.avail_out;

    if (Error E = convert(StringRef(Block, sizeof(Block) - Gzip.avail_out)))
      return E;
    if (NumUnpacked >
        std::max(FreeGzipBytes, MaxGzipRatio * std::max(NumRead, FileBytes)))
      return errorAt(Name, "unpacks to over the limit of " +
                               Twine(MaxGzipRatio) +
                               " times its size; if that is right, unpack it "
                               "first");
    if (!InGzipMember)
      inflateReset(&Gzip);
    else if (Status != Z_OK && Status != Z_BUF_ERROR)
      return errorAt(gzipPlace(), "the gzip data is damaged");
  }
}

Error Decoder::convert(StringRef Bytes) {
  bool IsFirst = !NumUnpacked;
  NumUnpacked += Bytes.size();
  bool IsUTF16 = IsFirst ? hasUTF16ByteOrderMark({Bytes.data(), Bytes.size()})
                         : !Unconverted.empty();
  if (!IsUTF16) {
    constexpr size_t SampleBytes = 4096;
    size_t Zero = Bytes.take_front(IsFirst ? SampleBytes : 0).find('\0');
    if (Zero == StringRef::npos)
      return addText(Bytes);
    return errorAt<NotAReport>(Name, "byte " + Twine(Zero) +
                                         " is zero, so this is a binary file, "
                                         "not a timing report");
  }

  Unconverted += Bytes;
  size_t Size = Unconverted.size() / 2 * 2;
  // The first half of a surrogate pair waits for the second.
  char HighByte = Unconverted[Size - (Unconverted[0] == '\xFF' ? 1 : 2)];
  if ((HighByte & 0xFC) == 0xD8)
    Size -= 2;
  std::string Converted;
  if (!convertUTF16ToUTF8String({Unconverted.data(), Size}, Converted))
    return utf16Error();
  Unconverted.erase(2, Size - 2);
  return addText(Converted);
}

Error Decoder::addText(StringRef Part) {
  if (Error E = makeRoom(Text.size() + Part.size()))
    return E;
  while (!Part.empty()) {
    size_t Size = std::min(Part.find('\n'), Part.size() - 1) + 1;
    Text += Part.take_front(Size);
    Part = Part.drop_front(Size);
    if (Text.back() == '\n')
      if (Error E = endLine())
        return E;
  }
  return Error::success();
}

Error Decoder::makeRoom(size_t Size) {
  // If no line is taken from the start of a file, all of it will be kept.
  constexpr uint64_t StartBytes = 16 << 20;
  bool KeepsAll = !TookAny && Size > StartBytes;
  uint64_t NeededBytes = std::max<uint64_t>(
      Size, KeepsAll ? FileBytes : std::min(FileBytes, StartBytes));
  if (NeededBytes > MaxFileBytes)
    return errorAt(Name, "larger than the limit of " + Twine(MaxFileGiB) +
                             " GiB; split it, or record less");
  if (Text.capacity() < NeededBytes)
    Text.reserve(NeededBytes);
  return Error::success();
}

/// Takes a space such as a web page has: no-break, en, em, figure or narrow.
static bool consumeWideSpace(StringRef &Text) {
  for (StringRef Space : {"\xC2\xA0", "\xE2\x80\x82", "\xE2\x80\x83",
                          "\xE2\x80\x87", "\xE2\x80\xAF"})
    if (Text.consume_front(Space))
      return true;
  return false;
}

/// Returns what follows an escape sequence (ECMA-48), given what follows ESC.
static StringRef dropEscapeSequence(StringRef Text) {
  auto DropUpTo = [&](char Last) {
    return Text.drop_while([&](char C) { return C >= ' ' && C <= Last; });
  };
  if (Text.consume_front("["))
    return DropUpTo('?').substr(1);
  if (!Text.consume_front("]") && !Text.consume_front("_"))
    return DropUpTo('/').substr(1);
  // A link or a CI marker ends in BEL, or in another escape sequence.
  Text = Text.substr(Text.find_first_of("\a\033"));
  Text.consume_front("\a");
  return Text;
}

static void appendCleaned(StringRef Line, std::string &Clean) {
  // Joining files leaves marks in the middle.
  Line.consume_front("\xEF\xBB\xBF");
  // Within a JSON string, any space is data.
  for (bool InString = false; !Line.empty();) {
    if (Line.consume_front("\033")) {
      Line = dropEscapeSequence(Line);
    } else if (!InString && consumeWideSpace(Line)) {
      Clean += ' ';
    } else {
      InString ^= Line.front() == '"';
      bool IsEscaped = startsWith(Line, "\\\"") || startsWith(Line, "\\\\");
      StringRef Taken = Line.take_front(
          Line.find_first_of("\"\\\033\xC2\xE2", 1 + IsEscaped));
      Clean += Taken;
      Line = Line.drop_front(Taken.size());
    }
  }
}

bool importer::takeCleanLine(StringRef &Text, std::string &Clean) {
  StringRef Line = Text.take_front(Text.find_first_of("\r\n"));
  appendCleaned(Line, Clean);
  Text = Text.drop_front(Line.size()).ltrim('\r');
  return Text.consume_front("\n") || !Text.empty();
}

Error Decoder::endLine() {
  StringRef Line = StringRef(Text).drop_front(LineStart);
  if (none_of(StringRef("\r\033\xC2\xE2\xEF"),
              [&](char Suspect) { return Line.contains(Suspect); }))
    return offerLine();

  const std::string Raw = Line.str();
  Text.resize(LineStart);
  for (StringRef Rest = Raw; !Rest.empty();) {
    if (takeCleanLine(Rest, Text))
      Text += '\n';
    if (Error E = offerLine())
      return E;
  }
  return Error::success();
}

Error Decoder::offerLine() {
  Expected<bool> Taken = Take ? Take(StringRef(Text).drop_front(LineStart))
                              : Expected<bool>(false);
  if (!Taken)
    return Taken.takeError();
  if (*Taken)
    Text.resize(LineStart);
  LineStart = Text.size();
  TookAny |= *Taken;
  return Error::success();
}

Expected<std::string> Decoder::finish() && {
  if (InGzipMember)
    return errorAt<CutOff>(gzipPlace(), "truncated: the gzip data ends early");
  if (Unconverted.size() > 2)
    return utf16Error();
  if (LineStart != Text.size())
    if (Error E = endLine())
      return E;
  return std::move(Text);
}

Expected<std::string> importer::decode(StringRef Bytes, StringRef Name,
                                       LineTaker Take, bool IsText) {
  Decoder Steps(Name, Bytes.size(), Take);
  for (; !Bytes.empty(); Bytes = Bytes.substr(BlockBytes))
    if (Error E = IsText ? Steps.addText(Bytes.take_front(BlockBytes))
                         : Steps.add(Bytes.take_front(BlockBytes)))
      return E;
  return std::move(Steps).finish();
}

static Expected<std::string> decodeOpenFile(sys::fs::file_t File,
                                            StringRef Name, LineTaker Take) {
  sys::fs::file_status Status;
  bool HasSize = !sys::fs::status(File, Status) && is_regular_file(Status);
  Decoder Steps(Name, HasSize ? Status.getSize() : 0, Take);
  char Block[BlockBytes];
  for (size_t Size = 0;;) {
    Expected<size_t> NumNew = sys::fs::readNativeFile(
        File, MutableArrayRef<char>(Block).drop_front(Size));
    if (!NumNew)
      return errorAt(Name, toString(NumNew.takeError()));
    Size += *NumNew;
    if (Size == BlockBytes || !*NumNew)
      if (Error E = Steps.add(StringRef(Block, std::exchange(Size, 0))))
        return E;
    if (!*NumNew)
      return std::move(Steps).finish();
  }
}

Expected<std::string> importer::decodeFile(StringRef Path, StringRef Name,
                                           LineTaker Take) {
  if (Path == "-")
    return decodeOpenFile(sys::fs::getStdinHandle(), Name, Take);
  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return errorAt(Name, toString(File.takeError()));
  Expected<std::string> Text = decodeOpenFile(*File, Name, Take);
  std::ignore = sys::fs::closeFile(*File);
  return Text;
}
