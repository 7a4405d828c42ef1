//===- Sizes.cpp - Running a command at several sizes ---------------------===//

#include "Compare/Growth/Sizes.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;

Expected<ProfilesBySize> compare::runSizes(StringRef Command,
                                           const std::set<uint64_t> &Sizes,
                                           const GrowthOptions &Options,
                                           Runner &Host) {
  SmallVector<StringRef, 4> Parts;
  Command.split(Parts, SizePlaceholder);
  RunRequest Request;
  Request.NeedsReport = !Options.AllowNoReport;
  auto Run = [&](uint64_t Size) {
    Request.Command = join(Parts, std::to_string(Size));
    Request.What = "the command for n = " + std::to_string(Size);
    return Host.run(Request);
  };
  if (!Options.CountsOnly) {
    Request.Metrics = {Metric::Cpu};
    Expected<std::optional<Profile>> WarmUp = Run(*Sizes.rbegin());
    if (!WarmUp)
      return WarmUp.takeError();
    if (metricsCostTooMuch(**WarmUp))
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
