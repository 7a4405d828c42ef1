// A short list of names, each with a time and a bar.

import {element, nameButton} from "./dom.js";
import {duration, percent} from "./format.js";

/**
 * Each row has `name`, an index, and `ns`, a part of `whole`. It may have a
 * `label` to show for the name, and `more`, the nodes of a second line.
 */
export function ranking(report, rows, whole) {
  const item = ({name, ns, label, more = []}) => {
    const result = element(
        "li", {},
        element("span", {className: "time"}, duration(ns),
                element("small", {}, percent(ns, whole))),
        element("div", {}, nameButton(name, label ?? report.names[name]),
                more.length ? element("small", {}, ...more) : null));
    result.style.setProperty("--share", percent(ns, whole));
    return result;
  };
  return element("ol", {className: "ranking"}, ...rows.map(item));
}
