//===- MakeError.h - An error that is only a message ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_MAKEERROR_H
#define PHASETIME_LIB_REPORT_MAKEERROR_H

#include "llvm/Support/Error.h"

namespace phasetime::detail {

/// Returns an error with this text.
inline llvm::Error makeError(const llvm::Twine &Message) {
  return llvm::make_error<llvm::StringError>(Message,
                                             llvm::inconvertibleErrorCode());
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_MAKEERROR_H
