// How source files reach a header. The page works chains out when it needs
// them, since all those of a build would be far larger than its includes.

import {element, topicButton} from "./dom.js";
import {baseName, sum} from "./format.js";

/**
 * Returns, for each file that nothing includes, the shortest list of includes
 * that leads from it to `header`. Profile/Includes.h has the same rule.
 */
function chainsTo({includes}, header) {
  const includers = new Map();
  for (const step of includes)
    includers.get(step.to)?.push(step) ?? includers.set(step.to, [step]);
  // A map's iterator also visits what is added, so this goes breadth first.
  const chains = new Map([[header, []]]);
  for (const [file, chain] of chains)
    for (const step of includers.get(file) ?? [])
      if (!chains.has(step.from))
        chains.set(step.from, [step, ...chain]);
  return [...chains.values()].filter(([first]) => first && !includers.has(first.from));
}

function listOfChains(report, header, headers) {
  const nameOf = topic => report.topics[topic].name;
  const chains = chainsTo(report, header);
  const row = chain => ({
    topic: chain[0].from,
    ns: chain[0].ns,
    isLowerBound: chain[0].isLowerBound,
    label: (headers.has(chain[0].from) ? "\u2026 \u2192 " : "") + nameOf(chain[0].from),
    more: [element("span", {className: "chain"}, ...chain.flatMap(({to}) => [
      " \u2192 ", Object.assign(topicButton(to, baseName(nameOf(to))), {title: nameOf(to)}),
    ]))],
  });
  return {
    title: "Chains from each source file",
    rows: chains.map(row),
    caveat: "Each time is that of the first include, with all that it brings in." +
        (chains.some(([first]) => headers.has(first.from))
          ? " A chain that begins with \u2026 was cut: its first includes were too quick to keep."
          : ""),
  };
}

/** Returns the lists of a header, a source file or an include. */
export function listsOfIncludes(report, topic) {
  const headers = new Map(report.subjects.filter(({kind}) => kind === report.words.header)
      .map(subject => [subject.topic, subject]));
  const steps = (near, far) => report.includes.filter(step => step[near] === topic)
      .map(step => ({...step, topic: step[far]}));
  const includers = steps("to", "from");
  const own = headers.get(topic);
  const numListed = sum(includers, step => step.count ?? 0);
  const nameOf = file => report.topics[file].name;
  const named = report.includes.find(
      ({from, to}) => nameOf(topic) === nameOf(from) + report.words.arrow + nameOf(to));
  return [
    listOfChains(report, topic, headers),
    {
      title: "Included by",
      rows: includers,
      ifNone: own && (report.includes.length
        ? "None is listed: a profile keeps only its slowest includes, and none " +
          "for a header that the command line brings in."
        : "None is listed: this report does not say which file included a header."),
      caveat: numListed < own?.count && `These are ${numListed} of its ${own.count} ` +
          "includes: a profile keeps only the slowest.",
    },
    {title: "It includes", rows: steps("from", "to")},
    {title: "Its header", rows: named ? [{...named, topic: named.to}] : []},
  ];
}
