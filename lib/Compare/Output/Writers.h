//===- Writers.h - The formats of findings ----------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_OUTPUT_WRITERS_H
#define PHASETIME_LIB_COMPARE_OUTPUT_WRITERS_H

#include "Compare/Output/Findings.h"

namespace phasetime::compare {

void writeComment(const Findings &F, llvm::raw_ostream &OS);
void writeJUnit(const Findings &F, llvm::raw_ostream &OS);
void writeGitHubBenchmark(const Findings &F, llvm::raw_ostream &OS);
void writeBencher(const Findings &F, llvm::raw_ostream &OS);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_OUTPUT_WRITERS_H
