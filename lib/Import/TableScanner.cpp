//===- TableScanner.cpp - Finding text tables amid other text -------------===//

#include "Import/TableScanner.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

static void addGap(ScannedTable &Table) {
  Table.HasGap = true;
  if (!Table.Rows.empty())
    Table.Rows.back().PrecedesGap = true;
}

void TableScanner::close(size_t Index, Input &In) {
  ScannedTable &Table = *Open[Index];
  if (!Table.IsEnded) {
    In.noteExcerpt(Table.LastLine);
    addGap(Table);
  }
  Table.finish(In);
  Open.erase(Open.begin() + Index);
}

void TableScanner::open(std::unique_ptr<ScannedTable> Table, StringRef Line,
                        Input &In) {
  // Tables whose last row was garbled stay open, and slow the search.
  constexpr size_t MaxOpen = 128;
  if (Open.size() == MaxOpen ||
      (Open.size() == 1 && (!MayMix || Open[0]->IsTrimmed)))
    close(0, In);
  if (!Open.empty()) {
    In.noteInterruption(Line);
    Table->IsMixed = Open.back()->IsMixed = true;
  }
  Table->FirstLine = Table->LastLine = Line;
  Open.push_back(std::move(Table));
  AfterGap = AfterLastRow = false;
}

/// Offers \p Line to the open tables. If none takes it, returns what the latest
/// of them made of it.
LineRole TableScanner::offer(StringRef Line, Input &In) {
  LineRole Verdict = LineRole::Foreign;
  for (size_t I = Open.size(); I--;) {
    ScannedTable &Table = *Open[I];
    Table.IsInDoubt = AfterGap || Open.size() > 1;
    LineRole Role = Table.add(Line, In);
    if (Role != LineRole::Row && Role != LineRole::LastRow) {
      Verdict = I + 1 == Open.size() ? Role : Verdict;
      continue;
    }
    Table.LastLine = Line;
    AfterGap = false;
    AfterLastRow = Role == LineRole::LastRow;
    if (AfterLastRow)
      end(I, In);
    else
      std::rotate(Open.begin() + I, Open.begin() + I + 1, Open.end());
    return LineRole::Row;
  }
  return Verdict;
}

Expected<bool> TableScanner::read(StringRef Line, Input &In) {
  LineRole Role = offer(Line, In);
  if (Role == LineRole::Row)
    return true;
  // A gap may have held the end of one table and the top of another.
  if (Role == LineRole::OtherTable ||
      (Role == LineRole::Garbled && AfterGap && Open.size() == 1))
    close(Open.size() - 1, In);
  if (std::unique_ptr<ScannedTable> Table = openAtTop(Line, In)) {
    open(std::move(Table), Line, In);
    if (Open.back()->add(Line, In) == LineRole::LastRow)
      end(Open.size() - 1, In);
    return true;
  }
  if (Open.empty())
    return readBetween(Line, In);

  ScannedTable &Table = *Open.back();
  if (Role == LineRole::Garbled) {
    In.noteGarbled(Line);
    addGap(Table);
    return true;
  }
  if (isElision(Line)) {
    In.noteExcerpt(Line);
    addGap(Table);
    AfterGap = Table.IsTrimmed = true;
  } else if (Role == LineRole::Interruption) {
    In.noteInterruption(Line);
  }
  return readBetween(Line, In);
}

bool TableScanner::readStray(StringRef Line, Input &In) {
  std::unique_ptr<ScannedTable> Table =
      Open.empty() ? openAtRow(Line, In) : nullptr;
  if (!Table)
    return false;
  In.noteExcerpt(Line);
  Table->IsTrimmed = true;
  open(std::move(Table), Line, In);
  if (offer(Line, In) != LineRole::Row)
    In.noteGarbled(Line);
  return true;
}

static bool isCutOff(const ScannedTable &Table, const Input &In) {
  if (Table.IsEnded || Table.IsTrimmed || Table.LacksTop)
    return false;
  // A cut can leave part of the very next line, without its newline.
  StringRef After = In.from(Table.LastLine.end()).split('\n').second;
  return After.contains('\n') ? After.ltrim().empty()
                              : !isElision(After) && !startsWith(After, "```");
}

Error TableScanner::finish(Input &In) {
  if (!Open.empty() && !AfterLastRow && isCutOff(*Open.back(), In))
    return In.truncated(What,
                        "if it is an excerpt, end it with a line of '...'");
  while (!Open.empty())
    close(0, In);
  return Error::success();
}
