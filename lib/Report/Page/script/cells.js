// The tables that PageTable.cpp writes. Each has a `title`, a `nameTitle`,
// `columns`, `rows`, `notes` and perhaps a `total` row.

import {atLeast, duration, percent} from "./format.js";

// A row is its topic, an object with more about it, and then its cells.
export const TOPIC = 0;
export const MORE = 1;
export const CELLS = 2;

// A cell is a string, a number, or an object with a `value` and perhaps
// `isLowerBound` or its own `text`. A figure that was not measured has no value.

/** Returns the number in a cell, or undefined. */
export function valueIn(cell) {
  return typeof cell === "number" ? cell : cell?.value;
}

/** Returns the cell of `row` in the column with this title, or undefined. */
export function cellOf(table, row, title) {
  const index = table.columns.findIndex(column => column.title === title);
  return index < 0 ? undefined : row?.[CELLS + index];
}

export function cellText({isTime, whole}, cell, unit) {
  const value = valueIn(cell);
  if (value === undefined)
    return typeof cell === "string" ? cell : "\u2013";
  const text = cell.text ?? atLeast(cell.isLowerBound,
                                    isTime ? duration(value, unit, cell.isLowerBound) : value);
  return whole === undefined ? text : `${text} (${percent(value, whole)})`;
}
