//===- Input.h - One file, as its readers see it ----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_INPUT_H
#define PHASETIME_LIB_IMPORT_INPUT_INPUT_H

#include "Import/Import.h"
#include "Import/Input/CompileLines.h"
#include "Profile/Merger.h"

namespace phasetime::importer {

/// Sums reports, but leaves a single one whole, with what a merge drops.
class ReportSum {
public:
  /// \p BeforeMerge is done to \p P unless that stays whole.
  void add(Profile P, std::function<void(Profile &)> BeforeMerge = {});
  /// Merges even a single report.
  void merge();
  bool empty() const { return !Latest && !All; }
  Profile finish() &&;

private:
  std::optional<Profile> Latest;
  std::function<void(Profile &)> Prepare;
  std::optional<detail::Merger> All;
};

/// Clean text, a position in it, and the reports found so far.
class Input {
public:
  Input(llvm::StringRef Name, WarningHandler Warn) : Name(Name), Warn(Warn) {}

  /// Makes \p NewText the text. It begins with line \p FirstIndex of those that
  /// were kept. \p Moved, if they have moved, gives the index that each had.
  void setText(llvm::StringRef NewText, uint64_t FirstIndex = 0,
               llvm::ArrayRef<uint32_t> Moved = {});
  /// Says that a log's reader took the line that was the text.
  void dropLine();

  /// Returns the text that has not been taken.
  llvm::StringRef rest() const { return Rest; }
  /// Returns the next line that is not blank, with its indentation but without
  /// final blanks; or an empty string at the end.
  llvm::StringRef takeLine();
  llvm::StringRef peekLine() const;

  /// Returns all the text from \p Position on.
  llvm::StringRef from(const char *Position) const {
    return Text.drop_front(Position - Text.begin());
  }
  /// Returns all the text up to \p Position.
  llvm::StringRef before(const char *Position) const {
    return Text.take_front(Position - Text.begin());
  }
  void moveTo(const char *Position) { Rest = from(Position); }

  llvm::StringRef name() const { return Name; }
  /// Returns "file:line:column".
  std::string place(const char *Position) const;
  llvm::Error error(const char *Position, const llvm::Twine &Cause) const;
  /// Says that the text ends inside \p What.
  llvm::Error
  truncated(const llvm::Twine &What,
            const char *Hint = "was its writer stopped early?") const;
  void warn(const llvm::Twine &Message) const { Warn(Name + ": " + Message); }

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
  /// If set, only the reports that it accepts count, and there need be none.
  ReportFilter KeepReport;

  /// Adds a canonical report, and returns whether it counts. \p Lines hold it;
  /// by default, they are those from the latest line up to rest().
  /// \p IsFiltered says that its reader has applied KeepUnit.
  bool addReport(Profile P, llvm::StringRef Lines = {},
                 bool IsFiltered = false);
  bool hasReport() const { return !Reports.empty() || !Snapshots.empty(); }

  /// LLVM's tables do not say which program ran their passes. The total counts
  /// the time of such passes, and of programs that embed LLVM, only once.
  Figure HostlessPassesNs, HostsOfPassesNs;

  /// Takes a line that is no report's, and may tell what is being compiled.
  void noteOtherLine(llvm::StringRef Line);

  /// Gives the warnings, and returns the sum of the reports. It is an error if
  /// they hold no figures.
  llvm::Expected<Profile> finish() &&;

private:
  struct Damage {
    uint64_t Count = 0;
    std::string FirstPlace;
  };

  uint64_t countLinesTo(const char *Position) const;
  /// Returns the index in the file of the line that holds \p Position.
  uint64_t lineOf(const char *Position) const;
  void note(Damage &Kind, llvm::StringRef Line);
  void warnOfDamage() const;

  llvm::StringRef Text, Rest, LatestLine, Name;
  WarningHandler Warn;
  /// A position, and the index of its line among those that were kept. Lines
  /// are counted from the position that was last asked for.
  mutable const char *Counted = nullptr;
  mutable uint64_t CountedLine = 0;
  llvm::ArrayRef<uint32_t> Origins;
  /// The number of lines that were dropped just before each line that was kept.
  std::map<uint64_t, uint64_t> NumDropped;
  Damage Garbled, Interruptions, Excerpts;
  /// Under KeepReport, the lines at which rows are missing.
  std::set<uint64_t> Losses;
  std::string WhyNoReport;

  ReportSum Reports;
  /// The latest of each run, since it contains the others.
  std::map<uint64_t, Profile> Snapshots;
  size_t NumSuperseded = 0;

  CompileLines Compiles;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_INPUT_H
