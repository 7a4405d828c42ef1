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

static bool isPhaseOpen(const ThreadRecorder &R, const Node &Running,
                        NameId Phase) {
  if (!Running.IsSpare)
    return Running.hasOnPath(Phase);
  const PhaseRow *Row = R.Tree.findRow(Phase);
  return (Row && Row->Inclusive.isRunning()) || R.Leaf.get()->hasOnPath(Phase);
}

unsigned Phase::depth() const {
  ThreadRecorder *R = currentRecorder();
  if (!R)
    return 0;
  NameId Own = Names::idOf(*this);
  const PhaseRow *Row = R->Tree.findRow(Own);
  return isPhaseOpen(*R, R->running(), Own) + (Row ? Row->Reentries : 0);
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
  Node *Spare = Tree.spareOf(Phase, isPhaseOpen(*this, Running, Phase));
  return Spare ? *Spare : Tree.overflow();
}

/// Has the phases' rows forget the open scopes, or remember them again.
PHASETIME_NOINLINE static void setScopesOpen(ThreadRecorder &R, bool AreOpen) {
  for (const Frame *F = &R.top(); F != R.Bottom; --F) {
    if (F->is(Frame::Reentered)) {
      uint32_t &Reentries = F->node().Row->Reentries;
      Reentries = AreOpen ? std::max(Reentries, F->OuterReentries + 1) : 0;
    }
    if (F->is(Frame::HandedOver))
      break;
  }
  R.forEachOpenSpare([&](Node &Spare) {
    Spare.Row->Inclusive.setRunning(AreOpen, R.ownTime());
  });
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
PHASETIME_NOINLINE static Node &lendPhase(ThreadRecorder &R,
                                          FrameNote &HandedOver, Node &Running,
                                          NameId Phase) {
  if (!R.isOn(Phase) || !R.isUnderRoot(Running, Phase))
    return Running;
  Node &Place = R.place(Running, Phase);
  if (Place.IsSpare && !Place.IsReentry &&
      allocating([&] { HandedOver.Lenders.push_back(&Place); }))
    Place.Row->Inclusive.setRunning(true, R.ownTime());
  return Place;
}

/// Opens the phases that handed the work over in place of the thread's own, and
/// returns the node of the innermost.
Node &ThreadRecorder::takeOver(FrameNote &HandedOver) {
  if (Tree.hasRows())
    setScopesOpen(*this, false);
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
    Place = &lendPhase(*this, HandedOver, *Place, *Phase);
  return *Place;
}

/// Undoes takeOver(), once the frame has been popped.
void ThreadRecorder::handBack(FrameNote &HandedOver) {
  for (Node *Lender : HandedOver.Lenders)
    Lender->Row->Inclusive.setRunning(false, ownTime());
  Leaf.publish(HandedOver.OuterLeaf);
  if (Tree.hasRows())
    setScopesOpen(*this, true);
}

Handoff Handoff::capture() {
  Handoff Here;
  if (ThreadRecorder *R = probesOn() ? currentRecorder() : nullptr)
    allocating([&] {
      std::vector<NameId> Open;
      R->forEachOpenSpare([&](Node &Spare) { Open.push_back(Spare.Name); });
      const Node *N = R->leaf() ? R->leaf()->Parent : &R->running().context();
      for (; N->Name; N = N->Parent)
        Open.push_back(N->Name);
      std::reverse(Open.begin(), Open.end());
      Here.Path = std::make_shared<std::vector<NameId>>(std::move(Open));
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
