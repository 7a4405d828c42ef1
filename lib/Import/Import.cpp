//===- Import.cpp - Finding the reports in one file -----------------------===//

#include "Import/Import.h"
#include "Import/Formats.h"
#include "Import/Input/Decode.h"
#include "Import/Input/Prefixes.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

using ReaderList = ArrayRef<std::unique_ptr<TextReader>>;

static Expected<bool> offer(ReaderList Readers, StringRef Line, Input &In) {
  for (const auto &Reader : Readers)
    if (Expected<bool> Taken = Reader->read(Line, In); !Taken || *Taken)
      return Taken;
  return any_of(
      Readers, [&](const auto &Reader) { return Reader->readStray(Line, In); });
}

static bool opensDocument(StringRef Line) {
  return Line.back() == '{' || Line.back() == '[' ||
         (Line.back() == ',' && Line.contains('{') && Line.contains("\":"));
}

namespace {
/// Offers the lines of one file to the readers: to those of logs as the lines
/// are decoded, and to the others once all the text is there.
class FileReader {
public:
  FileReader(StringRef Name, WarningHandler Warn, const UnitFilter &KeepUnit,
             ReportFilter KeepReport = nullptr,
             CompileLines *Compiles = nullptr)
      : In(Name, Warn), Warn(Warn) {
    In.KeepUnit = KeepUnit;
    In.KeepReport = KeepReport;
    if (KeepReport || KeepUnit)
      In.Listener = Compiles;
#define LOG_FORMAT(Name) Readers.push_back(create##Name##Reader());
#include "Import/Formats.def"
    NumLogReaders = Readers.size();
#define TEXT_FORMAT(Name) Readers.push_back(create##Name##Reader());
#include "Import/Formats.def"
  }

  /// A LineTaker.
  Expected<bool> operator()(StringRef Text) {
    In.setText(Text, NumKept);
    if (StringRef Line = In.takeLine(); !Line.empty() && !LogsWait) {
      Expected<bool> Taken =
          offer(ReaderList(Readers).take_front(NumLogReaders), Line, In);
      if (!Taken || *Taken) {
        In.dropLine();
        if (Error E = excuse(Taken.takeError()))
          return E;
        return true;
      }
      LogsWait = opensDocument(Line);
    }
    ++NumKept;
    return false;
  }

  /// \p Kept is the text of the lines that were not taken.
  Expected<Profile> finish(Expected<std::string> Kept) {
    if (!Kept)
      return Kept.takeError();
    ReaderList Waiting =
        ReaderList(Readers).drop_front(LogsWait ? 0 : NumLogReaders);
    std::optional<UnprefixedText> Bare =
        removePrefixes(*Kept, [&](StringRef Line) {
          size_t Start = StringRef::npos;
          for (const auto &Reader : Waiting)
            Start = std::min(Start, Reader->findStart(Line));
          return Start;
        });
    if (Bare) {
      In.setText(Bare->Text, 0, Bare->Origins);
      In.PrefixedLines = Bare->Prefixed;
    } else {
      In.setText(*Kept);
    }

    for (StringRef Line; !(Line = In.takeLine()).empty();) {
      Expected<bool> Taken = offer(Waiting, Line, In);
      if (Taken && !*Taken)
        In.noteOtherLine(Line);
      if (Error E = excuse(Taken.takeError()))
        return E;
    }
    for (const auto &Reader : Readers)
      if (Error E = excuse(Reader->finish(In)))
        return E;
    Expected<Profile> Sum = std::move(In).finish();
    if (Sum && !Sum->Phases.empty())
      Sum->Origin.Partial |= LostReports;
    return Sum;
  }

private:
  /// In a command's output, one damaged report does not cost the others.
  Error excuse(Error Failure) {
    if (!Failure || !In.KeepReport)
      return Failure;
    Warn(toString(std::move(Failure)));
    LostReports = true;
    return Error::success();
  }

  Input In;
  WarningHandler Warn;
  bool LostReports = false;
  /// Those of logs come first.
  std::vector<std::unique_ptr<TextReader>> Readers;
  size_t NumLogReaders = 0;
  uint64_t NumKept = 0;
  /// A line within a JSON document may look like a log's, so once a document
  /// spreads over lines, the readers of logs must wait with the others.
  bool LogsWait = false;
};
} // namespace

Expected<Profile> importer::readProfile(StringRef Bytes, StringRef Name,
                                        WarningHandler Warn,
                                        const UnitFilter &Keep) {
  FileReader Reader(Name, Warn, Keep);
  return Reader.finish(decode(Bytes, Name, Reader));
}

Expected<Profile> importer::readProfileFile(StringRef Path, WarningHandler Warn,
                                            const UnitFilter &Keep) {
  FileReader Reader(displayName(Path), Warn, Keep);
  return Reader.finish(decodeFile(Path, displayName(Path), Reader));
}

Expected<Profile> importer::readOutput(StringRef Text, StringRef Name,
                                       WarningHandler Warn, ReportFilter Keep,
                                       CompileLines *Compiles) {
  FileReader Reader(Name, Warn, {}, Keep, Compiles);
  return Reader.finish(decode(Text, Name, Reader, /*IsText=*/true));
}

StringRef importer::displayName(StringRef Path) {
  return Path == "-" ? "<stdin>" : Path;
}
