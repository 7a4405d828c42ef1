//===- Options.h - Values of options, with LLVM's errors --------*- C++ -*-===//
//
// Each parseX() is the readX() of OptionTable.h, for code that uses LLVM.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_OPTIONS_H
#define PHASETIME_LIB_REPORT_OPTIONS_H

#include "Report/MakeError.h"
#include "Report/OptionTable.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/GlobPattern.h"

namespace phasetime::detail {

inline BadValue::operator llvm::Error() const {
  if (Message.empty())
    return llvm::Error::success();
  return makeError(Message);
}

/// Returns what \p Read makes of \p Arguments.
template <typename T, typename Fn, typename... Ts>
llvm::Expected<T> parseWith(Fn Read, const Ts &...Arguments) {
  T Result{};
  if (BadValue Bad = Read(Arguments..., Result))
    return makeError(Bad.Message);
  return Result;
}

inline llvm::Expected<size_t>
parseChoice(llvm::StringRef Value, llvm::ArrayRef<const char *> Choices) {
  return parseWith<size_t>(readChoice, Value, Choices.vec());
}

inline llvm::Expected<bool> parseSwitch(llvm::StringRef Value) {
  return parseWith<bool>(readSwitch, Value);
}

inline llvm::Expected<uint64_t> parseDuration(llvm::StringRef Value) {
  return parseWith<uint64_t>(readDuration, Value);
}

inline llvm::Expected<double> parsePercent(llvm::StringRef Value) {
  return parseWith<double>(readPercent, Value);
}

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

#endif // PHASETIME_LIB_REPORT_OPTIONS_H
