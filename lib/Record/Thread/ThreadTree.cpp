//===- ThreadTree.cpp - One thread's call tree ----------------------------===//

#include "Record/Thread/ThreadTree.h"

using namespace phasetime::detail;

static_assert(sizeof(Node) <= 128);
static constexpr std::align_val_t NodeAlignment{alignof(Node)};

void ThreadTree::FreeChunk::operator()(Node *Chunk) const {
  ::operator delete(Chunk, NodeAlignment);
}

/// Returns the chunk that holds the node \p Index, and makes that relative.
static unsigned chunkOfNode(uint32_t &Index, uint32_t FirstSize) {
  unsigned Chunk = 0;
  for (; Index >= FirstSize << Chunk; ++Chunk)
    Index -= FirstSize << Chunk;
  return Chunk;
}

Node &ThreadTree::operator[](uint32_t Index) const {
  unsigned Chunk = chunkOfNode(Index, FirstChunkSize);
  return Chunks[Chunk][Index];
}

template <typename Fn>
Node &ThreadTree::add(NameId Name, Node *Parent, Fn Initialize) {
  // Allocate first, so that running out of memory changes nothing.
  uint32_t Index = Size.get(), Offset = Index;
  unsigned Chunk = chunkOfNode(Offset, FirstChunkSize);
  if (!Chunks[Chunk])
    Chunks[Chunk].reset(static_cast<Node *>(::operator new(
        sizeof(Node) * (FirstChunkSize << Chunk), NodeAlignment)));
  NodeExtras *Extras = WithExtras ? new NodeExtras : nullptr;

  Node &N = *new (&Chunks[Chunk][Offset]) Node;
  N.ChildKeys = uint64_t(Index) << 32 | uint32_t(Index * 0x85ebca6bU) >> 8;
  N.Name = Name;
  N.Index = Index;
  N.Parent = Parent;
  N.Extras = Extras;
  Initialize(N);
  Size.publish(Index + 1);
  return N;
}

// It delegates so that the destructor runs if memory runs out.
ThreadTree::ThreadTree(size_t Capacity, bool NeedsExtras) : ThreadTree() {
  Room = Capacity;
  WithExtras = NeedsExtras;
  addLinked(add(0, nullptr, [](Node &) {}), Names::Overflow, nullptr);
}

ThreadTree::~ThreadTree() {
  for (uint32_t I = 0; WithExtras && I != Size.get(); ++I)
    delete (*this)[I].Extras;
}

void ThreadTree::link(std::vector<Node *> &Table, Node &N) {
  uint32_t Slot = N.IsReentry ? ~N.Key : N.Key, Mask = Table.size() - 1;
  while (Table[Slot & Mask]->Name)
    Slot += ProbeStep;
  Table[Slot & Mask] = &N;
}

Node &ThreadTree::addLinked(Node &Context, NameId Phase, PhaseRow *ReentryOf) {
  if (NumLinked * 4 >= Slots.size()) {
    std::vector<Node *> Larger(std::max<size_t>(256, Slots.size() * 2),
                               &root());
    for (Node *N : Slots)
      if (N->Name)
        link(Larger, *N);
    Slots.swap(Larger);
    Mask = Slots.size() - 1;
  }
  Node &New = add(Phase, &Context, [&](Node &N) {
    N.Key = Context.ChildKeys ^ Phase;
    if (!ReentryOf)
      return;
    N.Key = ~N.Key;
    N.IsReentry = true;
    N.Reentries = &ReentryOf->Reentries;
    N.ChildKeys = Context.ChildKeys;
  });
  ++NumLinked;
  link(Slots, New);
  return New;
}

bool ThreadTree::isOnPath(const Node &Context, NameId Phase) {
  const Node *N = &Context;
  while (N && N->Name != Phase)
    N = N->Parent;
  return N;
}

Node *ThreadTree::addChild(Node &Context, NameId Phase) {
  if (!Room)
    return nullptr;
  uint32_t Length = 0;
  for (const Node *N = Context.Parent; N; N = N->Parent)
    ++Length;
  if (Length == limits::PathLength)
    return nullptr;

  PhaseRow *Row = nullptr;
  if (isOnPath(Context, Phase)) {
    Row = Rows.findOrAdd(Phase);
    if (!Row)
      return nullptr;
  }
  Node *New = nullptr;
  Room -= allocating([&] { New = &addLinked(Context, Phase, Row); });
  return New;
}

void ThreadTree::addTwin(Node &Activation) {
  Activation.Twin = &add(Activation.Name, Activation.Parent, [&](Node &N) {
    N.ChildKeys = Activation.ChildKeys;
    N.Reentries = Activation.Reentries;
    N.Twin = &Activation;
    N.IsReentry = Activation.IsReentry;
    N.IsSuspension = true;
    N.IsSpare = Activation.IsSpare;
  });
}

Node *ThreadTree::twinOf(Node &Activation) {
  if (!Activation.Twin)
    allocating([&] { addTwin(Activation); });
  return Activation.Twin;
}

Node *ThreadTree::deeperLeafOf(Node &Context) {
  Node *Leaf = find(Context, Names::Deeper);
  if (!Leaf)
    allocating([&] { Leaf = &addLinked(Context, Names::Deeper, nullptr); });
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
      Spare = &add(Phase, nullptr, [&](Node &N) {
        N.IsSpare = true;
        N.IsReentry = IsReentry;
        N.Reentries = IsReentry ? &Row->Reentries : nullptr;
        N.Row = Row;
      });
    });
  return Spare;
}
