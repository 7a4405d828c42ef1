//===- Profiler.cpp - Running a command for its profile -------------------===//

#include "Process/Profiler.h"
#include "Console.h"
#include "Host/ThreadGauge.h"
#include "Import/Import.h"
#include "Profile/Fields.h"

#include "llvm/Support/Process.h"

#include <cstdlib>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

static constexpr const char *Variable = "PHASETIME_OPTIONS";
static constexpr std::chrono::seconds NoteInterval(10);

static std::string metricFlag(const std::set<Metric> &Metrics) {
  std::string Flag;
  for (Metric M : Metrics)
    Flag.append(Flag.empty() ? "-time-phases-metrics=" : ",")
        .append(phasetime::detail::MetricNames[size_t(M)]);
  return Flag;
}

Profiler::Profiler(Workspace &Space)
    : Space(Space), NextNote(now() + NoteInterval) {
  if (const char *Flags = std::getenv(Variable))
    UserFlags = Flags;
}

Expected<std::optional<Profile>>
Profiler::run(const compare::RunRequest &Request) {
  const auto &[Command, What, Metrics, Limit] = Request;
  Expected<std::string> Folder = Space.freshFolder("profiles");
  if (!Folder)
    return Folder.takeError();
  // Later flags win.
  std::string Flags = metricFlag(Metrics) + ' ' + UserFlags +
                      " -time-phases -time-phases-format=json "
                      "-time-phases-output=" +
                      shellQuote(*Folder);
  ChildOptions Child;
  Child.Args = {"/bin/sh", "-c", Command};
  Child.Environment[Variable] = Flags;
  Child.Limit = Limit;
  Expected<ChildResult> Ended = Space.run(Child, What);
  if (!Ended)
    return Ended.takeError();
  if (Ended->TimedOut)
    return std::nullopt;

  if (isEmptyFolder(*Folder))
    return makeError(What +
                     " wrote no profile; it must record with "
                     "PhaseTime, and leave the output to " +
                     Variable + Space.quoteOutput());
  Expected<Profile> Sum =
      importer::mergeInputs(*Folder, [&](const Twine &Text) { warn(Text); });
  if (!Sum)
    return makeError(What +
                     " wrote a bad profile: " + toString(Sum.takeError()));
  if (Sum->Phases.empty())
    return makeError(What + " timed no phase" + Space.quoteOutput());
  return std::move(*Sum);
}

bool Profiler::hasCounters() const {
  using phasetime::detail::ThreadGauge;
  std::string WhyNot;
  return ThreadGauge::open(ThreadGauge::Instructions, WhyNot) != nullptr;
}

void Profiler::progress(const Twine &Text) {
  if (sys::Process::StandardErrIsDisplayed())
    return showProgress(Text);
  if (now() < NextNote)
    return;
  printNote(Text);
  NextNote = now() + NoteInterval;
}

void Profiler::warn(const Twine &Text) {
  if (Warnings.insert(Text.str()).second)
    printWarning(Text);
}
