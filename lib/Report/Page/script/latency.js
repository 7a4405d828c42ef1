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
  constructor({kinds, names}) {
    this.kinds = kinds.filter(kind => kind.bars.length);
    this.charts = this.kinds.map(({name, bars}) => distribution(names[name], bars));
    this.node = section("Unit latency", ...this.charts);
  }

  search(matches) {
    this.kinds.forEach(({name}, i) => {
      this.charts[i].hidden = Boolean(matches) && !matches[name];
    });
    this.node.hidden = this.charts.every(chart => chart.hidden);
  }
}
