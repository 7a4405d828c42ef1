// Numbers as text.

const NS_PER_UNIT = {s: 1e9, ms: 1e6, us: 1e3, ns: 1};

let resolutionNs = 0;

/** Keeps times from showing digits that are finer than the report's clock. */
export function setResolution(ns) {
  resolutionNs = ns;
}

/** Returns a time with its unit: `unit` if given, or else the best one. */
export function duration(ns, unit) {
  if (ns < resolutionNs)
    return `<${duration(resolutionNs, unit)}`;
  const units = Object.keys(NS_PER_UNIT);
  const symbol =
      unit ?? units.find(name => ns >= 0.9995 * NS_PER_UNIT[name]) ?? "ns";
  const value = ns / NS_PER_UNIT[symbol];
  const threeDigits = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  const measured = Math.round(Math.log10(NS_PER_UNIT[symbol] / (resolutionNs || 1)));
  const decimals = Math.max(0, Math.min(unit ? 3 : threeDigits, measured));
  return `${value.toFixed(decimals)} ${symbol}`;
}

/** Returns "301 of 303 ms". */
export function partOf(ns, wholeNs) {
  const [part, whole] = [duration(ns), duration(wholeNs)];
  const [number, symbol] = part.split(" ");
  return `${whole.endsWith(` ${symbol}`) ? number : part} of ${whole}`;
}

/** Another tool's rounding can leave a part above its whole. */
export function percent(part, whole) {
  return `${(whole ? 100 * Math.min(part / whole, 1) : 0).toFixed(1)}%`;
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
