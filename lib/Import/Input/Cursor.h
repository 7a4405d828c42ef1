//===- Cursor.h - A position in the text of a file --------------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_CURSOR_H
#define PHASETIME_LIB_IMPORT_INPUT_CURSOR_H

#include "Import/Import.h"

namespace phasetime::importer {

/// Walks clean text, and tells where in the file each part of it stood.
class Cursor {
public:
  explicit Cursor(llvm::StringRef Name) : Name(Name) {}

  /// Makes \p NewText the text. It begins with line \p FirstIndex of those that
  /// were kept. \p Moved, if they have moved, gives the index that each had.
  void setText(llvm::StringRef NewText, uint64_t FirstIndex = 0,
               llvm::ArrayRef<uint32_t> Moved = {});
  /// Says that a log's reader took the line that was the text.
  void dropLine() { ++NumDropped[countLinesTo(Text.begin())]; }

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

protected:
  uint64_t countLinesTo(const char *Position) const;
  /// Returns the index in the file of the line that holds \p Position.
  uint64_t lineOf(const char *Position) const;

  llvm::StringRef Text, Rest, LatestLine, Name;
  /// A position, and the index of its line among those that were kept. Lines
  /// are counted from the position that was last asked for.
  mutable const char *Counted = nullptr;
  mutable uint64_t CountedLine = 0;
  llvm::ArrayRef<uint32_t> Origins;
  /// The number of lines that were dropped just before each line that was kept.
  std::map<uint64_t, uint64_t> NumDropped;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_CURSOR_H
