//===- Import.cpp - Finding the reports in one file -----------------------===//

#include "Import/Import.h"
#include "Import/Formats.h"
#include "Import/Input/Decode.h"
#include "Import/Input/Errors.h"
#include "Import/Input/Prefixes.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

/// Calls its argument on the index of each line that belongs to a report.
using LineHandler = function_ref<void(size_t)>;

static Expected<bool> offer(ArrayRef<std::unique_ptr<TextReader>> Readers,
                            StringRef Line, Input &In) {
  for (const auto &Reader : Readers)
    if (Expected<bool> Taken = Reader->read(Line, In); !Taken || *Taken)
      return Taken;
  return any_of(
      Readers, [&](const auto &Reader) { return Reader->readStray(Line, In); });
}

/// Offers each line of \p Text, which is clean, to the readers.
static Expected<Profile> readText(StringRef Text, StringRef Name,
                                  WarningHandler Warn, const UnitFilter &Keep,
                                  LineHandler OnReportLine = nullptr) {
  if (Text.ltrim().empty())
    return errorAt<NotAReport>(Name, "the file is empty; most compilers print "
                                     "their timings on standard error (2>)");
  const std::unique_ptr<TextReader> Readers[] = {
#define TEXT_FORMAT(Name) create##Name##Reader(),
#include "Import/Formats.def"
  };
  std::optional<UnprefixedText> Bare =
      removePrefixes(Text, [&](StringRef Line) {
        size_t Start = StringRef::npos;
        for (const auto &Reader : Readers)
          Start = std::min(Start, Reader->findStart(Line));
        return Start;
      });
  ArrayRef<uint32_t> Origins;
  if (Bare) {
    Text = Bare->Text;
    Origins = Bare->Origins;
  }

  Input In(Text, Name, Warn, Origins);
  In.KeepUnit = Keep;
  auto CountLinesTo = [Counted = Text.begin(),
                       Count = size_t(0)](const char *End) mutable {
    return Count += std::count(std::exchange(Counted, End), End, '\n');
  };
  for (StringRef Line; !(Line = In.takeLine()).empty();) {
    Expected<bool> Taken = offer(Readers, Line, In);
    if (!Taken)
      return Taken.takeError();
    if (*Taken && OnReportLine)
      for (size_t I = CountLinesTo(Line.begin()),
                  Last = CountLinesTo(In.rest().begin() - 1);
           I <= Last; ++I)
        OnReportLine(Origins.empty() ? I : Origins[I]);
  }
  for (const auto &Reader : Readers)
    if (Error E = Reader->finish(In))
      return E;
  return std::move(In).finish();
}

Expected<Profile> importer::readProfile(StringRef Bytes, StringRef Name,
                                        WarningHandler Warn,
                                        const UnitFilter &Keep) {
  std::string Storage;
  Expected<StringRef> Text = decode(Bytes, Name, Storage);
  if (!Text)
    return Text.takeError();
  return readText(*Text, Name, Warn, Keep);
}

Expected<SplitOutput> importer::splitOutput(StringRef Bytes, StringRef Name,
                                            WarningHandler Warn) {
  std::string Storage;
  StringRef Text = cleanLines(Bytes, Storage);
  std::vector<bool> InReport(Text.count('\n') + 2);
  Expected<Profile> Report = readText(
      Text, Name, Warn, {}, [&](size_t Line) { InReport[Line] = true; });
  if (Report.errorIsA<NotAReport>()) {
    consumeError(Report.takeError());
    return SplitOutput{std::nullopt, Bytes.str()};
  }
  if (!Report)
    return Report.takeError();

  SplitOutput Output = {std::move(*Report), ""};
  for (size_t Index = 0; !Bytes.empty();) {
    StringRef Line = Bytes.take_front(Bytes.split('\n').first.size() + 1);
    Bytes = Bytes.drop_front(Line.size());
    // A lone CR began a line of the clean text.
    size_t Last = Index + Line.rtrim("\r\n").count('\r');
    bool SetsReportOff = Line.trim().empty() &&
                         (InReport[Last + 1] || (Index && InReport[Index - 1]));
    if (!InReport[Last] && !SetsReportOff)
      Output.Rest += Line;
    Index = Last + 1;
  }
  return Output;
}

/// Reads a pipe or a device, which may never end.
static Expected<Profile> readStream(sys::fs::file_t File, StringRef Name,
                                    WarningHandler Warn,
                                    const UnitFilter &Keep) {
  std::string Bytes;
  for (;;) {
    char Block[1 << 16];
    Expected<size_t> Size = sys::fs::readNativeFile(File, Block);
    if (!Size)
      return errorAt(Name, toString(Size.takeError()));
    if (!*Size)
      return readProfile(Bytes, Name, Warn, Keep);
    Bytes.append(Block, *Size);
    if (Error E = checkBytes(Bytes, Name))
      return E;
  }
}

StringRef importer::displayName(StringRef Path) {
  return Path == "-" ? "<stdin>" : Path;
}

Expected<Profile> importer::readProfileFile(StringRef Path, WarningHandler Warn,
                                            const UnitFilter &Keep) {
  if (Path == "-")
    return readStream(sys::fs::getStdinHandle(), displayName(Path), Warn, Keep);

  if (sys::fs::is_regular_file(Path)) {
    auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                        /*RequiresNullTerminator=*/false);
    if (!Buffer)
      return errorAt(Path, Buffer.getError().message());
    return readProfile((*Buffer)->getBuffer(), Path, Warn, Keep);
  }

  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return errorAt(Path, toString(File.takeError()));
  Expected<Profile> Result = readStream(*File, Path, Warn, Keep);
  std::ignore = sys::fs::closeFile(*File);
  return Result;
}
