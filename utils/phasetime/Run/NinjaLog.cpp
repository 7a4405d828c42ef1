//===- NinjaLog.cpp - The steps that ninja ran ----------------------------===//
//
// As a step ends, ninja appends a line for each of its outputs. Tabs separate
// its start and end in milliseconds since ninja started, the output's time
// stamp in nanoseconds, the output, and a hash of the command. Now and then
// ninja replaces the file with one that has a single line for each output,
// in no order, and perhaps with new stamps.
//
//===----------------------------------------------------------------------===//

#include "Run/NinjaLog.h"
#include "Process/Workspace.h"

#include "Import/Input/CompileLines.h"
#include "Report/Summary/Build.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
namespace build = phasetime::detail::build;
namespace fs = sys::fs;

static constexpr uint64_t NsPerMs = 1000000;

namespace {
struct Step {
  uint32_t StartMs = 0, EndMs = 0;
  int64_t StampNs = 0;
  StringRef Output, Hash;

  /// The lines of one step's outputs have the same key.
  auto key() const { return std::tuple(StartMs, EndMs, Hash); }
};
} // namespace

static std::vector<Step> parseSteps(StringRef Text) {
  std::vector<Step> Steps;
  for (StringRef Line : split(Text, '\n')) {
    SmallVector<StringRef, 5> Fields;
    Line.split(Fields, '\t');
    Step S;
    if (Fields.size() != 5 || Fields[0].getAsInteger(10, S.StartMs) ||
        Fields[1].getAsInteger(10, S.EndMs) || S.EndMs < S.StartMs ||
        Fields[2].getAsInteger(10, S.StampNs))
      continue;
    S.Output = Fields[3];
    S.Hash = Fields[4];
    Steps.push_back(S);
  }
  return Steps;
}

/// The steps of one process of ninja, whose times have one origin.
using Build = std::vector<Step>;

/// Returns the builds that appended \p Text to a log.
static std::vector<Build> appendedBuilds(StringRef Text) {
  std::vector<Build> Builds;
  for (const Step &S : parseSteps(Text)) {
    if (Builds.empty() || S.EndMs < Builds.back().back().EndMs)
      Builds.emplace_back();
    Builds.back().push_back(S);
  }
  return Builds;
}

/// Returns the builds since \p StartNs in a log that may be compacted.
static std::vector<Build> recentBuilds(StringRef Text,
                                       const std::optional<std::string> &Before,
                                       int64_t StartNs) {
  std::set<decltype(Step().key())> Old;
  if (Before)
    for (const Step &S : parseSteps(*Before))
      Old.insert(S.key());
  std::vector<Step> Steps = parseSteps(Text);
  // A step that leaves its output as it was has an old stamp.
  erase_if(Steps, [&](const Step &S) {
    return S.StampNs <= StartNs && (!Before || Old.count(S.key()));
  });
  if (is_sorted(Steps,
                [](const Step &A, const Step &B) { return A.EndMs < B.EndMs; }))
    return {Steps};
  sort(Steps,
       [](const Step &A, const Step &B) { return A.StampNs < B.StampNs; });

  // A step stamps its output while it runs, which bounds when its ninja began.
  constexpr int64_t SlackMs = 20;
  std::vector<Build> Builds(1);
  int64_t LatestOriginMs = INT64_MAX;
  for (const Step &S : Steps) {
    if (S.StampNs > StartNs) {
      int64_t StampMs = S.StampNs / int64_t(NsPerMs);
      if (StampMs - S.EndMs - SlackMs > LatestOriginMs) {
        Builds.emplace_back();
        LatestOriginMs = INT64_MAX;
      }
      LatestOriginMs = std::min(LatestOriginMs, StampMs - S.StartMs);
    }
    Builds.back().push_back(S);
  }
  return Builds;
}

static const char *kindOf(StringRef Output, StringRef Folder) {
  if (importer::isCompilerOutput(Output))
    return build::CompileStepKind;
  SmallString<128> Path(sys::path::is_absolute(Output) ? "" : Folder);
  sys::path::append(Path, Output);
  StringRef Extension = sys::path::extension(Output);
  bool IsLinked = Extension == ".a" || Extension == ".so" ||
                  Output.contains(".so.") || Extension == ".dylib" ||
                  Extension == ".exe" ||
                  (Extension.empty() && fs::can_execute(Path));
  return IsLinked ? build::LinkStepKind : build::OtherStepKind;
}

/// Returns each step's share of the elapsed time; see build::DelayKind.
static std::vector<uint64_t> delaysOf(ArrayRef<Step> Steps) {
  // First the change in the number of running steps at each moment, and then
  // the share of a step that would have run from the start until that moment.
  std::map<uint32_t, double> At;
  for (const Step &S : Steps) {
    ++At[S.StartMs];
    --At[S.EndMs];
  }
  double Running = 0, Share = 0;
  uint32_t Before = 0;
  for (auto &[Ms, Value] : At) {
    if (Running > 0)
      Share += (Ms - Before) / Running;
    Running += std::exchange(Value, Share);
    Before = Ms;
  }

  std::vector<uint64_t> Delays;
  for (const Step &S : Steps)
    Delays.push_back(std::llround((At[S.EndMs] - At[S.StartMs]) * NsPerMs));
  return Delays;
}

static SubjectTotals subjectOf(const Step &S, const char *Kind, uint64_t Ns,
                               Figure Count) {
  SubjectTotals Subject;
  Subject.Kind = Kind;
  Subject.Name = S.Output.str();
  Subject.Count = Count;
  Subject.SelfNs = Subject.InclusiveNs = Ns;
  return Subject;
}

static std::string logPath(StringRef Folder) {
  return (Folder + "/.ninja_log").str();
}

NinjaLogs::NinjaLogs(ArrayRef<StringRef> Paths) {
  for (StringRef Path : Paths)
    Logs.push_back({Path.str(), readIfPresent(logPath(Path)).value_or("")});
}

void NinjaLogs::read(StringRef Line) {
  if (Line.consume_front("ninja: Entering directory `") &&
      Line.consume_back("'") &&
      none_of(Logs, [&](const Log &L) { return L.Folder == Line; }))
    Logs.push_back({Line.str()});
}

void NinjaLogs::readLogs(sys::TimePoint<> Start) {
  std::set<fs::UniqueID> Done;
  for (const Log &L : Logs) {
    fs::UniqueID File{};
    if (fs::getUniqueID(logPath(L.Folder), File) || !Done.insert(File).second)
      continue;
    std::string Text = readIfPresent(logPath(L.Folder)).value_or("");
    StringRef Added = Text;
    bool OnlyGrew =
        L.Before && !L.Before->empty() && Added.consume_front(*L.Before);
    for (Build &Steps :
         OnlyGrew
             ? appendedBuilds(Added)
             : recentBuilds(Text, L.Before, Start.time_since_epoch().count())) {
      std::set<decltype(Step().key())> Seen;
      erase_if(Steps,
               [&](const Step &S) { return !Seen.insert(S.key()).second; });
      std::vector<uint64_t> Delays = delaysOf(Steps);
      for (auto [S, DelayNs] : zip(Steps, Delays)) {
        uint64_t Ns = (S.EndMs - S.StartMs) * NsPerMs;
        Subjects.push_back(subjectOf(S, kindOf(S.Output, L.Folder), Ns, 1));
        Subjects.push_back(
            subjectOf(S, build::DelayKind, DelayNs, std::nullopt));
        Durations[S.Output] = std::max(Durations[S.Output], Ns);
      }
    }
  }
}

Figure NinjaLogs::durationNs(StringRef Output) const {
  auto Found = Durations.find(Output);
  return Found == Durations.end() ? Figure() : Found->second;
}

uint64_t NinjaLogs::numCompiles() const {
  return count_if(Subjects, [](const SubjectTotals &Subject) {
    return Subject.Kind == build::CompileStepKind;
  });
}
