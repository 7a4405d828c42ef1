//===- NinjaLog.cpp - The steps that ninja ran ----------------------------===//
//
// As a step ends, ninja appends a line for each of its outputs. Tabs separate
// its start and end in milliseconds since ninja started, the output's time
// stamp in nanoseconds, the output, and a hash of the command. Now and then
// ninja replaces the file with one that has a single line for each output.
//
//===----------------------------------------------------------------------===//

#include "Run/NinjaLog.h"
#include "Run/CompileLines.h"

#include "Report/Summary/Build.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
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
};
} // namespace

static std::optional<Step> parseStep(StringRef Line) {
  SmallVector<StringRef, 5> Fields;
  Line.split(Fields, '\t');
  Step S;
  if (Fields.size() != 5 || Fields[0].getAsInteger(10, S.StartMs) ||
      Fields[1].getAsInteger(10, S.EndMs) || S.EndMs < S.StartMs ||
      Fields[2].getAsInteger(10, S.StampNs))
    return std::nullopt;
  S.Output = Fields[3];
  S.Hash = Fields[4];
  return S;
}

static const char *kindOf(StringRef Output, StringRef Folder) {
  if (isCompilerOutput(Output))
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

/// Adds the steps of one run of ninja to \p P, and returns how many compiled.
static uint64_t addSteps(ArrayRef<Step> Steps, StringRef Folder, Profile &P) {
  uint64_t NumCompiles = 0;
  std::vector<uint64_t> Delays = delaysOf(Steps);
  for (size_t I = 0; I != Steps.size(); ++I) {
    auto Add = [&](const char *Kind, uint64_t Ns, Figure Count) {
      SubjectTotals &Subject = P.Subjects.emplace_back();
      Subject.Kind = Kind;
      Subject.Name = Steps[I].Output.str();
      Subject.Count = Count;
      Subject.SelfNs = Subject.InclusiveNs = Ns;
    };
    const char *Kind = kindOf(Steps[I].Output, Folder);
    NumCompiles += StringRef(Kind) == build::CompileStepKind;
    Add(Kind, (Steps[I].EndMs - Steps[I].StartMs) * NsPerMs, 1);
    Add(build::DelayKind, Delays[I], std::nullopt);
  }
  return NumCompiles;
}

static std::string logPath(StringRef Folder) {
  return (Folder + "/.ninja_log").str();
}

void NinjaLogs::watch(StringRef Folder) {
  if (none_of(Logs, [&](const Log &L) { return L.Folder == Folder; }))
    Logs.push_back({Folder.str()});
}

void NinjaLogs::watchBeforeStart(StringRef Folder) {
  fs::file_status Status;
  if (fs::status(logPath(Folder), Status))
    Logs.push_back({Folder.str(), std::nullopt, 0});
  else
    Logs.push_back({Folder.str(), Status.getUniqueID(), Status.getSize()});
}

uint64_t NinjaLogs::addNewSteps(Profile &P) const {
  uint64_t NumCompiles = 0;
  std::set<fs::UniqueID> Done;
  for (const Log &L : Logs) {
    fs::UniqueID File{};
    if (fs::getUniqueID(logPath(L.Folder), File) || !Done.insert(File).second)
      continue;
    auto Buffer = MemoryBuffer::getFile(logPath(L.Folder));
    if (!Buffer)
      continue;
    bool OnlyGrew = L.OldSize && L.OldFile.value_or(File) == File;

    std::vector<Step> Steps;
    for (line_iterator Line(**Buffer); !Line.is_at_eof(); ++Line) {
      std::optional<Step> S = parseStep(*Line);
      uint64_t Offset = Line->data() - (*Buffer)->getBufferStart();
      if (!S || !((OnlyGrew && Offset >= *L.OldSize) ||
                  S->StampNs > Start.time_since_epoch().count()))
        continue;
      // Ninja ran again, and its clock began anew.
      if (!Steps.empty() && S->EndMs < Steps.back().EndMs)
        NumCompiles += addSteps(std::exchange(Steps, {}), L.Folder, P);
      if (Steps.empty() || S->Hash != Steps.back().Hash ||
          S->EndMs != Steps.back().EndMs)
        Steps.push_back(*S);
    }
    NumCompiles += addSteps(Steps, L.Folder, P);
  }
  return NumCompiles;
}
