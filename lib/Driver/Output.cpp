//===- Output.cpp - Where reports and warnings go -------------------------===//

#include "Driver/Output.h"
#include "Host/Process.h"
#include "Profile/Paths.h"
#include "Record/Support.h"
#include "Report/Text.h"

#include <algorithm>
#include <charconv>

using namespace phasetime;
using namespace phasetime::detail;

void detail::writeToStandardError(std::string_view Text) {
  // Not through a stream, which may be locked, or gone by the time of exit().
  std::ignore = writeToDescriptor(StandardError, Text);
}

std::string detail::formatDiagnostic(std::string_view Severity,
                                     std::string_view Lines) {
  std::string Text;
  while (!Lines.empty()) {
    Text.append("phasetime: ").append(Severity).append(": ");
    Text.append(takeUntil(Lines, '\n')) += '\n';
  }
  return Text;
}

namespace {

/// A file that a recording has been given.
struct FileClaim {
  std::string Path;
  /// Whose it is; 0 for a process that this one was not forked from.
  uint64_t Process;
  FileClaim *Next;
  /// The last number that was given to a file beside it.
  std::atomic<unsigned> LastNumber{1};
};

} // namespace

/// Only grows, and so needs no lock.
static std::atomic<FileClaim *> FileClaims;

static std::string insertBeforeExtension(std::string Path,
                                         const std::string &Mark) {
  return Path.insert(dropExtension(Path).size(), Mark);
}

/// Returns \p Path, or a name beside it if another recording's file is there.
/// \p HasProcessId says that no other process could have chosen the name.
static std::string claimFile(const std::string &Path, bool HasProcessId) {
  uint64_t Self = currentProcessId();
  FileClaim *Claim = FileClaims;
  while (Claim && Claim->Path != Path)
    Claim = Claim->Next;
  bool IsNew = !Claim;
  if (IsNew) {
    bool IsOurs = HasProcessId || reserveFile(Path);
    Claim = new FileClaim{Path, IsOurs ? Self : 0, nullptr};
    pushFront(FileClaims, Claim, Claim->Next);
  }

  if (Claim->Process != Self)
    return claimFile(insertBeforeExtension(Path, "." + std::to_string(Self)),
                     /*HasProcessId=*/true);
  if (IsNew || kindOfFile(Path) == FileKind::Missing)
    return Path;
  return insertBeforeExtension(Path, "-" + std::to_string(++Claim->LastNumber));
}

/// Containers that share a directory can share process ids too, so the name
/// also holds the time.
static std::string uniqueFileName(const char *Extension) {
  char Time[17] = {};
  std::to_chars(Time, Time + 16, unixNs(), 16);
  std::string Name = programName();
  Name.erase(0, Name.find_first_not_of('.'));
  Name.resize(firstBytes(Name, 128).size());
  return Name + "-" + std::to_string(currentProcessId()) + "-" + Time + "." +
         Extension;
}

OutputPath::OutputPath(const std::string &Pattern, const std::string &Base,
                       const char *Extension)
    : Path(Pattern) {
  if (!hasPath())
    return;
  for (size_t At; (At = Path.find("%p")) != std::string::npos;)
    Path.replace(At, 2, std::to_string(currentProcessId()));
  if (!isAbsolutePath(Path))
    Path.insert(0, Base);

  FileKind Kind = kindOfFile(Path);
  bool EndsInSeparator = Path.find_last_of(PathSeparators) == Path.size() - 1;
  InDirectory = EndsInSeparator || Kind == FileKind::Directory;
  IsStream = Kind == FileKind::Stream;
  if (InDirectory)
    Path.append(EndsInSeparator ? "" : "/").append(uniqueFileName(Extension));
  else if (!IsStream)
    Path = claimFile(Path, Pattern.find("%p") != Pattern.npos);
}

const std::string &OutputPath::prepare() const {
  if (InDirectory)
    for (size_t End = 0;
         (End = Path.find_first_of(PathSeparators, End + 1)) != Path.npos;)
      makeDirectory(Path.substr(0, End));
  return Path;
}

std::string OutputPath::describeFailure(std::error_code Cause) const {
  if (hasPath())
    return cannotWrite(Path, Cause);
  return (isStandardOutput() ? "cannot write to standard output: "
                             : "cannot write to -info-output-file: ") +
         Cause.message();
}
