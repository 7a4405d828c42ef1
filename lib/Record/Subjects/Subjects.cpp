//===- Subjects.cpp - The subjects of the running recording ---------------===//
//
// A thread that has a subject to add takes the first table that is free, or
// makes one. So it never waits, and there are no more tables than threads have
// added subjects at one moment.
//
//===----------------------------------------------------------------------===//

#include "Record/Subjects/Subjects.h"
#include "Record/Subjects/SubjectTable.h"
#include "Record/Support.h"
#include "phasetime/Record/Subject.h"

#include <chrono>
#include <thread>

namespace phasetime::detail {

namespace {
struct SharedSubjects {
  bool tryTake() { return !Taken.exchange(true, std::memory_order_acquire); }
  void release() { Taken.store(false, std::memory_order_release); }

  std::atomic<bool> Taken{true};
  /// Table is out of date unless this equals SubjectGeneration.
  std::atomic<uint64_t> Generation{0};
  SubjectTable Table;
  SharedSubjects *Next = nullptr;
};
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

/// Returns null if memory has run out.
static SharedSubjects *takeAnySubjectTable() {
  for (SharedSubjects *Each = SubjectTables; Each; Each = Each->Next)
    if (Each->tryTake())
      return Each;
  auto *New = new (std::nothrow) SharedSubjects;
  while (New && !SubjectTables.compare_exchange_weak(New->Next, New)) {
  }
  return New;
}

/// Returns false if the thread that holds \p Wanted seems to have been stopped.
static bool waitForSubjectTable(SharedSubjects &Wanted) {
  for (int Tries = 0; Tries < 1000; ++Tries) {
    if (Wanted.tryTake())
      return true;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return false;
}

void collectSubjects(Profile &Into) {
  for (SharedSubjects *Each = SubjectTables; Each; Each = Each->Next) {
    if (Each->Generation != SubjectGeneration || !waitForSubjectTable(*Each))
      continue;
    tryAllocating([&] { Each->Table.appendTo(Into.Subjects); });
    Each->release();
  }
}

} // namespace phasetime::detail

void phasetime::addSubject(std::string_view Kind, std::string_view Name,
                           uint64_t Count, uint64_t SelfNs,
                           uint64_t InclusiveNs) noexcept {
  using namespace detail;
  if (!probesOn() || SubjectsSuspended)
    return;
  SharedSubjects *Mine = takeAnySubjectTable();
  if (!Mine)
    return;
  if (uint64_t Current = SubjectGeneration; Mine->Generation != Current) {
    Mine->Table.clear();
    Mine->Generation = Current;
  }
  tryAllocating(
      [&] { Mine->Table.add(Kind, Name, {Count, SelfNs, InclusiveNs}); });
  Mine->release();
}
