// What lies behind a name. One name may be a phase, a unit, a subject and a
// file at once, so each of these looks for it.

import {sum} from "./format.js";

/** Returns "a::b" for "a<c<d>>::b<e>". */
function templateOf(instantiation) {
  let depth = 0;
  return instantiation.replace(/operator(<=>|<<=?|>>=?|->\*?|[<>]=?)|./g, token => {
    depth += token === "<";
    const isKept = depth === 0;
    depth -= token === ">" && depth > 0;
    return isKept ? token : "";
  });
}

function ofPhase(report, tree, name) {
  const phase = report.phases.find(p => p.name === name);
  const {outer, inner} = tree.neighboursOf(name);
  // A front end's phases have no units, but their names tell what they work on.
  const text = report.names[name];
  const isPhase = report.tables[0].rows.some(row => row[0] === name);
  const subjects = (kind, pattern) => isPhase && pattern.test(text)
    ? report.subjects.filter(subject => subject.kind === kind) : [];
  return [
    {title: "Slowest in this phase", rows: phase?.units ?? [], whole: phase?.self},
    {title: "Slowest headers", rows: subjects("header", /header|^Source$/)},
    {title: "Slowest templates", rows: subjects("template", /instantiat/i)},
    {title: "Phases inside it", rows: inner},
    {title: "Phases that it ran in", rows: outer},
  ];
}

function ofGroup(report, name) {
  const group = report.groups.find(candidate => candidate.name === name);
  return {title: "Phases of this group", rows: group?.phases ?? []};
}

function ofUnit(report, name) {
  const units = report.units.filter(unit => unit.name === name);
  const times = new Map();
  const add = (phase, ns) => times.set(phase, (times.get(phase) ?? 0) + ns);
  for (const unit of units)
    unit.phases.forEach(([phase, ns]) => add(phase, ns));
  const rows = () => [...times].map(([phase, ns]) => ({name: phase, ns}));
  if (units.length)
    return {title: "Its phases", rows: rows(), whole: sum(units, unit => unit.ns)};

  // A profile keeps all the phases of only the slowest units.
  for (const phase of report.phases)
    phase.units.filter(unit => unit.name === name)
        .forEach(unit => add(phase.name, unit.ns));
  return {title: "Phases in which it was among the slowest", rows: rows()};
}

function ofTemplate(report, name) {
  const text = report.names[name];
  const ofKind = kind => report.subjects.filter(subject => subject.kind === kind);
  const isNamed = subject => subject.name === name;
  const template = ofKind("template").find(isNamed);
  const own = ofKind("instantiation").some(isNamed) ? templateOf(text) : null;
  return [
    {
      title: "Its slowest instantiations",
      whole: template?.ns,
      ifNone: template && "None is listed: the time is spread over many quick ones.",
      rows: template ? ofKind("instantiation").filter(
          subject => templateOf(report.names[subject.name]) === text) : [],
    },
    {
      title: "Its template",
      rows: ofKind("template").filter(subject => report.names[subject.name] === own),
    },
  ];
}

function ofIncludes(report, name) {
  const whole = report.subjects.find(s => s.name === name && s.kind === "header")?.ns ??
      report.files.find(file => file.name === name)?.ns;
  const rows = (near, far) => report.subjects.filter(subject => subject[near] === name)
      .map(subject => ({name: subject[far], ns: subject.ns}));
  const own = report.subjects.find(s => s.name === name && s.kind === "include");
  return [
    {title: "Included by", rows: rows("header", "includer"), whole},
    {title: "It includes", rows: rows("includer", "header"), whole},
    {title: "Its header", rows: own ? [{name: own.header, ns: own.ns}] : []},
  ];
}

function ofFile(report, name) {
  // A build step is named after its output: "dir/a.cpp.o" for "a.cpp".
  const source = report.names[name].match(/(\/[^/]+\.\w+)\.o(bj)?$/)?.[1];
  const files = report.files.filter(
      file => source && `/${report.names[file.name]}`.endsWith(source));
  const inside = new Map();
  const shares = report.phases.flatMap(phase => phase.units);
  for (const item of [...shares, ...report.units, ...report.subjects])
    if (item.file === name && item.name !== name)
      inside.set(item.name, item);
  return [
    {title: "Source files of that name", rows: files},
    {
      title: "Slowest in this file",
      rows: [...inside.values()],
      whole: report.files.find(file => file.name === name)?.ns,
    },
  ];
}

/**
 * Returns lists that each have a `title`, `rows` and perhaps their `whole`. One
 * with no rows has `ifNone`, which says why.
 */
export function causesOf(report, tree, name) {
  return [...ofPhase(report, tree, name), ofGroup(report, name), ofUnit(report, name),
          ...ofTemplate(report, name), ...ofIncludes(report, name), ...ofFile(report, name)]
      .filter(list => list.rows.length || list.ifNone);
}

/** Returns the source files that a unit or a subject came from. */
export function filesOf(report, name) {
  const shares = report.phases.flatMap(phase => phase.units);
  return [...new Set([...report.units, ...shares, ...report.subjects]
      .filter(item => item.name === name && item.file !== undefined)
      .map(item => item.file))];
}
