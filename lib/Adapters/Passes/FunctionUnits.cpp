//===- FunctionUnits.cpp - A unit for each LLVM function ------------------===//

#include "Adapters/Passes/FunctionUnits.h"

#include "Profile/Fields.h"
#include "Profile/Words.h"
#include "Record/Hooks.h"
#include "phasetime/Record/Subject.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;

namespace phasetime::detail {

/// The most units that wait for a function to take their name.
static constexpr size_t MaxWaiting = 1024;

static StringRef nameInReports(const Function &F) {
  StringRef Name = F.hasName() ? F.getName() : UnnamedName;
  // ORC's lazy JIT renames a local function to __orc_lcl.NAME.NUMBER.
  return Name.consume_front("__orc_lcl.") ? Name.rsplit('.').first : Name;
}

static StringRef kindOf(const Function &F) {
  StringRef Kind = F.getFnAttribute("phasetime-kind").getValueAsString();
  return Kind.empty() ? FunctionKind : Kind;
}

/// Function::getInstructionCount() gives the same, at several times the cost.
uint64_t sizeOf(const Function &F) {
  uint64_t Size = 0;
  for (const BasicBlock &Block : F)
    for (const Instruction &I : Block)
      Size += !isa<DbgInfoIntrinsic, PseudoProbeInst>(I);
  return Size;
}

FunctionUnit::FunctionUnit(const Function &F, StringRef Path)
    : Unit(nameInReports(F), kindOf(F)), Name(nameInReports(F)) {
  setFile(Path);
  setInputSize(sizeOf(F));
  // Two files that both have a strong definition, as of main, have two
  // functions.
  if (F.isStrongDefinitionForLinker())
    LocalTo = Path;
}

void FunctionUnit::finish(Outcome Result) {
  if (std::exchange(HasSubject, true))
    return;
  Unit::finish(Result);
  if (std::optional<uint64_t> Ns = reportedNs(*this))
    addSubject(FunctionKind, Name, LocalTo, 1, *Ns, *Ns);
}

/// A unit, and a handle to its function. The handle is null while the unit
/// waits for a function to take its name.
class FunctionUnits::Entry final : public CallbackVH {
public:
  Entry(FunctionUnits &Owner, const Function &F, uint64_t Key)
      : Work(F, Owner.LatestPath), Key(Key), Owner(Owner) {}

  Value *function() const { return getValPtr(); }
  void follow(const Function *F) { setValPtr(const_cast<Function *>(F)); }

  /// Returns whether the function is gone, or has given its name away.
  bool wasReplaced() const {
    return !function() || (Named && !function()->hasName());
  }

  void fixOutputSize() {
    if (function() && !std::exchange(HasOutputSize, true))
      Work.setOutputSize(sizeOf(*cast<Function>(function())));
  }

  FunctionUnit Work;
  const uint64_t Key;
  bool Named = false;
  /// Whether linking may hand its name to a function of another module.
  bool Linkable = false;

private:
  void deleted() override { Owner.noteDeleted(*this); }

  bool HasOutputSize = false;
  FunctionUnits &Owner;
};

FunctionUnits::FunctionUnits(bool FollowsLinking, PathFinder FindPath)
    : FollowsLinking(FollowsLinking), FindPath(FindPath) {}
FunctionUnits::~FunctionUnits() { finishAll(Outcome::Succeeded); }

Unit &FunctionUnits::get(const Function &F) {
  Entry *Known = ByFunction.lookup(&F);
  Entry &E = Known ? *Known : add(F);
  if (LLVM_LIKELY(!E.Work.hasSubject()))
    return E.Work;
  finishCompiled(F);
  return add(F).Work;
}

/// DenseMap reserves the two greatest keys.
static uint64_t toKey(hash_code Hash) { return uint64_t(Hash) >> 1; }

FunctionUnits::Entry &FunctionUnits::add(const Function &F) {
  std::lock_guard Lock(Mutex);
  if (const std::string &Source = F.getParent()->getSourceFileName();
      Source != LatestSource) {
    LatestSource = Source;
    LatestPath = FindPath ? FindPath(Source) : Source;
  }

  // A function that was renamed, has no name or is in another module may hold
  // the key. The next is then made from the address.
  uint64_t Key = toKey(hash_value(F.getName()));
  for (auto It = ByName.find(Key);
       It != ByName.end() && !It->second->wasReplaced(); It = ByName.find(Key))
    Key = toKey(hash_combine(Key, &F));

  std::unique_ptr<Entry> &E = ByName[Key];
  if (E)
    ByFunction.erase(E->function());
  else
    E = std::make_unique<Entry>(*this, F, Key);
  E->Named = F.hasName();
  E->Linkable = FollowsLinking && !F.hasLocalLinkage();
  E->follow(&F);
  ByFunction[&F] = E.get();
  return *E;
}

void FunctionUnits::noteDeleted(Entry &E) {
  std::lock_guard Lock(Mutex);
  if (!E.Linkable && !E.wasReplaced())
    return finish(E);
  if (ByName.size() - ByFunction.size() >= MaxWaiting)
    finishWaiting();
  forgetFunction(E);
}

void FunctionUnits::finishIfDead(StringRef Name) {
  auto It = ByName.find(toKey(hash_value(Name)));
  if (It == ByName.end() || It->second->wasReplaced())
    return;
  const auto &F = *cast<Function>(It->second->function());
  if (F.use_empty() && F.isDiscardableIfUnused()) {
    std::lock_guard Lock(Mutex);
    finish(*It->second);
  }
}

void FunctionUnits::finishCompiled(const Function &F) {
  if (Entry *E = ByFunction.lookup(&F)) {
    std::lock_guard Lock(Mutex);
    E->fixOutputSize();
    finish(*E);
    releaseFinished();
  }
}

void FunctionUnits::finishCompiled(const Module &M) {
  for (const Function &F : M)
    finishCompiled(F);
  std::lock_guard Lock(Mutex);
  finishWaiting();
  releaseFinished();
}

void FunctionUnits::forgetFunction(Entry &E) {
  ByFunction.erase(E.function());
  E.follow(nullptr);
}

void FunctionUnits::finish(Entry &E) {
  E.Work.finish(Outcome::Succeeded);
  forgetFunction(E);
  auto It = ByName.find(E.Key);
  Finished.push_back(std::move(It->second));
  ByName.erase(It);
}

void FunctionUnits::finishWaiting() {
  if (ByName.size() == ByFunction.size())
    return;
  SmallVector<Entry *, 0> Waiting;
  for (auto &KeyAndEntry : ByName)
    if (!KeyAndEntry.second->function())
      Waiting.push_back(KeyAndEntry.second.get());
  for (Entry *E : Waiting)
    finish(*E);
}

void FunctionUnits::releaseFinished() { Finished.clear(); }

void FunctionUnits::fixOutputSizes() {
  std::lock_guard Lock(Mutex);
  for (auto &KeyAndEntry : ByName)
    KeyAndEntry.second->fixOutputSize();
}

void FunctionUnits::fixOutputSizes(const Module &M) {
  std::lock_guard Lock(Mutex);
  for (const Function &F : M)
    if (Entry *E = ByFunction.lookup(&F))
      E->fixOutputSize();
}

void FunctionUnits::finishAll(Outcome Result) {
  fixOutputSizes();
  std::lock_guard Lock(Mutex);
  for (auto &KeyAndEntry : ByName)
    KeyAndEntry.second->Work.finish(Result);
  ByFunction.clear();
  ByName.clear();
}

void FunctionUnits::finishFromAnyThread() {
  if (std::unique_lock Lock{Mutex, std::try_to_lock})
    for (auto &KeyAndEntry : ByName)
      KeyAndEntry.second->Work.finish(Outcome::Succeeded);
}

static thread_local const BorrowedUnits *Innermost = nullptr;

BorrowedUnits::BorrowedUnits(FunctionUnits *Units)
    : Units(Units), Lending(Innermost, this) {}

UnitFinder BorrowedUnits::orOwn() {
  return [Own = std::make_shared<FunctionUnits>()](const Function &) {
    return Innermost ? Innermost->Units : Own.get();
  };
}

} // namespace phasetime::detail
