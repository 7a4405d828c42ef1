// The panel that tells all about the chosen topic.

import {returnTo} from "./address.js";
import {causesOf, filesOf} from "./causes.js";
import {CELLS, cellText, TOPIC} from "./cells.js";
import {action, element, fill, keepInPlace, note, topicButton} from "./dom.js";
import {duration} from "./format.js";
import {ranking} from "./ranking.js";

const FIRST_CAUSES = 10;
const MAX_ROWS_OF_TABLE = 3;

export class Details {
  constructor(report, tree) {
    this.report = report;
    this.tree = tree;
    /** The topics that led to the one shown, and that one. */
    this.trail = [];
    this.node = element("aside", {hidden: true, tabIndex: -1, ariaLabel: "Details"});
  }

  get topic() {
    return this.trail.at(-1);
  }

  /** Shows the topic that was chosen with `button`, and moves the focus here. */
  choose(topic, button) {
    if (!this.node.contains(button)) {
      this.trail = [];
      this.opener = button;
    }
    this.followsZoom = false;
    this.trail.push(topic);
    this.draw();
    // On a narrow screen, the panel may have covered it.
    this.opener?.scrollIntoView({block: "nearest"});
    this.node.focus();
  }

  /** Shows the topic that the flame graph zoomed to, or closes if there is none. */
  follow(topic, frame) {
    this.trail = topic === undefined ? [] : [topic];
    this.opener = frame;
    this.followsZoom = true;
    this.draw();
  }

  /** Does the same for the topic in an address. */
  restore(topic) {
    this.show(topic === undefined ? [] : returnTo(this.trail, topic));
  }

  /** Goes to the topic before, or closes. Returns whether it was open. */
  stepBack() {
    if (!this.trail.length)
      return false;
    this.node.focus();
    this.show(this.trail.slice(0, -1));
    return true;
  }

  /** If the focus is in the panel, it stays there or goes back to the opener. */
  show(trail) {
    const hadFocus = this.node.contains(document.activeElement);
    this.trail = trail;
    this.draw();
    const opener = this.opener?.isConnected
      ? this.opener : document.querySelector(".flame [tabindex='0']");
    if (hadFocus)
      (trail.length ? this.node : opener)?.focus();
  }

  /** Returns the figures of this topic's rows, in every table. */
  figures() {
    const {tables, total, unit} = this.report;
    const pair = (column, cell) => {
      const whole = column.whole === total ? total : undefined;
      const text = cellText({...column, whole}, cell, unit);
      return text && text !== cellText(column, {}) && element(
          "div", {}, element("dt", {}, column.title),
          element("dd", {className: column.isChart ? "chart" : ""}, text));
    };
    const ofTable = table => {
      const rows = table.rows.filter(row => row[TOPIC] === this.topic);
      return !rows.length ? [] : [
        element("h3", {}, table.title),
        ...rows.slice(0, MAX_ROWS_OF_TABLE).map(row => element(
            "dl", {}, ...table.columns.map((column, i) => pair(column, row[CELLS + i])))),
        rows.length > MAX_ROWS_OF_TABLE &&
            note(`The table has ${rows.length - MAX_ROWS_OF_TABLE} more.`),
      ];
    };
    // The list of a unit's phases says what their table would.
    const {phase} = this.report.words;
    return tables.filter(({columns}) => !columns.some(({title}) => title === phase))
        .flatMap(ofTable);
  }

  list({title, rows, caveat, ifNone}) {
    const sorted = rows.toSorted((a, b) => b.ns - a.ns);
    const draw = shown => ranking(this.report, shown, this.report.total);
    const first = draw(sorted.slice(0, FIRST_CAUSES));
    const more = action(`Show all ${rows.length}`, () => {
      const all = draw(sorted);
      first.replaceWith(all);
      all.children[FIRST_CAUSES].querySelector("button").focus();
      more.remove();
    });
    const why = rows.length ? caveat : ifNone;
    return [element("h3", {}, title), first, rows.length > FIRST_CAUSES && more,
            why && note(why)];
  }

  copyButton(heading) {
    const button = action("Copy name", () => {
      // The selection is the way out where a page may not use the clipboard.
      getSelection().selectAllChildren(heading);
      button.textContent = "Selected";
      navigator.clipboard?.writeText(heading.textContent).then(
          () => button.textContent = "Copied", () => {});
    });
    return button;
  }

  draw() {
    // The page gets narrower, so its lines break elsewhere.
    keepInPlace(this.opener, () => {
      this.node.hidden = this.topic === undefined;
      document.body.classList.toggle("split", !this.node.hidden);
    });
    if (this.node.hidden)
      return fill(this.node, []);

    const {topics, total} = this.report;
    const {name} = topics[this.topic];
    const heading = element("h2", {}, name);
    const lists = causesOf(this.report, this.tree, this.topic);
    const close = () => {
      this.node.focus();
      this.show([]);
    };
    fill(this.node, [
      element("div", {className: "actions"},
              this.trail.length > 1 && action("Back", () => this.stepBack()),
              this.copyButton(heading), action("Close", close)),
      heading,
      name === this.report.words.others &&
          note("This sums the names that were too quick to list."),
      ...filesOf(this.report, this.topic).map(file => element(
          "p", {className: "file"}, "File: ", topicButton(file, topics[file].name))),
      ...this.figures(),
      ...lists.flatMap(list => this.list(list)),
      lists.some(list => list.rows.length) &&
          element("p", {className: "base"}, `Percentages are of the total, ${duration(total)}.`),
    ]);
    this.node.scrollTop = 0;
  }
}
