//===- Collector.cpp - All that a command tells of its time ---------------===//

#include "Run/Collector.h"
#include "Console.h"
#include "Run/Tap.h"

#include "Host/Process.h"
#include "Import/Input/Decode.h"
#include "Profile/Builder.h"
#include "Profile/Fields.h"
#include "Profile/Shell.h"
#include "Report/Summary/Build.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

#include <cstdlib>
#include <zlib.h>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using namespace phasetime::detail;

void CollectorOptions::addOptions(Invocation &Call) {
  Call.add("jit", "Also time the JITs and VMs in the command", Jit);
  Call.add("time-trace", "Use clang's own trace in place of the plugin",
           TimeTrace);
  Call.add("plugin", "FILE",
           "The plugin for clang, if not the one beside this program; or none",
           Plugin);
  Call.add("report", "PATH",
           "A file or directory where the command leaves its report; may "
           "be repeated",
           ReportPaths);
}

void OnceEach::operator()(const Twine &Text) {
  if (Printed.insert(Text.str()).second)
    printNote(Text);
}

static SmallVector<StringRef> wordsOf(ArrayRef<std::string> Args,
                                      StringSaver Saver) {
  SmallVector<StringRef> Words;
  for (const std::string &Argument : Args) {
    Words.push_back(Saver.save(Argument));
    std::vector<std::string> Inner = splitIntoWords(Argument, ShellSeparators);
    if (Inner.size() != 1 || Inner[0] != Argument)
      append_range(Words, wordsOf(Inner, Saver));
  }
  return Words;
}

static SmallVector<StringRef> pathsOf(ArrayRef<StringRef> Words) {
  std::set<StringRef> Paths = {"."};
  for (StringRef Word : Words) {
    Word.consume_front("-C");
    Paths.insert({Word, Word.substr(Word.find('=') + 1)});
  }
  Paths.erase("");
  return {Paths.begin(), Paths.end()};
}

Collector::Collector(const CollectorOptions &Options, const Workspace &Space,
                     ChildOptions &Child, importer::WarningHandler Warn)
    : Options(Options), Space(Space), Warn(Warn),
      Words(wordsOf(Child.Args, Memory)), Paths(pathsOf(Words)), Child(Child),
      Ninja(Paths), Cached(Child, Space, Paths), Printed(Child.Args, Words) {}

void Collector::append(const char *Variable, const Twine &Value,
                       char Separator) {
  std::string &Text =
      Child.Environment.try_emplace(Variable, StringRef(std::getenv(Variable)))
          .first->second;
  if (!Text.empty())
    Text += Separator;
  Text += Value.str();
}

void Collector::set(const char *Variable, const Twine &Value) {
  Child.Environment[Variable] = Value.str();
}

Expected<std::string> Collector::makeFolder(const Twine &Name) const {
  Expected<std::string> Path = Space.freshFolder(Name);
  if (Path && Options.Jit)
    if (Error E = Space.share(*Path))
      return E;
  return Path;
}

Error Collector::attach() {
  Folder = Options.KeptFolder;
  if (Folder.empty())
    if (Error E = emptyFolder().moveInto(Folder))
      return E;

  if (StringRef(Folder).contains("%p"))
    return makeError(Folder + ": a program would put its process id in place "
                              "of '%p'; use another folder");
  // Later flags win, so the user's can choose metrics but not move profiles.
  std::string &Flags = Child.Environment[OptionsVariable];
  for (Metric M : Options.Metrics)
    Flags.append(Flags.empty() ? "-time-phases-metrics=" : ",")
        .append(MetricNames[size_t(M)]);
  // For `phasetime top`.
  if (Options.Jit && !Options.KeptFolder.empty())
    append(OptionsVariable, "-time-phases-interval=1s");
  append(OptionsVariable, StringRef(std::getenv(OptionsVariable)));
  append(OptionsVariable,
         "-time-phases -time-phases-format=json -time-phases-output=" +
             shellQuote(Folder));

  for (Tap *Attach : Taps)
    if (Error E = Attach(*this))
      return E;
  Start = std::chrono::system_clock::now();
  return Error::success();
}

void Collector::read(StringRef Lines, Figure AtNs) {
  for (std::string Plain; !Lines.empty(); Plain.clear()) {
    importer::takeCleanLine(Lines, Plain);
    if (StringRef(Plain).contains('\0'))
      continue;
    Ninja.read(Plain);
    Printed.read(Plain, AtNs);
    for (auto &[Text, Found] : Watched)
      if (StringRef(Plain).contains(Text))
        Found.append(Plain) += '\n';
  }
}

/// Writes \p Contents to \p Path with gzip, and returns whether it could.
static bool writeCompressed(const std::string &Path, StringRef Contents) {
  gzFile File = gzopen(Path.c_str(), "wb");
  if (!File)
    return false;
  bool IsWhole = gzfwrite(Contents.data(), Contents.size(), 1, File) == 1;
  return gzclose(File) == Z_OK && IsWhole;
}

void Collector::compress() const {
  if (!Options.KeptFolder.empty())
    return;
  for (const std::string &Path : listFolder(Folder)) {
    // A program replaces its profile whole, and may do so again at any time.
    std::string Taken = Path + ".taken";
    if (sys::path::extension(Path) != ".json" || sys::fs::rename(Path, Taken))
      continue;
    auto File = MemoryBuffer::getFile(Taken);
    bool IsDone = File && writeCompressed(Path + ".gz", (*File)->getBuffer());
    std::ignore = sys::fs::remove(IsDone ? Taken : Path + ".gz");
  }
}

Error Collector::add(const Profile &P, const Twine &Name) {
  return writeProfile(
      (Folder + "/" + Name + "-" + Twine(++NumAdded) + ".json").str(), P);
}

void Collector::explain(const Twine &Text) {
  Explanations.insert(Text.str());
  Warn(Text);
}

Expected<Profile> Collector::sum(const importer::InputOptions &Reading) const {
  Profile Sum;
  if (!listFolder(Folder).empty())
    if (Error E = importer::mergeInputs(Folder, Warn, Reading).moveInto(Sum))
      return E;
  if (Options.KeptFolder.empty())
    for (InputRecord &Input : Sum.SlowestInputs)
      Input.Name = sys::path::filename(Input.Name).str();
  // These include the processes that wrote no profile.
  Sum.ElapsedNs = Ending.ElapsedNs;
  Sum.ProcessCpuNs = Ending.CpuNs;
  Sum.PeakMemoryBytes = Ending.PeakMemoryBytes;
  return Sum;
}

Expected<Profile> Collector::finish(const ChildResult &Ended,
                                    importer::InputOptions Reading) {
  Ending = Ended;
  Cached.read(Start);
  Ninja.readLogs(Start);
  for (const auto &Collect : AtEnd)
    if (Error E = Collect())
      return E;

  Reading.KeepUnit = nullptr;
  Reading.Filter = [&](const Profile &P) { Known.add(P); };
  Reading.BeforeRereading = [this, Before = Known] { Known = Before; };
  Profile Sum;
  if (Error E = sum(Reading).moveInto(Sum))
    return E;

  // What the folder held tells which printed reports are of other work.
  const uint64_t NumBefore = NumAdded;
  if (!Options.ReportPaths.empty())
    Printed.readAnnouncements();
  else if (Error E = Printed.forEachNew(
               Known, Cached, Ninja, Warn,
               [&](const Profile &P) { return add(P, "printed"); }))
    return E;
  for (const auto &Review : Reviews)
    Review(Known);
  Reading.Filter = nullptr;
  Reading.BeforeRereading = nullptr;
  if (NumAdded != NumBefore)
    return sum(Reading);
  return Sum;
}

uint64_t Collector::numAccountedFor() const {
  return Known.Compiles.size() + Printed.numTimed() + Printed.numReplayed() +
         Cached.numCcacheHits();
}

uint64_t Collector::numCompiles() const {
  // Ninja's log is exact, whereas on a terminal it names a step twice.
  uint64_t NumSteps = Ninja.numCompiles();
  return std::max<uint64_t>({NumSteps ? NumSteps : Printed.numAnnounced(),
                             numAccountedFor(), Cached.ccacheCalls().size()});
}

void Collector::describeBuild(Profile &Sum,
                              const importer::InputOptions &Reading) const {
  Profile Steps;
  Steps.Subjects = Ninja.steps();
  if (Reading.Filter)
    Reading.Filter(Steps);
  append_range(Sum.Subjects, Steps.Subjects);

  auto Add = [&](const build::CounterName &Counter, uint64_t Value) {
    if (Value)
      Sum.Counters.push_back(
          {Counter.Name, build::Group, Counter.Description, Value});
  };
  const uint64_t NumCompiles = numCompiles();
  Add(build::Compiles, NumCompiles);
  Add(build::CacheHits, Cached.numCcacheHits());
  Add(build::StoredReports, Printed.numReplayed());
  Add(Explanations.empty() ? build::NoReport : build::Explained,
      NumCompiles - numAccountedFor());
  for (const std::string &Text : Explanations)
    Sum.Notes.push_back({UntimedLabel, Text + '.'});
  canonicalize(Sum);
}
