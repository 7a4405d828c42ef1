//===- LitTest.h - The RUN and CHECK lines of a lit test --------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_UPDATECHECKS_LITTEST_H
#define PHASETIME_UTILS_PHASETIME_UPDATECHECKS_LITTEST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <set>

namespace phasetime::tool {

/// A text, such as "%s", and what to put in its place.
using Substitution = std::pair<std::string, std::string>;

/// Applies each substitution in turn, and then turns "%%" into "%".
std::string substitute(llvm::StringRef Text, llvm::ArrayRef<Substitution> All);

struct RunLine {
  unsigned Number = 0;
  /// With its continuation lines, before substitution.
  std::string Command;
};

/// The text of a test, which must outlive this.
class LitTest {
public:
  /// It is an error if there is no RUN line.
  static llvm::Expected<LitTest> parse(llvm::StringRef Text);

  llvm::ArrayRef<RunLine> runLines() const { return Runs; }

  /// Returns the text without the directives that have one of \p Prefixes, and
  /// with \p Directives at its end, in comments like that of the RUN lines.
  /// An empty one makes a blank line.
  std::string withChecks(const std::set<std::string> &Prefixes,
                         llvm::ArrayRef<std::string> Directives) const;

private:
  llvm::StringRef Text;
  /// "#", ";" or "//", or nothing if RUN lines stand bare.
  llvm::StringRef Comment;
  std::vector<RunLine> Runs;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_UPDATECHECKS_LITTEST_H
