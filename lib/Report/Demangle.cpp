//===- Demangle.cpp - Source names of symbols -----------------------------===//
//
// A mangled name can refer back to its own parts, so a few hundred bytes can
// stand for gigabytes. LLVM's demangler would try to print them all, so a name
// is first parsed just to estimate its size.
//
//===----------------------------------------------------------------------===//

#include "llvm/Demangle/Demangle.h"
#include "Report/Text.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Demangle/ItaniumDemangle.h"
#include "llvm/Support/Allocator.h"

using namespace phasetime;
using llvm::itanium_demangle::Node;
using llvm::itanium_demangle::NodeArray;

/// Bounds the depth of the parser's recursion.
static constexpr size_t MaxMangledSize = 4096;
static constexpr double MaxPrintedNodes = 20000;

namespace {

/// Allocates the parser's nodes, and counts the nodes that each would print.
class CountingAllocator {
public:
  template <typename T, typename... Args> T *makeNode(Args &&...Parts) {
    double Size = (1.0 + ... + sizeOf(Parts));
    T *Result = new (Memory.Allocate<T>()) T(std::forward<Args>(Parts)...);
    Sizes[Result] = Size;
    return Result;
  }
  void *allocateNodeArray(size_t Size) {
    return Memory.Allocate(Size * sizeof(Node *), alignof(Node *));
  }
  void reset() {}

  template <typename T> double sizeOf(const T &Part) const {
    double Size = 0;
    if constexpr (std::is_convertible_v<T, const Node *>)
      Size = Sizes.lookup(Part);
    else if constexpr (std::is_same_v<T, NodeArray>)
      for (const Node *Element : Part)
        Size += Sizes.lookup(Element);
    return Size;
  }

private:
  llvm::BumpPtrAllocator Memory;
  llvm::DenseMap<const Node *, double> Sizes;
};

} // namespace

std::string detail::demangled(std::string_view Symbol) {
  llvm::StringRef Name = Symbol;
  if (Name.size() > MaxMangledSize ||
      Name.take_front(5).find("_Z") == Name.npos)
    return Name.str();
  llvm::itanium_demangle::ManglingParser<CountingAllocator> Parser(Name.begin(),
                                                                   Name.end());
  const Node *Root = Parser.parse();
  if (!Root || Parser.ASTAllocator.sizeOf(Root) > MaxPrintedNodes)
    return Name.str();
  return llvm::demangle(Name.str());
}
