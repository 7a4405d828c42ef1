//===- Sizes.h - Running a command at several sizes -------------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_GROWTH_SIZES_H
#define PHASETIME_LIB_COMPARE_GROWTH_SIZES_H

#include "Compare/Growth/Growth.h"
#include "Compare/Runner.h"

namespace phasetime::compare {

inline constexpr llvm::StringLiteral SizePlaceholder = "{n}";

/// Runs \p Command with each of \p Sizes in place of SizePlaceholder.
llvm::Expected<ProfilesBySize> runSizes(llvm::StringRef Command,
                                        const std::set<uint64_t> &Sizes,
                                        const GrowthOptions &Options,
                                        Runner &Host);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GROWTH_SIZES_H
