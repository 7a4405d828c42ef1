//===- Folded.cpp - Folded stacks, for flame graphs -----------------------===//

#include "Report/Formats.h"
#include "Report/Rows.h"
#include "Report/Stacks.h"
#include "Report/Text.h"

using namespace phasetime;
using namespace phasetime::detail;

void detail::writeFolded(const Profile &P, llvm::raw_ostream &OS,
                         const ReportOptions &) {
  PhaseLabels Labels(P);
  std::vector<std::string> Frames;
  for (PhaseIndex I = 0; I != P.Phases.size(); ++I) {
    std::string &Frame = Frames.emplace_back(terminalSafe(Labels[I]));
    // The format has no way to quote its separator.
    std::replace(Frame.begin(), Frame.end(), ';', ':');
  }

  forEachStack(flameTree(P),
               [&](const TreeNode &N, llvm::ArrayRef<PhaseIndex> Stack) {
                 if (!*N.SelfNs)
                   return;
                 for (PhaseIndex I : Stack.drop_back())
                   OS << Frames[I] << ';';
                 OS << Frames[Stack.back()] << ' ' << *N.SelfNs << '\n';
               });
}
