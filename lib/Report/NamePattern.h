//===- NamePattern.h - Names as users type them -----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_NAMEPATTERN_H
#define PHASETIME_LIB_REPORT_NAMEPATTERN_H

#include "Profile/Words.h"
#include "phasetime/Profile/Profile.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"

#include <optional>

namespace phasetime::detail {

/// A name that a user gave. It may have wildcards, or be as a table shortened
/// it.
class NamePattern {
public:
  /// \p Text must outlive the pattern.
  explicit NamePattern(llvm::StringRef Text) : NamePattern(Text, false) {}
  /// Returns a pattern that takes only whole names, and has no wildcards.
  static NamePattern exactly(llvm::StringRef Text) { return {Text, true}; }

  llvm::StringRef text() const { return Text; }

  /// Returns whether it means a phase or a counter, by any label that one has.
  bool isLabelOf(llvm::StringRef Name, llvm::StringRef Group) const;

  /// Returns whether it means a unit, a subject or a kind, by its name as that
  /// is stored or as it is shown. A subject also goes by the end of its \p
  /// File, as "NAME [FILE]" or, for a header, whose file is its name, as that
  /// alone.
  bool isNameOf(llvm::StringRef Name, llvm::StringRef File = {}) const;

  /// Stops it going by files if it is the name of one of these \p Subjects.
  template <typename Range> void preferNamesOf(const Range &Subjects) {
    GoesByFile[false] = GoesByFile[true] = true;
    for (const SubjectTotals &S : Subjects)
      if (isNameOf(S.Name))
        GoesByFile[S.Kind == HeaderKind] = false;
  }

private:
  NamePattern(llvm::StringRef Text, bool IsExact);
  bool fits(llvm::StringRef Form) const;

  llvm::StringRef Text;
  bool IsExact;
  /// Absent for a name such as "operator[", which can still match as it is.
  std::optional<llvm::GlobPattern> Glob;
  /// For other subjects, and for headers.
  bool GoesByFile[2] = {true, true};
};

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

/// What a user may type for some things, to be suggested after a typo.
struct KnownNames {
  /// Add the forms that NamePattern's isLabelOf() and isNameOf() take.
  void addLabel(llvm::StringRef Name, llvm::StringRef Group);
  void addName(llvm::StringRef Name, bool IsFile = false);

  std::set<std::string> Forms;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_NAMEPATTERN_H
