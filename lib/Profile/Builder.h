//===- Builder.h - Tools for making a Profile -------------------*- C++ -*-===//
//
// A producer names phases through a PhaseTable and grows trees through a
// TreeBuilder, in any order, and ends with canonicalize().
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_PROFILE_BUILDER_H
#define PHASETIME_LIB_PROFILE_BUILDER_H

#include "Profile/Sort.h"
#include "phasetime/Profile/Profile.h"

#include <tuple>
#include <unordered_map>

namespace phasetime::detail {

class SubjectSum;

constexpr PhaseIndex NoPhase = ~PhaseIndex(0);

using PhaseList = std::vector<PhaseTotals>;

/// Gives each phase an index, in order of first mention.
class PhaseTable {
public:
  PhaseIndex intern(std::string_view Name, std::string_view Group = {});
  /// Adds all of \p From to the phase of its name. Its units are of \p File,
  /// unless they name their own. The lengths of the slices are as for
  /// overlay(), but a \p FromSliceNs of 0 leaves its series out.
  PhaseIndex add(const PhaseTotals &From, std::string_view File = {},
                 uint64_t SliceNs = 1, uint64_t FromSliceNs = 1);
  PhaseTotals &operator[](PhaseIndex I) { return Phases[I]; }
  const PhaseTotals &operator[](PhaseIndex I) const { return Phases[I]; }
  size_t size() const { return Phases.size(); }
  const PhaseList &list() const { return Phases; }
  std::vector<PhaseTotals> take() && { return std::move(Phases); }

private:
  std::vector<PhaseTotals> Phases;
  std::unordered_multimap<size_t, PhaseIndex> ByHash;
};

/// Grows a tree in which parents come before their children.
class TreeBuilder {
public:
  /// Returns a child of \p Parent (or of TreeNode::NoParent), adding it with
  /// no figures if it is new.
  uint32_t child(uint32_t Parent, PhaseIndex Phase, bool Recursive = false);

  /// Returns the node for entering \p Phase while \p Innermost is the
  /// innermost open node, folding recursion as TreeNode describes.
  uint32_t enter(uint32_t Innermost, PhaseIndex Phase);

  /// Returns whether child() would find the node rather than add it.
  bool contains(uint32_t Parent, PhaseIndex Phase, bool Recursive) const;

  /// Adds \p Tree's figures. \p PhaseMap, if given, translates its phases. The
  /// children of a node that gets NoPhase take its place.
  void add(const CallTree &Tree, const std::vector<PhaseIndex> &PhaseMap = {});

  TreeNode &operator[](uint32_t I) { return Nodes[I]; }
  size_t size() const { return Nodes.size(); }
  const CallTree &nodes() const { return Nodes; }
  CallTree take() && { return std::move(Nodes); }

private:
  CallTree Nodes;
  std::unordered_map<uint64_t, uint32_t> Children;
};

/// Calls \p Visit on the profile's tree, and on each thread's.
template <typename Fn> void forEachTree(Profile &P, Fn Visit) {
  Visit(P.Tree);
  for (ThreadRecord &T : P.Threads)
    Visit(T.Tree);
}

/// Calls \p Visit on every list in \p P whose elements have a PhaseIndex.
template <typename Fn> void forEachPhaseList(Profile &P, Fn Visit) {
  forEachTree(P, Visit);
  for (ThreadRecord &T : P.Threads)
    Visit(T.OpenScopes);
  for (UnitRecord &U : P.Units)
    Visit(U.Phases);
  for (UnitRecord &U : P.SlowForSize)
    Visit(U.Phases);
  if (P.Trace)
    Visit(P.Trace->Events);
}

/// Calls \p Visit on every PhaseIndex that \p P holds.
template <typename Fn> void forEachPhaseUse(Profile &P, Fn Visit) {
  forEachPhaseList(P, [&](auto &List) {
    for (auto &Item : List)
      Visit(Item.Phase);
  });
}

// A list is cut by the key that it is sorted by in the end. The least key comes
// first.

/// For units of equal time, whether they are UnitRecords or the recorder's own.
template <typename UnitType>
auto unitOrder(std::string_view Name, std::string_view Kind,
               const UnitType &U) {
  return std::tuple(Name, Kind, U.Result, U.InputSize, U.OutputSize);
}
/// For units that spent equal time in one phase.
inline auto shareOrder(std::string_view Name, std::string_view Kind,
                       std::string_view File, Outcome Result) {
  return std::tuple(Name, Kind, File, Result);
}
/// For Profile::Phases, and the recorder's names of them.
template <typename T> auto phaseOrder(const T &Phase) {
  return std::pair<std::string_view, std::string_view>(Phase.Name, Phase.Group);
}
/// For the phases of a unit. \p Phase is anything that is in phaseOrder().
template <typename T> auto partOrder(uint64_t Ns, T Phase) {
  return std::pair(~Ns, Phase);
}

/// For Profile::RepeatedUnits.
inline auto repeatOrder(std::string_view Name, uint64_t Count,
                        uint64_t TotalNs) {
  return std::tuple(~Count, ~TotalNs, Name);
}

/// Orders shares as PhaseTotals::SlowestUnits does.
bool isSlowerShare(const UnitShare &A, const UnitShare &B);
/// Orders inputs as Profile::SlowestInputs does.
inline bool isSlowerInput(const InputRecord &A, const InputRecord &B) {
  return std::tie(B.TotalNs, A.Name, A.SourceFile) <
         std::tie(A.TotalNs, B.Name, B.SourceFile);
}
/// Orders units as Profile::Units does. \p Names has their phases, unless those
/// are numbered in phaseOrder().
bool isSlowerIn(const PhaseList *Names, const UnitRecord &A,
                const UnitRecord &B);
inline bool isSlower(const UnitRecord &A, const UnitRecord &B) {
  return isSlowerIn(nullptr, A, B);
}
/// Orders units as Profile::SlowForSize does.
bool losesMoreIn(const PhaseList *Names, const UnitRecord &A,
                 const UnitRecord &B);
inline bool losesMore(const UnitRecord &A, const UnitRecord &B) {
  return losesMoreIn(nullptr, A, B);
}

/// Sets each node's inclusive time from the self and suspended times.
void deriveInclusive(CallTree &Tree);

/// Sets each node's recursive count from its count.
void deriveRecursiveCounts(CallTree &Tree);

/// Puts the CPU times of the nodes in place of their wall-clock times.
void useCpuTimes(CallTree &Tree);

/// Adds the figures of a node to those of its \p Phase. The first entry on a
/// path already covers the time of a re-entry.
void addToPhase(Figures &Phase, Figures Node, bool IsReentry);

/// Sets the figures of every phase, and the total, from those of the tree. What
/// lies in a "(deeper)" leaf counts for the total alone.
void derivePhaseTotals(Profile &P);
/// Does the same after making the tree the sum of the threads' trees. Another
/// tool's profile that \p GoesByCpu also gets its totals by that clock.
void deriveFromThreads(Profile &P, bool GoesByCpu);

/// Returns false if keepIfSlowest() would surely drop a unit, so that the
/// caller need not copy its names.
inline bool mayBeSlowest(const std::vector<UnitShare> &Slowest, uint64_t Ns,
                         std::string_view Name) {
  const UnitShare *Bar = barOf(Slowest, Profile::MaxSlowestInPhase);
  return !Bar || Ns > Bar->Ns || (Ns == Bar->Ns && Name <= Bar->Name);
}

/// Does keepIfFirst() for a list like PhaseTotals::SlowestUnits.
void keepIfSlowest(std::vector<UnitShare> &Slowest, UnitShare Share);

/// Returns the slowest units of \p Phase that \p P does not list as units.
std::vector<UnitShare> unlistedShares(const Profile &P, PhaseIndex Phase);

/// Sort a list, fold its equal entries into one, and cut it to any limit.
void rankCountersAndGauges(Profile &P);
void rankNotes(std::vector<ProfileNote> &Notes);
void rankMisuses(std::vector<MisuseRecord> &List);

/// Puts every list in the order that Profile.h states, renumbering phases and
/// nodes, and cuts each list to its limit. Subjects of one kind and name
/// become one, and series are padded to one length. Equal data comes out
/// identical, whatever order it was added in.
void canonicalize(Profile &P);
/// Does the same for a profile that has more \p Subjects, which were summed
/// apart.
void canonicalize(Profile &P, SubjectSum &Subjects);

/// Returns the self time in the "(deeper)" leaves of a tree of \p P, which must
/// be canonical.
uint64_t deeperNs(const Profile &P, const CallTree &Tree);
/// Removes those leaves.
void eraseDeeper(const Profile &P, CallTree &Tree);

/// Removes the nodes and the phases that have no count, time, recursion or open
/// scope, and that nothing else refers to.
void eraseIdle(Profile &P);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_BUILDER_H
