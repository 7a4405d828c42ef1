//===- ThreadTree.cpp - One thread's call tree ----------------------------===//

#include "Record/ThreadTree.h"
#include "Record/Limits.h"

#include <algorithm>

using namespace phasetime::detail;

static_assert(sizeof(Node) == 64);
static constexpr std::align_val_t NodeAlignment{alignof(Node)};

static unsigned floorLog2(uint32_t Value) { return 31 - __builtin_clz(Value); }

void ThreadTree::FreeChunk::operator()(Node *Chunk) const {
  ::operator delete(Chunk, NodeAlignment);
}

// It delegates so that the destructor runs if memory runs out.
ThreadTree::ThreadTree(bool NeedsExtras) : ThreadTree() {
  WithExtras = NeedsExtras;
  // No lookup finds the root: its key is not one that makeKey() gives a phase.
  Node &Top = add(Node::makeKey(~uint32_t(0), Node::Entry, 0));
  std::fill(std::begin(Recent), std::end(Recent), &Top);
  add(Node::makeKey(Root, Node::Entry, Names::Overflow));
}

ThreadTree::~ThreadTree() {
  for (uint32_t I = 0; WithExtras && I != Size.get(); ++I)
    delete (*this)[I].Extras;
}

Node &ThreadTree::operator[](uint32_t Index) const {
  unsigned Chunk = floorLog2(Index / FirstChunkSize + 1);
  return Chunks[Chunk][Index + FirstChunkSize - (FirstChunkSize << Chunk)];
}

void ThreadTree::link(Node &N) {
  size_t I = firstSlot(N.Key);
  while (Slots[I])
    I = (I + 1) & Mask;
  Slots[I] = &N;
}

Node &ThreadTree::add(uint64_t Key) {
  // Allocate first, so that running out of memory changes nothing.
  uint32_t Index = Size.get();
  if (Index * 3 >= Slots.size()) {
    Slots = std::vector<Node *>(Index ? Slots.size() * 2 : 64);
    Mask = Slots.size() - 1;
    Shift = 64 - floorLog2(Slots.size());
    for (uint32_t I = 0; I != Index; ++I)
      link((*this)[I]);
  }
  unsigned Chunk = floorLog2(Index / FirstChunkSize + 1);
  if (!Chunks[Chunk])
    Chunks[Chunk].reset(static_cast<Node *>(::operator new(
        sizeof(Node) * (FirstChunkSize << Chunk), NodeAlignment)));
  NodeExtras *Extras = WithExtras ? new NodeExtras : nullptr;

  Node &N = *new (&(*this)[Index]) Node;
  N.Key = Key;
  N.Index = Index;
  N.Extras = Extras;
  if (Index != Root) {
    const Node &Parent = (*this)[N.parent()];
    N.Context = N.kind() == Node::Entry ? Index : Parent.Context;
    N.PathLength = Parent.PathLength + (N.kind() == Node::Entry);
  }
  link(N);
  Size.publish(Index + 1);
  return N;
}

Node *ThreadTree::findOrAdd(uint32_t Parent, Node::Kind K, NameId Name) {
  uint64_t Key = Node::makeKey(Parent, K, Name);
  Node *N = find(Key);
  if (!N)
    tryAllocating([&] { N = &add(Key); });
  return N;
}

bool ThreadTree::isOnPath(uint32_t Context, NameId Phase) const {
  while (Context != Root) {
    const Node &N = (*this)[Context];
    if (N.name() == Phase)
      return true;
    Context = N.parent();
  }
  return false;
}

Node &ThreadTree::enter(uint32_t Context, NameId Phase) {
  if ((*this)[Context].PathLength >= limits::PathLength)
    Phase = Names::Overflow;
  for (Node::Kind K : {Node::Entry, Node::Reentry})
    if (Node *N = find(Node::makeKey(Context, K, Phase)))
      return *N;

  // A full tree still takes overflow nodes, at most one under each of its own,
  // so that the enclosing phases keep their inclusive time.
  if (Size.get() >= limits::Nodes && Phase != Names::Overflow)
    return enter(Context, Names::Overflow);
  Node *New = findOrAdd(
      Context, isOnPath(Context, Phase) ? Node::Reentry : Node::Entry, Phase);
  return New ? *New : (*this)[Overflow];
}
