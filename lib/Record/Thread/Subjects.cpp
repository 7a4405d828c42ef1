//===- Subjects.cpp - The subjects open on a thread -----------------------===//
//
// Subjects need not nest with scopes, and do not follow a fiber, so they are
// not frames. Each knows its height among the frames, so that a jump which
// skips frames ends the subjects that began in them.
//
//===----------------------------------------------------------------------===//

#include "Record/Thread/ThreadRecorder.h"
#include "phasetime/Record/Subject.h"

using namespace phasetime;
using namespace phasetime::detail;

uint64_t detail::enterSubject(std::string_view Kind,
                              std::string_view Name) noexcept {
  ThreadRecorder *R = currentRecorder();
  if (!R || R->Subjects.size() == limits::OpenSubjects)
    return 0;
  uint64_t NowNs = R->Config.Time.sinceOriginNs(R->ownNow());
  bool HadRoom = allocating([&] {
    R->Subjects.push_back({std::string(firstBytes(Kind, limits::SubjectLength)),
                           std::string(firstBytes(Name, limits::SubjectLength)),
                           R->newToken(), size_t(&R->top() - R->Bottom),
                           R->Config.window().Generation, NowNs});
  });
  return HadRoom ? R->Subjects.back().Id : 0;
}

/// Returns how many of the innermost subjects began in \p F or above it.
size_t ThreadRecorder::numSubjectsFrom(const Frame &F) const {
  auto IsBelow = [&](const OpenSubject &S) {
    return S.Height < size_t(&F - Bottom);
  };
  return std::find_if(Subjects.rbegin(), Subjects.rend(), IsBelow) -
         Subjects.rbegin();
}

/// Ends the \p Count innermost subjects.
void ThreadRecorder::endSubjects(size_t Count) {
  if (!Count)
    return;
  uint64_t NowNs = Config.Time.sinceOriginNs(ownNow());
  LibraryCall Call;
  for (; Count--; Subjects.pop_back()) {
    const OpenSubject &Ended = Subjects.back();
    if (Ended.Generation != Config.window().Generation)
      continue;
    uint64_t Ns = saturatingSub(NowNs, Ended.StartNs);
    bool HasParent = false, IsRecursive = false;
    for (size_t I = Subjects.size() - 1; I-- && !IsRecursive;) {
      OpenSubject &Outer = Subjects[I];
      if (Outer.Generation != Ended.Generation || Outer.Kind != Ended.Kind)
        continue;
      if (!std::exchange(HasParent, true))
        Outer.InnerNs += Ns;
      IsRecursive = Outer.Name == Ended.Name;
    }
    Config.addSubject(
        Ended.Kind, Ended.Name, /*File=*/{},
        NestedTotals::ofOne(Ns, Ended.InnerNs, IsRecursive).figures());
  }
}

void detail::leaveSubject(uint64_t Id) noexcept {
  ThreadRecorder *R = existingRecorder();
  for (size_t Count = 1; R && Count <= R->Subjects.size(); ++Count)
    if (R->Subjects[R->Subjects.size() - Count].Id == Id)
      return R->endSubjects(Count);
}
