// What lies behind a topic.

import {sum} from "./format.js";
import {listsOfIncludes} from "./includes.js";

// By the basis of a ranking; see Report/TimeUnder.h.
const RANKING_TITLES = {
  whole: "Slowest in this phase",
  self: "Slowest in this phase, by self time",
  under: "Slowest in this phase, with the phases inside it",
  atLeast: "Slowest in this phase, with the phases inside it",
};

function subjectsOf(report, kind) {
  return report.subjects.filter(subject => subject.kind === report.words[kind]);
}

function ofPhase(report, topic, tree) {
  const {basis = "whole", units = []} = report.rankings.find(r => r.topic === topic) ?? {};
  const {outer, inner} = tree.neighboursOf(topic);
  // A front end's phases have no units, but their names tell what they work on.
  const subjects = (kind, pattern) =>
    pattern.test(report.topics[topic].name) ? subjectsOf(report, kind) : [];
  return [
    {
      title: RANKING_TITLES[basis],
      rows: units.map(unit => ({...unit, isLowerBound: basis === "atLeast"})),
      caveat: basis === "atLeast" &&
          "The profile does not always tell whether a phase ran inside this one.",
    },
    {title: "Slowest headers", rows: subjects("header", /header|^Source$/)},
    {title: "Slowest templates", rows: subjects("template", /instantiat/i)},
    {title: "Phases inside it", rows: inner},
    {title: "Phases that it ran in", rows: outer},
  ];
}

function ofGroup(report, topic) {
  const group = report.groups.find(candidate => candidate.topic === topic);
  return [{
    title: "Phases of this group, by self time",
    rows: group?.phases ?? [],
    caveat: group?.hasInclusive && "A phase that has no self time shows its inclusive time.",
  }];
}

function ofUnit(report, topic) {
  const units = report.units.filter(unit => unit.topic === topic);
  const times = new Map();
  const add = (phase, ns) => times.set(phase, (times.get(phase) ?? 0) + ns);
  const rows = () => [...times].map(([phase, ns]) => ({topic: phase, ns}));
  for (const unit of units)
    unit.phases.forEach(([phase, ns]) => add(phase, ns));
  if (units.length)
    return {title: "Its phases, by self time", rows: rows()};

  for (const ranking of report.rankings)
    ranking.units.filter(unit => unit.topic === topic)
        .forEach(unit => add(ranking.topic, unit.ns));
  const why = "a profile keeps all the phases of only its slowest units.";
  return {
    title: "Phases in which it was among the slowest",
    rows: rows(),
    caveat: `It may have run others: ${why}`,
    ifNone: subjectsOf(report, "function").some(subject => subject.topic === topic) &&
        `None is listed: ${why}`,
  };
}

function ofTemplate(report, topic) {
  const isThis = subject => subject.topic === topic;
  const template = subjectsOf(report, "template").find(isThis);
  const all = subjectsOf(report, "instantiation");
  const instances = all.filter(subject => subject.template === topic);
  const own = all.find(isThis)?.template;
  const numListed = sum(instances, subject => subject.count ?? 0);
  return [
    {
      title: "Its slowest instantiations",
      rows: instances,
      ifNone: template && "None is listed: the time is spread over many quick ones.",
      caveat: numListed < template?.count &&
          `These are ${numListed} of its ${template.count}: the rest were too quick to list.`,
    },
    {
      title: "Its template",
      rows: subjectsOf(report, "template").filter(subject => subject.topic === own),
    },
  ];
}

function ofFile(report, topic) {
  const step = report.subjects.find(subject => subject.topic === topic && subject.sources);
  const files = report.files.filter(file => step?.sources.includes(file.topic));
  // A subject has all of a function's time, so it replaces the unit.
  const inside = new Map([...report.units.toReversed(), ...report.subjects]
      .filter(item => item.file === topic && item.topic !== topic)
      .map(item => [item.topic, item]));
  const isSource = report.files.some(file => file.topic === topic);
  return [
    {title: "Source files of that name", rows: files},
    {
      title: "Slowest in this file",
      rows: [...inside.values()],
      ifNone: isSource && report.units.length > 0 &&
          "None is listed: its functions are quicker than those of other files, " +
          "or are in other files too.",
    },
  ];
}

function ofWork(report, topic) {
  return [ofUnit(report, topic), ...ofTemplate(report, topic),
          ...listsOfIncludes(report, topic), ...ofFile(report, topic)];
}

/**
 * Returns lists that each have a `title` and `rows`. One that lacks some rows
 * has a `caveat`, and one that has none has `ifNone`; each says why.
 */
export function causesOf(report, tree, topic) {
  const lists = {phase: ofPhase, group: ofGroup, work: ofWork}[report.topics[topic].kind];
  return lists?.(report, topic, tree).filter(list => list.rows.length || list.ifNone) ?? [];
}

/** Returns the source files that a unit or a subject came from. */
export function filesOf(report, topic) {
  const shares = report.rankings.flatMap(ranking => ranking.units);
  return [...new Set([...report.units, ...shares, ...report.subjects]
      .filter(item => item.topic === topic && item.file !== undefined)
      .map(item => item.file))];
}
