//===- FunctionUnits.cpp - A unit for each LLVM function ------------------===//

#include "Adapters/Passes/FunctionUnits.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;

namespace phasetime::detail {

Unit makeUnit(const Function &F) {
  StringRef Name = F.hasName() ? F.getName() : "<unnamed>";
  // ORC's lazy JIT renames a local function to __orc_lcl.NAME.NUMBER.
  if (Name.consume_front("__orc_lcl."))
    Name = Name.rsplit('.').first;
  Unit Result(Name);
  Result.setInputSize(F.getInstructionCount());
  return Result;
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

  Unit Work;
  const uint64_t Key;
  bool Named = false;

private:
  void deleted() override { Owner.noteDeleted(*this); }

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

void FunctionUnits::forgetFunction(Entry &E) {
  ByFunction.erase(E.function());
  E.follow(nullptr);
}

void FunctionUnits::finish(Entry &E) {
  forgetFunction(E);
  E.Work.finish();
  auto It = ByName.find(E.Key);
  Finished.push_back(std::move(It->second));
  ByName.erase(It);
}

void FunctionUnits::releaseFinished() { Finished.clear(); }

void FunctionUnits::finishAll(Outcome Result) {
  for (auto &KeyAndEntry : ByName) {
    Entry &E = *KeyAndEntry.second;
    if (Value *F = E.function())
      E.Work.setOutputSize(cast<Function>(F)->getInstructionCount());
    E.Work.finish(Result);
  }
  ByFunction.clear();
  ByName.clear();
}

static thread_local const BorrowedUnits *Innermost = nullptr;

BorrowedUnits::BorrowedUnits(FunctionUnits *Units)
    : Units(Units), Outer(std::exchange(Innermost, this)) {}

BorrowedUnits::~BorrowedUnits() { Innermost = Outer; }

FunctionUnits *BorrowedUnits::getOr(FunctionUnits &Own) {
  return Innermost ? Innermost->Units : &Own;
}

} // namespace phasetime::detail
