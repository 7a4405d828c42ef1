//===- HotSpotLog.cpp - HotSpot's -XX:+LogCompilation ---------------------===//
//
//   <hotspot_log version='160 1' process='24214' time_ms='1798599859408'>
//   <task_queued compile_id='7' method='Demo fib (I)I' stamp='0.362'/>
//   <uncommon_trap thread='24223' reason='unstable_if' stamp='0.821'>
//   <jvms bci='30' method='Demo main ([Ljava/lang/String;)V'/>
//   </uncommon_trap>
//   <start_compile_thread name='C1 CompilerThread0' stamp='0.244'/>
//   <task compile_id='7' method='Demo fib (I)I' bytes='23' stamp='0.363'>
//   <phase name='buildIR' stamp='0.363'>
//   <phase_done stamp='0.364'/>
//   <task_done success='1' nmsize='1328' stamp='0.364'/>
//
// HotSpot writes one tag a line, and each tag that matters is parsed alone. The
// log as a whole need not be well formed: it holds whatever the VM printed, and
// ends anywhere if the VM is killed. This also leaves the command line and the
// system properties unread.
//
//===----------------------------------------------------------------------===//

#include "Import/Trace/Trace.h"
#include "Profile/UnitSum.h"

#include "llvm/ADT/StringExtras.h"

#include <climits>
#include <expat.h>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

namespace {
/// The attributes of the start tag that was last parsed.
class XMLTag {
public:
  /// Returns whether \p Text begins with a valid tag.
  bool parse(StringRef Text) {
    if (!std::exchange(IsValid, false))
      restart();
    Attributes.clear();
    // HotSpot escapes each '>' in a value. An empty element needs no end tag.
    if (size_t End = Text.find('>'); End < size_t(INT_MAX / 2)) {
      Element.assign(Text.take_front(End).rtrim('/')).append("/>");
      feed(Element);
    }
    return IsValid;
  }

  /// Returns an empty string for an attribute that the tag lacks.
  StringRef text(StringRef Name) const {
    for (const auto &[Key, Value] : Attributes)
      if (Key == Name)
        return Value;
    return "";
  }

  Figure number(StringRef Name, int64_t Scale = 1) const {
    StringRef Text = text(Name);
    std::optional<int64_t> Value = consumeDecimal(Text, Scale);
    return Value && *Value >= 0 ? Figure(*Value) : std::nullopt;
  }

  /// Returns the time since the VM started.
  Figure stampNs() const { return number("stamp", NsPerSecond); }

private:
  /// Starts a document that never ends, for tags to be parsed in.
  void restart() {
    XML_ParserReset(Parser.get(), nullptr);
    feed("<log>");
    XML_SetUserData(Parser.get(), this);
    XML_SetStartElementHandler(
        Parser.get(), [](void *Self, const char *, const char **Pairs) {
          auto &Tag = *static_cast<XMLTag *>(Self);
          for (; *Pairs; Pairs += 2)
            Tag.Attributes.emplace_back(Pairs[0], Pairs[1]);
          Tag.IsValid = true;
        });
  }

  void feed(StringRef Text) {
    XML_Parse(Parser.get(), Text.data(), int(Text.size()), /*isFinal=*/false);
  }

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> Parser = {
      XML_ParserCreate(nullptr), XML_ParserFree};
  std::vector<std::pair<std::string, std::string>> Attributes;
  std::string Element;
  /// If not, the parser is stuck in the tag, or has not started.
  bool IsValid = false;
};
} // namespace

/// Takes a type from a descriptor, and returns it as Java spells it, without
/// its package.
static std::string consumeJavaType(StringRef &Descriptor) {
  std::string Brackets;
  while (Descriptor.consume_front("["))
    Brackets += "[]";
  if (Descriptor.consume_front("L")) {
    auto [Class, Rest] = Descriptor.split(';');
    Descriptor = Rest;
    return Class.substr(Class.rfind('/') + 1).str() + Brackets;
  }
  StringRef Code = Descriptor.take_front();
  Descriptor = Descriptor.substr(1);
  static constexpr const char *Types[] = {"byte", "char", "double", "float",
                                          "int",  "long", "short",  "boolean"};
  size_t Type = StringRef("BCDFIJSZ").find(Code);
  return (Code.empty() || Type == StringRef::npos ? Code.str() : Types[Type]) +
         Brackets;
}

/// Returns "Demo.sum(Shape, int)" for "Demo sum (LShape;I)I". The parameters
/// tell overloads apart.
static std::string javaMethodName(StringRef Logged) {
  auto [Class, Rest] = Logged.split(' ');
  auto [Method, Signature] = Rest.rsplit(" (");
  if (Method.empty())
    return Logged.str();
  std::vector<std::string> Parameters;
  for (StringRef Types = Signature.split(')').first; !Types.empty();)
    Parameters.push_back(consumeJavaType(Types));
  return (Class + "." + Method + "(" + join(Parameters, ", ") + ")").str();
}

namespace {
/// The log of one VM.
class CompilationLog {
public:
  CompilationLog(XMLTag &Tag, const Input &In) : Tag(Tag), In(In) {
    Result.Origin.Sources = {source::HotSpotLog};
    Result.Origin.TimeKinds = {WallTimeKind};
    Result.Origin.ResolutionNs = 1'000'000;
    ProcessInfo &Process = Result.Process.emplace();
    Process.Id = Tag.number("process").value_or(0);
    Process.Program = "java";
    Process.StartUnixNs = Tag.number("time_ms", 1'000'000).value_or(0);
  }

  /// Reads the start tag of an element, which \p Text begins with. Returns
  /// false if it matters and is garbled.
  bool open(StringRef Name, StringRef Text) {
    bool InTask = !Steps.empty(), IsValid = true;
    auto Is = [&](StringRef Wanted) {
      if (Name == Wanted)
        IsValid = Tag.parse(Text);
      return Name == Wanted && IsValid;
    };
    if (Is("task_queued")) {
      if (Figure Id = Tag.number("compile_id"), Ns = Tag.stampNs(); Id && Ns)
        Queue.emplace(upper_bound(Queue, std::pair(*Id, *Ns)), *Id, *Ns);
    } else if (!InTask && Is("uncommon_trap")) {
      // Inside a task, a trap is only one that the compiler has planned for.
      TrapReason = Tag.text("reason");
    } else if (!TrapReason.empty() && Is("jvms")) {
      TrapMethod = Tag.text("method");
    } else if (Is("start_compile_thread")) {
      Thread = Tag.text("name");
    } else if (Is("task")) {
      beginTask();
    } else if (InTask && Is("phase")) {
      advanceTo(Tag.stampNs());
      Steps.push_back(
          {Phases.intern(Tag.text("name"), Compiler), Innermost, depth() + 1});
      Innermost = Steps.size() - 1;
    } else if (InTask && Is("phase_done")) {
      advanceTo(Tag.stampNs());
      Innermost = Steps[Innermost].Parent;
    } else if (InTask && Is("failure")) {
      (Tag.text("phase").empty() ? Task.Reason : LastResort) =
          Tag.text("reason");
    } else if (InTask && Is("task_done")) {
      endTask();
    } else if (Is("fragment")) {
      InFragment = true;
    } else if (Is("tty_done")) {
      Result.ElapsedNs = Tag.stampNs();
    }
    return IsValid || InFragment;
  }

  /// Returns how many phases are open, the whole task among them.
  uint32_t depth() const { return Steps.empty() ? 0 : Steps[Innermost].Depth; }

  /// Is told of the end tag of an element.
  void close(StringRef Name) {
    if (Name == "uncommon_trap" && !TrapReason.empty()) {
      // The last frame is the compiled method, and the rest were inlined in it.
      Deopts.add(DeoptKind, deoptName(javaMethodName(TrapMethod), TrapReason),
                 {/*Count=*/1});
      TrapReason.clear();
    } else if (Name == "fragment") {
      InFragment = false;
      if (Steps.empty())
        return;
      advanceTo(Result.ElapsedNs);
      Task.Reason = "the VM exited";
      addTask(Outcome::Abandoned);
    }
  }

  Profile finish(bool IsWhole) && {
    Result.Phases = std::move(Phases).take();
    Result.Tree = std::move(Tree).take();
    deriveRecursiveCounts(Result.Tree);
    deriveInclusive(Result.Tree);
    derivePhaseTotals(Result);
    Units.writeTo(Result);
    if (!In.KeepUnit)
      Deopts.writeTo(Result);
    eraseIdle(Result);
    canonicalize(Result);
    Result.Origin.Partial = !IsWhole;
    Result.Process->Finished = IsWhole;
    Result.Process->TakenUnixNs = saturatingAdd(Result.Process->StartUnixNs,
                                                Result.ElapsedNs.value_or(0));
    return std::move(Result);
  }

private:
  void beginTask() {
    // A task's level does not tell its compiler: the highest one is left out,
    // and that is C1's under -XX:TieredStopAtLevel=1.
    Compiler = StringRef(Thread).split(' ').first;
    NowNs = Tag.stampNs().value_or(NowNs);
    Task = UnitRecord();
    Task.Name = javaMethodName(Tag.text("method"));
    Task.Kind =
        Tag.text("compile_kind") == "osr" ? Compiler + " OSR" : Compiler;
    Task.Thread = Thread;
    Task.InputSize = Tag.number("bytes");
    Task.StartNs = NowNs;
    Figure Id = Tag.number("compile_id");
    auto Queued = partition_point(Queue, [&](auto &Q) { return Q.first < Id; });
    if (Queued != Queue.end() && Queued->first == Id)
      Task.QueueWaitNs = saturatingSub(NowNs, Queued->second);
    Steps = {{Phases.intern(Compiler + " compile", Compiler), 0}};
    Innermost = 0;
    LastResort.clear();
  }

  void endTask() {
    advanceTo(Tag.stampNs());
    if (Tag.number("success").value_or(0)) {
      // C2 also logs a failure when it starts again with other settings.
      Task.Reason.clear();
      Task.OutputSize = Tag.number("nmsize");
      return addTask(Outcome::Succeeded);
    }
    // Such a task was dropped from the queue, and never compiled.
    if (Task.Reason == "stale task")
      return Steps.clear();
    if (!StringRef(Task.Reason).contains(LastResort))
      Task.Reason =
          LastResort + (Task.Reason.empty() ? "" : ": ") + Task.Reason;
    addTask(Outcome::Failed);
  }

  void addTask(Outcome How) {
    std::vector<Step> Done = std::exchange(Steps, {});
    Task.Result = How;
    for (const Step &S : Done)
      if (S.SelfNs)
        Task.Phases.push_back({S.Phase, S.SelfNs});
    std::vector<uint32_t> Positions(Phases.size());
    sumByPhase(Task, Positions);
    if (!In.keeps(Task))
      return;

    std::vector<uint32_t> Nodes;
    for (const Step &S : Done) {
      Nodes.push_back(Tree.enter(
          Nodes.empty() ? TreeNode::NoParent : Nodes[S.Parent], S.Phase));
      addInto(Tree[Nodes.back()].Count, Figure(1));
      addInto(Tree[Nodes.back()].SelfNs, Figure(S.SelfNs));
    }
    Units.add(Task, &Phases.list());
  }

  void advanceTo(Figure StampNs) {
    if (StampNs > NowNs)
      Steps[Innermost].SelfNs += *StampNs - std::exchange(NowNs, *StampNs);
  }

  XMLTag &Tag;
  const Input &In;
  Profile Result;
  PhaseTable Phases;
  TreeBuilder Tree;
  UnitSum Units;
  SubjectSum Deopts{SubjectSum::Merging};
  /// Each compile's id and when it was queued, in order. All come before the
  /// first task, so they must be small, and they come nearly in order.
  std::deque<std::pair<uint64_t, uint64_t>> Queue;
  std::string TrapReason, TrapMethod;
  /// Whether the lines are those of a compile that the VM's exit interrupted.
  bool InFragment = false;

  std::string Thread, Compiler;
  UnitRecord Task;
  /// An activation of a phase in it. Its parent is a position in Steps.
  struct Step {
    PhaseIndex Phase;
    uint32_t Parent;
    uint32_t Depth = 1;
    uint64_t SelfNs = 0;
  };
  /// The first is the whole task. Empty between tasks.
  std::vector<Step> Steps;
  uint32_t Innermost = 0;
  uint64_t NowNs = 0;
  /// Why the compiler gave up, which need not be the cause that the task gives.
  std::string LastResort;
};

class HotSpotLogReader final : public TextReader {
public:
  Expected<bool> read(StringRef Line, Input &In) override {
    StringRef Text = Line.substr(Line.take_front(MaxPrefixBytes).find('<'));
    bool IsEndTag = startsWith(Text, "</");
    StringRef Name = Text.substr(IsEndTag ? 2 : 1).take_while([](char C) {
      return isAlnum(C) || C == '_';
    });
    if (Name == "hotspot_log") {
      if (Log)
        endLog(In, /*IsWhole=*/IsEndTag);
      if (!IsEndTag && Tag.parse(Text))
        Log.emplace(Tag, In);
      return true;
    }
    if (!Log)
      return false;

    if (IsEndTag)
      Log->close(Name);
    else if (!Log->open(Name, Text) && In.from(Line.begin()).contains('\n'))
      In.noteGarbled(Line);
    if (Log->depth() > MaxTreeDepth)
      return In.error(Line.begin(), "this log nests more than the limit of " +
                                        Twine(MaxTreeDepth) + " phases");
    return true;
  }

  Error finish(Input &In) override {
    if (Log)
      endLog(In, /*IsWhole=*/false);
    return Error::success();
  }

private:
  void endLog(Input &In, bool IsWhole) {
    Profile P = std::move(*Log).finish(IsWhole);
    Log.reset();
    if (!IsWhole && P.UnitKinds.empty() && P.Subjects.empty())
      return In.noteNoReport([&] {
        return In.truncated("HotSpot's log, before its first compile");
      });
    if (!IsWhole)
      In.warn("HotSpot's log was cut off, so some compiles are missing");
    In.addReport(std::move(P), {}, /*IsFiltered=*/true);
  }

  XMLTag Tag;
  std::optional<CompilationLog> Log;
};
} // namespace

std::unique_ptr<TextReader> importer::createHotSpotLogReader() {
  return std::make_unique<HotSpotLogReader>();
}
