//===- TestText.h - Replacing the CHECK lines of a test ---------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_UPDATECHECKS_TESTTEXT_H
#define PHASETIME_UTILS_PHASETIME_UPDATECHECKS_TESTTEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <set>

namespace phasetime::tool {

/// The text of a lit test, which must outlive this.
class TestText {
public:
  /// It is an error if no RUN line shows how the test writes its comments.
  static llvm::Expected<TestText> parse(llvm::StringRef Text);

  /// Returns the text without the directives that have one of \p Prefixes, and
  /// with \p Directives at its end, in comments like that of the RUN lines.
  /// An empty one makes a blank line.
  std::string withChecks(const std::set<std::string> &Prefixes,
                         llvm::ArrayRef<std::string> Directives) const;

private:
  TestText(llvm::StringRef Text, llvm::StringRef Comment)
      : Text(Text), Comment(Comment) {}

  llvm::StringRef Text;
  /// "#", ";" or "//", or nothing if RUN lines stand bare.
  llvm::StringRef Comment;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_UPDATECHECKS_TESTTEXT_H
