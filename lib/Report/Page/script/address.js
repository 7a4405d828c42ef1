// Keeps the panel, the search and the zoom in the page's address, so that it
// can be shared, and so that Back undoes a step.

/** Returns `trail` up to `step`, which is added if it is new. */
export function returnTo(trail, step) {
  const earlier = trail.indexOf(step);
  return [...earlier < 0 ? trail : trail.slice(0, earlier), step];
}

export class Address {
  constructor({topics}, search, flame, details) {
    Object.assign(this, {topics, search, flame, details});
    addEventListener("hashchange", () => this.restore());
    this.restore();
  }

  /** Returns what stands for a topic in an address, with no number in it. */
  describe(topic) {
    const {name, kind, file} = this.topics[topic] ?? {};
    return {panel: name, kind, file: this.topics[file]?.name};
  }

  current() {
    const parts = {
      ...this.describe(this.details.topic),
      search: this.search.text || undefined,
      zoom: this.flame.root.index,
    };
    return `#${new URLSearchParams(
        Object.entries(parts).filter(([, value]) => value !== undefined))}`;
  }

  /** Makes the page show what the address says. */
  restore() {
    const parts = new URLSearchParams(location.hash.slice(1));
    const text = parts.get("search") ?? "";
    if (text !== this.search.text)
      this.search.set(text);
    this.flame.restore(this.flame.tree.nodes[parts.get("zoom")]);
    const topic = this.topics.findIndex(({name}, i) => name === parts.get("panel") &&
        Object.entries(this.describe(i)).every(([key, value]) =>
          value === (parts.get(key) ?? undefined)));
    this.details.restore(topic < 0 ? undefined : topic);
    this.shown = this.current();
    this.wasTyping = false;
  }

  /** Adds a step, if the page has changed. The letters of a search are one step. */
  record(isTyping) {
    const address = this.current();
    if (address === this.shown)
      return;
    try {
      history[isTyping && this.wasTyping ? "replaceState" : "pushState"](null, "", address);
    } catch {
      // A browser refuses in a sandboxed frame, or after many quick steps.
    }
    this.shown = address;
    this.wasTyping = isTyping;
  }
}
