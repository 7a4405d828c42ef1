//===- Demangle.cpp - Source names of symbols -----------------------------===//
//
// A mangled name can refer back to its own parts, so a few hundred bytes can
// stand for gigabytes, and it can nest as deeply as it is long. LLVM's
// demangler limits neither, and ends the process if memory runs out. So a name
// is first parsed just to measure it.
//
//===----------------------------------------------------------------------===//

#include "llvm/Demangle/Demangle.h"
#include "Report/Text.h"
#include "llvm/Demangle/ItaniumDemangle.h"

#include <cstdlib>
#include <memory_resource>

using namespace phasetime;
using llvm::itanium_demangle::AbstractManglingParser;
using llvm::itanium_demangle::Node;
using llvm::itanium_demangle::NodeArray;

static constexpr size_t MaxMangledSize = 4096;
static constexpr double MaxPrintedNodes = 20000;
/// Bounds the recursion of parsing and of printing. A template inside another
/// takes three levels.
static constexpr unsigned MaxDepth = 100;

namespace {

/// How many nodes a node prints, and how deeply they nest.
struct Extent {
  double Size = 1;
  unsigned Depth = 1;
};

/// Allocates the parser's nodes, each just after its Extent.
class MeasuringAllocator {
public:
  template <typename T, typename... Args> T *makeNode(Args &&...Parts) {
    static_assert(alignof(T) <= alignof(Extent));
    auto *Measured = new (Memory.allocate(sizeof(Extent) + sizeof(T))) Extent;
    (addPart(*Measured, Parts), ...);
    return new (Measured + 1) T(std::forward<Args>(Parts)...);
  }
  void *allocateNodeArray(size_t Size) {
    return Memory.allocate(Size * sizeof(Node *));
  }
  void reset() {}

  static const Extent &extentOf(const Node *N) {
    return reinterpret_cast<const Extent *>(N)[-1];
  }

private:
  template <typename T> static void addPart(Extent &Whole, const T &Part) {
    if constexpr (std::is_same_v<T, NodeArray>) {
      for (const Node *Element : Part)
        addPart(Whole, Element);
    } else if constexpr (std::is_convertible_v<T, const Node *>) {
      if (const Node *N = Part) {
        Whole.Size += extentOf(N).Size;
        Whole.Depth = std::max(Whole.Depth, extentOf(N).Depth + 1);
      }
    }
  }

  std::pmr::monotonic_buffer_resource Memory;
};

/// A parser that fails rather than recurse deeply.
struct ShallowParser
    : AbstractManglingParser<ShallowParser, MeasuringAllocator> {
  using AbstractManglingParser::AbstractManglingParser;

  // Every loop in the grammar passes through one of these. Their parameters
  // differ between versions of LLVM. A rule with a large frame counts as
  // several levels.
#define LIMIT_DEPTH(Rule, Levels)                                              \
  template <typename... Args> auto Rule(Args... Arguments) {                   \
    Depth += (Levels);                                                         \
    IsTooDeep |= Depth > MaxDepth;                                             \
    Node *Parsed =                                                             \
        IsTooDeep ? nullptr : AbstractManglingParser::Rule(Arguments...);      \
    Depth -= (Levels);                                                         \
    return Parsed;                                                             \
  }
  LIMIT_DEPTH(parseEncoding, 2)
  LIMIT_DEPTH(parseName, 1)
  LIMIT_DEPTH(parseType, 1)
  LIMIT_DEPTH(parseFunctionType, 1)
  LIMIT_DEPTH(parseQualifiedType, 1)
  LIMIT_DEPTH(parseExpr, 3)
  LIMIT_DEPTH(parseBracedExpr, 1)
  LIMIT_DEPTH(parseTemplateArg, 1)
  LIMIT_DEPTH(parseTemplateParamDecl, 1)
#undef LIMIT_DEPTH

  unsigned Depth = 0;
  bool IsTooDeep = false;
};

} // namespace

static bool hasMemoryFor(size_t Size) {
  void *volatile Block = std::malloc(Size);
  bool Has = Block;
  std::free(Block);
  return Has;
}

std::string detail::demangled(std::string_view Name) {
  // A generous guess at a node, and at its text. Each takes a byte of the name.
  constexpr size_t BytesPerNode = 256;
  std::string Mangled(Name);
  if (Name.size() > MaxMangledSize || Name.substr(0, 5).find("_Z") == Name.npos)
    return Mangled;
  size_t ForParsing = (Name.size() + 64) * BytesPerNode;
  if (!hasMemoryFor(ForParsing))
    return Mangled;

  ShallowParser Parser(Name.data(), Name.data() + Name.size());
  const Node *Root = Parser.parse();
  if (!Root || Parser.IsTooDeep)
    return Mangled;
  Extent Printed = MeasuringAllocator::extentOf(Root);
  if (Printed.Size > MaxPrintedNodes || Printed.Depth > MaxDepth ||
      !hasMemoryFor(ForParsing + size_t(Printed.Size) * BytesPerNode))
    return Mangled;
  return llvm::demangle(Mangled);
}
