//===- TraceSpans.cpp - From spans of time to a profile -------------------===//
//
// LLVM lists spans as they end. Read backward, each then comes after the one
// that holds it, so one pass with a stack nests them, and nothing is sorted.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats/TraceSpans.h"
#include "Import/Input/Limits.h"
#include "Profile/Fields.h"
#include "Profile/TemplateName.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

#include <numeric>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

/// Puts each span before any that holds it, and after those that end sooner.
static void orderByEnd(std::vector<Span> &Spans, bool ParentsFirst) {
  auto MustPrecede = [](const Span &A, const Span &B) {
    // An instant may follow a span that ends with it.
    return A.EndNs < B.EndNs ||
           (A.EndNs == B.EndNs && A.StartNs > B.StartNs && A.durationNs());
  };
  if (!ParentsFirst && is_sorted(Spans, MustPrecede))
    return;
  ParentsFirst |= is_sorted(Spans, [](const Span &A, const Span &B) {
    return A.StartNs < B.StartNs;
  });
  // Until nesting sets it, SelfNs has room for the order of equal spans.
  for (size_t I = 0; I != Spans.size(); ++I)
    Spans[I].SelfNs = ParentsFirst ? Spans.size() - I : I;
  llvm::sort(Spans, [](const Span &A, const Span &B) {
    return std::tie(A.EndNs, B.StartNs, A.SelfNs) <
           std::tie(B.EndNs, A.StartNs, B.SelfNs);
  });
}

namespace {
/// Makes the tree of each thread, and sets Span::SelfNs and Span::Unit.
class Nester {
public:
  explicit Nester(size_t NumPhases) : NumOpen(NumPhases) {}

  /// Returns nothing if the tree is too deep.
  std::optional<CallTree> nest(std::vector<Span> &Spans);

  /// The spans that were cut by more than rounding explains.
  uint64_t NumCut = 0;

private:
  struct Frame {
    Span *Open;
    uint32_t Node;
    /// The node that its children stand below, and that node's depth.
    uint32_t Holder, Depth;
  };

  void cut(Span &S, int64_t StartNs, int64_t EndNs);
  bool findParent(Span &S);
  void push(Span &S);
  void pop();

  TreeBuilder Tree;
  std::vector<Frame> Stack;
  /// The activations on the stack, by phase.
  std::vector<uint32_t> NumOpen;
};
} // namespace

void Nester::cut(Span &S, int64_t StartNs, int64_t EndNs) {
  constexpr uint64_t RoundingNs = 1000;
  NumCut += S.durationNs() - (EndNs - StartNs) > RoundingNs;
  S.StartNs = StartNs;
  S.EndNs = EndNs;
}

/// Pops the spans that do not hold \p S. If it straddles the start of one, it
/// is cut to its longer side.
bool Nester::findParent(Span &S) {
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

void Nester::push(Span &S) {
  Frame Above = {nullptr, TreeNode::NoParent, TreeNode::NoParent, 0};
  if (findParent(S)) {
    Above = Stack.back();
    Above.Open->SelfNs = saturatingSub(Above.Open->SelfNs, S.durationNs());
    if (S.Unit == Span::NoUnit)
      S.Unit = Above.Open->Unit;
  }
  S.SelfNs = S.durationNs();
  bool Recursive = NumOpen[S.Phase]++;
  uint32_t Node = Tree.child(Above.Holder, S.Phase, Recursive);
  Stack.push_back(
      {&S, Node, Recursive ? Above.Holder : Node, Above.Depth + !Recursive});
}

void Nester::pop() {
  const Span &S = *Stack.back().Open;
  TreeNode &N = Tree[Stack.back().Node];
  Stack.pop_back();
  phasetime::detail::addInto(N.Count, 1);
  phasetime::detail::addInto(N.RecursiveCount, N.Recursive);
  phasetime::detail::addInto(N.SelfNs, S.SelfNs);
  N.MaxDepth = std::max<uint64_t>(N.MaxDepth.value_or(0), NumOpen[S.Phase]--);
}

std::optional<CallTree> Nester::nest(std::vector<Span> &Spans) {
  // Cutting may bring a span's end before that of the next to come.
  int64_t LastEndNs = INT64_MAX;
  for (Span &S : reverse(Spans)) {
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
  deriveInclusive(Result);
  return Result;
}

/// Counts \p Spans, and adds the time in which any of a phase was open.
static void addAsync(std::vector<Span> &Spans, Profile &P) {
  llvm::sort(Spans, [](const Span &A, const Span &B) {
    return std::tie(A.Phase, A.StartNs) < std::tie(B.Phase, B.StartNs);
  });
  int64_t CoveredNs = 0;
  for (size_t I = 0; I != Spans.size(); ++I) {
    const Span &S = Spans[I];
    if (!I || Spans[I - 1].Phase != S.Phase || CoveredNs < S.StartNs)
      CoveredNs = S.StartNs;
    int64_t NewNs = std::max(CoveredNs, S.EndNs) - CoveredNs;
    phasetime::detail::addInto(P.Phases[S.Phase].Count, 1);
    phasetime::detail::addInto(P.Phases[S.Phase].InclusiveNs, NewNs);
    CoveredNs += NewNs;
  }
}

/// Returns the time in which any async span was open.
static uint64_t asyncNs(const TraceSpans &Trace) {
  std::vector<std::pair<int64_t, int64_t>> Intervals;
  for (const auto &Thread : Trace.Threads)
    for (const Span &S : Thread.second.Async)
      Intervals.emplace_back(S.StartNs, S.EndNs);
  llvm::sort(Intervals);
  uint64_t Ns = 0;
  int64_t CoveredNs = INT64_MIN;
  for (auto [StartNs, EndNs] : Intervals) {
    StartNs = std::max(StartNs, CoveredNs);
    CoveredNs = std::max(StartNs, EndNs);
    Ns += CoveredNs - StartNs;
  }
  return Ns;
}

static void addSubjects(TraceThread &Thread, Profile &P) {
  Thread.Headers.writeTo(P, HeaderKind, [](StringRef Name) {
    SmallString<128> Path(Name);
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    return std::string(Path);
  });
  Thread.Instantiations.writeTo(P, InstantiationKind,
                                [](StringRef Name) { return Name.str(); });
  Thread.Instantiations.writeTo(P, TemplateKind, dropTemplateArguments);
}

/// A unit has the self time of the spans that lie innermost in it.
static void addUnits(const TraceSpans &Trace, Profile &P) {
  std::vector<uint64_t> Totals(Trace.Units.size());
  DenseMap<std::pair<uint32_t, PhaseIndex>, uint64_t> Parts;
  for (const auto &Thread : Trace.Threads) {
    for (const Span &S : Thread.second.Nested) {
      if (S.Unit == Span::NoUnit)
        continue;
      Totals[S.Unit] = saturatingAdd(Totals[S.Unit], S.SelfNs);
      Parts[{S.Unit, S.Phase}] += S.SelfNs;
    }
  }
  for (size_t I = 0; I != Totals.size(); ++I) {
    auto [Name, Kind] = Trace.Units[I];
    P.UnitKinds[Kind].Latency.add(Totals[I]);
    if (StringRef(Kind) == FunctionKind)
      P.Subjects.push_back({Kind, Name.str(), "", 1, Totals[I], Totals[I]});
  }

  std::vector<uint32_t> Slowest(Totals.size());
  std::iota(Slowest.begin(), Slowest.end(), 0);
  auto End = Slowest.begin() + std::min(Slowest.size(), Profile::MaxSlowest);
  std::partial_sort(Slowest.begin(), End, Slowest.end(), [&](auto A, auto B) {
    return std::tie(Totals[B], Trace.Units[A].Name) <
           std::tie(Totals[A], Trace.Units[B].Name);
  });
  Slowest.erase(End, Slowest.end());

  DenseMap<uint32_t, size_t> Records;
  for (uint32_t I : Slowest) {
    Records[I] = P.Units.size();
    UnitRecord &Unit = P.Units.emplace_back();
    Unit.Name = Trace.Units[I].Name.str();
    Unit.Kind = Trace.Units[I].Kind;
    Unit.TotalNs = Totals[I];
  }
  for (const auto &[Key, Ns] : Parts) {
    auto [Unit, Phase] = Key;
    if (auto It = Records.find(Unit); It != Records.end())
      P.Units[It->second].Phases.push_back({Phase, Ns});
    auto [Name, Kind] = Trace.Units[Unit];
    if (Ns && mayBeSlowest(P.Phases[Phase].SlowestUnits, Ns, Name))
      keepIfSlowest(P.Phases[Phase].SlowestUnits, {Name.str(), Kind, "", Ns});
  }
}

static Figure elapsedNs(const TraceSpans &Trace) {
  Span Whole = {INT64_MAX, INT64_MIN};
  auto Cover = [&](const Span &S) {
    Whole.StartNs = std::min(Whole.StartNs, S.StartNs);
    Whole.EndNs = std::max(Whole.EndNs, S.EndNs);
  };
  for (const auto &Thread : Trace.Threads) {
    for_each(Thread.second.Nested, Cover);
    for_each(Thread.second.Async, Cover);
  }
  return Whole.StartNs > Whole.EndNs ? Figure() : Whole.durationNs();
}

Expected<Profile> importer::summarize(TraceSpans Trace, const Input &In,
                                      const char *Place) {
  Profile P;
  P.ElapsedNs = elapsedNs(Trace);
  P.Phases = std::move(Trace.Phases).take();
  std::vector<PhaseIndex> SamePhases(P.Phases.size());
  std::iota(SamePhases.begin(), SamePhases.end(), 0);

  Nester Trees(P.Phases.size());
  TreeBuilder Sum;
  for (auto &[Key, Thread] : Trace.Threads) {
    if (Thread.Nested.empty())
      continue;
    orderByEnd(Thread.Nested, Trace.ParentsFirst);
    std::optional<CallTree> Tree = Trees.nest(Thread.Nested);
    if (!Tree)
      return In.error(Place, "this trace nests more than the limit of " +
                                 Twine(MaxTreeDepth) + " different phases");
    Sum.add(*Tree, SamePhases);
    ThreadRecord &Record = P.Threads.emplace_back();
    Record.Name = Thread.Name;
    Record.Id = Thread.Id;
    Record.Tree = std::move(*Tree);
  }
  if (Trees.NumCut)
    In.warn("cut short " + Twine(Trees.NumCut) +
            " of the events, which overlap others without nesting");

  P.Tree = std::move(Sum).take();
  derivePhaseTotals(P);
  P.TotalNs = std::max(P.TotalNs, asyncNs(Trace));
  for (auto &Thread : Trace.Threads) {
    addAsync(Thread.second.Async, P);
    addSubjects(Thread.second, P);
  }
  addUnits(Trace, P);
  return P;
}
