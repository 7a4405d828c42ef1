//===- Members.cpp - Threads coming and going -----------------------------===//

#include "Host/Process.h"
#include "Record/Session/Session.h"

using namespace phasetime;
using namespace phasetime::detail;

void detail::retireThisThread() {
  LibraryCall Call;
  ThreadRecorder *R = ownRecorder();
  if (!R)
    return;
  ThisThread.Own = &ClosedCursor;
  R->retire();
  if (--R->NumUsers == 0)
    depart(*R);
}

void detail::retireThisThreadIfIdle() {
  if (ThreadRecorder *R = ownRecorder(); R && &R->top() == R->Bottom)
    retireThisThread();
}

void detail::excludeThisThread() {
  ThisThread.Excluded = true;
  retireThisThread();
}

static std::string nameOfThisThread() {
  return ThisThread.Name[0] ? ThisThread.Name : currentThreadName();
}

/// A scope in a later destructor gets a new recorder, and calls this again.
static void onThreadExit() {
  // The system's name for the thread may have been set after its first scope.
  if (ThreadRecorder *R = ownRecorder())
    allocating([&] { R->setName(nameOfThisThread()); });
  ThisThread.Exiting = true;
  retireThisThread();
}

ThreadRecorder *Session::attachThisThread() {
  // If the epoch is stale by the end, the thread will only come here again.
  uint32_t Current = Epoch;
  std::shared_ptr<Session> Running = running();
  if (!Current || !Running || ThisThread.Excluded)
    return nullptr;
  if (auto *M = static_cast<Member *>(ownRecorder()); M && M->Owner != Running)
    retireThisThread();
  if (!ownRecorder() && !tryAllocating([&] {
        callAtThreadExit(onThreadExit);
        auto *New = new Member(Running->Config, nameOfThisThread());
        New->IsNewThread = !ThisThread.Exiting;
        New->Owner = Running;
        ++Running->NumMembers;
        pushFront(Running->Newest, New, New->Older);
        ThisThread.Own = New;
      })) {
    ++Running->DroppedScopes;
    return nullptr;
  }
  ownRecorder()->setEpoch(Current);
  return ownRecorder();
}

PHASETIME_NOINLINE ThreadRecorder *detail::catchUp() {
  if (!probesOn() || isInLibraryCall())
    return nullptr;
  LibraryCall Call;
  return Session::attachThisThread();
}

PHASETIME_NOINLINE void detail::depart(ThreadRecorder &R) {
  LibraryCall Call;
  auto &Gone = static_cast<Member &>(R);
  std::shared_ptr<Session> Owner = std::move(Gone.Owner);
  size_t NumDeparted = ++Owner->NumDeparted;
  Gone.HasDeparted = true;
  // Tidying visits every member, so it waits until that is worth it. After the
  // recording, or if the lock is taken, the next snapshot does it.
  if (NumDeparted * 16 < Owner->NumMembers || Owner != Session::running())
    return;
  if (Turn Mine{Owner->Lock})
    tryAllocating([&] { Owner->tidyMembers(); });
}

/// Merges the departed recorders into the totals, and lists the others.
void Session::tidyMembers() {
  Members.clear();
  for (Member *M = Newest, *Older; M; M = Older) {
    Older = M->Older;
    bool IsUnlinked = M->HasDeparted;
    if (Member *Head = M; IsUnlinked && Members.empty())
      IsUnlinked = Newest.compare_exchange_strong(Head, Older);
    else if (IsUnlinked)
      Members.back()->Older = Older;
    if (!IsUnlinked) {
      Members.push_back(M);
      continue;
    }
    DroppedScopes += !tryAllocating(
        [&] { Exited.add(readMember(*M, Exited, ExitedSide), ExitedSide); });
    delete M;
    --NumMembers;
    --NumDeparted;
  }
  std::reverse(Members.begin(), Members.end());
}

void ThreadGroups::add(ThreadRecord Thread, SideTotals &Side) {
  Group &Into =
      Groups[nameOrOverflow(Groups, Thread.Name, limits::ListedThreads)];
  TreeBuilder &Tree = Into.Tree;

  // Place every node before adding any figure, so that running out of memory
  // adds nothing.
  std::vector<uint32_t> Places;
  Places.reserve(Thread.Tree.size());
  for (const TreeNode &N : Thread.Tree) {
    uint32_t Place =
        N.Parent == TreeNode::NoParent ? N.Parent : Places[N.Parent];
    size_t Before = Tree.size();
    if (Place == TreeNode::NoParent || Tree[Place].Phase != Names::Deeper)
      Place = NumNodes < MaxNodes || Tree.contains(Place, N.Phase, N.Recursive)
                  ? Tree.child(Place, N.Phase, N.Recursive)
                  : Tree.child(Place, Names::Deeper);
    NumNodes += Tree.size() - Before;
    Places.push_back(Place);
    if (Tree[Place].Phase != N.Phase)
      Side.Phases.try_emplace(N.Phase);
  }

  deriveInclusive(Thread.Tree);
  for (size_t I = 0; I != Places.size(); ++I) {
    TreeNode &N = Thread.Tree[I], &To = Tree[Places[I]];
    if (To.Phase != N.Phase) {
      addToPhase(Side.Phases[N.Phase], N, N.Recursive);
      N.RecursiveCount = 0;
      N.MaxDepth = 1;
      N.OpenCount.reset();
    }
    addInto(To, N);
  }
  Into.Count += Thread.Count;
}

void ThreadGroups::appendTo(std::vector<ThreadRecord> &Threads,
                            bool Alive) const {
  for (const auto &[Name, Summed] : Groups) {
    ThreadRecord &Record = Threads.emplace_back();
    Record.Name = Name;
    Record.Count = Summed.Count;
    Record.Alive = Alive;
    Record.Tree = Summed.Tree.nodes();
  }
}
