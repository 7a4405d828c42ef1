//===- TraceSubjects.cpp - Headers and templates in clang's trace ---------===//

#include "Import/Formats/TraceSubjects.h"
#include "Profile/Fields.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

void SubjectIntervals::add(StringRef Name, int64_t StartNs, int64_t EndNs) {
  uint32_t Index = Names.try_emplace(Name, Names.size()).first->second;
  Intervals.push_back({StartNs, EndNs, Index});
}

void SubjectIntervals::writeTo(Profile &P, const char *Kind,
                               function_ref<std::string(StringRef)> Rename) {
  struct Sum {
    uint64_t Count = 0, SelfNs = 0, InclusiveNs = 0, NumOpen = 0;
  };
  StringMap<Sum> Sums;
  std::vector<Sum *> SumOfName(Names.size());
  for (const auto &Name : Names)
    SumOfName[Name.second] = &Sums[Rename(Name.first())];

  // Clang lists the inner of two equal intervals first, which names it first.
  llvm::sort(Intervals, [](const Interval &A, const Interval &B) {
    return std::tie(A.StartNs, B.EndNs, B.Name) <
           std::tie(B.StartNs, A.EndNs, A.Name);
  });
  std::vector<Interval> Open;
  for (Interval I : Intervals) {
    for (; !Open.empty() && Open.back().EndNs <= I.StartNs; Open.pop_back())
      --SumOfName[Open.back().Name]->NumOpen;
    if (!Open.empty()) {
      // Rounding can push an interval past the end of the one that holds it.
      I.EndNs = std::min(I.EndNs, Open.back().EndNs);
      SumOfName[Open.back().Name]->SelfNs -= I.EndNs - I.StartNs;
    }
    Sum &S = *SumOfName[I.Name];
    ++S.Count;
    S.SelfNs += I.EndNs - I.StartNs;
    if (!S.NumOpen++)
      S.InclusiveNs += I.EndNs - I.StartNs;
    Open.push_back(I);
  }

  for (const auto &Entry : Sums) {
    const Sum &S = Entry.second;
    P.Subjects.push_back(
        {Kind, Entry.first().str(), "", S.Count, S.SelfNs, S.InclusiveNs});
  }
}
