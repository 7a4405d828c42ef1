//===- Console.cpp - Messages, progress and output ------------------------===//

#include "Console.h"
#include "Host/OutputFile.h"
#include "Report/Text.h"
#include "phasetime/Report/Report.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

#include <chrono>
#include <cstdlib>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utility>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::tool;

static bool ProgressIsShown = false;

/// Messages quote files, whose bytes must not reach a terminal as commands.
static std::string escapeControls(const Twine &Message) {
  std::string Text = Message.str(), Result;
  for (StringRef Rest = Text, Line; !Rest.empty();) {
    std::tie(Line, Rest) = Rest.split('\n');
    Result += terminalSafe(Line) + (Rest.empty() ? "" : "\n");
  }
  return Result;
}

static void print(raw_ostream &(*Label)(raw_ostream &, StringRef, bool),
                  const Twine &Message) {
  clearProgress();
  Label(errs(), "phasetime", !allowsColor()) << escapeControls(Message) + '\n';
}

void tool::printError(const Twine &Message) {
  print(WithColor::error, Message);
}
void tool::printWarning(const Twine &Message) {
  print(WithColor::warning, Message);
}
void tool::printNote(const Twine &Message) { print(WithColor::note, Message); }

std::optional<ScreenSize> tool::screenOf(int FD) {
  if (!isTerminal(FD) || isDumbTerminal())
    return std::nullopt;
  winsize Size = {};
  if (::ioctl(FD, TIOCGWINSZ, &Size) != 0 || !Size.ws_row || !Size.ws_col)
    return ScreenSize();
  return ScreenSize{Size.ws_row, Size.ws_col};
}

bool tool::showsProgress() { return screenOf(STDERR_FILENO).has_value(); }

void tool::showProgress(const Twine &Text) {
  using Clock = std::chrono::steady_clock;
  static Clock::time_point Due;
  if (Clock::now() < Due)
    return;
  Due = Clock::now() + std::chrono::milliseconds(100);
  const std::optional<ScreenSize> Screen = screenOf(STDERR_FILENO);
  if (!Screen)
    return;

  // A line that wrapped could not be overwritten.
  std::string Line = escapeControls(Text);
  Line.resize(firstBytes(Line, Screen->Columns - 1).size());
  errs() << '\r' + Line + "\033[K";
  ProgressIsShown = true;
}

void tool::clearProgress() {
  if (std::exchange(ProgressIsShown, false))
    errs() << "\r\033[K";
}

Error tool::writeOutput(StringRef Path,
                        function_ref<void(raw_ostream &)> Write) {
  clearProgress();
  if (isStandardOutput(Path)) {
    // main() reports a failure to write.
    Write(outs());
    outs().flush();
    return Error::success();
  }
  std::string Contents;
  raw_string_ostream OS(Contents);
  Write(OS);
  if (std::error_code EC = replaceFile(Path.str(), OS.str()))
    return makeError(cannotWrite(Path, EC));
  return Error::success();
}

Error tool::writeProfile(StringRef Path, const Profile &P) {
  ReportOptions AsJSON;
  AsJSON.Kind = Format::JSON;
  return writeOutput(Path,
                     [&](raw_ostream &OS) { writeReport(P, OS, AsJSON); });
}

void tool::showReadingProgress(size_t Done, size_t Total) {
  if (Done != Total)
    showProgress("Read " + Twine(Done) + " of " + Twine(Total) + " files");
}

Expected<Profile> tool::readInputs(ArrayRef<std::string> Operands,
                                   importer::InputOptions Options) {
  const std::string StandardInput = "-";
  if (Operands.empty()) {
    if (sys::Process::StandardInIsUserInput())
      return makeError("no input; name a file or a directory, or pipe a "
                       "report in");
    Operands = StandardInput;
  }
  Options.Progress = showReadingProgress;
  Expected<Profile> Sum =
      importer::mergeInputs(Operands, printWarning, Options);
  clearProgress();
  return Sum;
}
