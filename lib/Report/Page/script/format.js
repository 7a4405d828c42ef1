// Numbers as text.

let units = [];
let resolutionNs = 0;

/** Takes the report's units of time, and the finest time that it can tell. */
export function setClock({durationUnits, resolution = 0}) {
  units = durationUnits;
  resolutionNs = resolution;
}

/** Rounds as the text reports do: an exact half goes to the even digit. */
function rounded(value, decimals) {
  const isHalf = value * 2 ** (decimals + 1) % 2 === 1;
  const scale = 10 ** decimals;
  return (isHalf ? 2 * Math.round(value * scale / 2) / scale : value).toFixed(decimals);
}

/** Returns a time in the report's `unit` if given, or else as formatDuration() in C++ does. */
export function duration(ns, unit, isLowerBound = false) {
  // A time that may be greater is not said to be less than the clock's step.
  const step = isLowerBound && ns < resolutionNs ? 0 : resolutionNs;
  if (ns < step)
    return `<${duration(step, unit)}`;
  if (unit)
    return `${rounded(ns / unit.ns, unit.decimals)} ${unit.symbol}`;
  let [value, finest, i] = [ns, step / 3, 0];
  while (value >= 999.5 && i + 1 < units.length) {
    ++i;
    value /= units[i].factor;
    finest /= units[i].factor;
  }
  let decimals = !i ? 0 : value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  while (decimals && finest > 1 / 10 ** decimals)
    --decimals;
  return `${rounded(value, decimals)} ${units[i].symbol}`;
}

/** Returns "301 of 303 ms". */
export function partOf(ns, wholeNs) {
  const [part, whole] = [duration(ns), duration(wholeNs)];
  const [number, symbol] = part.split(" ");
  return `${whole.endsWith(` ${symbol}`) ? number : part} of ${whole}`;
}

/** Another tool's rounding can leave a part above its whole. */
export function percent(part, whole) {
  return `${rounded(whole ? Math.min(100 * part / whole, 100) : 0, 1)}%`;
}

export function atLeast(isLowerBound, text) {
  return isLowerBound ? `\u2265${text}` : `${text}`;
}

export function baseName(path) {
  return path.split(/[/\\]/).pop();
}

export function sum(items, valueOf = value => value) {
  return items.reduce((total, item) => total + valueOf(item), 0);
}
