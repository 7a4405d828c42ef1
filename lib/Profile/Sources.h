//===- Sources.h - The tools that reports come from -------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_SOURCES_H
#define PHASETIME_LIB_PROFILE_SOURCES_H

#include <cstdint>
#include <string_view>

namespace phasetime::detail {

/// Stored profiles hold the names, so those never change.
namespace source {

/// No profile has this: one that PhaseTime recorded has no source. It stands
/// for those where the sources of several profiles are compared.
inline constexpr const char *Recorded = "phasetime";
inline constexpr const char *PhaseTimeTable = "phasetime-table";
inline constexpr const char *UnitLog = "phasetime-unit-log";
inline constexpr const char *ChromeTrace = "chrome-trace";
inline constexpr const char *LLVM = "llvm";
/// The new pass manager up to LLVM 15, whose rows are inclusive.
inline constexpr const char *LLVMInclusive = "llvm-inclusive";
inline constexpr const char *GCC = "gcc";
inline constexpr const char *MLIRTree = "mlir-tree";
inline constexpr const char *MLIRList = "mlir-list";
inline constexpr const char *Rustc = "rustc";
inline constexpr const char *HotSpot = "hotspot";
inline constexpr const char *HotSpotLog = "hotspot-log";
inline constexpr const char *PostgreSQL = "postgresql";
inline constexpr const char *V8TraceOpt = "v8-trace-opt";

/// The coarsest step of any tool's times, which is GCC's.
inline constexpr uint64_t CoarsestStepNs = 10'000'000;
/// What the names of GCC's stages begin with. Those hold its other rows.
inline constexpr std::string_view GCCStagePrefix = "phase ";
/// What MLIR puts before the name of an analysis.
inline constexpr std::string_view MLIRAnalysisPrefix = "(A) ";
/// The kinds of unit of V8's tiers, in its trace and in its messages.
inline constexpr const char *MaglevKind = "Maglev";
inline constexpr const char *TurboFanKind = "TurboFan";
/// What V8's message about a deoptimisation begins with.
inline constexpr const char *V8DeoptPrefix = "[bailout (kind: ";

/// What the figures of memory count, for Provenance::MemorySources.
inline constexpr const char *HookMemory = "hook";
inline constexpr const char *FaultedMemory = "page-faults";
inline constexpr const char *GCCMemory = "ggc";
inline constexpr const char *LLVMMemory = "malloc";
inline constexpr const char *RustcMemory = "rss";

} // namespace source
} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_SOURCES_H
