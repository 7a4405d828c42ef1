// The top of the page: what the summary says.

import {cellOf, CELLS, MORE, TOPIC, valueIn} from "./cells.js";
import {element, section, topicButton} from "./dom.js";
import {atLeast, baseName, duration} from "./format.js";
import {ranking} from "./ranking.js";
import {activityChart} from "./series.js";

function fact(text) {
  const colon = text.indexOf(":") + 1;
  return element("p", {}, element("strong", {}, text.slice(0, colon)),
                 text.slice(colon));
}

function card(report, list) {
  const nameOf = topic => report.topics[topic].name;
  const secondLine = (row, count) => {
    const {leader, leaderNs, file} = row[MORE];
    if (leader !== undefined)
      return [`${duration(leaderNs)} in `, topicButton(leader, nameOf(leader))];
    if (file !== undefined)
      return [topicButton(file, baseName(nameOf(file)))];
    const words = row.slice(CELLS).filter(cell => cell && typeof cell === "string");
    if (valueIn(count) > 1)
      words.push(`${atLeast(count.isLowerBound, valueIn(count))} times`);
    return words.length ? [words.join(", ")] : [];
  };
  const entry = row => {
    const time = cellOf(list, row, report.words.time);
    const count = cellOf(list, row, report.words.count);
    return {
      topic: row[TOPIC],
      label: row[MORE].label,
      ns: valueIn(time),
      count: valueIn(count),
      isLowerBound: (time ?? count).isLowerBound,
      more: secondLine(row, time === undefined ? undefined : count),
    };
  };
  return section(list.nameTitle, ranking(report, list.rows.map(entry), list.columns[0].whole));
}

export class Summary {
  constructor(report) {
    const chart = report.activity && activityChart(report);
    chart?.search(null);
    this.cards = element("div", {className: "cards"}, chart?.node,
                         ...report.lists.map(list => card(report, list)));
    this.node = element("div", {id: "findings"}, ...report.facts.map(fact), this.cards);
  }

  /** A search lists its matches in the tables, so it hides the cards. */
  search(query) {
    this.cards.hidden = Boolean(query);
  }
}
