//===- ThreadTree.h - One thread's call tree --------------------*- C++ -*-===//
//
// Recursion does not deepen the tree, and its size is capped:
//
//   load                   load > parse > load > verify > check > load
//   `- parse
//      |- load             a re-entry: a leaf, whose callees go beside it
//      `- verify
//         `- (deeper)      the tree was full when check was entered
//
// A scope that finds no room is *folded*. It runs a *spare* node, of which each
// phase has one for first entries and one for re-entries, and its time also
// goes to the "(deeper)" leaf. So a phase's self time and counts are those of
// its nodes, spare ones included. Its inclusive time is that of the subtrees
// under its first entries, plus the time for which it was open only as folded,
// which its PhaseRow measures.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_THREAD_THREADTREE_H
#define PHASETIME_LIB_RECORD_THREAD_THREADTREE_H

#include "Record/Metrics/Meters.h"
#include "Record/Names.h"
#include "Record/Registry.h"

namespace phasetime::detail {

struct Node;
struct SpanSlot;

/// What one thread keeps for a phase that has recursed or been folded.
struct PhaseRow {
  /// The open activations that are re-entries.
  uint32_t Reentries = 0;
  /// Runs while the phase is open, but not on the path in the tree.
  Tally Inclusive;
  Node *SpareEntry = nullptr;
  Node *SpareReentry = nullptr;
  /// For spans that add to Inclusive alone.
  std::atomic<SpanSlot *> FreeSpans{nullptr};
};

/// What only some recordings measure at a node.
struct NodeExtras {
  MeterSums Used;
  /// The part of the node's time that an OffCpuWatch found to be off the CPU.
  Sum OffCpu;
  /// The part of the node's time that is already in its phase's series.
  SingleWriter<uint64_t> InSeries;
};

/// A place in a thread's tree. A plain scope touches only its first cache line.
struct alignas(64) Node {
  /// Returns the node that this one replaces during a suspension, or this one.
  Node &activation() { return IsSuspension ? *Twin : *this; }
  /// Returns the node that the scopes begun from here go under.
  Node &context() { return IsReentry ? *Parent : activation(); }

  bool hasOnPath(NameId Phase) const {
    const Node *N = this;
    while (N && N->Name != Phase)
      N = N->Parent;
    return N;
  }

  /// Returns whether its row's inclusive time is read with it.
  bool ownsRow() const { return IsSpare && !IsReentry && !IsSuspension; }
  /// Returns whether its time goes into its phase's series.
  bool hasSeries() const {
    return Name && Name != Names::Deeper && !IsSuspension;
  }

  /// A node's key is its name combined with its parent's ChildKeys. A re-entry
  /// holds the complement of that, so one test finds a node and tells its kind.
  uint64_t Key = uint64_t(1) << 63;
  uint64_t ChildKeys = 0;
  /// The time in which it was running.
  Sum Time;
  Sum Count;
  /// Null unless it is a re-entry or a spare node.
  PhaseRow *Row = nullptr;
  /// Links a node and the one that runs in its place while it is suspended.
  Node *Twin = nullptr;

  SingleWriter<uint32_t> MaxDepth;
  NameId Name = 0;
  uint32_t Index = 0;
  bool IsReentry = false;
  bool IsSuspension = false;
  bool IsSpare = false;
  /// Null for the root and for spare nodes.
  Node *Parent = nullptr;
  /// The node that the thread added next.
  SingleWriter<Node *> Newer;
  std::unique_ptr<NodeExtras> Extras;
  /// Time not yet passed on to the thread's unit, and the next node with some.
  uint64_t UnitTicks = 0;
  Node *NextCharged = nullptr;
  std::atomic<SpanSlot *> FreeSpans{nullptr};
};

/// The nodes of one thread. Only that thread adds and finds them; any thread
/// may list them from the root, in order of Index. Nodes never move. The
/// members that add one return null if memory runs out.
class ThreadTree {
public:
  ThreadTree(size_t Capacity, bool NeedsExtras);
  ThreadTree(const ThreadTree &) = delete;
  ~ThreadTree();

  /// Runs while the thread is outside every scope.
  Node &root() { return Root; }
  /// Takes the activations that memory ran out for.
  Node &overflow() const { return *Root.Newer.own(); }

  /// Returns the node for entering \p Phase while \p Running runs, or null.
  PHASETIME_ALWAYS_INLINE Node *find(const Node &Running, NameId Phase) const {
    uint64_t Key = Running.ChildKeys ^ Phase;
    for (uint64_t Slot = Key;; Slot += ProbeStep) {
      Node &N = slot(Slot);
      if (PHASETIME_LIKELY(N.Key == Key) || N.Key == ~Key)
        return &N;
      if (!N.Name)
        return nullptr;
    }
  }
  /// Returns the node at which the search for \p Key begins.
  Node &slot(uint64_t Key) const { return *Slots[Key & Mask]; }

  /// Adds the node that find() did not, unless the tree is full.
  Node *addChild(Node &Context, NameId Phase);
  Node *deeperLeafOf(Node &Context);
  Node *spareOf(NameId Phase, bool IsReentry);
  Node *twinOf(Node &Activation);

  /// Returns the node that gains, in the leaf \p Deeper, what \p Folded does.
  static Node *beside(const Node &Folded, Node *Deeper) {
    return Deeper && Folded.IsSuspension ? Deeper->Twin : Deeper;
  }

  bool hasRows() const { return Rows.size(); }
  PhaseRow *findRow(NameId Phase) const { return Rows.find(Phase); }

private:
  /// Siblings fill neighbouring slots, so a search steps well clear of them.
  static constexpr uint32_t ProbeStep = 0x9e3779b9;

  /// Calls \p Initialize on a new node, and then shows that to other threads.
  template <typename Fn> Node *add(NameId Name, Node *Parent, Fn Initialize);
  Node *addLinked(Node &Context, NameId Phase, PhaseRow *ReentryOf);

  /// A hash table of the nodes that have a key. Empty slots hold the root.
  std::vector<Node *> Slots;
  size_t Mask = 0;
  /// How many more nodes addChild() may add.
  size_t Room;
  Node *Newest = &Root;
  Node Root;
  Registry<PhaseRow, 4> Rows;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREAD_THREADTREE_H
