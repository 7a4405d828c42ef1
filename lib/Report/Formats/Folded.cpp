//===- Folded.cpp - Folded stacks, for flame graphs -----------------------===//

#include "Report/CallTrees.h"
#include "Report/Formats.h"
#include "Report/Rows.h"
#include "Report/Text.h"

using namespace phasetime;
using namespace phasetime::detail;

void detail::writeFolded(const Profile &P, TextStream OS,
                         const ReportOptions &) {
  PhaseLabels Labels(P);
  std::vector<std::string> Frames;
  for (PhaseIndex I = 0; I != P.Phases.size(); ++I) {
    std::string &Frame = Frames.emplace_back(terminalSafe(Labels[I]));
    // The format has no way to quote its separator.
    std::replace(Frame.begin(), Frame.end(), ';', ':');
    // flamegraph.pl would take a last word that is a number for a second count.
    size_t Space = Frame.find_last_not_of("0123456789.");
    if (Space != Frame.npos && Frame[Space] == ' ')
      Frame[Space] = '_';
  }

  forEachStack(flameTree(P), [&](const TreeNode &N, const CallStack &Stack) {
    if (!*N.SelfNs)
      return;
    for (size_t I = 0; I != Stack.size(); ++I)
      OS << (I ? ";" : "") << Frames[Stack[I]];
    OS << ' ' << *N.SelfNs << '\n';
  });
}
