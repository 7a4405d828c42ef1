//===- Destination.cpp - Where reports go ---------------------------------===//

#include "Driver/Destination.h"
#include "Driver/LLVM/LLVMCallLock.h"
#include "Host/OutputFile.h"
#include "Host/Process.h"
#include "Report/Options.h"
#include "Report/Text.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <chrono>
#include <cstdio>

using namespace phasetime;
using namespace phasetime::detail;
using llvm::Error;
using llvm::StringRef;
using llvm::Twine;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

void detail::writeToStandardError(StringRef Text) {
  // Not llvm::errs(), which may be gone by the time exit() calls us.
  std::ignore = writeToDescriptor(fileno(stderr), Text);
}

void detail::printDiagnostic(StringRef Severity, const Twine &Message) {
  writeToStandardError(
      ("phasetime: " + Severity + ": " + Message + "\n").str());
}

/// Containers that share a directory can share process ids too, so the name
/// also holds the time.
static std::string uniqueName(Format Kind) {
  uint64_t Now = std::chrono::system_clock::now().time_since_epoch().count();
  std::string Program = programName();
  return (StringRef(Program).ltrim('.').take_front(128) + "-" +
          Twine(currentProcessId()) + "-" + Twine::utohexstr(Now) + "." +
          fileExtension(Kind))
      .str();
}

/// Returns whether two processes that write to \p Path would clash.
static bool isReplaced(StringRef Path) {
  if (Path.consume_front("/dev/std") || Path.consume_front("/dev/fd/"))
    return false;
  return fs::is_regular_file(Path) || !fs::exists(Path);
}

Destination::Destination(std::string Output, Format Kind, bool IsForkedChild)
    : Pattern(std::move(Output)) {
  if (Pattern.empty() || Pattern == "-")
    return;
  llvm::SmallString<128> Full(Pattern);
  if (!fs::make_absolute(Full))
    Pattern = std::string(Full);

  std::string Id = std::to_string(currentProcessId());
  Path = Pattern;
  for (size_t At; (At = Path.find("%p")) != std::string::npos;)
    Path.replace(At, 2, Id);

  InDirectory = Path.back() == '/' || fs::is_directory(Path);
  if (InDirectory)
    Path += (Path.back() == '/' ? "" : "/") + uniqueName(Kind);
  else if (IsForkedChild && Path == Pattern && isReplaced(Path))
    Path.insert(Path.size() - path::extension(Path).size(), "." + Id);
}

static Error describe(std::error_code EC, StringRef Place) {
  if (!EC)
    return Error::success();
  return llvm::createStringError(EC,
                                 "cannot write " + Place + ": " + EC.message());
}

namespace {

/// A raw_fd_ostream spins on a full descriptor, and ends the process over an
/// error, so only its descriptor is used.
struct StreamInternals : llvm::raw_fd_ostream {
  static int descriptorOf(const llvm::raw_fd_ostream &OS) {
    return (OS.*&StreamInternals::get_fd)();
  }
};

} // namespace

Error Destination::write(StringRef Report) const {
  if (Pattern.empty()) {
    // Every version of LLVM returns a raw_fd_ostream; not all declare so.
    std::unique_lock Guard(LLVMCallLock);
    auto Stream = llvm::CreateInfoOutputFile();
    Guard.unlock();
    return describe(
        writeToDescriptor(StreamInternals::descriptorOf(
                              static_cast<llvm::raw_fd_ostream &>(*Stream)),
                          Report),
        "to -info-output-file");
  }
  if (Pattern == "-") {
    std::fflush(stdout);
    return describe(writeToDescriptor(fileno(stdout), Report),
                    "to standard output");
  }
  // If this fails, the write will say why.
  if (InDirectory)
    std::ignore = fs::create_directories(path::parent_path(Path));
  return describe(replaceFile(Path, Report), "'" + terminalSafe(Path) + "'");
}
