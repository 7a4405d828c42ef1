//===- TableScanner.h - Finding text tables amid other text -----*- C++ -*-===//
//
// People trim tables, and parallel jobs write into each other's. The scanner
// knows what that does to any table, so a format says only how its tables
// begin, and what each of their lines means.
//
// A table is an excerpt if it lacks its heading, if a line such as "..." stands
// among its rows, or if other text follows in place of its end. If nothing
// follows, the file was cut off.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_IMPORT_TABLESCANNER_H
#define PHASETIME_LIB_IMPORT_TABLESCANNER_H

#include "Import/Formats.h"

namespace phasetime::importer {

/// What a line is to a table.
enum class LineRole {
  Row,
  LastRow,
  /// A row that cannot be read.
  Garbled,
  /// Other text, which may have split a row.
  Interruption,
  /// Other text, in a format whose rows it cannot harm.
  Foreign,
  /// The top of another table, after which no row can be this one's.
  OtherTable
};

/// A table that is being read.
class ScannedTable {
public:
  virtual ~ScannedTable() = default;

  /// Is offered every line from its first on, and takes those that are rows.
  virtual LineRole add(llvm::StringRef Line, const Input &In) = 0;
  /// Adds its report to \p In.
  virtual void finish(Input &In) = 0;

  /// Returns the text from its first line to the last that it took.
  llvm::StringRef text() const {
    return {FirstLine.begin(), size_t(LastLine.end() - FirstLine.begin())};
  }

  /// Where the scanner marks the gaps, for a format that keeps its rows.
  std::vector<TableRow> Rows;
  llvm::StringRef FirstLine, LastLine;
  /// Whether it has all the rows that end a whole table.
  bool IsEnded = false;
  /// Whether a format has seen that lines are missing above the heading. Then
  /// a missing end is no sign that the file was cut off.
  bool LacksTop = false;
  /// Whether rows are missing, and whether someone is known to have cut some.
  bool HasGap = false, IsTrimmed = false;
  /// Whether another table has been open at the same time.
  bool IsMixed = false;
  /// Whether the line on offer may be another table's row, since several are
  /// open or since it follows a gap.
  bool IsInDoubt = false;
};

/// The base of each reader of text tables.
class TableScanner : public TextReader {
public:
  llvm::Expected<bool> read(llvm::StringRef Line, Input &In) override;
  bool readStray(llvm::StringRef Line, Input &In) final;
  llvm::Error finish(Input &In) override;

protected:
  /// \p What completes "the file ends inside". With \p MayMix, the rows of
  /// tables that parallel jobs print at once can be told apart, or need not be.
  explicit TableScanner(const char *What, bool MayMix = false)
      : What(What), MayMix(MayMix) {}

  /// Returns a new table if \p Line is how a whole one begins.
  virtual std::unique_ptr<ScannedTable> openAtTop(llvm::StringRef Line,
                                                  Input &In) = 0;
  /// Returns a new table if \p Line, which no reader took, is a row of one.
  virtual std::unique_ptr<ScannedTable> openAtRow(llvm::StringRef, Input &) {
    return nullptr;
  }
  /// Returns whether \p Line, which no table took, is this format's anyway.
  virtual bool readBetween(llvm::StringRef, Input &) { return false; }

private:
  void open(std::unique_ptr<ScannedTable> Table, llvm::StringRef Line,
            Input &In);
  LineRole offer(llvm::StringRef Line, Input &In);
  void close(size_t Index, Input &In);
  /// Closes a table that has taken its last row.
  void end(size_t Index, Input &In) {
    Open[Index]->IsEnded = true;
    close(Index, In);
  }

  const char *What;
  bool MayMix;
  /// The one that last took a line comes last.
  std::vector<std::unique_ptr<ScannedTable>> Open;
  bool AfterGap = false, AfterLastRow = false;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_TABLESCANNER_H
