//===- NamePattern.cpp - Names as users type them -------------------------===//

#include "Report/NamePattern.h"
#include "Profile/Paths.h"
#include "Report/Rows.h"
#include "Report/Shorten.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
using namespace phasetime::detail;

/// Returns whether either path is the other's ending, as "regex" is that of
/// "/usr/bin/../include/c++/12/regex".
static bool mayBeSameFile(StringRef A, StringRef B) {
  auto Tidy = [](StringRef Path) {
    llvm::SmallString<128> Text(Path.trim("<>"));
    llvm::sys::path::remove_dots(Text, /*remove_dot_dot=*/true,
                                 llvm::sys::path::Style::windows_slash);
    StringRef Rest = Text;
    while (Rest.consume_front("../") || Rest.consume_front("/"))
      continue;
    return Rest.str();
  };
  return endAlike(Tidy(A), Tidy(B));
}

/// Returns whether shorten() may have made \p Short of \p Name. It marks the
/// gaps with an ellipsis, but drops a return type or a namespace with no mark.
static bool isShortFor(StringRef Short, StringRef Name) {
  llvm::SmallVector<StringRef> Pieces;
  Short.split(Pieces, Ellipsis);
  if (Pieces.size() == 1 || !Name.consume_back(Pieces.pop_back_val()))
    return false;
  for (StringRef Piece : Pieces) {
    size_t At = Name.find(Piece);
    if (At == StringRef::npos)
      return false;
    Name = Name.drop_front(At + Piece.size());
  }
  return true;
}

NamePattern::NamePattern(StringRef Text, bool IsExact)
    : Text(Text), IsExact(IsExact) {
  if (!IsExact)
    llvm::consumeError(llvm::GlobPattern::create(Text).moveInto(Glob));
}

bool NamePattern::fits(StringRef Form) const {
  return Form == Text || (Glob && Glob->match(Form)) ||
         (!IsExact && isShortFor(Text, Form));
}

bool NamePattern::isLabelOf(StringRef Name, StringRef Group) const {
  // Without a bracket at the end, a wildcard must not stray into the group.
  return fits(Name) || (Name.empty() && fits(UnnamedName)) ||
         (Text.take_back() == "]" && fits(withGroup(Name, Group)));
}

bool NamePattern::isNameOf(StringRef Name, StringRef File) const {
  if (fits(Name) || fits(shownName(Name)))
    return true;
  if (File.empty() || !GoesByFile[File == Name])
    return false;
  if (File == Name)
    return mayBeSameFile(File, Text);
  auto [Bare, TypedFile] = Text.rsplit(" [");
  return TypedFile.consume_back("]") &&
         (mayBeSameFile(File, TypedFile) || isShortFor(TypedFile, File)) &&
         NamePattern(Bare, IsExact).isNameOf(Name);
}

void KnownNames::addLabel(StringRef Name, StringRef Group) {
  Forms.emplace(orUnnamed(Name));
  Forms.insert(withGroup(Name, Group));
}

void KnownNames::addName(StringRef Name, bool IsFile) {
  Forms.insert(shownName(Name));
  if (IsFile)
    Forms.emplace(baseName(Name));
}
