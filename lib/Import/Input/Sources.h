//===- Sources.h - The names in Provenance::Sources -------------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_SOURCES_H
#define PHASETIME_LIB_IMPORT_INPUT_SOURCES_H

/// Stored profiles hold these, so they never change.
namespace phasetime::importer::source {

constexpr const char *PhaseTimeTable = "phasetime-table";
constexpr const char *UnitLog = "phasetime-unit-log";
constexpr const char *ChromeTrace = "chrome-trace";
constexpr const char *LLVM = "llvm";
/// The new pass manager up to LLVM 15, whose rows are inclusive.
constexpr const char *LLVMInclusive = "llvm-inclusive";
constexpr const char *GCC = "gcc";
constexpr const char *MLIRTree = "mlir-tree";
constexpr const char *MLIRList = "mlir-list";
constexpr const char *Rustc = "rustc";
constexpr const char *HotSpot = "hotspot";
constexpr const char *HotSpotLog = "hotspot-log";
constexpr const char *PostgreSQL = "postgresql";
constexpr const char *V8TraceOpt = "v8-trace-opt";

/// What a format's memory column counts, for Provenance::MemorySources.
constexpr const char *GCCMemory = "ggc";
constexpr const char *LLVMMemory = "malloc";
constexpr const char *RustcMemory = "rss";

} // namespace phasetime::importer::source

#endif // PHASETIME_LIB_IMPORT_INPUT_SOURCES_H
