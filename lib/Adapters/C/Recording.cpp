//===- Recording.cpp - Recording and reports, for C -----------------------===//

#include "phasetime/Driver/Recording.h"
#include "Adapters/C/Convert.h"
#include "Driver/Output.h"
#include "Host/Process.h"
#include "Record/Sharing.h"
#include "phasetime/Record/Control.h"
#include "phasetime/Report/Report.h"

#include <cstdlib>

using namespace phasetime;
using namespace phasetime::detail::capi;

/// Set between start and finish. Any thread may report while another finishes.
static detail::SharedSlot<Recording> RecordingFromC;
static std::atomic<bool> HasStartedFromC;

/// Copies \p Text to the caller, cut to \p Size bytes with its null.
static void giveText(std::string_view Text, char *Buffer, size_t Size) {
  if (Buffer && Size)
    Buffer[Text.copy(Buffer, Size - 1)] = 0;
}

/// Copies \p Lines to the caller, and returns whether there are any.
static bool giveProblems(std::string_view Lines, char *Message, size_t Size) {
  giveText(Lines.substr(0, Lines.rfind('\n')), Message, Size);
  return !Lines.empty();
}

const char *phasetime_status_text(phasetime_status Status) {
  switch (Status) {
  case PHASETIME_OK:
    return "success";
  case PHASETIME_BAD_ARGUMENT:
    return "a null handle, or a value out of range";
  case PHASETIME_BAD_ORDER:
    return "a call out of order";
  case PHASETIME_BAD_FLAGS:
    return "a bad flag";
  case PHASETIME_UNAVAILABLE:
    return "not available on this system";
  }
  return "an unknown status";
}

static phasetime_status startFromC(Settings Chosen) {
  bool Enabled = Chosen.Enabled;
  if ((Enabled && isRecording()) || HasStartedFromC.exchange(true))
    return PHASETIME_BAD_ORDER;
  phasetime_status Status = orUnavailable([&] {
    auto Started = std::make_shared<Recording>(std::move(Chosen));
    if (Started->isActive() != Enabled)
      return isRecording() ? PHASETIME_BAD_ORDER : PHASETIME_UNAVAILABLE;
    RecordingFromC.set(std::move(Started));
    return PHASETIME_OK;
  });
  if (Status != PHASETIME_OK)
    HasStartedFromC = false;
  return Status;
}

phasetime_status phasetime_start(const char *Flags, char *Message,
                                 size_t MessageSize) {
  return orUnavailable([&] {
    Settings Chosen;
    std::string Problems = Chosen.applyProcessFlags();
    Problems += Chosen.applyFlags(orEmpty(Flags));
    if (giveProblems(Problems, Message, MessageSize))
      return PHASETIME_BAD_FLAGS;
    return startFromC(std::move(Chosen));
  });
}

phasetime_status(phasetime_start_from_args)(int *Argc, char **Argv) {
  return (phasetime_start_from_own_args)(Argc, Argv, Argc ? *Argc : 0);
}

phasetime_status(phasetime_start_from_own_args)(int *Argc, char **Argv,
                                                int End) {
  static_assert(PHASETIME_FIRST_OPERAND == Settings::FirstOperand);
  if (!Argc || !Argv)
    return PHASETIME_BAD_ARGUMENT;
  return orUnavailable([&] {
    Settings Chosen;
    std::string Problems = Chosen.applyProcessFlags();
    Problems += Chosen.takeFlags(*Argc, Argv, End);
    detail::printDiagnostic("error", Problems);
    return Problems.empty() ? startFromC(std::move(Chosen))
                            : PHASETIME_BAD_FLAGS;
  });
}

const char *(phasetime_flag_help)(void) {
  struct Help {
    std::string Text = flagHelp();
  };
  return orEmpty(orNull([] { return detail::theOnly<Help>().Text.c_str(); }));
}

int phasetime_version(void) { return PHASETIME_VERSION_NUMBER; }

phasetime_status phasetime_report(void) {
  std::shared_ptr<Recording> Started = RecordingFromC.get();
  if (Started)
    Started->report();
  return inOrder(Started != nullptr);
}

phasetime_status phasetime_finish(void) {
  std::shared_ptr<Recording> Started = RecordingFromC.get();
  if (!RecordingFromC.clear(Started.get()))
    return PHASETIME_BAD_ORDER;
  Started->finish();
  HasStartedFromC = false;
  return PHASETIME_OK;
}

phasetime_status phasetime_format_report(const char *Flags, char **Text,
                                         size_t *Length, char *Message,
                                         size_t MessageSize) {
  if (Text)
    *Text = nullptr;
  return orUnavailable([&] {
    Settings Chosen;
    if (giveProblems(Chosen.applyFlags(orEmpty(Flags)), Message, MessageSize))
      return PHASETIME_BAD_FLAGS;

    std::string Report = formatReport(snapshot(), Chosen.Report);
    if (Length)
      *Length = Report.size();
    if (!Text)
      return PHASETIME_OK;
    *Text = static_cast<char *>(std::malloc(Report.size() + 1));
    if (!*Text)
      return PHASETIME_UNAVAILABLE;
    giveText(Report, *Text, Report.size() + 1);
    return PHASETIME_OK;
  });
}

void phasetime_free(char *Text) { std::free(Text); }

int phasetime_is_recording(void) { return isRecording(); }

void phasetime_reset(void) { resetRecording(); }

void phasetime_suspend_recording(int Suspended) {
  if (Suspended)
    suspendRecording();
  else
    resumeRecording();
}

phasetime_status phasetime_enable_group(const char *Group, int Enabled) {
  return ifGiven(Group, [&] { setGroupEnabled(Group, Enabled); });
}

phasetime_status phasetime_set_thread_name(const char *Name) {
  return ifGiven(Name, [&] { setThreadName(Name); });
}

void phasetime_note_allocation(size_t Bytes) { noteAllocation(Bytes); }

size_t phasetime_describe_scopes(char *Buffer, size_t Size) {
  return describeOpenScopes(Buffer, Size);
}
