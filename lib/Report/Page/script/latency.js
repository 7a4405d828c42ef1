// How the times of each kind of unit are distributed.

import {axis, element, section} from "./dom.js";
import {duration} from "./format.js";

function distribution(name, bars) {
  const tallest = Math.max(...bars.map(([, , count]) => count));
  const chart = element("div", {className: "bars", role: "img"});
  for (const [least, greatest, count] of bars) {
    const bar = element("div", {
      title: `${duration(least)} to ${duration(greatest)}: ${count}`,
    });
    bar.style.height = count ? `max(2px, ${100 * count / tallest}%)` : "0";
    chart.append(bar);
  }
  chart.ariaLabel = [...chart.children].map(bar => bar.title).join("; ");
  return element(
      "figure", {}, element("figcaption", {}, `${name} (tallest bar: ${tallest})`),
      chart, axis(duration(bars[0][0]), "log scale", duration(bars.at(-1)[1])));
}

export class LatencyCharts {
  constructor({kinds, topics}) {
    this.kinds = kinds.filter(kind => kind.bars.length);
    this.charts =
        this.kinds.map(({topic, bars}) => distribution(topics[topic].name, bars));
    this.node = section("Unit latency", ...this.charts);
  }

  search(query) {
    this.kinds.forEach(({topic}, i) => {
      this.charts[i].hidden = Boolean(query) && !query.topics[topic];
    });
    this.node.hidden = this.charts.every(chart => chart.hidden);
  }
}
