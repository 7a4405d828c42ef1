//===- Node.cpp - Every Node.js process in a command ----------------------===//
//
// $NODE_OPTIONS has each process write V8's trace when it exits, and run a
// script first, which has V8 list its deoptimisations. A process's files are:
//
//   PID.began                     empty, and made when the process starts
//   PID.trace-1, PID.trace-2...   the parts of the trace
//   PID.deopts                    the list
//   PID.unlisted                  why the list is not whole
//
//===----------------------------------------------------------------------===//

#include "Console.h"

#include "Profile/Builder.h"
#include "Profile/Fields.h"
#include "Profile/Filter.h"
#include "Profile/Merger.h"
#include "Profile/Sources.h"
#include "Report/Text.h"
#include "Run/Tap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using namespace phasetime::detail;

/// $NODE_OPTIONS refuses --trace-deopt, but a script may set it. The addon is
/// lib/Adapters/Node.
static constexpr const char *NodeScript = R"js("use strict";
const fs = require("fs");
const v8 = require("v8");
const stem = `${__dirname}/${process.pid}`;
const hasFlag = pattern => process.execArgv.some(flag => pattern.test(flag));

function listDeopts() {
  if (hasFlag(/^--trace.deopt/))
    return;
  // What these print would go to the list too.
  if (hasFlag(/^--(trace.(opt|osr|turbo|maglev|baseline|wasm)|print.)/))
    return "node ran with V8's tracing flags, but without --trace-deopt";
  try {
    process.dlopen({exports: {}}, `${__dirname}/addon`);
  } catch {
    return "node could not load PhaseTimeNode.so, without which V8's list " +
        "would leak into the program's output";
  }
  // V8 aborts if it cannot open the list, so its name must outlast the folder.
  const list = `/dev/fd/${fs.openSync(`${stem}.deopts`, "w")}`;
  v8.setFlagsFromString(
      `--redirect-code-traces --redirect-code-traces-to=${list} --trace-deopt`);
}

// Node can crash if it writes the trace while a compiler thread adds to it.
function awaitCompiles() {
  try {
    v8.setFlagsFromString("--allow-natives-syntax");
    require("vm").runInThisContext("%WaitForBackgroundOptimization()");
  } catch {
    // This V8 cannot wait.
  }
}

function beforeExit() {
  awaitCompiles();
  // The program's own listeners come later, and may start more compiles.
  const {reallyExit} = process;
  process.reallyExit = code => {
    awaitCompiles();
    reallyExit.call(process, code);
  };
}

try {
  // Worker threads run this too.
  const isWorker = fs.existsSync(`${stem}.began`);
  if (!isWorker) {
    fs.writeFileSync(`${stem}.began`, "");
    process.once("exit", beforeExit);
  }
  const fault = !isWorker ? listDeopts()
      : "V8 empties its list when a worker thread first adds to it";
  if (fault)
    fs.writeFileSync(`${stem}.unlisted`, fault);
} catch {
  // The program must run all the same.
}
)js";

/// Returns \p Word as one word of $NODE_OPTIONS.
static std::string nodeQuote(const Twine &Word) {
  return '"' + backslashed(Word.str(), "\"\\") + '"';
}

/// Returns the time from the last change of one file to that of another.
static uint64_t nsBetween(const Twine &Earlier, const Twine &Later) {
  sys::fs::file_status From, To;
  if (sys::fs::status(Earlier, From) || sys::fs::status(Later, To))
    return 0;
  auto Time = To.getLastModificationTime() - From.getLastModificationTime();
  return std::max<int64_t>(Time.count(), 0);
}

/// \p Stem is what the paths of the process's files begin with, and
/// \p PrintedDeopts the lines of the user's own --trace-deopt.
static Error collectNodeProcess(Collector &C, const std::string &Stem,
                                std::string &PrintedDeopts) {
  ReportSum Parts;
  std::string LastPart;
  bool IsCutOff = false;
  for (unsigned Number = 1;; ++Number) {
    std::string Path = Stem + ".trace-" + std::to_string(Number);
    std::optional<Profile> Part = readIfAny(Path);
    if (!Part) {
      IsCutOff = sys::fs::exists(Path);
      break;
    }
    Parts.add(std::move(*Part));
    LastPart = Path;
  }
  if (LastPart.empty()) {
    C.explain("node (process " + sys::path::filename(Stem) +
              ") was not timed: it was killed or is still running, and node "
              "writes its trace when it exits");
    return Error::success();
  }
  Profile P = std::move(Parts).finish();
  useCpuTimes(P);
  if (IsCutOff)
    importer::noteCutOff(P, "the last part of node's trace");
  // The program may have run on long after the last event.
  P.ElapsedNs =
      std::max(P.ElapsedNs.value_or(0), nsBetween(Stem + ".began", LastPart));
  P.LongestElapsedNs.reset();

  // The output does not say which process printed a line, so the first has all.
  std::optional<Profile> Deopts = readIfAny(Stem + ".deopts");
  if (!sys::fs::exists(Stem + ".deopts"))
    consumeError(
        importer::readProfile(std::exchange(PrintedDeopts, ""), "", C.Warn)
            .moveInto(Deopts));
  if (Deopts) {
    P.Subjects = std::move(Deopts->Subjects);
    P.SubjectCuts = std::move(Deopts->SubjectCuts);
  }
  if (std::optional<std::string> Why = readIfPresent(Stem + ".unlisted"))
    P.Notes.push_back(
        {UnseenLabel, "deoptimisations may be missing: " + *Why + "."});

  P.Notes.push_back({CostLabel, "V8's trace adds about 20% to the CPU time "
                                "of a program that mostly compiles."});
  canonicalize(P);
  C.supersede(source::V8TraceOpt);
  return C.add(P, "node");
}

Error tool::tapNode(Collector &C) {
  if (!wantsJit(C, {"node", "nodejs", "npm", "npx", "pnpm", "yarn"}))
    return Error::success();
  constexpr const char *Variable = "NODE_OPTIONS";
  if (givesFlag(C, "--trace-event[-a-z]*", Variable)) {
    C.explain("node was not timed, since it writes a trace of its own; "
              "`phasetime show` reads that");
    return Error::success();
  }
  if (givesFlag(C, "--(experimental-)?permission", Variable)) {
    C.explain("node was not timed, since its permission model would refuse "
              "the files that this needs");
    return Error::success();
  }
  std::string Folder;
  if (Error E = C.makeFolder("node").moveInto(Folder))
    return E;
  // The script says so if this is missing.
  std::ignore = sys::fs::create_link(findLibrary("phasetime/PhaseTimeNode.so"),
                                     Folder + "/addon");
  std::string Script = Folder + "/deopts.cjs";
  C.append(Variable,
           "--trace-event-categories v8,disabled-by-default-v8.compile,"
           "disabled-by-default-v8.turbofan,disabled-by-default-v8.maglev "
           "--trace-event-file-pattern " +
               nodeQuote(Folder + "/${pid}.trace-${rotation}") + " --require " +
               nodeQuote(Script));
  std::string &Printed = C.watchFor(source::V8DeoptPrefix);
  C.AtEnd.emplace_back([&C, Folder, &Printed]() -> Error {
    for (StringRef Path : listFolder(Folder))
      if (Path.consume_back(".began"))
        if (Error E = collectNodeProcess(C, Path.str(), Printed))
          return E;
    return Error::success();
  });
  return writeOutput(Script, [](raw_ostream &OS) { OS << NodeScript; });
}
