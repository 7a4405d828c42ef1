// Numbers as text.

const NS_PER_UNIT = {s: 1e9, ms: 1e6, us: 1e3, ns: 1};

/** Returns a time with its unit: `unit` if given, or else the best one. */
export function duration(ns, unit) {
  const units = Object.keys(NS_PER_UNIT);
  const symbol =
      unit ?? units.find(name => ns >= 0.9995 * NS_PER_UNIT[name]) ?? "ns";
  const value = ns / NS_PER_UNIT[symbol];
  const threeDigits = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  const decimals = symbol === "ns" ? 0 : unit ? 3 : threeDigits;
  return `${value.toFixed(decimals)} ${symbol}`;
}

/** Another tool's rounding can leave a part above its whole. */
export function percent(part, whole) {
  return `${(whole ? 100 * Math.min(part / whole, 1) : 0).toFixed(1)}%`;
}

export function share(ns, whole, unit) {
  return `${duration(ns, unit)} (${percent(ns, whole)})`;
}

export function sum(items, valueOf = value => value) {
  return items.reduce((total, item) => total + valueOf(item), 0);
}
