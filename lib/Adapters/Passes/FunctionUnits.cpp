//===- FunctionUnits.cpp - A unit for each LLVM function ------------------===//

#include "Adapters/Passes/FunctionUnits.h"

#include "Profile/Fields.h"
#include "phasetime/Record/Subject.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;

namespace phasetime::detail {

StringRef nameInReports(const Value &F) {
  StringRef Name = F.hasName() ? F.getName() : "<unnamed>";
  // ORC's lazy JIT renames a local function to __orc_lcl.NAME.NUMBER.
  return Name.consume_front("__orc_lcl.") ? Name.rsplit('.').first : Name;
}

/// Function::getInstructionCount() gives the same, at several times the cost.
uint64_t sizeOf(const Function &F) {
  uint64_t Size = 0;
  for (const BasicBlock &Block : F)
    for (const Instruction &I : Block)
      Size += !isa<DbgInfoIntrinsic, PseudoProbeInst>(I);
  return Size;
}

Unit makeUnit(const Function &F) {
  StringRef Kind = F.getFnAttribute("phasetime-kind").getValueAsString();
  Unit Result(nameInReports(F), Kind.empty() ? "function" : Kind);
  Result.setFile(F.getParent()->getSourceFileName());
  Result.setInputSize(sizeOf(F));
  return Result;
}

void finishUnit(Unit &Work, StringRef Name, Outcome Result) {
  uint64_t Ns = Work.finish(Result).count();
  addSubject(FunctionKind, Name, 1, Ns, Ns);
}

/// A unit, and a handle to its function. The handle is null between the
/// deletion of a function that gave its name away and the first sight of the
/// function that took it.
class FunctionUnits::Entry final : public CallbackVH {
public:
  Entry(FunctionUnits &Owner, const Function &F, uint64_t Key)
      : Work(makeUnit(F)), Key(Key), Owner(Owner) {}

  Value *function() const { return getValPtr(); }
  void follow(const Function *F) { setValPtr(const_cast<Function *>(F)); }

  /// Returns whether a new function has taken the name.
  bool wasReplaced() const {
    return !function() || (Named && !function()->hasName());
  }

  void fixOutputSize() {
    if (function() && !std::exchange(HasOutputSize, true))
      Work.setOutputSize(sizeOf(*cast<Function>(function())));
  }

  void finish(Outcome Result) {
    // A function that is being deleted is no more than a Value, but has a name.
    const Value *V = function();
    finishUnit(Work, V ? nameInReports(*V) : "", Result);
  }

  Unit Work;
  const uint64_t Key;
  bool Named = false;

private:
  void deleted() override { Owner.noteDeleted(*this); }

  bool HasOutputSize = false;
  FunctionUnits &Owner;
};

FunctionUnits::FunctionUnits() = default;
FunctionUnits::~FunctionUnits() { finishAll(Outcome::Succeeded); }

Unit &FunctionUnits::get(const Function &F) {
  Entry *Known = ByFunction.lookup(&F);
  return (Known ? *Known : add(F)).Work;
}

/// DenseMap reserves the two greatest keys.
static uint64_t toKey(hash_code Hash) { return uint64_t(Hash) >> 1; }

FunctionUnits::Entry &FunctionUnits::add(const Function &F) {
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
  E->follow(&F);
  ByFunction[&F] = E.get();
  if (std::exchange(LatestModule, F.getParent()) != F.getParent())
    LatestSource = LatestModule->getSourceFileName();
  return *E;
}

void FunctionUnits::noteDeleted(Entry &E) {
  if (E.wasReplaced())
    forgetFunction(E);
  else
    finish(E);
}

void FunctionUnits::finishIfDead(StringRef Name) {
  auto It = ByName.find(toKey(hash_value(Name)));
  if (It == ByName.end() || It->second->wasReplaced())
    return;
  const auto &F = *cast<Function>(It->second->function());
  if (F.use_empty() && F.isDiscardableIfUnused())
    finish(*It->second);
}

void FunctionUnits::finishCompiled(const Function &F) {
  if (Entry *E = ByFunction.lookup(&F)) {
    E->fixOutputSize();
    finish(*E);
    releaseFinished();
  }
}

void FunctionUnits::forgetFunction(Entry &E) {
  ByFunction.erase(E.function());
  E.follow(nullptr);
}

void FunctionUnits::finish(Entry &E) {
  E.finish(Outcome::Succeeded);
  forgetFunction(E);
  auto It = ByName.find(E.Key);
  Finished.push_back(std::move(It->second));
  ByName.erase(It);
}

void FunctionUnits::releaseFinished() { Finished.clear(); }

void FunctionUnits::fixOutputSizes() {
  for (auto &KeyAndEntry : ByName)
    KeyAndEntry.second->fixOutputSize();
}

void FunctionUnits::finishAll(Outcome Result) {
  fixOutputSizes();
  for (auto &KeyAndEntry : ByName)
    KeyAndEntry.second->finish(Result);
  ByFunction.clear();
  ByName.clear();
}

static thread_local const BorrowedUnits *Innermost = nullptr;

BorrowedUnits::BorrowedUnits(FunctionUnits *Units)
    : Units(Units), Outer(std::exchange(Innermost, this)) {}

BorrowedUnits::~BorrowedUnits() { Innermost = Outer; }

FunctionUnits *BorrowedUnits::getOr(FunctionUnits *Own) {
  return Innermost ? Innermost->Units : Own;
}

} // namespace phasetime::detail
