// A table that can be sorted and searched, and draws only its first rows.

import {action, element, fill, nameButton, note, section} from "./dom.js";
import {duration, share, sum} from "./format.js";

const MORE_ROWS = 200;

// A row is its name, its detail, and then a value for each column.
export const NAME = 0;
export const DETAIL = 1;
export const FIGURES = 2;

/** The cell of a figure that was not measured. */
export const ABSENT = "-----";

export function cellText(column, value, unit) {
  if (typeof value !== "number")
    return value === ABSENT ? "\u2013" : value;
  return column.whole === undefined ? duration(value, unit)
                                    : share(value, column.whole, unit);
}

/** Returns the number in a cell such as ">=12", or NaN. */
function numberIn(value) {
  return Number.parseFloat(String(value).replace(">=", ""));
}

/** Returns the tables in the list of heads, rows and notes that a page holds. */
export function groupTables(entries) {
  const tables = [];
  for (const entry of entries) {
    if (entry.columns)
      tables.push({...entry, rows: [], notes: []});
    else if (entry.total)
      tables.at(-1).total = entry.total;
    else if (entry.note)
      tables.at(-1).notes.push(entry.note);
    else
      tables.at(-1).rows.push(entry);
  }
  // Each of a host's kinds of subject has such a table, with the kind last.
  for (const table of tables.filter(({title}) => title === "Slowest subjects"))
    table.title += `: ${table.rows[0].at(-1)}`;
  return tables;
}

export class Table {
  constructor(report, table, firstRows) {
    this.report = report;
    this.table = table;
    this.firstRows = firstRows;
    this.rows = [...table.rows];
    // The times in other columns overlap, so they have no sum.
    this.summed = table.columns.findIndex(
        ({title}) => ["Self Time", "Time", "Suspended"].includes(title));

    const header = (title, field) => element(
        "th", {scope: "col"},
        element("button", {onclick: () => this.sort(field)}, title));
    this.headers = new Map([
      [NAME, header(table.nameTitle, NAME)],
      ...table.columns.map(
          ({title}, i) => [FIGURES + i, header(title, FIGURES + i)]),
    ]);
    this.body = element("tbody");
    this.foot = element("tfoot");
    this.status = element("span");
    this.more = action("Show more", () => {
      const firstNew = this.limit;
      this.limit += MORE_ROWS;
      this.draw();
      this.body.rows[firstNew].querySelector("button").focus();
    });
    this.footer = note(this.status, this.more);
    const head = element("thead", {}, element("tr", {}, ...this.headers.values()));
    this.node = section(
        table.title,
        element("div", {className: "table"},
                element("table", {}, head, this.body, this.foot)),
        this.footer, ...table.notes.map(text => note(text)));
  }

  sort(field) {
    const isText =
        field === NAME || this.rows.every(row => isNaN(numberIn(row[field])));
    const header = this.headers.get(field);
    const before = header.getAttribute("aria-sort");
    const ascending = before ? before === "descending" : isText;
    for (const other of this.headers.values())
      other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", ascending ? "ascending" : "descending");

    const keyOf = value => {
      if (isText)
        return (field === NAME ? this.report.names[value] : value).toLowerCase();
      return isNaN(numberIn(value)) ? -1 : numberIn(value);
    };
    this.rows = this.rows.map(row => [keyOf(row[field]), row])
        .sort(([a], [b]) => ((a > b) - (a < b)) * (ascending ? 1 : -1))
        .map(([, row]) => row);
    this.search(this.matches);
  }

  /** Returns what the table has found, for the search's status line. */
  search(matches) {
    this.matches = matches;
    this.found = matches ? this.rows.filter(row => matches[row[NAME]]) : this.rows;
    this.limit = this.firstRows;
    this.node.hidden = Boolean(matches) && !this.found.length;
    this.draw();
    if (!matches || this.node.hidden)
      return null;
    const total = this.totalOfMatches()[FIGURES + this.summed];
    const column = this.table.columns[this.summed];
    // A header's self time is far below the time that the findings give it.
    const kind = column?.title === "Self Time" ? " of self time" : "";
    return `${this.table.title}: ${this.found.length}` +
        (column && total ? `, ${cellText(column, total, this.report.unit)}${kind}` : "");
  }

  totalOfMatches() {
    return [null, "", ...this.table.columns.map((_, i) =>
      i === this.summed ? sum(this.found, row => numberIn(row[FIGURES + i]) || 0) : "")];
  }

  drawRow(row, name) {
    const cells = this.table.columns.map((column, i) =>
      element("td", {className: column.isChart ? "chart" : ""},
              cellText(column, row[FIGURES + i], this.report.unit)));
    const detail = row[DETAIL] ? element("small", {}, row[DETAIL]) : null;
    return element("tr", {}, element("th", {scope: "row"}, name, detail), ...cells);
  }

  draw() {
    const shown = this.found.slice(0, this.limit);
    fill(this.body, shown.map(row =>
      this.drawRow(row, nameButton(row[NAME], this.report.names[row[NAME]]))));
    fill(this.foot, [
      this.matches
        ? this.summed >= 0 && this.drawRow(this.totalOfMatches(), "Total of the matches")
        : this.table.total && this.drawRow(this.table.total, "Total"),
    ]);
    this.status.textContent = `Showing ${shown.length} of ${this.found.length} rows. `;
    this.footer.hidden = shown.length === this.found.length;
  }
}
