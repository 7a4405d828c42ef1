//===- NamePattern.cpp - Names as users type them -------------------------===//

#include "Report/NamePattern.h"
#include "Profile/Paths.h"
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
    llvm::sys::path::remove_dots(Text, /*remove_dot_dot=*/true);
    StringRef Rest = Text;
    while (Rest.consume_front("../") || Rest.consume_front("/"))
      continue;
    return Rest.str();
  };
  return endAlike(Tidy(A), Tidy(B));
}

bool phasetime::detail::isShortFor(StringRef Short, StringRef Name) {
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

bool phasetime::detail::namesByFile(StringRef Typed, StringRef Name,
                                    StringRef File, NameTest Means) {
  if (File == Name)
    return mayBeSameFile(File, Typed);
  auto [Bare, TypedFile] = Typed.rsplit(" [");
  return TypedFile.consume_back("]") && Means(Name, Bare) &&
         (mayBeSameFile(File, TypedFile) || isShortFor(TypedFile, File));
}
