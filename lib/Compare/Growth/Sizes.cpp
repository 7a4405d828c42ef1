//===- Sizes.cpp - Running a command at several sizes ---------------------===//

#include "Compare/Growth/Growth.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;

static std::string withSize(StringRef Command, uint64_t Size) {
  return join(split(Command, SizePlaceholder), std::to_string(Size));
}

Expected<ProfilesBySize> compare::runSizes(StringRef Command,
                                           const std::set<uint64_t> &Sizes,
                                           const GrowthOptions &Options,
                                           Runner &Host) {
  RunRequest Request;
  auto Run = [&](uint64_t Size) {
    Request.Command = withSize(Command, Size);
    Request.What = "the command for n = " + std::to_string(Size);
    Request.Preparation = withSize(Options.Preparation, Size);
    return Host.run(Request);
  };
  if (!Options.CountsOnly) {
    Request.Metrics = {Metric::Cpu};
    Expected<std::optional<Profile>> WarmUp = Run(*Sizes.rbegin());
    if (!WarmUp)
      return WarmUp.takeError();
    // Where scopes are short, reading CPU time may drown the work.
    if ((*WarmUp)->OverheadNs.value_or(0) > (*WarmUp)->TotalNs / 4)
      Request.Metrics.clear();
  }

  ProfilesBySize Profiles;
  unsigned Rounds = Options.NumRuns      ? Options.NumRuns
                    : Options.CountsOnly ? 1
                                         : 5;
  // Each round takes every size, so that a slow spell cannot tilt the fit.
  for (unsigned Round = 0; Round != Rounds; ++Round)
    for (uint64_t Size : Sizes) {
      Host.progress("round " + Twine(Round + 1) + " of " + Twine(Rounds) +
                    ", n = " + Twine(Size));
      Expected<std::optional<Profile>> P = Run(Size);
      if (!P)
        return P.takeError();
      if (Error E = requireWhole(**P, "the report of " + Request.What))
        return E;
      ensureSelfTimes(Profiles[Size].emplace_back(std::move(**P)));
    }
  return Profiles;
}
