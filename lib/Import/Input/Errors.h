//===- Errors.h - Errors of the Import layer --------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_ERRORS_H
#define PHASETIME_LIB_IMPORT_INPUT_ERRORS_H

#include "llvm/Support/Error.h"

namespace phasetime::importer {

/// Says that a file is no report at all, as opposed to a damaged one.
class NotAReport final : public llvm::ErrorInfo<NotAReport, llvm::StringError> {
public:
  static inline char ID = 0;
  using ErrorInfo::ErrorInfo;
};

/// Says that a file ends inside a report, as when its writer was stopped.
class CutOff final : public llvm::ErrorInfo<CutOff, llvm::StringError> {
public:
  static inline char ID = 0;
  using ErrorInfo::ErrorInfo;
};

/// Returns the error "Place: Cause".
template <typename Kind = llvm::StringError>
llvm::Error errorAt(const llvm::Twine &Place, const llvm::Twine &Cause) {
  return llvm::make_error<Kind>(Place + ": " + Cause,
                                llvm::inconvertibleErrorCode());
}

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_ERRORS_H
