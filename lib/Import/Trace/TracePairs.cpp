//===- TracePairs.cpp - Matching a trace's begin and end events -----------===//

#include "Import/Trace/TracePairs.h"
#include "Profile/Sort.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

using Edge = TracePairs::Edge;

/// How many edges are tried as the partner of one, so that it is soon found.
static constexpr size_t MaxTries = 1000;

static bool fits(const Edge &Begin, const Edge &End) {
  return Begin.Home && (!End.Name || End.Name == Begin.Name);
}

static void joinEdges(const Edge &Begin, const Edge &End) {
  TraceSpan S = Begin.At;
  S.EndNs = End.At.EndNs;
  S.CpuNs = S.CpuNs < 0 ? S.CpuNs : End.At.CpuNs - S.CpuNs;
  if (S.Tag == TraceSpan::None)
    std::tie(S.Tag, S.Dialect) = std::tie(End.At.Tag, End.At.Dialect);
  Begin.Home->push_back(S);
}

/// Times cannot order the edges of one instant, nor the async spans of one id
/// that begin together, so there the order of the file counts.
void TracePairs::add(Track Where, const Edge &E) {
  std::vector<Edge> &Edges = Waiting[Where];
  bool EndsLast = !E.Home && !Edges.empty() && fits(Edges.back(), E) &&
                  Edges.back().At.StartNs <= E.At.EndNs;
  if (EndsLast && std::get<Reach>(Where) == Thread)
    EndsLast =
        all_of(ArrayRef<Edge>(Edges).take_back(2),
               [&](const Edge &B) { return B.At.EndNs <= E.At.EndNs; }) &&
        Edges.back().At.StartNs == E.At.EndNs;
  if (!EndsLast)
    return Edges.push_back(E);
  joinEdges(Edges.back(), E);
  Edges.pop_back();
  if (Edges.empty())
    Waiting.erase(Where);
}

/// Pairs \p Edges in the order of their times, and returns those that are left.
/// \p MustNest says that an end whose name fits nothing ends the latest span.
static std::vector<Edge> pairByTime(std::vector<Edge> Edges, bool MustNest) {
  // At one instant, ends come first.
  phasetime::detail::sortBy(Edges, [](const Edge &A, const Edge &B) {
    return std::pair(A.At.StartNs, bool(A.Home)) <
           std::pair(B.At.StartNs, bool(B.Home));
  });
  std::vector<Edge> Open, Left;
  for (auto It = Edges.begin(); It != Edges.end(); ++It) {
    Edge E = *It;
    if (E.Home) {
      Open.push_back(E);
      continue;
    }
    auto Fits = [&](const Edge &Begin) { return fits(Begin, E); };
    auto Tried = Open.rbegin() + std::min(Open.size(), MaxTries);
    if (auto Begin = std::find_if(Open.rbegin(), Tried, Fits); Begin != Tried) {
      joinEdges(*Begin, E);
      Open.erase(std::prev(Begin.base()));
      continue;
    }
    // The beginning of a span that has no length is still to come.
    auto Later = std::partition_point(
        It, It + std::min<size_t>(Edges.end() - It, MaxTries),
        [&](const Edge &Next) { return Next.At.StartNs == E.At.StartNs; });
    if (auto Begin = std::find_if(It, Later, Fits); Begin != Later) {
      joinEdges(*Begin, E);
      std::rotate(++It, Begin, Begin + 1);
    } else if (MustNest && !Open.empty()) {
      joinEdges(Open.back(), E);
      Open.pop_back();
    } else {
      Left.push_back(E);
    }
  }
  append_range(Left, Open);
  return Left;
}

uint64_t TracePairs::finish() && {
  uint64_t NumUnpaired = 0;
  std::map<int64_t, std::vector<Edge>> AcrossProcesses;
  for (auto &[Where, Edges] : Waiting) {
    auto [Kind, Process, Id] = Where;
    std::vector<Edge> Left = pairByTime(std::move(Edges), Kind == Thread);
    if (Kind == AnyId)
      append_range(AcrossProcesses[Id], Left);
    else
      NumUnpaired += Left.size();
  }
  for (auto &[Id, Edges] : AcrossProcesses)
    NumUnpaired += pairByTime(std::move(Edges), /*MustNest=*/false).size();
  return NumUnpaired;
}
