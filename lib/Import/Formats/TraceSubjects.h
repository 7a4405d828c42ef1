//===- TraceSubjects.h - Headers and templates in clang's trace -*- C++ -*-===//
//
// Subjects have the kinds and the names that the plugin gives them.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_IMPORT_FORMATS_TRACESUBJECTS_H
#define PHASETIME_LIB_IMPORT_FORMATS_TRACESUBJECTS_H

#include "phasetime/Profile/Profile.h"
#include "llvm/ADT/StringMap.h"

namespace phasetime::importer {

/// Sums the intervals in which one thread worked on subjects of one kind.
class SubjectIntervals {
public:
  /// Two intervals must nest or lie apart, but may come in any order.
  void add(llvm::StringRef Name, int64_t StartNs, int64_t EndNs);

  /// Appends a subject of \p Kind for each name that \p Rename returns. Time
  /// within another interval of the same name counts once in inclusive time.
  void writeTo(Profile &P, const char *Kind,
               llvm::function_ref<std::string(llvm::StringRef)> Rename);

private:
  struct Interval {
    int64_t StartNs, EndNs;
    uint32_t Name;
  };

  llvm::StringMap<uint32_t> Names;
  std::vector<Interval> Intervals;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_FORMATS_TRACESUBJECTS_H
