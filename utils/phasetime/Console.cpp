//===- Console.cpp - Messages, progress and output ------------------------===//

#include "Console.h"
#include "Host/OutputFile.h"
#include "Report/Text.h"
#include "phasetime/Report/Report.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

#include <chrono>
#include <cstdlib>
#include <utility>

using namespace llvm;
using namespace phasetime;
using phasetime::detail::allowsColor;

static bool ProgressIsShown = false;

/// Messages quote files, whose bytes must not reach a terminal as commands.
static std::string escapeControls(const Twine &Message) {
  std::string Text = Message.str(), Result;
  for (StringRef Rest = Text, Line; !Rest.empty();) {
    std::tie(Line, Rest) = Rest.split('\n');
    Result +=
        phasetime::detail::terminalSafe(Line) + (Rest.empty() ? "" : "\n");
  }
  return Result;
}

void tool::printError(const Twine &Message) {
  clearProgress();
  WithColor::error(errs(), "phasetime", !allowsColor())
      << escapeControls(Message) + '\n';
}

void tool::printWarning(const Twine &Message) {
  clearProgress();
  WithColor::warning(errs(), "phasetime", !allowsColor())
      << escapeControls(Message) + '\n';
}

void tool::printNote(const Twine &Message) {
  clearProgress();
  WithColor::note(errs(), "phasetime", !allowsColor())
      << escapeControls(Message) + '\n';
}

void tool::showProgress(const Twine &Text) {
  using Clock = std::chrono::steady_clock;
  static const bool IsTerminal = sys::Process::StandardErrIsDisplayed();
  static Clock::time_point Due;
  if (!IsTerminal || Clock::now() < Due)
    return;
  Due = Clock::now() + std::chrono::milliseconds(100);

  // A line that wrapped could not be overwritten.
  unsigned Columns = sys::Process::StandardErrColumns();
  std::string Line = escapeControls(Text);
  errs() << '\r' + Line.substr(0, (Columns ? Columns : 80) - 1) + "\033[K";
  ProgressIsShown = true;
}

void tool::clearProgress() {
  if (std::exchange(ProgressIsShown, false))
    errs() << "\r\033[K";
}

Error tool::writeOutput(StringRef Path,
                        function_ref<void(raw_ostream &)> Write) {
  clearProgress();
  if (Path.empty() || Path == "-") {
    // main() reports a failure to write.
    Write(outs());
    outs().flush();
    return Error::success();
  }
  std::string Contents;
  raw_string_ostream OS(Contents);
  Write(OS);
  if (std::error_code EC = phasetime::detail::replaceFile(Path.str(), OS.str()))
    return makeError("cannot write '" + phasetime::detail::terminalSafe(Path) +
                     "': " + EC.message());
  return Error::success();
}

Error tool::writeProfile(StringRef Path, const Profile &P) {
  ReportOptions AsJSON;
  AsJSON.Kind = Format::JSON;
  return writeOutput(Path,
                     [&](raw_ostream &OS) { writeReport(P, OS, AsJSON); });
}
