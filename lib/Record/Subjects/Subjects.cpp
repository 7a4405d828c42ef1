//===- Subjects.cpp - The subjects of the running recording ---------------===//
//
// A thread that has a subject to add takes the first table that is free, or
// makes one. So it never waits, and there are no more tables than threads have
// added subjects at one moment.
//
//===----------------------------------------------------------------------===//

#include "Record/Subjects/Subjects.h"
#include "Host/Process.h"
#include "Record/Subjects/SubjectTable.h"
#include "Record/ThreadSlot.h"
#include "phasetime/Record/Subject.h"

#include <chrono>
#include <memory>
#include <thread>

namespace phasetime::detail {

namespace {
struct SharedSubjects {
  bool tryTake() { return !Taken.exchange(true, std::memory_order_acquire); }

  std::atomic<bool> Taken{true};
  /// Table is out of date unless this equals SubjectGeneration.
  std::atomic<uint64_t> Generation{0};
  SubjectTable Table;
  SharedSubjects *Next = nullptr;
};

struct ReleaseSubjects {
  void operator()(SharedSubjects *Held) const {
    Held->Taken.store(false, std::memory_order_release);
  }
};
using TakenSubjects = std::unique_ptr<SharedSubjects, ReleaseSubjects>;
} // namespace

/// A list that only grows.
static std::atomic<SharedSubjects *> SubjectTables{nullptr};
static std::atomic<uint64_t> SubjectGeneration{1};
static std::atomic<bool> SubjectsSuspended{false};

void clearSubjects() noexcept { ++SubjectGeneration; }
uint64_t subjectGeneration() noexcept { return SubjectGeneration; }
void setSubjectsSuspended(bool Suspended) noexcept {
  SubjectsSuspended = Suspended;
}

static SharedSubjects &takeAnySubjectTable() {
  for (SharedSubjects *Each = SubjectTables; Each; Each = Each->Next)
    if (Each->tryTake())
      return *Each;
  auto *New = new SharedSubjects;
  pushFront(SubjectTables, New, New->Next);
  return *New;
}

/// Returns false if the thread that holds \p Wanted seems to have been stopped.
/// All the waits of one snapshot share \p PausesLeft.
static bool waitForSubjectTable(SharedSubjects &Wanted, unsigned &PausesLeft) {
  for (; !Wanted.tryTake(); --PausesLeft) {
    if (!PausesLeft)
      return false;
    NoCancellation Guard;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

void collectSubjects(Profile &Into) {
  unsigned PausesLeft = 1000;
  for (SharedSubjects *Each = SubjectTables; Each; Each = Each->Next) {
    if (Each->Generation != SubjectGeneration)
      continue;
    if (!waitForSubjectTable(*Each, PausesLeft)) {
      Into.Origin.Partial = true;
      continue;
    }
    TakenSubjects Taken(Each);
    Taken->Table.appendTo(Into.Subjects);
  }
}

} // namespace phasetime::detail

void phasetime::addSubject(std::string_view Kind, std::string_view Name,
                           uint64_t Count, uint64_t SelfNs,
                           uint64_t InclusiveNs) noexcept {
  using namespace detail;
  if (!probesOn() || SubjectsSuspended || isInLibraryCall())
    return;
  allocating([&] {
    TakenSubjects Mine(&takeAnySubjectTable());
    if (uint64_t Current = SubjectGeneration; Mine->Generation != Current) {
      Mine->Table.clear();
      Mine->Generation = Current;
    }
    Mine->Table.add(Kind, Name, {Count, SelfNs, InclusiveNs});
  });
}
