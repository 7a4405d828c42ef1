//===- UnitLogFile.cpp - Streaming the unit log to its file ---------------===//
//
// Each thread formats its own lines. That leaves the writer far less to do for
// a unit than the thread that made it, so the writer keeps up with many.
//
//===----------------------------------------------------------------------===//

#include "Driver/UnitLogFile.h"
#include "Record/Names.h"
#include "Report/Formats/JSON.h"

#include <algorithm>
#include <new>
#include <thread>
#include <tuple>

using namespace phasetime;
using namespace phasetime::detail;

/// The text follows in the same block, so that the queue holds many lines.
struct UnitLogFile::Line {
  Line *Next;
  size_t Size;

  static Line *create(std::string_view Text) {
    auto *New = new (::operator new(sizeof(Line) + Text.size()))
        Line{nullptr, Text.size()};
    Text.copy(reinterpret_cast<char *>(New + 1), Text.size());
    return New;
  }

  std::string_view text() const {
    return {reinterpret_cast<const char *>(this + 1), Size};
  }
  size_t numBytes() const { return sizeof(Line) + Size; }
};

UnitLogFile::UnitLogFile(const std::string &Pattern, const std::string &Base,
                         size_t MaxQueuedBytes)
    : Target(Pattern, Base, "jsonl"), MaxQueuedBytes(MaxQueuedBytes) {}

UnitLogFile::~UnitLogFile() {
  for (Line *Rest = Queue; Rest;)
    release(std::exchange(Rest, Rest->Next));
}

static PhaseName phaseNameOf(NameId Id) {
  const Names::Entry &Phase = Names::entry(Id);
  return {Phase.Name, Phase.Group};
}

void UnitLogFile::unitFinished(const UnitRecord &Unit) {
  constexpr size_t UsualLength = 320;
  Line *New = nullptr;
  if (HasEnded || !tryAllocating([&] {
        std::string Text;
        Text.reserve(UsualLength);
        appendUnitLine(Text, Unit, phaseNameOf);
        New = Line::create(Text);
      })) {
    ++NumDropped;
    return;
  }
  size_t Queued = QueuedBytes += New->numBytes();
  // If threads outnumber the cores, the writer may be short of turns to run.
  // More turns would not help it past a slow reader.
  if (Queued > MaxQueuedBytes / 4 && Queued <= MaxQueuedBytes && !HasSlowReader)
    std::this_thread::yield();
  if (Queued <= MaxQueuedBytes)
    return pushFront(Queue, New, New->Next);
  release(New);
  ++NumDropped;
}

void UnitLogFile::release(Line *Done) {
  QueuedBytes -= Done->numBytes();
  ::operator delete(Done);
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
    std::string Why = Cause == std::errc::timed_out
                          ? "the reader has fallen too far behind to wait for"
                          : Target.describeFailure(Cause);
    std::string Warning =
        formatDiagnostic("warning", Why + "; the unit log ends here");
    // Standard error may be the very pipe that is not being read, or only in
    // use by another process for a moment.
    auto End = Steady::now() + std::chrono::milliseconds(100);
    std::string_view Text = Warning;
    std::ignore =
        writeLines(StandardError, Text, [&] { return Steady::now() < End; });
  });
}

/// Opens the file, unless it is open: the host may have closed the descriptor.
std::error_code UnitLogFile::open() {
  if (!Target.hasPath() || Descriptor.get() >= 0)
    return {};
  // Forget the old number, which the new descriptor may well get.
  std::ignore = Descriptor.close();
  KeptDescriptor New;
  auto EC = std::make_error_code(std::errc::not_enough_memory);
  tryAllocating([&] { EC = openLog(Target.prepare(), NextOpening, New); });
  if (!EC || Target.isStream())
    NextOpening = Opening::Resume;
  if (EC)
    return EC;
  // By now, /dev/fd/3 may be a file of the host's own.
  if (Target.isStream() &&
      Descriptor.identity() != KeptDescriptor::Identity() &&
      Descriptor.identity() != New.identity())
    return std::make_error_code(std::errc::bad_file_descriptor);
  Descriptor = std::move(New);
  return {};
}

void UnitLogFile::begin() {
  if (Target.hasPath())
    std::ignore = open();
  else
    // If standard output is closed, its number will go to some other file.
    write("");
}

void UnitLogFile::continueAfterFork(UnitLogFile &Parent) {
  if (!Target.isStream()) {
    std::ignore = Parent.Descriptor.close();
    return;
  }
  Descriptor = std::move(Parent.Descriptor);
  NextOpening = Opening::Resume;
  HasEnded = Parent.HasEnded.load();
}

/// Returns the number of lines of \p Text that did not reach the file whole.
size_t UnitLogFile::write(std::string_view Text) {
  constexpr std::chrono::milliseconds LongForABatch(20);
  Steady::time_point Began = Steady::now(), Now = Began;
  auto KeepWaiting = [&] {
    Now = Steady::now();
    if (Now - Began > LongForABatch)
      HasSlowReader = true;
    return Now < Deadline.load();
  };
  auto Attempt = [&] {
    std::error_code EC = open();
    return EC ? EC
              : writeLines(Target.hasPath() ? Descriptor.get() : StandardOutput,
                           Text, std::ref(KeepWaiting));
  };
  if (!HasEnded) {
    size_t Size = Text.size();
    std::error_code EC = Attempt();
    // The host may have closed the descriptor just now.
    if (EC == std::errc::bad_file_descriptor)
      EC = Attempt();
    if (EC)
      fail(EC);
    HasSlowReader = Now - Began > LongForABatch;
    if (Steady::time_point Limit = Deadline;
        Limit != Steady::time_point::max() && Now != Began) {
      // A reader that takes 2 MB a second is worth waiting for.
      Deadline =
          Limit + std::chrono::nanoseconds(500) * int64_t(Size - Text.size());
      // Let other processes have a turn at the pipe, before their time is up.
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  return std::count(Text.begin(), Text.end(), '\n');
}

void UnitLogFile::flush() {
  constexpr size_t BatchSize = 64 << 10;
  std::string Batch;
  for (Line *Rest = takeQueue(); Rest;) {
    Line *Oldest = std::exchange(Rest, Rest->Next);
    if (!tryAllocating([&] { Batch += Oldest->text(); }))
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
  if (Target.hasPath() && NextOpening == Opening::Begin)
    write("");
  bool HasFailed = HasEnded.exchange(true);
  if (std::error_code EC = Descriptor.close(); EC && !HasFailed)
    fail(EC);
}
