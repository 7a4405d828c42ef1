//===- ThreadTree.cpp - One thread's call tree ----------------------------===//

#include "Record/Thread/ThreadTree.h"

using namespace phasetime::detail;

static_assert(sizeof(Node) <= 128);

/// The nodes after the root are allocated this many at a time.
static constexpr uint32_t NodesPerBlock = 16;

ThreadTree::ThreadTree(size_t Capacity, bool NeedsExtras) : Room(Capacity) {
  if (NeedsExtras)
    Root.Extras = std::make_unique<NodeExtras>();
  addLinked(Root, Names::Overflow, nullptr);
}

ThreadTree::~ThreadTree() {
  for (Node *Block = Root.Newer.own(); Block;)
    delete[] std::exchange(Block, Block[NodesPerBlock - 1].Newer.own());
}

template <typename Fn>
Node *ThreadTree::add(NameId Name, Node *Parent, Fn Initialize) {
  // A signal handler may have jumped out of the last call.
  if (Node *Published = Newest->Newer.own())
    Newest = Published;
  // Allocate first, so that running out of memory changes nothing.
  auto Extras = Root.Extras ? std::make_unique<NodeExtras>() : nullptr;
  Node *N = Newest->Index % NodesPerBlock ? new (Newest + 1) Node
                                          : new Node[NodesPerBlock];
  N->Index = Newest->Index + 1;
  N->ChildKeys = uint64_t(N->Index) << 32 | N->Index * 0x85ebca6bU >> 8;
  N->Name = Name;
  N->Parent = Parent;
  N->Extras = std::move(Extras);
  Initialize(*N);
  Newest->Newer.publish(N);
  return Newest = N;
}

Node *ThreadTree::addLinked(Node &Context, NameId Phase, PhaseRow *ReentryOf) {
  auto Link = [](std::vector<Node *> &Table, Node *N) {
    uint32_t Slot = N->IsReentry ? ~N->Key : N->Key, Last = Table.size() - 1;
    while (Table[Slot & Last]->Name)
      Slot += ProbeStep;
    return Table[Slot & Last] = N;
  };
  if (Newest->Index >= Slots.size() / 4) {
    std::vector<Node *> Larger(std::max<size_t>(256, Slots.size() * 2), &Root);
    for (Node *N : Slots)
      if (N->Name)
        Link(Larger, N);
    Slots.swap(Larger);
    Mask = Slots.size() - 1;
  }
  Node *New = add(Phase, &Context, [&](Node &N) {
    N.Key = Context.ChildKeys ^ Phase;
    if (!ReentryOf)
      return;
    N.Key = ~N.Key;
    N.IsReentry = true;
    N.Row = ReentryOf;
    N.ChildKeys = Context.ChildKeys;
  });
  return Link(Slots, New);
}

Node *ThreadTree::addChild(Node &Context, NameId Phase) {
  if (!Room)
    return nullptr;
  uint32_t Length = 0;
  for (const Node *N = Context.Parent; N; N = N->Parent)
    ++Length;
  if (Length == limits::PathLength)
    return nullptr;

  bool IsReentry = Context.hasOnPath(Phase);
  PhaseRow *Row = IsReentry ? Rows.findOrAdd(Phase) : nullptr;
  Node *New = nullptr;
  if (Row || !IsReentry)
    Room -= allocating([&] { New = addLinked(Context, Phase, Row); });
  return New;
}

Node *ThreadTree::twinOf(Node &Activation) {
  if (!Activation.Twin)
    allocating([&] {
      Activation.Twin = add(Activation.Name, Activation.Parent, [&](Node &N) {
        N.ChildKeys = Activation.ChildKeys;
        N.Row = Activation.Row;
        N.Twin = &Activation;
        N.IsReentry = Activation.IsReentry;
        N.IsSuspension = true;
        N.IsSpare = Activation.IsSpare;
      });
    });
  return Activation.Twin;
}

Node *ThreadTree::deeperLeafOf(Node &Context) {
  Node *Leaf = find(Context, Names::Deeper);
  if (!Leaf)
    allocating([&] { Leaf = addLinked(Context, Names::Deeper, nullptr); });
  // Any of the scopes in it may be suspended.
  return Leaf && twinOf(*Leaf) ? Leaf : nullptr;
}

Node *ThreadTree::spareOf(NameId Phase, bool IsReentry) {
  PhaseRow *Row = Rows.findOrAdd(Phase);
  if (!Row)
    return nullptr;
  Node *&Spare = IsReentry ? Row->SpareReentry : Row->SpareEntry;
  if (!Spare)
    allocating([&] {
      Spare = add(Phase, nullptr, [&](Node &N) {
        N.IsSpare = true;
        N.IsReentry = IsReentry;
        N.Row = Row;
      });
    });
  return Spare;
}
