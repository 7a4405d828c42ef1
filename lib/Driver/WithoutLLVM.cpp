//===- WithoutLLVM.cpp - The Driver in the two-file build -----------------===//

#include "Driver/Integration.h"
#include "Host/OutputFile.h"

#ifdef PHASETIME_WITHOUT_LLVM

using namespace phasetime;

void detail::applyCommandLine(Settings &) {}
void detail::trackStatistics() {}
void detail::addStatistics(Profile &) {}
void detail::holdBackLLVMCalls() {}
void detail::allowLLVMCalls() {}

void detail::withDefaultOutput(const std::function<void(int FD)> &Use) {
  Use(StandardError);
}

#endif
