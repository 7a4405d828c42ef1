// Makes elements. Names reach the page only as text nodes and attribute values.

const MAX_SHOWN = 1000;

/** Returns a new element. Null, false and empty children are left out. */
export function element(tag, properties = {}, ...children) {
  const result = Object.assign(document.createElement(tag), properties);
  fill(result, children);
  return result;
}

/** Replaces the children of `parent`, as element() would set them. */
export function fill(parent, children) {
  parent.replaceChildren(...children.filter(Boolean));
}

export function section(title, ...children) {
  return element("section", {}, element("h2", {}, title), ...children);
}

export function note(...children) {
  return element("p", {className: "note"}, ...children);
}

export function action(label, onclick) {
  return element("button", {className: "action", onclick}, label);
}

/** Returns a button that opens the panel of a topic. */
export function topicButton(topic, text) {
  // A line breaks best after a folder, a namespace or a package. Only the start
  // of a long name is shown here.
  const parts = text.slice(0, MAX_SHOWN).split(/(?<=\/|::|\w\.(?=\w{4})|\w\()/)
      .flatMap(part => [part, element("wbr")]);
  const button = element("button", {className: "link"}, element("span", {}, ...parts));
  button.dataset.topic = topic;
  return button;
}

/** Returns the labels for the two ends of a chart, and one between them. */
export function axis(...labels) {
  return element("div", {className: "axis"},
                 ...labels.map(label => element("span", {}, label)));
}

/** Calls `change`, and scrolls so that `anchor` stays where it is on the screen. */
export function keepInPlace(anchor, change) {
  const top = () => anchor?.isConnected ? anchor.getBoundingClientRect().top : 0;
  const before = top();
  change();
  scrollBy(0, top() - before);
}
