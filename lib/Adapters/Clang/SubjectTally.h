//===- SubjectTally.h - Summing subjects before naming them -----*- C++ -*-===//
//
// A compile meets tens of thousands of subjects, and printing the name of one
// can take longer than compiling it. So they are summed by number, and only the
// slowest are ever named.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_ADAPTERS_CLANG_SUBJECTTALLY_H
#define PHASETIME_LIB_ADAPTERS_CLANG_SUBJECTTALLY_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>
#include <vector>

namespace phasetime::detail {

struct UnnamedSubject {
  /// What its name will be made from.
  const void *Source = nullptr;
  uint64_t Count = 0;
  uint64_t SelfNs = 0;
  uint64_t InclusiveNs = 0;
};

/// Keeps the slowest of the subjects that it is given, and the sum of the rest.
class SlowestSubjects {
public:
  explicit SlowestSubjects(size_t Limit) : Limit(Limit) {}

  void add(const UnnamedSubject &New);

  /// Moves all to the profile. One that is given no name joins the rest.
  void publish(const char *Kind,
               llvm::function_ref<std::string(const void *Source)> NameOf);

private:
  size_t Limit;
  /// A heap, with the fastest on top.
  std::vector<UnnamedSubject> Kept;
  UnnamedSubject Rest;
};

/// Times the nested activations of one kind of subject.
class SubjectTally {
public:
  /// Activations with one \p Key are of one subject.
  void enter(llvm::hash_code Key, const void *Source);
  /// Ends the innermost activation, and returns its own figures.
  UnnamedSubject leave();

  /// Moves all subjects, none of which may be open, to \p Into.
  void moveTo(SlowestSubjects &Into);

private:
  struct Row : UnnamedSubject {
    unsigned NumOpen = 0;
  };
  struct Activation {
    const void *Source;
    size_t RowIndex;
    uint64_t StartNs;
    uint64_t InnerNs;
  };

  llvm::DenseMap<llvm::hash_code, size_t> RowOf;
  std::vector<Row> Rows;
  std::vector<Activation> Open;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_CLANG_SUBJECTTALLY_H
