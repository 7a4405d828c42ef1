// Time by slice of the run, as stacked charts, and the gauges.

import {axis, element, fill, note, section, topicButton} from "./dom.js";
import {duration, percent, sum} from "./format.js";

// The style sheet has a colour for each. The other layers share one more.
const MAX_LAYERS = 6;

class StackedChart {
  /** Each layer has a `topic` and a `series`. `measure` says what they hold. */
  constructor(report, title, measure, {interval = 0, layers}) {
    Object.assign(this, {report, measure, interval});
    this.all = layers.map(layer => ({...layer, ns: sum(layer.series)}))
        .sort((a, b) => b.ns - a.ns);
    this.length = this.all[0]?.series.length ?? 0;
    this.legend = element("ul", {className: "legend"});
    this.scale = note();
    this.chart = element("div", {
      className: "stack",
      tabIndex: 0,
      role: "img",
      ariaLabel: `${title}; the arrow keys choose a slice`,
      onfocus: () => this.select(this.current),
      onkeydown: event => this.press(event),
    });
    this.status = element("p", {className: "status", role: "status"});
    const end = this.length * interval;
    this.node = section(
        title, this.legend, this.scale,
        element("div", {className: "plot"}, this.chart, this.warmUpMark(end)),
        axis("0 s", duration(end / 2), duration(end)), this.status);
  }

  warmUpMark(end) {
    const {warmUpEnd} = this.report;
    if (warmUpEnd === undefined)
      return null;
    const isLate = warmUpEnd > end / 2;
    const mark = element("span", {className: `mark ${isLate ? "late" : "early"}`},
                         `warm-up ends: ${duration(warmUpEnd)}`);
    mark.style[isLate ? "right" : "left"] = percent(isLate ? end - warmUpEnd : warmUpEnd, end);
    return mark;
  }

  labelOf(layer) {
    return this.report.topics[layer.topic]?.name ?? "the rest";
  }

  select(slice) {
    this.chart.children[this.current]?.classList.remove("current");
    this.current = Math.max(0, Math.min(slice, this.length - 1));
    this.chart.children[this.current].classList.add("current");
    const parts = this.layers.filter(layer => layer.series[this.current])
        .map(layer => `${this.labelOf(layer)} ${duration(layer.series[this.current])}`);
    const start = this.current ? duration(this.current * this.interval) : "0 s";
    this.status.textContent = `From ${start}: ${parts.join(", ") || "nothing"}`;
  }

  press(event) {
    const step = {ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity};
    if (!(event.key in step) || event.altKey || event.metaKey)
      return;
    event.preventDefault();
    this.select(this.current + step[event.key]);
  }

  search(query) {
    const found = this.all.filter(({topic, ns}) => ns && (!query || query.topics[topic]));
    this.node.hidden = !found.length;
    const slices = Array.from({length: this.length}, (_, i) => i);
    const totalsOf = layers => slices.map(i => sum(layers, layer => layer.series[i]));
    this.layers = found.slice(0, MAX_LAYERS);
    if (found.length > MAX_LAYERS)
      this.layers.push({series: totalsOf(found.slice(MAX_LAYERS))});
    const tallest = Math.max(0, ...totalsOf(this.layers));

    const piece = (ns, layer) => {
      const result = element("div", {className: `layer-${layer}`});
      result.style.height = `${100 * ns / tallest}%`;
      return result;
    };
    fill(this.chart, slices.map(i => element(
        "div", {onmouseenter: () => this.select(i)},
        ...this.layers.map(({series}, layer) => series[i] && piece(series[i], layer)))));
    fill(this.legend, this.layers.map((layer, i) => element(
        "li", {}, element("span", {className: `swatch layer-${i}`}),
        layer.topic === undefined ? this.labelOf(layer)
                                  : topicButton(layer.topic, this.labelOf(layer)))));
    this.scale.textContent = `Each bar is ${duration(this.interval)} of the run. ` +
        `The tallest holds ${duration(tallest)} of ${this.measure}.`;
    this.current = 0;
    this.status.textContent = "";
  }
}

function gaugeChart(report, {topic, series}) {
  const peak = Math.max(...series);
  const bars = series.map(value => {
    const bar = element("div", {title: String(value)});
    bar.style.height = `${100 * value / (peak || 1)}%`;
    return bar;
  });
  const caption = `${report.topics[topic].name} (peak: ${peak})`;
  return element(
      "figure", {className: "gauge"}, element("figcaption", {}, caption),
      element("div", {className: "bars", role: "img", ariaLabel: caption}, ...bars));
}

export function selfTimeChart(report) {
  const chart =
      new StackedChart(report, "Self time by slice of the run", "self time", report.series);
  chart.node.append(...report.gauges.filter(gauge => gauge.series)
      .map(gauge => gaugeChart(report, gauge)));
  return chart;
}

export function activityChart(report) {
  return new StackedChart(report, "Compile time, by when each compile began", "compiling",
                          report.activity);
}
