//===- Decode.cpp - From a file as people keep it to text -----------------===//

#include "Import/Input/Decode.h"
#include "Import/Input/Errors.h"
#include "Import/Input/Limits.h"
#include "Import/Input/Text.h"

#include "llvm/Support/ConvertUTF.h"

#define ZLIB_CONST
#include <zlib.h>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

static bool isGzip(StringRef Bytes) { return startsWith(Bytes, "\x1F\x8B"); }

static bool isUTF16(StringRef Bytes) {
  return hasUTF16ByteOrderMark({Bytes.data(), Bytes.size()});
}

Error importer::checkBytes(StringRef Bytes, StringRef Name) {
  size_t Zero = Bytes.take_front(SampleBytes).find('\0');
  if (Zero != StringRef::npos && !isGzip(Bytes) && !isUTF16(Bytes))
    return errorAt<NotAReport>(Name, "byte " + Twine(Zero) +
                                         " is zero, so this is a binary file, "
                                         "not a timing report");
  if (Bytes.size() > MaxFileBytes)
    return errorAt(Name, "larger than the limit of " + Twine(MaxFileGiB) +
                             " GiB; split it, or record less");
  return Error::success();
}

static Expected<std::string> gunzip(StringRef Packed, StringRef Name) {
  z_stream Stream = {};
  constexpr int GzipWrapper = 16;
  if (inflateInit2(&Stream, MAX_WBITS + GzipWrapper) != Z_OK)
    return errorAt(Name, "out of memory");
  std::unique_ptr<z_stream, int (*)(z_stream *)> Guard(&Stream, inflateEnd);
  Stream.next_in = Packed.bytes_begin();
  Stream.avail_in = Packed.size();

  std::string Text;
  for (;;) {
    char Block[1 << 15];
    Stream.next_out = reinterpret_cast<Bytef *>(Block);
    Stream.avail_out = sizeof(Block);
    int Status = inflate(&Stream, Z_NO_FLUSH);
    Text.append(Block, sizeof(Block) - Stream.avail_out);
    size_t Used = Packed.size() - Stream.avail_in;

    if (Error E = checkBytes(Text, Name))
      return E;
    if (Text.size() > std::max(FreeGzipBytes, MaxGzipRatio * Packed.size()))
      return errorAt(Name, "unpacks to over the limit of " +
                               Twine(MaxGzipRatio) +
                               " times its size; if that is right, unpack it "
                               "first");
    if (Status == Z_STREAM_END) {
      // Files joined by cat are one gzip file.
      if (Packed.drop_front(Used).ltrim('\0').empty())
        return Text;
      inflateReset(&Stream);
    } else if (Status != Z_OK) {
      return errorAt(Name + ": byte " + Twine(Used),
                     Status == Z_BUF_ERROR
                         ? "truncated: the gzip data ends early"
                         : "the gzip data is damaged");
    }
  }
}

Expected<StringRef> importer::decode(StringRef Bytes, StringRef Name,
                                     std::string &Storage) {
  if (Error E = checkBytes(Bytes, Name))
    return E;
  if (isGzip(Bytes)) {
    if (Error E = gunzip(Bytes, Name).moveInto(Storage))
      return E;
    Bytes = Storage;
  }
  if (isUTF16(Bytes)) {
    std::string Converted;
    // The copy is aligned for 16-bit loads.
    std::vector<char> Units(Bytes.begin(), Bytes.end());
    if (!convertUTF16ToUTF8String(Units, Converted))
      return errorAt<NotAReport>(Name, "begins as UTF-16, but is truncated or "
                                       "is not valid UTF-16");
    Storage = std::move(Converted);
    Bytes = Storage;
  }
  return cleanLines(Bytes, Storage);
}
