//===- Prefixes.cpp - Removing what a log puts before each line -----------===//

#include "Import/Input/Prefixes.h"
#include "Import/Input/Limits.h"
#include "Import/Input/Tokens.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

/// Takes the next part of a prefix's shape: '9' for any number, or else one
/// character. Blanks only pad, so they are no part of it.
static unsigned char consumeShapePart(StringRef &Text) {
  Text = skipBlanks(Text);
  if (Text.empty())
    return '\n';
  char Part = isDigit(Text[0]) ? '9' : Text[0];
  Text = Part == '9' ? Text.drop_while(isDigit) : Text.drop_front();
  return Part;
}

/// Returns whether a prefix can end after \p Size characters of \p Line.
static bool canEndAt(StringRef Line, size_t Size) {
  return Size == Line.size() || !isAlnum(Line[Size - 1]) || isSpace(Line[Size]);
}

namespace {
/// A set of prefixes, as a trie of their shapes.
class PrefixSet {
public:
  /// \p Prefix must not end in a blank.
  void insert(StringRef Prefix) {
    uint32_t Node = 0;
    while (!Prefix.empty()) {
      Node =
          Edges.try_emplace({Node, consumeShapePart(Prefix)}, Edges.size() + 1)
              .first->second;
    }
    EndsPrefix.resize(Edges.size() + 1);
    EndsPrefix[Node] = true;
  }

  bool empty() const { return Edges.empty(); }

  /// Returns the longest prefix of \p Line in the set, or an empty one.
  StringRef match(StringRef Line) const {
    size_t Longest = 0;
    uint32_t Node = 0;
    for (StringRef Rest = Line;
         (Node = Edges.lookup({Node, consumeShapePart(Rest)}));) {
      size_t Size = Line.size() - Rest.size();
      if (EndsPrefix[Node] && canEndAt(Line, Size))
        Longest = Size;
    }
    return Line.take_front(Longest);
  }

private:
  DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> Edges;
  /// By node. The root is the first.
  std::vector<bool> EndsPrefix = {false};
};
} // namespace

/// Returns whether the lines of \p Text begin with \p Prefix too: the first of
/// them or, where writers take turns, several of the first few.
static bool isShared(StringRef Prefix, StringRef Text) {
  constexpr unsigned LinesToTry = 32, MatchesNeeded = 3;
  PrefixSet Candidate;
  Candidate.insert(Prefix);
  unsigned NumMatches = 0;
  for (unsigned I = 0; I != LinesToTry; ++I)
    if (!Candidate.match(takeLineFrom(Text)).empty() &&
        (I == 0 || ++NumMatches == MatchesNeeded))
      return true;
  return false;
}

static PrefixSet findPrefixes(StringRef Text,
                              function_ref<size_t(StringRef)> FindStart) {
  PrefixSet Prefixes;
  for (StringRef Line; !(Line = takeLineFrom(Text)).empty();) {
    // A trace can have millions of lines.
    if (StringRef("{},\"").contains(skipBlanks(Line).front()))
      continue;
    size_t Start = FindStart(Line.take_front(MaxPrefixBytes));
    if (Start == StringRef::npos)
      continue;
    // Where parallel jobs collide, one's table stands before the other's.
    StringRef Prefix = Line.take_front(Start).rtrim();
    if (!Prefix.empty() && canEndAt(Line, Prefix.size()) &&
        Prefixes.match(Line).size() != Prefix.size() &&
        !containsTablePart(Prefix) && !Prefix.contains("===") &&
        isShared(Prefix, Text))
      Prefixes.insert(Prefix);
  }
  return Prefixes;
}

/// Returns the words of \p Prefix that tell its writer, such as "2>". A word
/// with several numbers is a time, or a count of progress, unless it begins
/// with a letter, as "jdk17-1" does.
static std::string writerOf(StringRef Prefix) {
  std::string Writer;
  while (!Prefix.empty()) {
    auto [Word, Rest] = getToken(Prefix);
    StringRef AfterNumber = Word.drop_until(isDigit).drop_while(isDigit);
    StringRef Bare = Word.ltrim("[(<");
    if (none_of(AfterNumber, isDigit) || isAlpha(Bare.front()))
      Writer += Word;
    Prefix = Rest;
  }
  return Writer;
}

std::optional<UnprefixedText>
importer::removePrefixes(StringRef Text,
                         function_ref<size_t(StringRef)> FindStart) {
  PrefixSet Prefixes = findPrefixes(Text, FindStart);
  if (Prefixes.empty())
    return std::nullopt;

  // Writers are numbered from 1, as they appear. Lines with no prefix go first.
  struct Entry {
    uint32_t Writer, Origin;
    StringRef Text;
  };
  std::vector<Entry> Lines;
  StringMap<uint32_t> Writers;
  for (StringRef Rest = Text; !Rest.empty();) {
    StringRef Line = Rest.split('\n').first;
    Rest = Rest.substr(Line.size() + 1);
    StringRef Prefix = Prefixes.match(Line);
    uint32_t Writer = 0;
    if (!Prefix.empty())
      Writer = Writers.try_emplace(writerOf(Prefix), Writers.size() + 1)
                   .first->second;
    else if (!Lines.empty() && isElision(Line))
      Writer = Lines.back().Writer;
    Lines.push_back(
        {Writer, uint32_t(Lines.size()), Line.drop_front(Prefix.size())});
  }
  // What follows the last report shows that the file was not cut off.
  for (auto It = Lines.rbegin(); It != Lines.rend() && !It->Writer; ++It)
    It->Writer = UINT32_MAX;
  llvm::sort(Lines, [](const Entry &A, const Entry &B) {
    return std::tie(A.Writer, A.Origin) < std::tie(B.Writer, B.Origin);
  });

  UnprefixedText Result;
  Result.Text.reserve(Text.size());
  for (const Entry &Line : Lines) {
    Result.Text.append(Line.Text.data(), Line.Text.size()).push_back('\n');
    Result.Origins.push_back(Line.Origin);
    Result.Prefixed.first += !Line.Writer;
    Result.Prefixed.second += Line.Writer != UINT32_MAX;
  }
  if (!endsWith(Text, "\n"))
    Result.Text.pop_back();
  return Result;
}
