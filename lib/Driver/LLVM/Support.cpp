//===- Support.cpp - The Driver's calls into LLVM -------------------------===//

#include "Driver/LLVM/Support.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

using namespace phasetime;

static void enableStatistics() {
  if (!llvm::AreStatisticsEnabled())
    llvm::EnableStatistics(/*DoPrintOnExit=*/false);
}

static std::vector<std::pair<std::string, uint64_t>> getStatistics() {
  auto Values = llvm::GetStatistics();
  return {Values.begin(), Values.end()};
}

static std::string printStatistics() {
  std::string Table;
  llvm::raw_string_ostream OS(Table);
  llvm::PrintStatistics(OS);
  return OS.str();
}

namespace {

/// A raw_fd_ostream spins on a full descriptor, and ends the process over an
/// error, so only its descriptor is used.
struct StreamInternals : llvm::raw_fd_ostream {
  static int descriptorOf(const llvm::raw_fd_ostream &OS) {
    return (OS.*&StreamInternals::get_fd)();
  }
};

struct InfoOutput {
  std::unique_ptr<llvm::raw_ostream> Stream = llvm::CreateInfoOutputFile();
  /// Every version of LLVM returns a raw_fd_ostream; not all declare so.
  int FD = StreamInternals::descriptorOf(
      static_cast<llvm::raw_fd_ostream &>(*Stream));
};

} // namespace

static std::shared_ptr<int> openInfoOutput() {
  auto Output = std::make_shared<InfoOutput>();
  return {Output, &Output->FD};
}

const detail::LLVMSupport &detail::linkedSupport() {
  static constexpr LLVMSupport Table = {
      applyParsedFlags, enableStatistics, getStatistics,
      printStatistics,  openInfoOutput,   llvm::sys::AddSignalHandler};
  return Table;
}
