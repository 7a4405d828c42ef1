//===- Input.h - One file, as its readers see it ----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_INPUT_H
#define PHASETIME_LIB_IMPORT_INPUT_INPUT_H

#include "Import/Input/CompileLines.h"
#include "Import/Input/Cursor.h"
#include "Import/Overlaps.h"
#include "Profile/Merger.h"

namespace phasetime::importer {

/// Takes what the readers find in a text: reports, and damage to them.
class Input : public Cursor {
public:
  Input(llvm::StringRef Name, WarningHandler Warn) : Cursor(Name), Warn(Warn) {}

  void warn(const llvm::Twine &Message) const { Warn(name() + ": " + Message); }

  /// Counts a row that cannot be read, and is left out.
  void noteGarbled(llvm::StringRef Line) { note(Garbled, Line); }
  /// Counts a place where other output stands between the rows of a table.
  void noteInterruption(llvm::StringRef Line) { note(Interruptions, Line); }
  /// Says that someone has cut part of a table out, next to \p Line.
  void noteExcerpt(llvm::StringRef Line) { note(Excerpts, Line); }
  /// Says why some text is no report, in case none is found. \p Explain is
  /// called only for the first such text.
  void noteNoReport(llvm::function_ref<llvm::Error()> Explain);

  /// If set, only the units that it accepts count.
  UnitFilter KeepUnit;
  bool keeps(const UnitRecord &U) const { return !KeepUnit || KeepUnit(U); }
  /// If set, only the reports that it accepts count, and there need be none.
  ReportFilter KeepReport;

  /// Adds a canonical report, and returns whether it counts. \p Lines hold it;
  /// by default, they are those from the latest line up to rest().
  /// \p IsFiltered says that its reader has applied KeepUnit, as one that
  /// sees every unit must, since a profile lists only the slowest.
  bool addReport(Profile P, llvm::StringRef Lines = {},
                 bool IsFiltered = false);
  bool hasReport() const { return !Reports.empty() || !OfRuns.empty(); }

  /// LLVM's tables do not say which program ran their passes. The total counts
  /// the time of such passes, and of programs that embed LLVM, only once.
  Figure HostlessPassesNs, HostsOfPassesNs;

  /// Takes a line that is no report's, and may tell what is being compiled.
  void noteOtherLine(llvm::StringRef Line);
  /// What reads those. A caller that filters names the reports itself, if at
  /// all.
  CompileLines *Listener = &Compiles;
  /// As UnprefixedText::Prefixed, if prefixes were removed.
  std::pair<size_t, size_t> PrefixedLines;

  /// Gives the warnings, and returns the sum of the reports. It is an error if
  /// they hold no figures.
  llvm::Expected<Profile> finish() &&;

private:
  struct Damage {
    uint64_t Count = 0;
    std::string FirstPlace;
  };

  void note(Damage &Kind, llvm::StringRef Line);
  void warnOfDamage() const;

  WarningHandler Warn;
  Damage Garbled, Interruptions, Excerpts;
  /// Under KeepReport, the lines at which rows are missing.
  std::set<uint64_t> Losses;
  std::string WhyNoReport;

  detail::ReportSum Reports;
  /// The reports that may share a run with another, which wait for
  /// findOverlaps().
  std::vector<Profile> OfRuns;
  std::vector<RunHolder> Holders;
  std::map<uint64_t, size_t> LatestOfRun;

  CompileLines Compiles;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_INPUT_H
