//===- Input.h - One file, as its readers see it ----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_INPUT_H
#define PHASETIME_LIB_IMPORT_INPUT_INPUT_H

#include "Import/Import.h"
#include "Import/Input/ReportSum.h"

namespace phasetime::importer {

/// Clean text, a position in it, and the reports found so far.
class Input {
public:
  Input(llvm::StringRef Text, llvm::StringRef Name, WarningHandler Warn)
      : Text(Text), Rest(Text), Name(Name), Warn(Warn) {}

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

  /// Counts rows that other output has damaged, and that are left out.
  void noteGarbled(llvm::StringRef FirstLine, uint64_t NumRows = 1);
  /// Counts a place where other output stands between the rows of a table.
  void noteInterruption(llvm::StringRef Line);

  /// Adds a report, which need not be canonical.
  void addReport(Profile P);
  bool hasReport() const { return Reports.size(); }

  /// Gives the warnings, and returns the sum of the reports.
  Profile finish() &&;

private:
  struct Damage {
    uint64_t Count = 0;
    const char *First = nullptr;
  };

  llvm::StringRef Text, Rest, Name;
  WarningHandler Warn;
  Damage Garbled, Interruptions;
  ReportSum Reports;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_INPUT_H
