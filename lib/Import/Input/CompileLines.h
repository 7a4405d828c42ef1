//===- CompileLines.h - Lines that tell of a compile ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_COMPILELINES_H
#define PHASETIME_LIB_IMPORT_INPUT_COMPILELINES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"

#include "Import/Import.h"
#include "phasetime/Profile/Profile.h"
#include <deque>
#include <string>
#include <vector>

namespace phasetime::importer {

/// Returns whether \p Path names an object file or a precompiled header that a
/// compiler, and not an assembler, makes.
bool isCompilerOutput(llvm::StringRef Path);

struct VersionedName {
  llvm::StringRef Name;
  /// 0 if there is none.
  unsigned Major = 0;
};

/// Splits the name of a file or a folder, such as "lli-19" or "clang15".
VersionedName splitVersion(llvm::StringRef Name);

/// Returns whether \p Program is named as a driver of clang is.
bool isClang(llvm::StringRef Program);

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
  /// Whether it only tells of compiles that the step before has told of, as
  /// libtool and `sh -x` do.
  bool IsRepeat = false;
  /// Where it stands, as in ReportPlace. The command itself has no Line.
  uint64_t Position = 0;
  Figure Line;
  bool HadPrefix = false;
};

/// The report of one run of GCC or clang, in a build's output.
struct CompileReport {
  /// Returns the name of the input that it goes to: its source, or else a name
  /// that no other has. Each mixed report may have got another's rows, so only
  /// the sum of all \p NumMixed is an input.
  std::string inputName(size_t NumMixed) const;

  ReportPlace At;
  /// The time that ranks it among the others.
  uint64_t Ns;
  /// Counts from 1.
  size_t Number;
  /// How many announcements came before its end, if it has a Source.
  size_t NumAnnounced = 0;
  /// Whether its rows stand among those of another.
  bool IsMixed = false;
  /// Empty if it is not known.
  std::string Source = {};
};

/// Returns whether \p Group is that of clang's table of a whole compile.
bool isClangsGroup(llvm::StringRef Group);
/// Returns whether \p P is a report that clang printed of a whole compile.
bool isClangsReport(const Profile &P);
/// Returns whether it is that, or a report of GCC.
bool isCompileOfC(const Profile &P);

/// Finds the announcements in a build's output: a shell's command line that
/// runs GCC or clang, or a build tool's "Building CXX object a.o" or "CC a.o".
/// It tells from those which source each report is of.
class CompileLines {
public:
  /// Returns the announcement in \p Line, if any, for the caller to give it its
  /// position.
  Announcement *read(llvm::StringRef Line);

  llvm::ArrayRef<Announcement> announcements() const { return List; }

  /// Takes a report. Returns null unless it is of one run of GCC or clang.
  const CompileReport *addReport(const Profile &P, ReportPlace At);
  const std::deque<CompileReport> &reports() const { return Reports; }

  /// Sets the sources of the reports, and returns whether parallel jobs kept
  /// some from being named. \p IsSynced says that each step's output is in one
  /// piece, and \p IsSilent that a source has no such report.
  bool
  nameSources(bool IsSynced,
              llvm::function_ref<bool(llvm::StringRef)> IsSilent = nullptr);
  /// Makes the compiles the inputs of their \p Sum, with one more, called
  /// \p LogName, for any other reports.
  void listAsInputs(Profile &Sum, llvm::StringRef LogName);

private:
  /// Return whether a shell's \p Line, or one of its commands, compiles or
  /// links.
  bool readCommands(llvm::StringRef Line, Announcement &Found);
  bool readCommand(llvm::StringRef Command, Announcement &Found);
  void forgetDescription(llvm::StringRef Object);

  std::vector<Announcement> List;
  /// The position in List of the last that is no repeat.
  size_t LastNew = 0;
  std::deque<CompileReport> Reports;
  bool HasOtherReports = false;
  /// The announcements that only describe a compile, by the object's file name.
  llvm::StringMap<llvm::SmallVector<size_t, 1>> Described;
  /// Whether some command had -ftime-report in plain sight.
  bool SawReportFlag = false;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_COMPILELINES_H
