//===- SubjectScope.cpp - The subjects open on a thread -------------------===//

#include "Record/Hooks.h"
#include "Record/Subjects/Subjects.h"
#include "Record/ThreadSlot.h"
#include "phasetime/Record/Subject.h"

#include <algorithm>

namespace phasetime::detail {

namespace {
/// It is on the heap, since longjmp may take the host's frame away.
struct OpenSubject {
  std::string Kind;
  std::string Name;
  OpenSubject *Outer;
  uint64_t Id;
  uint64_t Generation;
  uint64_t StartNs;
  /// The time of the subjects of this kind that began directly inside it.
  uint64_t InnerNs = 0;
};
} // namespace

static thread_local OpenSubject *InnermostSubject = nullptr;
static std::atomic<uint64_t> LastSubjectId{0};

uint64_t enterSubject(std::string_view Kind, std::string_view Name) noexcept {
  if (!probesOn() || isInLibraryCall())
    return 0;
  uint64_t NowNs = recordingNowNs();
  bool Entered = allocating([&] {
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): allocating() does.
    InnermostSubject = new OpenSubject{std::string(Kind),   std::string(Name),
                                       InnermostSubject,    ++LastSubjectId,
                                       subjectGeneration(), NowNs};
  });
  return Entered ? InnermostSubject->Id : 0;
}

static void countSubject(const OpenSubject &Ended, uint64_t NowNs) {
  uint64_t Ns = NowNs - std::min(NowNs, Ended.StartNs);
  OpenSubject *Parent = nullptr;
  bool Recursive = false;
  for (OpenSubject *Each = Ended.Outer;
       Each && Each->Generation == Ended.Generation && !Recursive;
       Each = Each->Outer) {
    if (Each->Kind != Ended.Kind)
      continue;
    Parent = Parent ? Parent : Each;
    Recursive = Each->Name == Ended.Name;
  }
  if (Parent)
    Parent->InnerNs += Ns;
  addSubject(Ended.Kind, Ended.Name, 1, Ns - std::min(Ns, Ended.InnerNs),
             Recursive ? 0 : Ns);
}

void leaveSubject(uint64_t Id) noexcept {
  const OpenSubject *Last = InnermostSubject;
  while (Last && Last->Id != Id)
    Last = Last->Outer;
  if (!Last)
    return;

  uint64_t NowNs = recordingNowNs();
  for (const OpenSubject *Stays = Last->Outer; InnermostSubject != Stays;) {
    const OpenSubject *Ended =
        std::exchange(InnermostSubject, InnermostSubject->Outer);
    if (Ended->Generation == subjectGeneration())
      countSubject(*Ended, NowNs);
    LibraryCall Freeing;
    delete Ended;
  }
}

} // namespace phasetime::detail
