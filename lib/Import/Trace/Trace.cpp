//===- Trace.cpp - From spans of time to a profile ------------------------===//
//
// LLVM lists spans as they end. Read backward, each then comes after the one
// that holds it, so one pass with a stack nests them, and nothing is sorted.
//
//===----------------------------------------------------------------------===//

#include "Import/Trace/Trace.h"
#include "Profile/Sort.h"
#include "Profile/UnitSum.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

/// Puts each span before any that holds it, and after those that end sooner.
static void orderByEnd(std::vector<TraceSpan> &Spans) {
  auto MustPrecede = [](const TraceSpan &A, const TraceSpan &B) {
    // An instant may follow a span that ends with it.
    return A.EndNs < B.EndNs ||
           (A.EndNs == B.EndNs && A.StartNs > B.StartNs && A.durationNs());
  };
  if (is_sorted(Spans, MustPrecede))
    return;
  // Of two equal spans, a trace in the order of starts lists the outer first.
  if (is_sorted(Spans, [](const TraceSpan &A, const TraceSpan &B) {
        return A.StartNs < B.StartNs;
      }))
    std::reverse(Spans.begin(), Spans.end());
  sortBy(Spans, [](const TraceSpan &A, const TraceSpan &B) {
    return std::tie(A.EndNs, B.StartNs) < std::tie(B.EndNs, A.StartNs);
  });
}

std::vector<TraceSpan *> TraceThread::tagged(uint32_t Dialect) {
  std::vector<TraceSpan *> Spans;
  for (std::vector<TraceSpan> *List : {&Nested, &Async}) {
    orderByEnd(*List);
    for (TraceSpan &S : reverse(*List))
      if (S.Tag != TraceSpan::None && S.Dialect == Dialect)
        Spans.push_back(&S);
  }
  sortBy(Spans, [](const TraceSpan *A, const TraceSpan *B) {
    return std::tie(A->StartNs, B->EndNs) < std::tie(B->StartNs, A->EndNs);
  });
  return Spans;
}

namespace {
/// Makes the tree of each thread, and lists the phases of each unit.
class Nester {
public:
  Nester(Trace &T, bool HasCpu)
      : Units(T.Units), HasCpu(HasCpu), Phases(T.Phases.size()) {}

  /// Returns nothing if the tree is too deep.
  std::optional<CallTree> nest(std::vector<TraceSpan> &Spans) {
    // Cutting may bring a span's end before that of the next to come.
    int64_t LastEndNs = INT64_MAX;
    for (TraceSpan &S : reverse(Spans)) {
      if (S.EndNs > LastEndNs)
        cut(S, std::min(S.StartNs, LastEndNs), LastEndNs);
      push(S);
      LastEndNs = S.EndNs;
      if (Stack.back().Depth > MaxTreeDepth)
        return std::nullopt;
    }
    while (!Stack.empty())
      pop();
    CallTree Result = std::exchange(Tree, TreeBuilder()).take();
    for (auto [Node, Sum] : zip(Result, Sums)) {
      Node.Count = Sum.Count;
      Node.MaxDepth = Sum.MaxDepth;
      Node.SelfNs = Sum.SelfNs;
      if (HasCpu)
        Node.SelfCpuNs = Sum.SelfCpuNs;
      Phases[Node.Phase] = {};
    }
    Sums.clear();
    deriveRecursiveCounts(Result);
    deriveInclusive(Result);
    return Result;
  }

  /// The spans that were cut by more than rounding explains.
  uint64_t NumCut = 0;

private:
  struct Frame {
    TraceSpan *Open;
    uint32_t Node;
    /// The node that its children stand below, and that node's depth.
    uint32_t Holder, Depth;
    uint64_t SelfNs, SelfCpuNs;
  };
  /// What is known of a phase on the current thread.
  struct PhaseState {
    uint32_t NumOpen = 0;
    /// Where it last stood, which spares most searches of the tree.
    uint32_t Node = TreeNode::NoParent;
  };
  /// The figures of a node.
  struct NodeSums {
    uint64_t Count = 0, SelfNs = 0, SelfCpuNs = 0, MaxDepth = 0;
  };

  void cut(TraceSpan &S, int64_t StartNs, int64_t EndNs) {
    constexpr uint64_t RoundingNs = 1000;
    NumCut += S.durationNs() - (EndNs - StartNs) > RoundingNs;
    S.StartNs = StartNs;
    S.EndNs = EndNs;
    S.CpuNs = std::min<int64_t>(S.CpuNs, S.durationNs());
  }

  /// Pops the spans that do not hold \p S. If it straddles the start of one, it
  /// is cut to its longer side.
  bool findParent(TraceSpan &S) {
    for (; !Stack.empty(); pop()) {
      int64_t Edge = Stack.back().Open->StartNs;
      if (S.StartNs < Edge && Edge < S.EndNs) {
        if (S.EndNs - Edge > Edge - S.StartNs)
          cut(S, Edge, S.EndNs);
        else
          cut(S, S.StartNs, Edge);
      }
      if (S.EndNs > Edge)
        return true;
    }
    return false;
  }

  void push(TraceSpan &S) {
    bool HasParent = findParent(S);
    // Some producers leave the CPU time out of their shortest events.
    uint64_t Ns = S.durationNs(), CpuNs = S.CpuNs < 0 ? Ns : S.CpuNs;
    uint32_t Holder = TreeNode::NoParent, Depth = 0;
    if (HasParent) {
      Frame &Above = Stack.back();
      Above.SelfNs = saturatingSub(Above.SelfNs, Ns);
      Above.SelfCpuNs = saturatingSub(Above.SelfCpuNs, CpuNs);
      Holder = Above.Holder;
      Depth = Above.Depth;
      if (S.Unit == TraceSpan::None)
        S.Unit = Above.Open->Unit;
    }
    bool Recursive = Phases[S.Phase].NumOpen++;
    uint32_t &Node = Phases[S.Phase].Node;
    if (Node == TreeNode::NoParent || Tree[Node].Parent != Holder ||
        Tree[Node].Recursive != Recursive) {
      Node = Tree.child(Holder, S.Phase, Recursive);
      Sums.resize(Tree.size());
    }
    Stack.push_back(
        {&S, Node, Recursive ? Holder : Node, Depth + !Recursive, Ns, CpuNs});
  }

  void pop() {
    const Frame &F = Stack.back();
    NodeSums &N = Sums[F.Node];
    ++N.Count;
    N.SelfNs = saturatingAdd(N.SelfNs, F.SelfNs);
    N.SelfCpuNs = saturatingAdd(N.SelfCpuNs, F.SelfCpuNs);
    N.MaxDepth =
        std::max<uint64_t>(N.MaxDepth, Phases[F.Open->Phase].NumOpen--);
    if (F.Open->Unit != TraceSpan::None)
      Units[F.Open->Unit].Phases.push_back(
          {F.Open->Phase, HasCpu ? F.SelfCpuNs : F.SelfNs});
    Stack.pop_back();
  }

  std::deque<UnitRecord> &Units;
  bool HasCpu;
  std::vector<PhaseState> Phases;
  TreeBuilder Tree;
  std::vector<NodeSums> Sums;
  std::vector<Frame> Stack;
};
} // namespace

/// Returns the time in which any of \p Spans was open.
static uint64_t coveredNs(MutableArrayRef<TraceSpan> Spans) {
  llvm::sort(Spans, [](const TraceSpan &A, const TraceSpan &B) {
    return A.StartNs < B.StartNs;
  });
  uint64_t Ns = 0;
  int64_t EndNs = INT64_MIN;
  for (const TraceSpan &S : Spans) {
    int64_t StartNs = std::max(S.StartNs, EndNs);
    EndNs = std::max(StartNs, S.EndNs);
    Ns += EndNs - StartNs;
  }
  return Ns;
}

static void addAsync(const Trace &T, Profile &P) {
  std::vector<TraceSpan> All;
  for (const auto &Thread : T.Threads) {
    std::map<PhaseIndex, std::vector<TraceSpan>> ByPhase;
    for (const TraceSpan &S : Thread.second.Async)
      ByPhase[S.Phase].push_back(S);
    for (auto &[Phase, Spans] : ByPhase) {
      addInto(P.Phases[Phase].Count, Spans.size());
      addInto(P.Phases[Phase].InclusiveNs, coveredNs(Spans));
      append_range(All, Spans);
    }
  }
  P.TotalNs = std::max(P.TotalNs, coveredNs(All));
}

void importer::sumByPhase(UnitRecord &Unit, std::vector<uint32_t> &Positions) {
  uint32_t Size = 0;
  for (PhaseDuration Part : Unit.Phases) {
    uint32_t &At = Positions[Part.Phase];
    if (At >= Size || Unit.Phases[At].Phase != Part.Phase)
      Unit.Phases[At = Size++] = {Part.Phase, 0};
    Unit.Phases[At].Ns = saturatingAdd(Unit.Phases[At].Ns, Part.Ns);
    Unit.TotalNs = saturatingAdd(Unit.TotalNs, Part.Ns);
  }
  Unit.Phases.resize(Size);
}

TraceSpan importer::extentOf(const Trace &T) {
  TraceSpan Whole = {INT64_MAX, INT64_MIN};
  auto Cover = [&](const TraceSpan &S) {
    Whole.StartNs = std::min(Whole.StartNs, S.StartNs);
    Whole.EndNs = std::max(Whole.EndNs, S.EndNs);
  };
  for (const auto &Thread : T.Threads) {
    for_each(Thread.second.Nested, Cover);
    for_each(Thread.second.Async, Cover);
  }
  return Whole;
}

Expected<Profile> importer::summarize(Trace &T, const Input &In,
                                      const char *Place) {
  bool HasCpu = any_of(T.Threads, [](const auto &Thread) {
    return any_of(Thread.second.Nested,
                  [](const TraceSpan &S) { return S.CpuNs >= 0; });
  });
  Nester Trees(T, HasCpu);
  Profile P;
  P.ElapsedNs = extentOf(T).durationNs();
  P.Phases = std::move(T.Phases).take();

  for (auto &[Key, Thread] : T.Threads) {
    if (Thread.Nested.empty())
      continue;
    orderByEnd(Thread.Nested);
    std::optional<CallTree> Tree = Trees.nest(Thread.Nested);
    if (!Tree)
      return In.error(Place, "this trace nests more than the limit of " +
                                 Twine(MaxTreeDepth) + " different phases");

    ThreadRecord &Record = P.Threads.emplace_back();
    Record.Name = Thread.Name;
    Record.Id = Thread.Id;
    Record.Tree = std::move(*Tree);
  }
  if (Trees.NumCut)
    In.warn("cut short " + Twine(Trees.NumCut) +
            " of the events, which overlap others without nesting");

  deriveFromThreads(P, HasCpu);
  addAsync(T, P);

  UnitSum Units(/*IsOfTrace=*/true);
  std::vector<uint32_t> Positions(P.Phases.size());
  for (UnitRecord &Unit : T.Units) {
    sumByPhase(Unit, Positions);
    if (HasCpu)
      Unit.CpuNs = Unit.TotalNs;
    Units.add(Unit, &P.Phases);
  }
  Units.writeTo(P);
  return P;
}
