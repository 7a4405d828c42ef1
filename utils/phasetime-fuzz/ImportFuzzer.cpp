//===- ImportFuzzer.cpp - libFuzzer's way into every reader ---------------===//
//
// Whatever a reader accepts must also survive filtering, merging and every
// report, and must come back from our JSON unchanged.
//
//===----------------------------------------------------------------------===//

#include "Import/Import.h"
#include "Profile/Filter.h"
#include "phasetime/Report/Report.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace phasetime;

static Expected<Profile> read(StringRef Bytes) {
  return importer::readProfile(
      Bytes, "input", [](const Twine &Warning) { nulls() << Warning; });
}

static std::string write(const Profile &P, Format Kind) {
  ReportOptions Options;
  Options.Kind = Kind;
  Options.ShowThreads = true;
  std::string Text;
  raw_string_ostream OS(Text);
  writeReport(P, OS, Options);
  return OS.str();
}

static std::string throughJSON(StringRef JSON) {
  Expected<Profile> P = read(JSON);
  if (!P)
    report_fatal_error(P.takeError());
  return write(*P, Format::JSON);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Bytes(reinterpret_cast<const char *>(Data), Size);
  Expected<Profile> P = read(Bytes);
  if (!P) {
    consumeError(P.takeError());
    return 0;
  }

  // The first trip may replace bytes that are not UTF-8.
  std::string JSON = throughJSON(write(*P, Format::JSON));
  if (JSON != throughJSON(JSON))
    report_fatal_error("a profile changed on its way through JSON");

  // One report a run keeps the fuzzer's attention on the readers.
  constexpr size_t NumFormats = size_t(Format::Summary) + 1;
  Format Kind = Format(Size % NumFormats);
  write(*P, Kind);
  phasetime::detail::keepThreads(
      *P, [](const ThreadRecord &T) { return T.Name.size() % 2 == 0; });
  phasetime::detail::keepPhases(
      *P, [](const PhaseTotals &Phase) { return Phase.Name.size() % 2 == 0; });
  write(merge(*P, *P), Kind);
  return 0;
}
