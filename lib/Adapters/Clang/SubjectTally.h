//===- SubjectTally.h - Summing subjects before naming them -----*- C++ -*-===//
//
// A compile meets tens of thousands of subjects, and printing the name of one
// can take longer than compiling it. So they are summed by number, exactly, and
// only the slowest are named. The recorder's bounded sum learns how slow the
// others can have been, and marks the figures that they might add to.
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

/// Adds \p All to the profile, with names for the slowest \p NumNamed. One that
/// is given no name joins the others.
void publishSubjects(
    const char *Kind, std::vector<UnnamedSubject> All, size_t NumNamed,
    llvm::function_ref<std::string(const void *Source)> NameOf);

/// Times the nested activations of one kind of subject.
class SubjectTally {
public:
  /// Activations with one \p Key are of one subject.
  void enter(llvm::hash_code Key, const void *Source, uint64_t NowNs);
  /// Ends the innermost activation, and returns its own figures.
  UnnamedSubject leave(uint64_t NowNs);

  /// Takes out all subjects, none of which may be open.
  std::vector<UnnamedSubject> take();

private:
  struct Activation {
    const void *Source;
    size_t Row;
    uint64_t StartNs;
    uint64_t InnerNs;
  };

  llvm::DenseMap<llvm::hash_code, size_t> RowOf;
  std::vector<UnnamedSubject> Rows;
  /// For each row, how many of its activations are open.
  std::vector<unsigned> NumOpen;
  std::vector<Activation> Open;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_CLANG_SUBJECTTALLY_H
