// The panel that tells all about the chosen name.

import {causesOf, filesOf} from "./causes.js";
import {action, element, fill, nameButton, note} from "./dom.js";
import {ranking} from "./ranking.js";
import {ABSENT, cellText, FIGURES, NAME} from "./table.js";

const MAX_CAUSES = 10;
const MAX_ROWS_OF_TABLE = 3;

export class Details {
  constructor(report, tree) {
    this.report = report;
    this.tree = tree;
    /** The names that led to the one shown, and that one. */
    this.trail = [];
    this.node = element("aside", {hidden: true, tabIndex: -1, ariaLabel: "Details"});
  }

  /** Shows the name that was chosen with `button`, and moves the focus here. */
  choose(chosen, button) {
    // The row of a unit that failed has more than its name.
    const name = this.report.units.find(unit => unit.row === chosen)?.name ?? chosen;
    if (!this.node.contains(button)) {
      this.trail = [];
      this.opener = button;
    }
    this.trail.push(name);
    this.draw();
    this.node.focus();
  }

  /** Shows `name`, or closes if that is undefined, and leaves the focus. */
  follow(name) {
    this.trail = name === undefined ? [] : [name];
    this.opener = null;
    this.draw();
  }

  /** Goes to the name before, or closes. Returns whether it was open. */
  stepBack() {
    if (this.trail.pop() === undefined)
      return false;
    this.draw();
    (this.trail.length ? this.node : this.opener)?.focus();
    return true;
  }

  close() {
    this.trail.length = 1;
    this.stepBack();
  }

  /** Returns the figures of the rows with this name, in every table. */
  figuresOf(name) {
    const rowNames = [name, ...this.report.units.filter(unit => unit.name === name)
        .map(unit => unit.row)];
    const pairs = (table, row) => table.columns.flatMap((column, i) =>
      ["", ABSENT].includes(row[FIGURES + i]) ? [] : [element(
          "div", {}, element("dt", {}, column.title),
          element("dd", {className: column.isChart ? "chart" : ""},
                  cellText(column, row[FIGURES + i], this.report.unit)))]);
    // The list of a unit's phases says what their table would.
    const tables = this.report.tables.filter(
        table => !table.columns.some(column => column.title === "Phase"));
    return tables.flatMap(table =>
      table.rows.filter(row => rowNames.includes(row[NAME])).slice(0, MAX_ROWS_OF_TABLE)
          .flatMap((row, i) => [i === 0 && element("h3", {}, table.title),
                                element("dl", {}, ...pairs(table, row))]));
  }

  draw() {
    const name = this.trail.at(-1);
    this.node.hidden = name === undefined;
    document.body.classList.toggle("split", !this.node.hidden);
    if (this.node.hidden)
      return fill(this.node, []);

    const {names, total} = this.report;
    const heading = element("h2", {}, names[name]);
    const copy = action("Copy name", () => {
      // The selection is the way out where a page may not use the clipboard.
      getSelection().selectAllChildren(heading);
      navigator.clipboard?.writeText(names[name]).then(
          () => copy.textContent = "Copied", () => copy.textContent = "Selected");
    });
    const list = ({title, rows, whole, ifNone}) => [
      element("h3", {}, title),
      !rows.length && note(ifNone),
      ranking(this.report,
              [...rows].sort((a, b) => b.ns - a.ns).slice(0, MAX_CAUSES), whole ?? total),
    ];
    fill(this.node, [
      element("div", {className: "actions"},
              this.trail.length > 1 && action("Back", () => this.stepBack()), copy,
              action("Close", () => this.close())),
      heading,
      ...filesOf(this.report, name).slice(0, MAX_CAUSES).map(file =>
        element("p", {className: "file"}, "File: ", nameButton(file, names[file]))),
      ...this.figuresOf(name),
      ...causesOf(this.report, this.tree, name).flatMap(list),
    ]);
    this.node.scrollTop = 0;
  }
}
