//===- Input.h - One file, as its readers see it ----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_INPUT_H
#define PHASETIME_LIB_IMPORT_INPUT_INPUT_H

#include "Import/Import.h"
#include "Import/Input/ReportSum.h"

namespace phasetime::importer {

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
  void moveTo(const char *Position) { Rest = from(Position); }

  /// Returns "file:line:column", in time proportional to the text.
  std::string place(const char *Position) const;
  llvm::Error error(const char *Position, const llvm::Twine &Cause) const;
  /// Says that the text ends inside \p What.
  llvm::Error truncated(const llvm::Twine &What) const;
  void warn(const llvm::Twine &Message) const { Warn(Name + ": " + Message); }

  /// Counts rows that cannot be read, and are left out.
  void noteGarbled(llvm::StringRef Line, uint64_t NumRows = 1);
  /// Counts a place where other output stands between the rows of a table.
  void noteInterruption(llvm::StringRef Line);
  /// Says that someone has cut part of a table out, next to \p Line.
  void noteExcerpt(llvm::StringRef Line);
  /// Says why some text is no report, in case none is found. \p Explain is
  /// called only for the first such text.
  void noteNoReport(llvm::function_ref<llvm::Error()> Explain);

  /// Judges a table, \p What, that lacks its end after \p LastLine. It is an
  /// excerpt if other text follows, or if it was trimmed in another place.
  /// Otherwise the file was cut off, which is an error.
  llvm::Error noteMissingEnd(llvm::StringRef LastLine, bool IsTrimmed,
                             const llvm::Twine &What);

  /// If set, only the units that it accepts count.
  UnitFilter KeepUnit;

  /// Adds a report, which need not be canonical. \p IsFiltered says that its
  /// reader has applied KeepUnit.
  void addReport(Profile P, bool IsFiltered = false);
  bool hasReport() const { return !Reports.empty(); }

  /// LLVM's tables do not say which program ran their passes. The total counts
  /// the time of such passes, and of programs that embed LLVM, only once.
  /// @{
  void noteHostlessPasses(uint64_t Ns);
  void noteHostOfPasses(uint64_t Ns);
  /// @}

  /// Gives the warnings, and returns the sum of the reports. It is an error if
  /// they hold no figures.
  llvm::Expected<Profile> finish() &&;

private:
  struct Damage {
    uint64_t Count = 0;
    std::string FirstPlace;
  };

  void note(Damage &Kind, llvm::StringRef Line, uint64_t Number = 1);
  void warnOfDamage() const;

  llvm::StringRef Text, Rest, Name;
  WarningHandler Warn;
  uint64_t FirstLine = 0;
  llvm::ArrayRef<uint32_t> Origins;
  /// The number of lines that were dropped just before each line that was kept.
  std::map<uint64_t, uint64_t> NumDropped;
  Damage Garbled, Interruptions, Excerpts;
  std::string WhyNoReport;
  uint64_t HostlessNs = 0, HostsNs = 0;
  ReportSum Reports;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_INPUT_H
