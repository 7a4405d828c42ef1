// A table that can be sorted and searched, and draws only its first rows.

import {CELLS, cellText, MORE, TOPIC, valueIn} from "./cells.js";
import {action, element, fill, note, section, topicButton} from "./dom.js";
import {sum} from "./format.js";

const MORE_ROWS = 200;

export class Table {
  constructor(report, table, firstRows) {
    this.report = report;
    this.table = table;
    this.firstRows = firstRows;
    this.rows = [...table.rows];
    // The times in other columns overlap, so they have no sum.
    const {selfTime, time, suspended} = report.words;
    this.summed = table.columns.findIndex(
        ({title}) => [selfTime, time, suspended].includes(title));

    const header = (title, field) => element(
        "th", {scope: "col"},
        element("button", {onclick: () => this.sort(field)}, title));
    this.headers = new Map([
      [TOPIC, header(table.nameTitle, TOPIC)],
      ...table.columns.map(({title}, i) => [CELLS + i, header(title, CELLS + i)]),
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
        this.footer,
        // The top of the page has the summary's.
        ...table.notes.filter(text => !report.facts.includes(text)).map(text => note(text)));
  }

  labelOf(row) {
    return row[MORE].label ?? this.report.topics[row[TOPIC]].name;
  }

  sort(field) {
    const isText = field === TOPIC || this.rows.every(row => valueIn(row[field]) === undefined);
    const header = this.headers.get(field);
    const before = header.getAttribute("aria-sort");
    const ascending = before ? before === "descending" : isText;
    for (const other of this.headers.values())
      other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", ascending ? "ascending" : "descending");

    const keyOf = row => !isText ? valueIn(row[field]) ?? -1
      : (field === TOPIC ? this.labelOf(row) : row[field]).toLowerCase();
    this.rows = this.rows.map(row => [keyOf(row), row])
        .sort(([a], [b]) => ((a > b) - (a < b)) * (ascending ? 1 : -1))
        .map(([, row]) => row);
    this.draw();
  }

  /** A row is found by its name, or by a word in it such as a phase or a kind. */
  isFound(row) {
    const {query} = this;
    return query.topics[row[TOPIC]] || query.matches(row[MORE].label ?? "") ||
        this.table.columns.some(({isText}, i) =>
          isText && typeof row[CELLS + i] === "string" && query.matches(row[CELLS + i]));
  }

  /** Returns what the table has found, for the search's status line. */
  search(query) {
    this.query = query;
    this.limit = this.firstRows;
    this.draw();
    this.node.hidden = Boolean(query) && !this.found.length;
    if (!query || this.node.hidden)
      return null;
    const column = this.table.columns[this.summed];
    const total = this.sumOfMatches();
    // A header's self time is far below the time that the summary gives it.
    const kind = column?.title === this.report.words.selfTime ? " of self time" : "";
    return `${this.table.title}: ${this.found.length}` +
        (total?.value ? `, ${cellText(column, total, this.report.unit)}${kind}` : "");
  }

  /** Returns a cell, or null if no match has a time to add up. */
  sumOfMatches() {
    const cells = this.summed < 0 ? [] : this.found.map(row => row[CELLS + this.summed])
        .filter(cell => valueIn(cell) !== undefined);
    return !cells.length ? null : {
      value: sum(cells, valueIn),
      isLowerBound: cells.some(cell => cell.isLowerBound),
      isOfAll: cells.length === this.found.length,
    };
  }

  drawRow(row, name) {
    const cells = this.table.columns.map((column, i) =>
      element("td", {className: column.isChart ? "chart" : ""},
              cellText(column, row[CELLS + i], this.report.unit)));
    const lines = new Set([row[MORE].detail, this.report.topics[row[MORE].file]?.name]);
    const details = [...lines].map(line => line && element("small", {}, line));
    return element("tr", {}, element("th", {scope: "row"}, name, ...details), ...cells);
  }

  drawTotal() {
    if (!this.query)
      return this.table.total && this.drawRow(this.table.total, "Total");
    const total = this.sumOfMatches();
    return total && this.drawRow(
        [null, {}, ...this.table.columns.map((_, i) => i === this.summed ? total : "")],
        total.isOfAll ? "Total of the matches" : "Total of those that have a self time");
  }

  draw() {
    this.found = this.query ? this.rows.filter(row => this.isFound(row)) : this.rows;
    const shown = this.found.slice(0, this.limit);
    fill(this.body, shown.map(row =>
      this.drawRow(row, topicButton(row[TOPIC], this.labelOf(row)))));
    fill(this.foot, [this.drawTotal()]);
    this.status.textContent = `Showing ${shown.length} of ${this.found.length} rows. `;
    this.footer.hidden = shown.length === this.found.length;
  }
}
