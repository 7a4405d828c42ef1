//===- Decode.cpp - From a file as people keep it to text -----------------===//

#include "Import/Input/Decode.h"
#include "Import/Input/Errors.h"
#include "Import/Input/Limits.h"
#include "Import/Input/Text.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <zlib.h>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

static constexpr size_t BlockBytes = 64 << 10;

namespace {
/// Cleans the lines of a text that comes in parts, and offers each.
class LineSplitter {
public:
  /// \p FileBytes is the size of the file, or 0 if that is not known.
  LineSplitter(StringRef Name, uint64_t FileBytes, LineTaker Take)
      : Name(Name), FileBytes(FileBytes), Take(Take) {}

  Error add(StringRef Part);
  Expected<std::string> finish() &&;

private:
  Error makeRoom(size_t Size);
  Error endLine();
  Error offerLine();

  StringRef Name;
  uint64_t FileBytes;
  LineTaker Take;
  /// The lines that were not taken, and from LineStart the unfinished one.
  std::string Text;
  size_t LineStart = 0;
  bool TookAny = false;
};
} // namespace

static Error checkSize(uint64_t Bytes, StringRef Name) {
  if (Bytes <= MaxFileBytes)
    return Error::success();
  return errorAt(Name, "larger than the limit of " + Twine(MaxFileGiB) +
                           " GiB; split it, or record less");
}

Error LineSplitter::add(StringRef Part) {
  constexpr size_t SampleBytes = 4096;
  if (size_t Zero = Part.take_front(SampleBytes).find('\0');
      Zero != StringRef::npos && Text.empty() && !TookAny)
    return errorAt<NotAReport>(Name, "byte " + Twine(Zero) +
                                         " is zero, so this is a binary file, "
                                         "not a timing report");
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

Error LineSplitter::makeRoom(size_t Size) {
  // If no line is taken from the start of a file, all of it will be kept.
  constexpr uint64_t StartBytes = 16 << 20;
  bool KeepsAll = !TookAny && Size > StartBytes;
  uint64_t NeededBytes = std::max<uint64_t>(
      Size, KeepsAll ? FileBytes : std::min(FileBytes, StartBytes));
  if (Error E = checkSize(NeededBytes, Name))
    return E;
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

/// Appends \p Line to \p Clean, without what terminals and web pages add.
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
      StringRef Taken = Line.take_front(
          startsWith(Line, "\\\"") || startsWith(Line, "\\\\") ? 2 : 1);
      Clean += Taken;
      Line = Line.drop_front(Taken.size());
    }
  }
}

Error LineSplitter::endLine() {
  StringRef Line = StringRef(Text).drop_front(LineStart);
  if (none_of(StringRef("\r\033\xC2\xE2\xEF"),
              [&](char Suspect) { return Line.contains(Suspect); }))
    return offerLine();

  bool HasNewline = Line.consume_back("\n");
  std::string Raw = Line.rtrim('\r').str();
  Text.resize(LineStart);
  // A lone CR starts a line afresh, as in a progress display.
  StringRef Rest = Raw;
  do {
    std::tie(Line, Rest) = Rest.split('\r');
    appendCleaned(Line, Text);
    if (HasNewline || !Rest.empty())
      Text += '\n';
    if (Error E = offerLine())
      return E;
  } while (!Rest.empty());
  return Error::success();
}

Error LineSplitter::offerLine() {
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

Expected<std::string> LineSplitter::finish() && {
  if (LineStart != Text.size())
    if (Error E = endLine())
      return E;
  return std::move(Text);
}

static bool isUTF16(StringRef Bytes) {
  return hasUTF16ByteOrderMark({Bytes.data(), Bytes.size()});
}

Expected<std::string> importer::decode(StringRef Bytes, StringRef Name,
                                       LineTaker Take) {
  std::string Converted;
  if (isUTF16(Bytes)) {
    if (!convertUTF16ToUTF8String({Bytes.data(), Bytes.size()}, Converted))
      return errorAt<NotAReport>(
          Name, "begins as UTF-16, but is truncated or is not valid UTF-16");
    Bytes = Converted;
  }
  LineSplitter Lines(Name, Bytes.size(), Take);
  for (; !Bytes.empty(); Bytes = Bytes.substr(BlockBytes))
    if (Error E = Lines.add(Bytes.take_front(BlockBytes)))
      return E;
  return std::move(Lines).finish();
}

/// Returns what has gone wrong in reading \p File so far, if anything.
static Error checkFile(gzFile File, uint64_t FileBytes, StringRef Name) {
  int Status = Z_OK;
  gzerror(File, &Status);
  if (Status == Z_ERRNO)
    return errorAt(Name, sys::StrError());
  // A pipe has no offset and no size.
  int64_t Offset = gzoffset(File);
  std::string Place = Name.str();
  if (Offset >= 0)
    Place += ": byte " + std::to_string(Offset);
  if (Status == Z_BUF_ERROR)
    return errorAt<CutOff>(Place, "truncated: the gzip data ends early");
  if (Status != Z_OK)
    return errorAt(Place, "the gzip data is damaged");
  if (FileBytes && !gzdirect(File) &&
      uint64_t(gztell(File)) >
          std::max(FreeGzipBytes, MaxGzipRatio * FileBytes))
    return errorAt(Name, "unpacks to over the limit of " + Twine(MaxGzipRatio) +
                             " times its size; if that is right, unpack it "
                             "first");
  return Error::success();
}

static Expected<std::string> decodeOpenFile(gzFile File, uint64_t FileBytes,
                                            StringRef Name, LineTaker Take) {
  LineSplitter Lines(Name, FileBytes, Take);
  std::string UTF16;
  char Buffer[BlockBytes];
  for (bool IsFirst = true; !gzeof(File); IsFirst = false) {
    int Size = gzread(File, Buffer, sizeof(Buffer));
    if (Error E = checkFile(File, FileBytes, Name))
      return E;
    StringRef Block(Buffer, Size);
    if (IsFirst ? isUTF16(Block) : !UTF16.empty())
      UTF16 += Block;
    if (Error E =
            UTF16.empty() ? Lines.add(Block) : checkSize(UTF16.size(), Name))
      return E;
  }
  return UTF16.empty() ? std::move(Lines).finish() : decode(UTF16, Name, Take);
}

Expected<std::string> importer::decodeFile(StringRef Path, StringRef Name,
                                           LineTaker Take) {
  int FD = 0;
  if (Path != "-")
    if (std::error_code Code = sys::fs::openFileForRead(Path, FD))
      return errorAt(Name, Code.message());
  sys::fs::file_status Status;
  bool HasSize = !sys::fs::status(FD, Status) && is_regular_file(Status);
  // zlib reads a file that is not packed as it is.
  gzFile File = gzdopen(FD, "rb");
  if (!File)
    return errorAt(Name, "out of memory");
  Expected<std::string> Text =
      decodeOpenFile(File, HasSize ? Status.getSize() : 0, Name, Take);
  gzclose(File);
  // That has closed standard input, whose descriptor no other file may take.
  if (!FD)
    std::ignore = sys::Process::FixupStandardFileDescriptors();
  return Text;
}
