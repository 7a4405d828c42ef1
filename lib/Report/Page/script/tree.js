// The call tree, with the times that a search leaves in it.

export class CallTree {
  constructor({tree}) {
    this.top = {self: 0, children: []};
    // Parents come before their children.
    this.nodes = [];
    for (const [parent, topic, self, count, open] of tree) {
      const node = {
        index: this.nodes.length,
        parent: this.nodes[parent - 1] ?? this.top,
        topic, self, count, open, children: [],
      };
      node.parent.children.push(node);
      this.nodes.push(node);
    }
    this.weigh(null);
    /** The time in all nodes. It is above the total if rows overlap. */
    this.sum = this.top.weight;
  }

  /** Sets each node's `weight` to the self time of the matches in and below it. */
  weigh(matches) {
    this.top.weight = 0;
    for (const node of this.nodes)
      node.weight = !matches || matches[node.topic] ? node.self : 0;
    for (let i = this.nodes.length; i--;)
      this.nodes[i].parent.weight += this.nodes[i].weight;
    if (!matches)
      for (const node of this.nodes)
        node.inclusive = node.weight;
    this.sorted = new Map();
  }

  /** Returns the children that have any weight, heaviest first. */
  childrenOf(node) {
    if (!this.sorted.has(node))
      this.sorted.set(node, node.children.filter(child => child.weight)
          .sort((a, b) => b.weight - a.weight));
    return this.sorted.get(node);
  }

  /** Returns the phases that a phase ran in, and that ran in it, with times. */
  neighboursOf(topic) {
    const outer = new Map(), inner = new Map();
    const add = (map, key, ns) => map.set(key, (map.get(key) ?? 0) + ns);
    for (const node of this.nodes) {
      if (node.topic === node.parent.topic || node.parent === this.top)
        continue;
      if (node.topic === topic)
        add(outer, node.parent.topic, node.inclusive);
      else if (node.parent.topic === topic)
        add(inner, node.topic, node.inclusive);
    }
    const rows = map => [...map].map(([key, ns]) => ({topic: key, ns}));
    return {outer: rows(outer), inner: rows(inner)};
  }
}
