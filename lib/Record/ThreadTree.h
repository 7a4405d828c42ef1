//===- ThreadTree.h - One thread's call tree --------------------*- C++ -*-===//
//
// Nodes hold self time and counts alone. Inclusive time is derived from the
// tree, so every snapshot adds up. Recursion does not deepen the tree:
//
//   load                      load > parse > load > verify
//   `- parse
//      |- load (Reentry)      a leaf; its context is parse
//      `- verify
//         `- (Suspension)     runs in place of verify while that is suspended
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_THREADTREE_H
#define PHASETIME_LIB_RECORD_THREADTREE_H

#include "Record/Gauges.h"
#include "Record/Names.h"
#include "Record/Support.h"

#include <memory>
#include <vector>

namespace phasetime::detail {

class LiveHistogram;

/// What only some recordings measure at a node.
struct NodeExtras {
  GaugeTallies Gauges;
  LiveHistogram *Latency = nullptr;
};

/// A place in a thread's tree. It fills one cache line.
struct alignas(64) Node {
  enum Kind : uint32_t {
    /// The first entry of a phase on its path.
    Entry,
    /// Any later entry of it.
    Reentry,
    /// The time in which its parent was suspended.
    Suspension,
    /// Not in the tree proper, but reset and read with it: a Counter, and a
    /// position in MisuseFields. Both use Count alone.
    Counter,
    Misuse
  };

  static uint64_t makeKey(uint32_t Parent, Kind K, NameId Name) {
    return uint64_t(Parent) << 32 | K << 24 | Name;
  }
  uint32_t parent() const { return Key >> 32; }
  Kind kind() const { return Kind(Key >> 24 & 0xff); }
  NameId name() const { return Key & 0xffffff; }

  uint64_t Key = 0;
  uint32_t Index = 0;
  /// The index of the Entry node that scopes begun from here go under.
  uint32_t Context = 0;
  Tally Time;
  SingleWriter<uint64_t> Count;
  /// Time not yet passed on to the thread's unit, and the next node with some.
  uint64_t UnitTicks = 0;
  Node *NextCharged = nullptr;
  NodeExtras *Extras = nullptr;
  /// The number of Entry nodes from the top level down to this one.
  uint32_t PathLength = 0;
  /// Of a Reentry node.
  SingleWriter<uint32_t> MaxDepth;
};

/// The nodes of one thread. Only that thread adds and finds them; any thread
/// may read the first size() by index. Nodes never move.
class ThreadTree {
public:
  explicit ThreadTree(bool NeedsExtras);
  ThreadTree(const ThreadTree &) = delete;
  ThreadTree &operator=(const ThreadTree &) = delete;
  ~ThreadTree();

  uint32_t size() const { return Size.acquire(); }
  Node &operator[](uint32_t Index) const;

  /// Stands for being outside every scope.
  static constexpr uint32_t Root = 0;
  /// Takes the activations that have no room for a node of their own.
  static constexpr uint32_t Overflow = 1;

  Node *find(uint64_t Key) const {
    for (size_t I = firstSlot(Key);; I = (I + 1) & Mask) {
      Node *N = Slots[I];
      if (PHASETIME_UNLIKELY(!N))
        return nullptr;
      if (PHASETIME_LIKELY(N->Key == Key))
        return N;
    }
  }

  /// Returns the node that remember() was last given for \p Phase, or any
  /// other.
  Node &guess(NameId Phase) const { return *Recent[Phase % std::size(Recent)]; }
  void remember(Node &N) { Recent[N.name() % std::size(Recent)] = &N; }

  /// Returns the node for entering \p Phase in \p Context, adding it if new.
  Node &enter(uint32_t Context, NameId Phase);

  /// Returns a node of any other kind; null if memory ran out.
  Node *findOrAdd(uint32_t Parent, Node::Kind K, NameId Name);

  /// Returns whether \p Phase is on the path to \p Context.
  bool isOnPath(uint32_t Context, NameId Phase) const;

  /// Returns the node that \p N stands in for, if it is a Suspension, or \p N.
  Node &activationOf(Node &N) const {
    return N.kind() == Node::Suspension ? (*this)[N.parent()] : N;
  }

private:
  ThreadTree() = default;

  /// Fibonacci hashing spreads the consecutive ids of siblings evenly.
  size_t firstSlot(uint64_t Key) const {
    return (Key * 0x9e3779b97f4a7c15) >> Shift;
  }
  void link(Node &N);
  Node &add(uint64_t Key);

  Node *Recent[256];
  std::vector<Node *> Slots;
  uint32_t Mask = 0;
  uint32_t Shift = 0;
  SingleWriter<uint32_t> Size;
  bool WithExtras = false;

  struct FreeChunk {
    void operator()(Node *Chunk) const;
  };
  /// Each chunk is twice as large as the one before.
  static constexpr uint32_t FirstChunkSize = 16;
  std::unique_ptr<Node[], FreeChunk> Chunks[19];
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREADTREE_H
