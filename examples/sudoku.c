// Makes Sudoku puzzles that have one solution each, and prints the one with the
// fewest clues. utils/demo.sh runs it under the JIT.
//
// Usage: sudoku [PUZZLES]

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { Side = 9, NumCells = Side * Side, AllDigits = 0x3fe };

typedef struct {
  /// 1 to 9, or 0 if empty.
  int Cells[NumCells];
} Grid;

static int randomBelow(int Limit) {
  static uint64_t State = 1;
  State = State * 6364136223846793005u + 1442695040888963407u;
  return (int)((State >> 33) % Limit);
}

/// Returns a mask of the digits that may go in a cell.
static unsigned candidates(const Grid *G, int Cell) {
  int Row = Cell / Side, Column = Cell % Side;
  int Box = Row / 3 * 3 * Side + Column / 3 * 3;
  unsigned Used = 0;
  for (int I = 0; I < Side; ++I)
    Used |= 1u << G->Cells[Row * Side + I] | 1u << G->Cells[I * Side + Column] |
            1u << G->Cells[Box + I / 3 * Side + I % 3];
  return AllDigits & ~Used;
}

/// Returns the empty cell with the fewest candidates, or -1 if none is empty.
static int tightestCell(const Grid *G) {
  int Best = -1, Fewest = Side + 1;
  for (int Cell = 0; Cell < NumCells && Fewest > 1; ++Cell) {
    if (G->Cells[Cell])
      continue;
    int Count = __builtin_popcount(candidates(G, Cell));
    if (Count < Fewest) {
      Fewest = Count;
      Best = Cell;
    }
  }
  return Best;
}

/// Counts solutions up to Limit. If there are that many, G holds the last.
static int solve(Grid *G, int Limit) {
  int Cell = tightestCell(G);
  if (Cell < 0)
    return 1;
  unsigned Allowed = candidates(G, Cell);
  int Found = 0, First = randomBelow(Side);
  for (int I = 0; I < Side; ++I) {
    int Digit = (First + I) % Side + 1;
    if (!(Allowed >> Digit & 1))
      continue;
    G->Cells[Cell] = Digit;
    Found += solve(G, Limit - Found);
    if (Found == Limit)
      return Found;
  }
  G->Cells[Cell] = 0;
  return Found;
}

/// Empties each cell of a full grid that the others imply; returns the clues.
static int removeClues(Grid *G) {
  int Clues = NumCells;
  for (int I = 0, Cell = randomBelow(NumCells); I < NumCells; ++I) {
    Cell = (Cell + 37) % NumCells;
    Grid Trial = *G;
    Trial.Cells[Cell] = 0;
    if (solve(&Trial, 2) == 1) {
      G->Cells[Cell] = 0;
      --Clues;
    }
  }
  return Clues;
}

static void print(const Grid *G) {
  for (int Cell = 0; Cell < NumCells; ++Cell)
    printf("%c%c", ".123456789"[G->Cells[Cell]],
           Cell % Side == Side - 1 ? '\n' : ' ');
}

int main(int Argc, char **Argv) {
  int NumPuzzles = Argc > 1 ? atoi(Argv[1]) : 50;
  Grid Best = {{0}};
  int FewestClues = NumCells;
  for (int I = 0; I < NumPuzzles; ++I) {
    Grid Puzzle = {{0}};
    solve(&Puzzle, 1);
    int Clues = removeClues(&Puzzle);
    if (Clues < FewestClues) {
      FewestClues = Clues;
      Best = Puzzle;
    }
  }
  printf("The sparsest of %d puzzles has %d clues:\n", NumPuzzles, FewestClues);
  print(&Best);
  return 0;
}
