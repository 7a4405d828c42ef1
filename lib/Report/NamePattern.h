//===- NamePattern.h - Names as users type them -----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_NAMEPATTERN_H
#define PHASETIME_LIB_REPORT_NAMEPATTERN_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"

#include <optional>

namespace phasetime::detail {

/// A name that a user gave, which may have wildcards.
class NamePattern {
public:
  /// \p Text must outlive the pattern.
  explicit NamePattern(llvm::StringRef Text) : Text(Text) {
    llvm::consumeError(llvm::GlobPattern::create(Text).moveInto(Glob));
  }

  llvm::StringRef text() const { return Text; }
  bool matches(llvm::StringRef Name) const {
    return Name == Text || (Glob && Glob->match(Name));
  }

private:
  llvm::StringRef Text;
  /// Absent for a name such as "operator[", which can still match as it is.
  std::optional<llvm::GlobPattern> Glob;
};

/// Returns whether shorten() may have made \p Short of \p Name. It marks the
/// gaps with an ellipsis, but drops a return type or a namespace with no mark.
bool isShortFor(llvm::StringRef Short, llvm::StringRef Name);

using NameTest = bool (*)(std::string_view Name, std::string_view Typed);

/// Returns whether \p Typed names a subject by its \p File: as "NAME [FILE]",
/// where \p Means judges the name, or, for a header, whose file is its name, as
/// that. A path's ending will do. That counts only if \p Typed is no subject's
/// name.
bool namesByFile(llvm::StringRef Typed, llvm::StringRef Name,
                 llvm::StringRef File, NameTest Means);

/// Returns the entry of \p Names that \p Typo most likely stands for. If none
/// is close and \p MustBeClose, returns an empty string.
template <typename Range>
llvm::StringRef nearestName(llvm::StringRef Typo, const Range &Names,
                            bool MustBeClose = true) {
  llvm::StringRef Nearest;
  unsigned Least = MustBeClose ? std::max<size_t>(Typo.size() / 3, 2) + 1 : ~1U;
  for (llvm::StringRef Name : Names) {
    unsigned Distance = Typo.edit_distance(Name, true, Least);
    if (Distance < Least && (Distance < Name.size() || !MustBeClose)) {
      Least = Distance;
      Nearest = Name;
    }
  }
  return Nearest;
}

/// Returns the end of a message that suggests \p Name, unless that is empty.
inline std::string didYouMean(llvm::StringRef Name) {
  return Name.empty() ? "" : "; did you mean '" + Name.str() + "'?";
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_NAMEPATTERN_H
