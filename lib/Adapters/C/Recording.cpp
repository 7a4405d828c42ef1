//===- Recording.cpp - Recording and reports, for C -----------------------===//

#include "phasetime/Driver/Recording.h"
#include "Adapters/C/Convert.h"
#include "Host/BuiltinClock.h"
#include "phasetime/Record/Control.h"
#include "phasetime/Report/Report.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>

using namespace phasetime;
using namespace phasetime::capi;

/// Set between start and finish, and used only through std::atomic_load and
/// its kin, since any thread may report while another finishes.
static detail::Immortal<std::shared_ptr<Recording>> Current;

/// Copies the text of \p Problem to the caller, and returns whether it has any.
static bool explain(llvm::Error Problem, char *Message, size_t MessageSize) {
  std::string Text = llvm::toString(std::move(Problem));
  if (Message)
    std::snprintf(Message, MessageSize, "%s", Text.c_str());
  return !Text.empty();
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

phasetime_status phasetime_start(const char *Flags, char *Message,
                                 size_t MessageSize) {
  Settings Chosen;
  llvm::Error FromProcess = Chosen.parseProcessFlags();
  llvm::Error FromCaller = Chosen.parse(orEmpty(Flags));
  if (explain(llvm::joinErrors(std::move(FromProcess), std::move(FromCaller)),
              Message, MessageSize))
    return PHASETIME_BAD_FLAGS;

  bool Enabled = Chosen.Enabled;
  if (std::atomic_load(&Current.Value) || (Enabled && isRecording()))
    return PHASETIME_BAD_ORDER;
  auto Started = std::make_shared<Recording>(std::move(Chosen));
  std::shared_ptr<Recording> None;
  return inOrder(
      Started->isActive() == Enabled &&
      std::atomic_compare_exchange_strong(&Current.Value, &None, Started));
}

phasetime_status phasetime_report(void) {
  std::shared_ptr<Recording> Started = std::atomic_load(&Current.Value);
  if (Started)
    Started->report();
  return inOrder(Started != nullptr);
}

phasetime_status phasetime_finish(void) {
  std::shared_ptr<Recording> Started = std::atomic_exchange(&Current.Value, {});
  if (Started)
    Started->finish();
  return inOrder(Started != nullptr);
}

phasetime_status phasetime_format_report(const char *Flags, char **Text,
                                         size_t *Length, char *Message,
                                         size_t MessageSize) {
  if (Text)
    *Text = nullptr;
  Settings Chosen;
  if (explain(Chosen.parse(orEmpty(Flags)), Message, MessageSize))
    return PHASETIME_BAD_FLAGS;

  std::string Report;
  llvm::raw_string_ostream OS(Report);
  writeReport(snapshot(), OS, Chosen.Report);
  if (Length)
    *Length = OS.str().size();
  if (!Text)
    return PHASETIME_OK;
  *Text = static_cast<char *>(std::malloc(OS.str().size() + 1));
  if (!*Text)
    return PHASETIME_UNAVAILABLE;
  std::memcpy(*Text, Report.c_str(), Report.size() + 1);
  return PHASETIME_OK;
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
  if (!Group)
    return PHASETIME_BAD_ARGUMENT;
  setGroupEnabled(Group, Enabled);
  return PHASETIME_OK;
}

phasetime_status phasetime_set_thread_name(const char *Name) {
  if (!Name)
    return PHASETIME_BAD_ARGUMENT;
  setThreadName(Name);
  return PHASETIME_OK;
}

void phasetime_note_allocation(size_t Bytes) { noteAllocation(Bytes); }

size_t phasetime_describe_scopes(char *Buffer, size_t Size) {
  return Buffer ? describeOpenScopes(Buffer, Size) : 0;
}
