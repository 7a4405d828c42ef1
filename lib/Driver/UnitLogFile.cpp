//===- UnitLogFile.cpp - Streaming the unit log to its file ---------------===//
//
// Each thread formats its own lines. That leaves the writer far less to do for
// a unit than the thread that made it, so the writer keeps up with many.
//
//===----------------------------------------------------------------------===//

#include "Driver/UnitLogFile.h"
#include "Driver/Diagnostics.h"
#include "Host/OutputFile.h"
#include "Record/Names.h"
#include "Report/Formats/UnitLog.h"

#include <algorithm>
#include <thread>

using namespace phasetime;
using namespace phasetime::detail;

struct UnitLogFile::Line {
  std::string Text;
  Line *Next = nullptr;

  size_t numBytes() const { return sizeof(Line) + Text.capacity(); }
};

UnitLogFile::UnitLogFile(const std::string &Pattern, const std::string &Base,
                         size_t MaxQueuedBytes)
    : MaxQueuedBytes(MaxQueuedBytes) {
  if (Pattern != "-")
    File.emplace(Pattern, Base, "jsonl");
}

UnitLogFile::~UnitLogFile() {
  for (Line *Rest = Queue; Rest;)
    delete std::exchange(Rest, Rest->Next);
}

static PhaseName phaseNameOf(NameId Id) {
  const Names::Entry &Phase = Names::entry(Id);
  return {Phase.Name, Phase.Group};
}

void UnitLogFile::unitFinished(const UnitRecord &Unit) {
  constexpr size_t UsualLength = 320;
  std::unique_ptr<Line> New;
  if (HasEnded || !tryAllocating([&] {
        New = std::make_unique<Line>();
        New->Text.reserve(UsualLength);
        appendUnitLine(New->Text, Unit, phaseNameOf);
      })) {
    ++NumDropped;
    return;
  }
  size_t Queued = QueuedBytes += New->numBytes();
  // If threads outnumber the cores, the writer may be short of turns to run.
  if (Queued > MaxQueuedBytes / 4 && Queued <= MaxQueuedBytes)
    std::this_thread::yield();
  Line *Counted = New.release();
  if (Queued <= MaxQueuedBytes)
    return pushFront(Queue, Counted, Counted->Next);
  release(Counted);
  ++NumDropped;
}

void UnitLogFile::release(Line *Done) {
  QueuedBytes -= Done->numBytes();
  delete Done;
}

/// Returns the lines that are waiting, oldest first.
UnitLogFile::Line *UnitLogFile::takeQueue() {
  Line *Oldest = nullptr;
  for (Line *Rest = Queue.exchange(nullptr); Rest;) {
    Line *Moved = std::exchange(Rest, Rest->Next);
    Moved->Next = std::exchange(Oldest, Moved);
  }
  return Oldest;
}

void UnitLogFile::fail(std::error_code Cause) {
  HasEnded = true;
  tryAllocating([&] {
    std::string Failure =
        File ? File->describeFailure(Cause)
             : "cannot write to standard output: " + Cause.message();
    printDiagnostic("warning", Failure + "; the unit log ends here");
  });
}

void UnitLogFile::open() {
  if (FD >= 0 || HasEnded)
    return;
  auto EC = std::make_error_code(std::errc::not_enough_memory);
  if (!File)
    FD = StandardOutput;
  else if (!tryAllocating([&] { EC = openForWriting(File->prepare(), FD); }) ||
           EC)
    fail(EC);
}

/// Returns the number of lines of \p Text that did not reach the file whole.
size_t UnitLogFile::write(std::string_view Text) {
  open();
  if (!HasEnded)
    if (std::error_code EC = writeAndConsume(FD, Text))
      fail(EC);
  return std::count(Text.begin(), Text.end(), '\n');
}

void UnitLogFile::flush() {
  constexpr size_t BatchSize = 64 << 10;
  std::string Batch;
  for (Line *Rest = takeQueue(); Rest;) {
    Line *Oldest = std::exchange(Rest, Rest->Next);
    if (!tryAllocating([&] { Batch += Oldest->Text; }))
      ++NumDropped;
    release(Oldest);
    if (!Rest || Batch.size() >= BatchSize) {
      NumDropped += write(Batch);
      Batch.clear();
    }
  }

  if (uint64_t New = NumDropped - NumDroppedInLog;
      New && tryAllocating([&] { appendDroppedLine(Batch, New); })) {
    write(Batch);
    NumDroppedInLog += New;
  }
}

void UnitLogFile::close() {
  flush();
  open();
  bool HasFailed = HasEnded.exchange(true);
  if (!File || FD < 0)
    return;
  if (std::error_code EC = closeDescriptor(std::exchange(FD, -1));
      EC && !HasFailed)
    fail(EC);
}
