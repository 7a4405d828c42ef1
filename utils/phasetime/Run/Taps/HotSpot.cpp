//===- HotSpot.cpp - Every Java VM in a command ---------------------------===//
//
// $JAVA_TOOL_OPTIONS has each VM write two files when it exits: the log of its
// compiles, and the performance counters that jstat shows.
//
//===----------------------------------------------------------------------===//

#include "Host/Process.h"
#include "Host/Ticks.h"
#include "Profile/Builder.h"
#include "Profile/Fields.h"
#include "Profile/Sources.h"
#include "Run/Tap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SwapByteOrder.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using namespace phasetime::detail;

/// Returns \p Word as one word of $JAVA_TOOL_OPTIONS, which has no escapes.
static std::string javaQuote(StringRef Word) {
  if (Word.find_first_of(" \t\n'\"") == StringRef::npos)
    return Word.str();
  return "'" + join(split(Word, '\''), R"('"'"')") + "'";
}

/// Returns the integers among the counters in \p Bytes, by name. HotSpot's
/// perfMemory.hpp has the layout.
static StringMap<uint64_t> readPerfCounters(StringRef Bytes) {
  DataExtractor Data(Bytes, sys::IsLittleEndianHost, /*AddressSize=*/0);
  auto WordAt = [&](uint64_t Offset) { return Data.getU32(&Offset); };
  enum { FirstEntry = 24 };
  enum { Length = 0, Name = 4, VectorLength = 8, Value = 16 };

  StringMap<uint64_t> Counters;
  for (uint64_t Entry = WordAt(FirstEntry); Entry && WordAt(Entry + Length);
       Entry += WordAt(Entry + Length)) {
    uint64_t NameAt = Entry + WordAt(Entry + Name);
    uint64_t ValueAt = Entry + WordAt(Entry + Value);
    if (!WordAt(Entry + VectorLength))
      Counters[Data.getCStrRef(&NameAt)] = Data.getU64(&ValueAt);
  }
  return Counters;
}

/// Adds the phases of the group "classes" to \p P. These are the counters that
/// have a twin for self time; the others overlap with them.
static void addClassPhases(const StringMap<uint64_t> &Counters, Profile &P) {
  static constexpr struct {
    const char *Phase, *Time, *Count;
  } Kinds[] = {{"load class", "appClassLoadTime", "appClassLoadCount"},
               {"define class", "defineAppClassTime", "defineAppClasses"},
               {"parse class", "parseClassTime", ""},
               {"link class", "classLinkedTime", "linkedClasses"},
               {"verify class", "classVerifyTime", "verifiedClasses"},
               {"initialize class", "classInitTime", "initializedClasses"}};
  uint64_t TicksPerSecond = Counters.lookup("sun.os.hrt.frequency");
  auto Counter = [&](const Twine &Name) {
    auto Found = Counters.find(("sun.cls." + Name).str());
    return Found == Counters.end() ? std::nullopt : Figure(Found->second);
  };
  auto ToNs = [&](uint64_t Ticks) { return ticksToNs(Ticks, TicksPerSecond); };

  for (const auto &Kind : Kinds) {
    Figure Self = Counter(Kind.Time + Twine(".self"));
    if (!Self.value_or(0) || !TicksPerSecond)
      continue;
    PhaseTotals &Phase = P.Phases.emplace_back();
    Phase.Name = Kind.Phase;
    Phase.Group = "classes";
    Phase.Count = Counter(Kind.Count);
    Phase.SelfNs = ToNs(*Self);
    Phase.InclusiveNs = ToNs(std::max(*Self, Counter(Kind.Time).value_or(0)));
    P.TotalNs += *Phase.SelfNs;

    // The counters do not say which of these ran inside which.
    TreeNode &Node = P.Tree.emplace_back();
    Node.Phase = P.Phases.size() - 1;
    Node.Count = Phase.Count;
    Node.SelfNs = Node.InclusiveNs = Phase.SelfNs;
  }
  canonicalize(P);
}

/// Each compiler thread has a file in /tmp, which the VM would have moved into
/// \p Log had it not been killed.
static void removeThreadLogs(StringRef Log, StringRef Id) {
  std::optional<std::string> Text = readIfPresent(Log);
  if (uint64_t Pid; !Text || Id.getAsInteger(10, Pid) || isProcessAlive(Pid))
    return;
  for (StringRef Rest = *Text; !Rest.empty();) {
    Rest = Rest.split("<thread_logfile thread='").second;
    if (unsigned Thread; !Rest.consumeInteger(10, Thread))
      std::ignore =
          sys::fs::remove("/tmp/hs_c" + Twine(Thread) + "_pid" + Id + ".log");
  }
}

static Error collectVM(Collector &C, StringRef Log, StringRef Id) {
  std::optional<Profile> P = readIfAny(Log);
  if (!P || (P->Origin.Partial && P->UnitKinds.empty())) {
    removeThreadLogs(Log, Id);
    C.explain("java (process " + Id + ") was not timed: it was killed or is " +
              "still running, and HotSpot writes its compiles when it exits");
    return Error::success();
  }
  if (auto Counters = readIfPresent(sys::path::parent_path(Log) + "/" + Id))
    addClassPhases(readPerfCounters(*Counters), *P);

  P->Notes.push_back({CostLabel, "HotSpot's log adds about 15% to the CPU "
                                 "time of a program that mostly compiles."});
  C.supersede(source::HotSpot);
  return C.add(*P, "java");
}

Error tool::tapHotSpot(Collector &C) {
  if (!wantsJit(C, {"java", "javac", "mvn", "mvnw", "gradle", "gradlew"}))
    return Error::success();
  constexpr const char *Variable = "JAVA_TOOL_OPTIONS";
  if (givesFlag(C, "-XX:[+]Log(Compilation|VMOutput)", Variable)) {
    C.explain("java was not timed, since it writes a log of its own; "
              "`phasetime show` reads that of -XX:+LogCompilation");
    return Error::success();
  }
  std::string Folder;
  if (Error E = C.makeFolder("hotspot").moveInto(Folder))
    return E;
  // The user's options come last, so that they win.
  C.set(Variable, "-XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation " +
                      javaQuote("-XX:LogFile=" + Folder + "/%p.log") + " " +
                      javaQuote("-XX:PerfDataSaveFile=" + Folder + "/%p") +
                      " -XX:-UnlockDiagnosticVMOptions");
  if (const char *Own = std::getenv(Variable))
    C.append(Variable, Own);
  C.AtEnd.emplace_back([&C, Folder]() -> Error {
    for (const std::string &Path : listFolder(Folder))
      if (StringRef Id = sys::path::stem(Path); Id.consume_front("pid"))
        if (Error E = collectVM(C, Path, Id))
          return E;
    return Error::success();
  });
  return Error::success();
}
