// The search box.
//
// It draws the views of the page. A view has a `node`, and a method
// search(query) that may return what it found. The query is null if the box is
// empty. Otherwise its `topics` says of each whether it matches, and its
// matches() says so of any text.

import {element} from "./dom.js";

export class Search {
  constructor({topics}, views) {
    this.names = topics.map(({name}) => name.toLowerCase());
    this.views = views;
    this.status = element("p", {id: "matches", role: "status"});
    this.box = element("input", {
      type: "search",
      placeholder: "Search names (/)",
      ariaLabel: "Search names",
      oninput: () => this.draw(),
    });
    this.draw();
  }

  get text() {
    return this.box.value;
  }

  set(text) {
    this.box.value = text;
    this.draw();
  }

  /** Empties the box, and returns whether there was anything in it. */
  stepBack() {
    const hadText = Boolean(this.text);
    if (hadText)
      this.set("");
    return hadText;
  }

  draw() {
    const wanted = this.text.trim().toLowerCase();
    const query = !wanted ? null : {
      topics: this.names.map(name => name.includes(wanted)),
      matches: text => text.toLowerCase().includes(wanted),
    };
    const found = this.views.map(view => view.search(query)).filter(Boolean);
    this.status.textContent = !query ? ""
      : found.length ? `Matches. ${found.join("; ")}` : "No name matches.";
  }
}
