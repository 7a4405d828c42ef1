// Builds the page from the JSON that PageData.cpp embeds, in which each thing
// that has a name is an index into `topics`.

import {Address} from "./address.js";
import {Details} from "./details.js";
import {element} from "./dom.js";
import {FlameGraph} from "./flame.js";
import {setClock} from "./format.js";
import {LatencyCharts} from "./latency.js";
import {Search} from "./search.js";
import {selfTimeChart} from "./series.js";
import {Summary} from "./summary.js";
import {Table} from "./table.js";
import {CallTree} from "./tree.js";

const FIRST_PHASES = 25;

function start() {
  const report = JSON.parse(document.getElementById("data").textContent);
  report.topics = report.topics.map(([kind, name, file]) => ({kind, name, file}));
  setClock(report);
  const tree = new CallTree(report);
  const details = new Details(report, tree);
  const flame = new FlameGraph(report, tree, (topic, frame) => details.follow(topic, frame));
  const views = [
    new Summary(report), selfTimeChart(report), flame,
    ...report.tables.map((table, i) =>
      new Table(report, table, i ? report.numSlowest : FIRST_PHASES)),
    new LatencyCharts(report),
  ];
  const search = new Search(report, views);
  document.querySelector("header").append(search.box, search.status);
  document.body.append(element("main", {}, ...views.map(view => view.node)),
                       details.node);

  document.addEventListener("click", event => {
    const button = event.target.closest("[data-topic]");
    // Dragging over a name selects it, and ends with a click.
    const isDrag = event.detail && !getSelection().isCollapsed &&
        button?.contains(getSelection().anchorNode);
    if (button && !isDrag)
      details.choose(Number(button.dataset.topic), button);
  });
  document.addEventListener("keydown", event => {
    if (event.key === "/" && event.target !== search.box) {
      event.preventDefault();
      search.box.focus();
    } else if (event.key === "Escape") {
      // Undo one thing: first what has the focus, and then the latest.
      const undone = (event.target === search.box && search.stepBack()) ||
          (!details.followsZoom && details.stepBack()) || flame.stepBack() ||
          details.stepBack() || search.stepBack();
      if (undone)
        event.preventDefault();
    }
  });

  const address = new Address(report, search, flame, details);
  for (const type of ["click", "keydown", "input"])
    addEventListener(type, () => address.record(type === "input"));
}

start();
