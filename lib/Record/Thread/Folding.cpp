//===- Folding.cpp - Scopes past the cap, and handed-over work ------------===//
//
// ThreadTree.h says what folding is. A handoff is here because it is what makes
// folding hard: the phases that handed the work over take the place of those
// open on the thread, and either set may be folded.
//
//===----------------------------------------------------------------------===//

#include "Record/Thread/ThreadRecorder.h"

using namespace phasetime;
using namespace phasetime::detail;

bool ThreadRecorder::isOpen(const Node &Running, NameId Phase) const {
  if (!Running.IsSpare)
    return ThreadTree::isOnPath(Running, Phase);
  const PhaseRow *Row = Tree.findRow(Phase);
  return (Row && Row->Inclusive.isRunning()) ||
         ThreadTree::isOnPath(*Leaf.get(), Phase);
}

unsigned ThreadRecorder::depth(NameId Phase) const {
  const PhaseRow *Row = Tree.findRow(Phase);
  return isOpen(running(), Phase) + (Row ? Row->Reentries : 0);
}

unsigned Phase::depth() const {
  ThreadRecorder *R = currentRecorder();
  return R ? R->depth(Names::idOf(*this)) : 0;
}

PHASETIME_NOINLINE Node &ThreadRecorder::placeAnew(Node &Running,
                                                   NameId Phase) {
  if (!Running.IsSpare) {
    if (Node *New = Tree.addChild(Running.context(), Phase))
      return *New;
    Node *Deeper = Tree.deeperLeafOf(Running.context());
    if (!Deeper)
      return Tree.overflow();
    Leaf.publish(Deeper);
  }
  Node *Spare = Tree.spareOf(Phase, isOpen(Running, Phase));
  return Spare ? *Spare : Tree.overflow();
}

/// Has the phases' rows forget the open scopes, or remember them again.
PHASETIME_NOINLINE void ThreadRecorder::setScopesOpen(bool AreOpen) {
  for (const Frame *F = &top(); F != Bottom; --F) {
    if (F->is(Frame::Reentered)) {
      uint32_t &Reentries = *F->node().Reentries;
      Reentries = AreOpen ? std::max(Reentries, F->OuterReentries + 1) : 0;
    }
    if (F->is(Frame::HandedOver))
      break;
  }
  forEachOpenSpare([&](Node &Spare) {
    Spare.Row->Inclusive.setRunning(AreOpen, ownTime());
  });
}

std::vector<NameId> ThreadRecorder::openPath() const {
  std::vector<NameId> Path;
  forEachOpenSpare([&](Node &Spare) { Path.push_back(Spare.Name); });
  const Node *N = leaf() ? leaf()->Parent : &running().context();
  for (; N->Name; N = N->Parent)
    Path.push_back(N->Name);
  std::reverse(Path.begin(), Path.end());
  return Path;
}

PHASETIME_NOINLINE bool ThreadRecorder::isUnderRoot(const FrameNote &HandedOver,
                                                    NameId Phase) {
  auto IsRoot = [&](NameId Each) {
    return isUnderRoot(Tree.root(), Each) && isOn(Each);
  };
  const std::vector<NameId> *Path = HandedOver.From.get();
  return IsRoot(Phase) ||
         (Path && std::any_of(Path->begin(), Path->end(), IsRoot));
}

/// Opens \p Phase, which handed work over, and returns the node that then runs.
PHASETIME_NOINLINE Node &ThreadRecorder::lend(FrameNote &HandedOver,
                                              Node &Running, NameId Phase) {
  if (!isOn(Phase) || !isUnderRoot(Running, Phase))
    return Running;
  Node &Place = place(Running, Phase);
  if (Place.IsSpare && !Place.IsReentry &&
      allocating([&] { HandedOver.Lenders.push_back(&Place); }))
    Place.Row->Inclusive.setRunning(true, ownTime());
  return Place;
}

/// Opens the phases that handed the work over in place of the thread's own, and
/// returns the node of the innermost.
Node &ThreadRecorder::takeOver(FrameNote &HandedOver) {
  if (Tree.hasRows())
    setScopesOpen(false);
  HandedOver.OuterLeaf = Leaf.get();
  HandedOver.Lenders.clear();
  Node *Place = &Tree.root();
  if (!HandedOver.From)
    return *Place;
  auto Phase = HandedOver.From->begin(), End = HandedOver.From->end();
  // Usually the tree has the whole path already.
  if (!isFiltered())
    for (Node *Known; Phase != End && (Known = Tree.find(*Place, *Phase));
         ++Phase)
      Place = Known;
  for (; Phase != End; ++Phase)
    Place = &lend(HandedOver, *Place, *Phase);
  return *Place;
}

/// Undoes takeOver(), once the frame has been popped.
void ThreadRecorder::handBack(FrameNote &HandedOver) {
  for (Node *Lender : HandedOver.Lenders)
    Lender->Row->Inclusive.setRunning(false, ownTime());
  Leaf.publish(HandedOver.OuterLeaf);
  if (Tree.hasRows())
    setScopesOpen(true);
}

Handoff Handoff::capture() {
  Handoff Here;
  if (ThreadRecorder *R = probesOn() ? currentRecorder() : nullptr)
    allocating([&] {
      Here.Path = std::make_shared<std::vector<NameId>>(R->openPath());
    });
  return Here;
}

Handoff Handoff::child(const Phase &Child) const {
  Handoff Below;
  allocating([&] {
    auto Longer = std::make_shared<std::vector<NameId>>(
        Path ? *Path : std::vector<NameId>());
    Longer->push_back(Names::idOf(Child));
    Below.Path = std::move(Longer);
  });
  return Below;
}
