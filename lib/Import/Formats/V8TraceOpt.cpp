//===- V8TraceOpt.cpp - V8's --trace-opt and --trace-deopt ----------------===//
//
//   [completed compiling 0x1 <JSFunction f (sfi = 0x2)> (target MAGLEV)
//      - took 0.029, 2.794, 0.015 ms]
//   [aborted optimizing 0x1 <JSFunction f (sfi = 0x2)> (target TURBOFAN)
//      because: Function is too big to be optimized - took 0.1, 0.0, 0.0 ms]
//   [bailout (kind: deopt-eager, reason: wrong map): begin. deoptimizing 0x1
//      <JSFunction f (sfi = 0x2)>, 0x3 <Code TURBOFAN>, opt id 1, ...]
//
// Each is one line. V8 does not name the three times, so they have the names of
// the steps in its source. Up to V8 8, the first began "[optimizing".
//
//===----------------------------------------------------------------------===//

#include "Import/Formats.h"
#include "Profile/Sources.h"
#include "Profile/SubjectSum.h"
#include "Profile/UnitSum.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;
using namespace phasetime::detail;

/// Returns what stands between \p Before and the last \p After.
static StringRef between(StringRef Text, StringRef Before, StringRef After) {
  return Text.split(Before).second.rsplit(After).first.trim();
}

namespace {
class TraceOptReader final : public TextReader {
public:
  Expected<bool> read(StringRef Line, Input &In) override {
    // Where V8's traces are redirected, these lack their ends, and so pile up
    // in front of the next message.
    if (startsWith(Line, "[marking dependent code "))
      Line = Line.substr(Line.rfind(source::V8DeoptPrefix));
    // The line of a JSON trace is far longer, and takes long to search.
    constexpr size_t MaxLineBytes = 4096;
    if (Line.size() > MaxLineBytes || !Line.contains(" <JSFunction "))
      return false;
    StringRef Function = Line.split(" <JSFunction").second;
    Function = Function.split(" (sfi = ").first.split(" <").first.trim();
    if (Line.contains(source::V8DeoptPrefix))
      readDeopt(Line, Function);
    else if (Line.contains(" - took ") && !readCompile(Line, Function, In))
      In.noteGarbled(Line);
    return true;
  }

  Error finish(Input &In) override {
    if (!HasBegun)
      return Error::success();
    Profile P = Units.toProfile(std::move(Steps));
    for (PhaseTotals &Step : P.Phases)
      Step.Count = NumUnits;
    P.Origin.Sources.insert(source::V8TraceOpt);
    if (!In.KeepUnit)
      Deopts.writeTo(P);
    In.addReport(std::move(P), {}, /*IsFiltered=*/true);
    return Error::success();
  }

private:
  bool readCompile(StringRef Line, StringRef Function, const Input &In) {
    UnitRecord Unit;
    Unit.Name = Function.str();
    Unit.Kind = Line.contains("(target MAGLEV)") ? source::MaglevKind
                                                 : source::TurboFanKind;
    if (Line.contains("[aborted optimizing ")) {
      Unit.Result = Outcome::Failed;
      Unit.Reason = between(Line, " because: ", " - took ").str();
    }
    StringRef Times = Line.rsplit(" - took ").second;
    for (const char *Step : {"prepare", "execute", "finalize"}) {
      constexpr int64_t NsPerMs = 1000000;
      std::optional<int64_t> Ns = consumeDecimal(Times, NsPerMs);
      if (!Ns || *Ns < 0)
        return false;
      Times.consume_front(",");
      Unit.Phases.push_back({Steps.intern(Step), uint64_t(*Ns)});
      Unit.TotalNs += *Ns;
    }
    if (!consumeWord(Times, "ms"))
      return false;
    HasBegun = true;
    if (In.keeps(Unit)) {
      Units.add(Unit);
      ++NumUnits;
    }
    return true;
  }

  void readDeopt(StringRef Line, StringRef Function) {
    StringRef Reason = between(Line, "reason: ", "): begin");
    if (Reason == "(unknown)" && Line.contains("-lazy,"))
      Reason = "lazy";
    Deopts.add(DeoptKind, deoptName(Function.str(), Reason), {/*Count=*/1});
    HasBegun = true;
  }

  PhaseTable Steps;
  UnitSum Units;
  uint64_t NumUnits = 0;
  SubjectSum Deopts{SubjectSum::Merging};
  bool HasBegun = false;
};
} // namespace

std::unique_ptr<TextReader> importer::createV8TraceOptReader() {
  return std::make_unique<TraceOptReader>();
}
