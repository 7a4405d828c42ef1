// Builds the page from the JSON that PageData.cpp embeds, in which every name
// is an index into `names`.
//
// A view has a `node`, and a method search(matches) that draws it. `matches`
// says for each name whether the search found it, or is null if there is none.

import {Details} from "./details.js";
import {element} from "./dom.js";
import {Findings} from "./findings.js";
import {FlameGraph} from "./flame.js";
import {LatencyCharts} from "./latency.js";
import {SeriesChart} from "./series.js";
import {groupTables, Table} from "./table.js";
import {CallTree} from "./tree.js";

const FIRST_PHASES = 25;

function makeSearch(names, views) {
  const lowerCase = names.map(name => name.toLowerCase());
  const status = element("p", {id: "matches", role: "status"});
  const box = element("input", {
    type: "search",
    placeholder: "Search names (/)",
    ariaLabel: "Search names",
  });
  const update = () => {
    const query = box.value.trim().toLowerCase();
    const matches = query ? lowerCase.map(name => name.includes(query)) : null;
    const found = views.map(view => view.search(matches)).filter(Boolean);
    status.textContent = !query ? ""
      : found.length ? `Matches. ${found.join("; ")}` : "No name matches.";
  };
  box.oninput = update;
  update();
  const clear = () => {
    if (!box.value)
      return false;
    box.value = "";
    update();
    return true;
  };
  return {box, status, clear};
}

function start() {
  const report = JSON.parse(document.getElementById("data").textContent);
  report.tables = groupTables(report.tables);
  const tree = new CallTree(report);
  const details = new Details(report, tree);
  const flame = new FlameGraph(report, tree, name => details.follow(name));
  const views = [
    new Findings(report), new SeriesChart(report), flame,
    ...report.tables.map((table, i) =>
      new Table(report, table, i ? report.numSlowest : FIRST_PHASES)),
    new LatencyCharts(report),
  ];
  const search = makeSearch(report.names, views);
  document.querySelector("header").append(search.box, search.status);
  document.body.append(element("main", {}, ...views.map(view => view.node)),
                       details.node);

  document.addEventListener("click", event => {
    const button = event.target.closest("[data-name]");
    if (button)
      details.choose(Number(button.dataset.name), button);
  });
  document.addEventListener("keydown", event => {
    if (event.key === "/" && event.target !== search.box) {
      event.preventDefault();
      search.box.focus();
    } else if (event.key === "Escape") {
      // Undo one thing: first what has the focus, and then the latest.
      const undone = (event.target === search.box && search.clear()) ||
          (details.opener && details.stepBack()) || flame.stepBack() ||
          details.stepBack() || search.clear();
      if (undone)
        event.preventDefault();
    }
  });
}

start();
