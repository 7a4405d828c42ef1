//===- V8Trace.cpp - What the events of V8's traces mean ------------------===//
//
// An optimising compile has three stages, which share a "bind_id": it is
// prepared on the main thread, executed on a worker, and finalized on the main
// thread again. The phases in those stages name the function when they end:
//
//   {"ph": "X", "name": "V8.OptimizeBackground", "bind_id": "0x1d8f5a00", ...}
//   {"ph": "E", "name": "V8.TFLowering", "args": {"kind": "TURBOFAN",
//    "stats": "{\"function_name\":\"fib\",\"total_allocated_bytes\":...}"},
//    ...}
//
// A unit is the phases of one compile. One that is not concurrent stays on one
// thread, and has at most the first stage.
//
//===----------------------------------------------------------------------===//

#include "Import/Trace/Trace.h"
#include "Profile/Sources.h"

#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

namespace {
/// What the event of a stage, or of a compiler's phase, said.
struct V8Tag {
  enum { Prepare, Execute, Finalize, FirstPhase, LaterPhase } Role;
  /// A stage's "bind_id", or a phase's function.
  StringRef Name;
  const char *Tier = nullptr;
};

/// One of a compiler's outermost phases.
struct CompilePart {
  TraceSpan *Phase;
  /// The stage in which it ended, if any.
  const TraceSpan *Stage;
  const TraceThread *Thread;
};
} // namespace

static const char *v8GroupOf(StringRef Event) {
  static constexpr std::pair<const char *, const char *> Groups[] = {
      {"Maglev", source::MaglevKind},
      {"V8.TF", source::TurboFanKind},
      {"V8.Turbo", source::TurboFanKind},
      {"V8.Optimize", source::TurboFanKind},
      {"V8.InstallOptimized", source::TurboFanKind},
      {"V8.TraceSchedule", source::TurboFanKind},
      {"GC", "gc"},
      {"Parse", "parse"},
      {"V8.Compile", "bytecode"}};
  for (auto [Word, Group] : Groups)
    if (Event.contains(Word))
      return Group;
  return "v8";
}

namespace {
class V8Dialect final : public TraceDialect {
public:
  bool describe(const TraceEvent &E, TraceSpan &S, Trace &T) override {
    if (!E.Category.contains("v8"))
      return false;
    // This one begins inside V8.TFInitializing, and ends after it.
    if (E.Name != "V8.OptimizeConcurrentPrepare" && !E.isEnd())
      S.Phase = T.Phases.intern(E.Name, v8GroupOf(E.Name));

    if (std::string_view Id; !E.Object["bind_id"].get(Id)) {
      tag(S, {E.Name.contains("Prepare")    ? V8Tag::Prepare
              : E.Name.contains("Finalize") ? V8Tag::Finalize
                                            : V8Tag::Execute,
              Id});
      return true;
    }
    // This looks like JSON, but V8 does not escape the name.
    StringRef Stats = E.arg<std::string_view>("stats").value_or("");
    if (Stats.consume_front(R"({"function_name":")")) {
      bool IsFirst =
          E.Name.contains("Initializing") || E.Name == "V8.MaglevPrepareJob";
      tag(S, {IsFirst ? V8Tag::FirstPhase : V8Tag::LaterPhase,
              Stats.rsplit(R"(","total_allocated_bytes")").first,
              E.Name.contains("Maglev") ? source::MaglevKind
                                        : source::TurboFanKind});
    }
    return true;
  }

  void prepare(Trace &T, uint32_t OwnNumber, const Input &) override {
    if (Tags.empty())
      return;
    std::vector<CompilePart> Parts;
    const int64_t OriginNs = extentOf(T).StartNs;
    for (auto &[Id, Thread] : T.Threads)
      findParts(Thread, OwnNumber, Parts);
    llvm::sort(Parts, [](const CompilePart &A, const CompilePart &B) {
      return A.Phase->StartNs < B.Phase->StartNs;
    });

    struct Compile {
      uint32_t Unit = TraceSpan::None;
      const TraceSpan *Prepared = nullptr;
    };
    // The latest, by its saved "bind_id" or else by its thread. An id is an
    // address, which V8 uses again.
    std::map<const void *, Compile> Latest;
    for (auto [Phase, Stage, Thread] : Parts) {
      const V8Tag &Tag = Tags[Phase->Tag];
      Compile &C = Latest[Stage ? Tags[Stage->Tag].Name.data()
                                : static_cast<const void *>(Thread)];
      if (Tag.Role == V8Tag::FirstPhase || C.Unit == TraceSpan::None ||
          T.Units[C.Unit].Name != Tag.Name) {
        C = {uint32_t(T.Units.size())};
        UnitRecord &New = T.Units.emplace_back();
        New.Name = Tag.Name;
        New.Kind = Tag.Tier;
        New.StartNs = Phase->StartNs - OriginNs;
      }
      Phase->Unit = C.Unit;

      UnitRecord &Unit = T.Units[C.Unit];
      auto Role = Stage ? Tags[Stage->Tag].Role : V8Tag::Finalize;
      if (Role == V8Tag::Prepare) {
        C.Prepared = Stage;
        Latest[Thread] = C;
      }
      if (Role == V8Tag::Execute && C.Prepared) {
        // A worker may take the compile before its first stage has returned.
        Unit.QueueWaitNs =
            std::max<int64_t>(Stage->StartNs - C.Prepared->EndNs, 0);
        Unit.Thread = Thread->Name;
      }
      bool IsDone = Role == V8Tag::Finalize;
      Unit.Result = IsDone ? Outcome::Succeeded : Outcome::Abandoned;
      Unit.Reason = IsDone ? "" : "never finalized";
    }
  }

private:
  void tag(TraceSpan &S, const V8Tag &Tag) {
    S.Tag = Tags.size();
    Tags.push_back({Tag.Role, Strings.save(Tag.Name), Tag.Tier});
  }

  void findParts(TraceThread &Thread, uint32_t OwnNumber,
                 std::vector<CompilePart> &Parts) const {
    std::vector<TraceSpan *> Stages, Phases;
    for (TraceSpan *S : Thread.tagged(OwnNumber))
      (Tags[S->Tag].Role <= V8Tag::Finalize ? Stages : Phases).push_back(S);

    int64_t LastEndNs = INT64_MIN;
    for (TraceSpan *Phase : Phases) {
      if (Phase->EndNs <= LastEndNs)
        continue;
      LastEndNs = Phase->EndNs;
      auto Stage = partition_point(
          Stages, [&](const TraceSpan *S) { return S->EndNs < LastEndNs; });
      bool IsInStage = Stage != Stages.end() && (*Stage)->StartNs <= LastEndNs;
      Parts.push_back({Phase, IsInStage ? *Stage : nullptr, &Thread});
    }
  }

  std::vector<V8Tag> Tags;
  BumpPtrAllocator Allocator;
  UniqueStringSaver Strings{Allocator};
};
} // namespace

std::unique_ptr<TraceDialect> importer::createV8Dialect() {
  return std::make_unique<V8Dialect>();
}
