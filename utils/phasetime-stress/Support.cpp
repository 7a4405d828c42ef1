//===- Support.cpp - What the stages share --------------------------------===//

#include "Import/Import.h"
#include "Stress.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <sys/resource.h>
#include <thread>

using namespace phasetime;

void stress::check(bool Holds, const llvm::Twine &What) {
  if (Holds)
    return;
  llvm::outs().flush();
  llvm::errs() << "phasetime-stress: failed: " << What << "\n";
  std::_Exit(1);
}

Settings stress::publishingTo(std::string Output,
                              std::chrono::milliseconds Interval) {
  Settings Chosen;
  Chosen.Enabled = true;
  Chosen.Report.Kind = Format::JSON;
  Chosen.Output = std::move(Output);
  Chosen.Interval = Interval;
  return Chosen;
}

Profile stress::readReport(const std::string &Path) {
  llvm::Expected<Profile> Read = importer::readProfileFile(
      Path, [](const llvm::Twine &Warning) { check(false, Warning); });
  if (!Read)
    check(false, toString(Read.takeError()));
  return std::move(*Read);
}

bool stress::awaitFile(const std::string &Path) {
  for (unsigned Tries = 0; Tries != 60000; ++Tries) {
    if (llvm::sys::fs::exists(Path))
      return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

uint64_t stress::countOf(const Profile &P, std::string_view Phase) {
  const PhaseTotals *Found = P.find(Phase);
  return Found ? *Found->Count : 0;
}

double stress::peakMegabytes() {
  rusage Usage;
  getrusage(RUSAGE_SELF, &Usage);
  return double(Usage.ru_maxrss) / 1024;
}
