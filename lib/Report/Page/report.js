// Adds the charts, sorting and searching to the tables that HTML.cpp writes.
// Names reach the page only as text nodes and attribute values.
"use strict";

const FIRST_ROWS = 50;
const MORE_ROWS = 1000;
const FRAME_HEIGHT = 22;
// A flame graph leaves out frames narrower or deeper than this, until a zoom
// or the arrow keys reach them.
const MIN_FRAME_SHARE = 0.001;
const MAX_LEVELS = 40;
const MAX_OUTER_LEVELS = 8;
const MIN_LABEL_SHARE = 0.02;

function element(tag, properties = {}, ...children) {
  const result = Object.assign(document.createElement(tag), properties);
  result.append(...children);
  return result;
}

function section(title, ...children) {
  return element("section", {}, element("h2", {}, title), ...children);
}

function duration(ns) {
  for (const [unit, scale] of [["s", 1e9], ["ms", 1e6], ["us", 1e3]]) {
    const value = ns / scale;
    if (value >= 1)
      return `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)} ${unit}`;
  }
  return `${ns} ns`;
}

class Table {
  constructor(table) {
    this.body = table.tBodies[0];
    this.headers = [...table.tHead.rows[0].cells];
    this.rows = [...this.body.rows];
    this.query = "";
    this.limit = FIRST_ROWS;
    this.status = element("span");
    this.more = element("button", {className: "action"}, "Show more");
    this.more.onclick = () => {
      this.limit += MORE_ROWS;
      this.draw();
    };
    this.footer = element("p", {className: "note"}, this.status, this.more);
    table.parentNode.after(this.footer);
    this.headers.forEach((header, column) => header.replaceChildren(
        element("button", {onclick: () => this.sort(column)},
                header.textContent)));
    this.draw();
  }

  sort(column) {
    const header = this.headers[column];
    const isText = !this.rows.some(row => row.cells[column].dataset.value);
    const ascending = header.ariaSort ? header.ariaSort === "descending" : isText;
    for (const other of this.headers)
      other.removeAttribute("aria-sort");
    header.ariaSort = ascending ? "ascending" : "descending";

    const keyOf = cell =>
        isText ? cell.textContent.toLowerCase() : Number(cell.dataset.value ?? -1);
    this.rows = this.rows.map(row => [keyOf(row.cells[column]), row])
        .sort(([a], [b]) => ((a > b) - (a < b)) * (ascending ? 1 : -1))
        .map(([, row]) => row);
    this.draw();
  }

  search(query) {
    this.query = query;
    this.limit = FIRST_ROWS;
    this.draw();
  }

  draw() {
    const matches = cell => cell.className === "name" &&
        cell.textContent.toLowerCase().includes(this.query);
    const found = this.query
        ? this.rows.filter(row => [...row.cells].some(matches)) : this.rows;
    const shown = found.slice(0, this.limit);
    this.body.replaceChildren(...shown);
    this.status.textContent =
        `Showing ${shown.length} of ${this.rows.length} rows. `;
    this.more.hidden = shown.length === found.length;
    this.footer.hidden = shown.length === this.rows.length;
  }
}

class FlameGraph {
  constructor({names, nodes}) {
    this.top = {name: "all", self: 0, total: 0, children: []};
    for (const node of nodes) {
      node.name = names[node.phase];
      node.children = [];
      node.parent = nodes[node.parent] ?? this.top;
      if (node.total > 0)
        node.parent.children.push(node);
    }
    for (const node of [this.top, ...nodes])
      node.children.sort((a, b) => b.total - a.total);
    this.top.total = this.top.children.reduce((sum, n) => sum + n.total, 0);

    this.root = this.current = this.top;
    this.query = "";
    this.view = element("div", {className: "flame"});
    this.view.onkeydown = event => this.press(event);
    this.status = element("p", {className: "status"});
    this.section = section(
        "Flame graph", this.view, this.status,
        element("p", {className: "note"},
                "Click or Enter zooms in, Escape zooms out, and the arrow " +
                "keys move between frames."));
    this.draw();
  }

  describe(node) {
    const share = (100 * node.total / this.top.total).toFixed(1);
    return `${node.name}: ${duration(node.total)} (${share}%), ` +
        `self ${duration(node.self)}` +
        (node.count === undefined ? "" : `, count ${node.count}`) +
        (node.open ? ", still open" : "");
  }

  addFrame(node, level, left, width, className = "") {
    if (this.query && node.name.toLowerCase().includes(this.query))
      className = "match";
    const frame = element("button", {
      className,
      tabIndex: -1,
      title: this.describe(node),
      onclick: () => this.zoom(node),
      onfocus: () => this.select(node),
      onmouseenter: () => this.status.textContent = frame.title,
    }, node.name);
    frame.classList.toggle("narrow", width < MIN_LABEL_SHARE);
    // Warm hues, scattered so that neighbours differ.
    frame.style.cssText = `top:${level * FRAME_HEIGHT}px;left:${100 * left}%;` +
        `width:${100 * width}%;--hue:${(node.phase ?? 1) * 17 % 50}`;
    this.frames.set(node, frame);
    this.levels = Math.max(this.levels, level + 1);
  }

  addSubtree(node, level, left) {
    this.addFrame(node, level, left, node.total / this.root.total);
    for (const child of node.children) {
      const width = child.total / this.root.total;
      if (width < MIN_FRAME_SHARE || level + 1 === MAX_LEVELS)
        break;
      this.addSubtree(child, level + 1, left);
      left += width;
    }
  }

  draw() {
    this.frames = new Map();
    this.levels = 0;
    const outer = [];
    for (let n = this.root.parent; n && outer.length < MAX_OUTER_LEVELS; n = n.parent)
      outer.unshift(n);
    outer.forEach((node, level) => this.addFrame(node, level, 0, 1, "outer"));
    this.addSubtree(this.root, outer.length, 0);
    this.view.replaceChildren(...this.frames.values());
    this.view.style.height = `${this.levels * FRAME_HEIGHT}px`;
    this.select(this.frames.has(this.current) ? this.current : this.root);
  }

  // The graph is one stop for the Tab key: its current frame.
  select(node) {
    if (this.frames.has(this.current))
      this.frames.get(this.current).tabIndex = -1;
    this.current = node;
    this.frames.get(node).tabIndex = 0;
    this.status.textContent = this.describe(node);
  }

  zoom(node) {
    this.root = this.current = node;
    this.draw();
    this.frames.get(node).focus();
  }

  press(event) {
    const node = this.current;
    const siblings = node.parent?.children ?? [];
    const targets = {
      ArrowUp: node.parent,
      ArrowDown: node.children[0],
      ArrowLeft: siblings[siblings.indexOf(node) - 1],
      ArrowRight: siblings[siblings.indexOf(node) + 1],
      Escape: this.top,
    };
    if (!(event.key in targets) || event.altKey || event.metaKey)
      return;
    event.preventDefault();
    const target = targets[event.key];
    if (this.frames.has(target) && event.key !== "Escape")
      this.frames.get(target).focus();
    else if (target)
      this.zoom(target);
  }

  search(query) {
    this.query = query;
    this.draw();
  }
}

function distribution({name, bars}) {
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
      "figure", {},
      element("figcaption", {}, `${name} (tallest bar: ${tallest})`), chart,
      element("div", {className: "axis"},
              element("span", {}, duration(bars[0][0])),
              element("span", {}, "log scale"),
              element("span", {}, duration(bars.at(-1)[1]))));
}

function start() {
  const data = JSON.parse(document.getElementById("data").textContent);
  const main = document.querySelector("main");
  const views = [...main.querySelectorAll("table")].map(t => new Table(t));

  if (data.nodes.some(node => node.total > 0)) {
    const flame = new FlameGraph(data);
    main.prepend(flame.section);
    views.push(flame);
  }
  const kinds = data.kinds.filter(kind => kind.bars.length);
  if (kinds.length)
    main.append(section("Unit latency", ...kinds.map(distribution)));

  const box = element("input", {
    type: "search",
    placeholder: "Search names (/)",
    ariaLabel: "Search names",
    oninput: () => views.forEach(view => view.search(box.value.toLowerCase())),
  });
  document.querySelector("header").append(box);
  document.onkeydown = event => {
    if (event.key === "/" && event.target !== box) {
      event.preventDefault();
      box.focus();
    }
  };
  document.body.className = "ready";
}

start();
