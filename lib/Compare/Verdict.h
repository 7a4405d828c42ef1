//===- Verdict.h - What a comparison concludes ------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_VERDICT_H
#define PHASETIME_LIB_COMPARE_VERDICT_H

#include <cstddef>

namespace phasetime::compare {

/// From best to worst, so that the verdict on a whole is the greatest of those
/// on its parts.
enum class Verdict { Pass, Undecided, Fail };

/// Returns the word that JSON has for a verdict.
inline const char *nameOf(Verdict V) {
  static constexpr const char *Names[] = {"pass", "inconclusive", "fail"};
  return Names[std::size_t(V)];
}

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_VERDICT_H
