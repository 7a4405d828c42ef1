//===- Profiler.cpp - Running a command for its profile -------------------===//

#include "Process/Profiler.h"
#include "Console.h"
#include "Import/Import.h"

#include <cstdlib>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

static constexpr const char *Variable = "PHASETIME_OPTIONS";

Profiler::Profiler(const Workspace &Space) : Space(Space) {
  if (const char *Flags = std::getenv(Variable))
    UserFlags = Flags;
}

Expected<std::optional<Profile>>
Profiler::run(const std::string &Command, const Twine &What, Deadline Limit) {
  Expected<std::string> Folder = Space.freshFolder("profiles");
  if (!Folder)
    return Folder.takeError();
  // Later flags win.
  std::string Flags = DefaultFlags + ' ' + UserFlags +
                      " -time-phases -time-phases-format=json "
                      "-time-phases-output=" +
                      shellQuote(*Folder);
  setenv(Variable, Flags.c_str(), /*overwrite=*/1);
  Expected<bool> Ended = Space.run({"/bin/sh", "-c", Command}, What, Limit);
  if (!Ended)
    return Ended.takeError();
  if (!*Ended)
    return std::nullopt;

  if (isEmptyFolder(*Folder))
    return makeError(What +
                     " wrote no profile; it must record with "
                     "PhaseTime, and leave the output to " +
                     Variable + Space.quoteOutput());
  Expected<Profile> Sum =
      importer::mergeInputs(*Folder, [&](const Twine &Warning) {
        if (Warnings.insert(Warning.str()).second)
          printWarning(Warning);
      });
  if (!Sum)
    return makeError(What +
                     " wrote a bad profile: " + toString(Sum.takeError()));
  if (Sum->Phases.empty())
    return makeError(What + " timed no phase" + Space.quoteOutput());
  return std::move(*Sum);
}
