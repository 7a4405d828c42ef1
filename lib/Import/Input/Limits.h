//===- Limits.h - What the readers refuse -----------------------*- C++ -*-===//
//
// Each is far above real use. docs/formats.md states them.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_LIMITS_H
#define PHASETIME_LIB_IMPORT_INPUT_LIMITS_H

#include <cstdint>

namespace phasetime::importer {

/// The size of one file, once unpacked, without the lines of a LOG_FORMAT.
constexpr uint64_t MaxFileGiB = 2;
constexpr uint64_t MaxFileBytes = MaxFileGiB << 30;

/// How many times its size a gzip file may unpack to, once past FreeGzipBytes.
constexpr uint64_t MaxGzipRatio = 500;
constexpr uint64_t FreeGzipBytes = 64 << 20;

/// The length of what a log puts before each line, with the first words after.
constexpr unsigned MaxPrefixBytes = 512;

/// Arrays and objects within each other.
constexpr unsigned MaxJSONDepth = 512;

/// Different phases within each other. Recursion does not count.
constexpr unsigned MaxTreeDepth = 10000;

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_LIMITS_H
