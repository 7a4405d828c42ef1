// Self time by slice of the run, as a stacked chart, and the gauges beside it.

import {axis, element, fill, nameButton, note, section} from "./dom.js";
import {duration, sum} from "./format.js";

// The style sheet has a colour for each. The other phases share one more.
const MAX_LAYERS = 6;

export class SeriesChart {
  constructor(report) {
    this.report = report;
    this.all = report.phases.filter(phase => phase.series)
        .map(({name, series}) => ({name, series, ns: sum(series)}))
        .sort((a, b) => b.ns - a.ns);
    this.length = this.all[0]?.series.length ?? 0;
    this.legend = element("ul", {className: "legend"});
    this.scale = note();
    this.chart = element("div", {
      className: "stack",
      tabIndex: 0,
      role: "img",
      ariaLabel: "Self time by slice; the arrow keys choose a slice",
      onfocus: () => this.select(this.current),
      onkeydown: event => this.press(event),
    });
    this.status = element("p", {className: "status", role: "status"});
    this.node = section(
        "Self time by slice of the run", this.legend, this.scale, this.chart,
        this.timeAxis(), this.status,
        ...report.gauges.filter(gauge => gauge.series).map(gauge => this.gaugeChart(gauge)));
  }

  timeAxis() {
    const end = this.length * this.report.interval;
    return axis("0 s", duration(end / 2), duration(end));
  }

  gaugeChart({name, series}) {
    const peak = Math.max(...series);
    const bars = series.map(value => {
      const bar = element("div", {title: String(value)});
      bar.style.height = `${100 * value / (peak || 1)}%`;
      return bar;
    });
    const caption = `${this.report.names[name]} (peak: ${peak})`;
    return element(
        "figure", {className: "gauge"}, element("figcaption", {}, caption),
        element("div", {className: "bars", role: "img", ariaLabel: caption}, ...bars));
  }

  labelOf(layer) {
    return this.report.names[layer.name] ?? "other phases";
  }

  select(slice) {
    this.chart.children[this.current]?.classList.remove("current");
    this.current = Math.max(0, Math.min(slice, this.length - 1));
    this.chart.children[this.current].classList.add("current");
    const parts = this.layers.filter(layer => layer.series[this.current])
        .map(layer => `${this.labelOf(layer)} ${duration(layer.series[this.current])}`);
    const start = this.current * this.report.interval;
    this.status.textContent = `From ${duration(start)}: ${parts.join(", ") || "no phase"}`;
  }

  press(event) {
    const step = {ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity};
    if (!(event.key in step) || event.altKey || event.metaKey)
      return;
    event.preventDefault();
    this.select(this.current + step[event.key]);
  }

  search(matches) {
    const found = this.all.filter(({name, ns}) => ns && (!matches || matches[name]));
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
        layer.name === undefined ? this.labelOf(layer)
                                 : nameButton(layer.name, this.labelOf(layer)))));
    this.scale.textContent = `Each bar is ${duration(this.report.interval ?? 0)} ` +
        `of the run. The tallest holds ${duration(tallest)} of self time.`;
    this.current = 0;
    this.status.textContent = "";
  }
}
