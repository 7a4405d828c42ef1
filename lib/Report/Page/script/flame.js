// The call tree as a flame graph, with its root at the top.

import {returnTo} from "./address.js";
import {cellOf, TOPIC, valueIn} from "./cells.js";
import {element, fill, note, section} from "./dom.js";
import {atLeast, duration, partOf, percent} from "./format.js";

const FRAME_HEIGHT = 22;
// Frames narrower or deeper than this are left out, until a zoom or the arrow
// keys reach them.
const MIN_FRAME_SHARE = 0.002;
const MAX_LEVELS = 40;
const MAX_OUTER_LEVELS = 8;

export class FlameGraph {
  /** `onZoom` is given the new root's topic, if it has one, and a frame. */
  constructor(report, tree, onZoom) {
    this.report = report;
    this.tree = tree;
    this.onZoom = onZoom;
    this.phases = new Map(report.tables[0]?.rows.map(row => [row[TOPIC], row]));
    this.view = element("div", {className: "flame", onkeydown: e => this.press(e)});
    this.status = element("p", {className: "status"});
    const gap = tree.sum - report.total;
    this.node = section(
        "Flame graph", this.view, this.status,
        note("Click or Enter zooms in, Escape steps back, and the arrow keys " +
             "move between frames."),
        Math.abs(gap) > report.slack && note(gap > 0
          ? `The phases overlap: they add up to ${duration(tree.sum)}.`
          : `The graph draws self times, and ${duration(-gap)} of the total is in none of them.`));
  }

  isWhole(node) {
    return node === this.tree.top && !this.matches;
  }

  labelOf(node) {
    if (node !== this.tree.top)
      return this.report.topics[node.topic].name;
    return this.matches ? `matches: ${duration(node.weight)}`
                        : `all: ${duration(this.report.total)}`;
  }

  describe(node) {
    if (node === this.tree.top)
      return this.labelOf(node);
    // The table and the panel sum all the places where the phase ran.
    const overall = title =>
      valueIn(cellOf(this.report.tables[0], this.phases.get(node.topic), title));
    const [allNs, allCount] = [this.report.words.inclusive, this.report.words.count].map(overall);
    const time = !this.matches && allNs > node.weight
      ? `here ${partOf(node.weight, allNs)}` : duration(node.weight);
    const count = atLeast(this.report.countsAreLowerBounds, node.count) +
        (allCount > node.count ? ` of ${allCount}` : "");
    return `${this.labelOf(node)}: ${time} (${percent(node.weight, this.report.total)})` +
        (this.matches ? " in matches" : `, self ${duration(node.self)}`) +
        (node.count === undefined ? "" : `, count ${count}`) +
        (node.open ? ", still open" : "");
  }

  addFrame(node, level, left, width, isOuter) {
    const frame = element("button", {
      tabIndex: -1,
      title: this.describe(node),
      onclick: () => this.zoomIn(node),
      onfocus: () => this.select(node),
      onmouseenter: () => this.status.textContent = frame.title,
    }, element("span", {}, this.labelOf(node)));
    frame.classList.toggle("outer", isOuter || node === this.tree.top);
    frame.classList.toggle("match", Boolean(this.matches?.[node.topic]));
    // Warm hues, scattered so that neighbours differ.
    frame.style.cssText = `top:${level * FRAME_HEIGHT}px;left:${100 * left}%;` +
        `width:${100 * width}%;--hue:${(node.topic ?? 0) * 17 % 50}`;
    this.frames.set(node, frame);
    this.levels = Math.max(this.levels, level + 1);
  }

  addSubtree(node, level, left, width, scale) {
    this.addFrame(node, level, left, width, false);
    for (const child of this.tree.childrenOf(node)) {
      const part = child.weight / scale;
      if (part < MIN_FRAME_SHARE || level + 1 === MAX_LEVELS)
        break;
      this.addSubtree(child, level + 1, left, part, scale);
      left += part;
    }
  }

  draw(current) {
    const {root} = this;
    this.frames = new Map();
    this.levels = 0;
    const outer = [];
    for (let n = root.parent; n && outer.length < MAX_OUTER_LEVELS; n = n.parent)
      outer.unshift(n);
    outer.forEach((node, level) => this.addFrame(node, level, 0, 1, true));
    const scale = Math.max(root.weight, this.isWhole(root) ? this.report.total : 0);
    this.addSubtree(root, outer.length, 0, 1, scale);
    fill(this.view, [...this.frames.values()]);
    this.view.style.height = `${this.levels * FRAME_HEIGHT}px`;
    this.select(this.frames.has(current) ? current : root);
  }

  // The graph is one stop for the Tab key: its current frame.
  select(node) {
    if (this.frames.has(this.current))
      this.frames.get(this.current).tabIndex = -1;
    this.current = node;
    this.frames.get(node).tabIndex = 0;
    this.status.textContent = this.describe(node);
  }

  showZoom(current) {
    this.draw(current);
    const frame = this.frames.get(this.current);
    this.onZoom(this.root.topic, frame);
    frame.focus();
  }

  get root() {
    return this.zooms.at(-1);
  }

  /** Zooms to `node`, as an address asks, and leaves the focus alone. */
  restore(node) {
    this.zooms = returnTo(this.zooms, node?.weight ? node : this.tree.top);
    this.draw(this.root);
  }

  zoomIn(node) {
    this.zooms = returnTo(this.zooms, node);
    this.showZoom(node);
  }

  /** Undoes the last zoom, and returns whether there was one. */
  stepBack() {
    if (this.zooms.length === 1)
      return false;
    this.showZoom(this.zooms.pop());
    return true;
  }

  press(event) {
    const node = this.current;
    const siblings = node.parent ? this.tree.childrenOf(node.parent) : [];
    const targets = {
      ArrowUp: node.parent,
      ArrowDown: this.tree.childrenOf(node)[0],
      ArrowLeft: siblings[siblings.indexOf(node) - 1],
      ArrowRight: siblings[siblings.indexOf(node) + 1],
    };
    if (!(event.key in targets) || event.altKey || event.metaKey)
      return;
    event.preventDefault();
    const target = targets[event.key];
    if (this.frames.has(target))
      this.frames.get(target).focus();
    else if (target)
      this.zoomIn(target);
  }

  search(query) {
    this.matches = query?.topics;
    this.tree.weigh(this.matches);
    this.zooms = [this.tree.top];
    this.node.hidden = !this.tree.top.weight;
    this.draw(this.tree.top);
  }
}
