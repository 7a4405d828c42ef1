// A short list of topics, each with a figure and a bar.

import {element, topicButton} from "./dom.js";
import {atLeast, duration, percent} from "./format.js";

/**
 * Each row has a `topic`, and `ns`, a part of `whole`, or else a `count`. It may
 * be marked `isLowerBound`. It may have a `label` to show for the name, and
 * `more`, the nodes of a second line.
 */
export function ranking(report, rows, whole) {
  const sizeOf = row => row.ns ?? row.count;
  const greatest = rows.reduce((most, row) => Math.max(most, sizeOf(row)), 0);
  const item = row => {
    const {topic, ns, label, more = []} = row;
    const isTime = ns !== undefined;
    const result = element(
        "li", {},
        element("span", {className: "time"},
                atLeast(row.isLowerBound,
                        isTime ? duration(ns, null, row.isLowerBound) : row.count),
                element("small", {}, isTime ? percent(ns, whole) : "times")),
        element("div", {}, topicButton(topic, label ?? report.topics[topic].name),
                more.length ? element("small", {}, ...more) : null));
    result.style.setProperty("--share", percent(sizeOf(row), greatest));
    return result;
  };
  return element("ol", {className: "ranking"}, ...rows.map(item));
}
