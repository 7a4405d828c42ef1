//===- PhaseTimeTable.h - The rows of our table and tree --------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_FORMATS_PHASETIMETABLE_H
#define PHASETIME_LIB_IMPORT_FORMATS_PHASETIMETABLE_H

#include "phasetime/Profile/Profile.h"
#include "llvm/ADT/StringRef.h"

namespace phasetime::importer {

/// Returns the title, if \p Line is the middle one of a banner.
llvm::StringRef titleInBanner(llvm::StringRef Line);

/// Returns the label and the text, if \p Line is a note.
std::pair<llvm::StringRef, llvm::StringRef> splitNote(llvm::StringRef Line);

struct OwnRow : Figures {
  /// Returns whether it ends its table.
  bool isTotal() const;

  Figure InclusiveMemoryBytes;
  /// Whether it sums others, and so leaves the inclusive columns blank.
  bool IsSum = false;
  /// Parts of the line, each with the blanks before it: the cells of the
  /// counts, and all that follows the last cell.
  llvm::StringRef Counts, Rest;
};

/// The columns of a table or a tree of phases.
class OwnColumns {
public:
  /// Takes the columns from \p Line, and returns whether it names them.
  bool readHeading(llvm::StringRef Line);

  bool empty() const { return Columns.empty(); }
  const std::set<Metric> &metrics() const { return Metrics; }

  std::optional<OwnRow> parseRow(llvm::StringRef Line, int64_t NsPerUnit) const;

private:
  struct Column {
    Figure OwnRow::*Member;
    bool IsTime;
  };

  std::optional<OwnRow> parseCells(llvm::StringRef Text, int64_t NsPerUnit,
                                   bool IsSum) const;

  std::vector<Column> Columns;
  std::set<Metric> Metrics;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_FORMATS_PHASETIMETABLE_H
