// The top of the page: what the summary says.

import {element, fill, nameButton, section} from "./dom.js";
import {duration} from "./format.js";
import {ranking} from "./ranking.js";

function fact(text) {
  const colon = text.indexOf(":") + 1;
  return element("p", {}, element("strong", {}, text.slice(0, colon)),
                 text.slice(colon));
}

export class Findings {
  constructor(report) {
    this.report = report;
    this.cards = element("div", {className: "cards"});
    this.node = element("div", {id: "findings"}, ...report.facts.map(fact),
                        this.cards);
  }

  secondLine({unit, file, count}) {
    if (unit)
      return [`${duration(unit.ns)} in `, nameButton(unit.name, this.report.names[unit.name])];
    if (file !== undefined)
      return [nameButton(file, this.report.names[file].split(/[/\\]/).pop())];
    if (count > 1)
      return [`${this.report.countsAreLowerBounds ? "at least " : ""}${count} times`];
    return [];
  }

  /** A search lists its matches in the tables, so it hides the cards. */
  search(matches) {
    const card = ({title, whole, rows}) => section(title, ranking(
        this.report, rows.map(row => ({...row, more: this.secondLine(row)})),
        whole));
    fill(this.cards, matches ? [] : this.report.findings.map(card));
  }
}
