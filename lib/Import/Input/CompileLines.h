//===- CompileLines.h - Lines that tell of a compile ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_COMPILELINES_H
#define PHASETIME_LIB_IMPORT_INPUT_COMPILELINES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace phasetime::importer {

/// Returns whether \p Path names an object file or a precompiled header that a
/// compiler, and not an assembler, makes.
bool isCompilerOutput(llvm::StringRef Path);

/// Returns whether two paths may name one source file. Either may lack leading
/// folders, or be that of the object.
bool mayBeSameSource(llvm::StringRef A, llvm::StringRef B);

/// A line by which a build says that it runs a step.
struct Announcement {
  struct Source {
    std::string Path;
    /// Whether its command is known, and has no -ftime-report.
    bool LacksReportFlag = false;
  };

  /// What the step compiles, and the file that it makes, if the line tells.
  std::vector<Source> Sources;
  std::string Output;
  /// Whether the sources are compiled one after another.
  bool IsInOrder = true;
  /// Ninja prints all of a step's output right after the step's line.
  bool IsFromNinja = false;
};

/// Where the report of one run of GCC or clang stands in a build's output.
struct CompileReport {
  /// Whether its rows stand among those of another.
  bool IsMixed = false;
  /// The position of the last announcement before it, plus one.
  size_t NumAnnounced = 0;
  /// Empty if it is not known.
  std::string Source;
};

/// Finds the announcements in a build's output: a shell's command line that
/// runs GCC or clang, or a build tool's "Building CXX object a.o" or "CC a.o".
class CompileLines {
public:
  void read(llvm::StringRef Line);

  llvm::ArrayRef<Announcement> announcements() const { return List; }

  /// Sets the sources of \p Reports, which are in order, and returns whether
  /// parallel jobs kept some from being named. \p IsSynced says that each
  /// step's output is in one piece, and \p IsSilent that a source has no such
  /// report.
  bool nameSources(
      llvm::ArrayRef<CompileReport *> Reports, bool IsSynced,
      llvm::function_ref<bool(llvm::StringRef)> IsSilent = nullptr) const;

private:
  /// Returns whether \p Line compiles or links.
  bool readCommands(llvm::StringRef Line, Announcement &Found);

  std::vector<Announcement> List;
  /// The announcements that only describe a compile, by the object's file name.
  llvm::StringMap<size_t> Described;
  /// Whether some command had -ftime-report in plain sight.
  bool SawReportFlag = false;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_COMPILELINES_H
