// Tables of facts about the current frame, in which each number is a button that plots it.

import { make, setText } from "./dom.js";
import { brief } from "./text.js";

/** @import { Series } from "./series.js" */
/** @import { Viewer } from "./viewer.js" */

/**
 * @typedef {[label: string, cells: string | Series[]]} Row
 * @typedef {{title: string, note?: string, rows: Row[]}} Section
 */

export class Sheet {
  /** All that can't change without new elements. */
  #outline = "";
  /** @type {HTMLElement[]} */
  #cells = [];

  /**
   * @param {Viewer} viewer
   * @param {HTMLElement} host
   */
  constructor(viewer, host) {
    this.viewer = viewer;
    this.host = host;
    host.replaceChildren();
  }

  /** @param {Section[]} sections */
  show(sections) {
    const outline = JSON.stringify(
      sections.map(({ title, note, rows }) => [
        title,
        note,
        rows.map(([label, cells]) => [
          label,
          typeof cells === "string" || cells.map((it) => it.key),
        ]),
      ]),
    );
    if (outline !== this.#outline) {
      [this.#outline, this.#cells] = [outline, []];
      this.host.replaceChildren(...sections.flatMap((section) => this.#build(section)));
    }
    const { plots, player } = this.viewer;
    const contents = sections.flatMap(({ rows }) =>
      rows.flatMap((row) => /** @type {(string | Series)[]} */ ([row[1]].flat())),
    );
    contents.forEach((content, i) => {
      const isText = typeof content === "string";
      setText(this.#cells[i], isText ? content : brief(content.read(player.frame), content.digits));
      if (!isText) this.#cells[i].ariaPressed = String(plots.charts.has(content.key));
    });
  }

  /** @param {Section} section */
  #build({ title, note, rows }) {
    const columns = Math.max(
      1,
      ...rows.map(([, cells]) => (typeof cells === "string" ? 1 : cells.length)),
    );
    const table = make("table");
    for (const [label, cells] of rows) {
      const row = table.appendChild(make("tr", make("th", label)));
      if (typeof cells === "string") {
        this.#cells.push(
          row.appendChild(Object.assign(make("td"), { colSpan: columns, className: "words" })),
        );
        continue;
      }
      if (cells.length < columns) row.cells[0].colSpan = 1 + columns - cells.length;
      row.append(...cells.map((series) => make("td", this.#button(series))));
    }
    return title ? [make("h3", title, " ", make("small", note ?? "")), table] : [table];
  }

  /** @param {Series} series */
  #button(series) {
    const button = Object.assign(make("button"), { type: "button", title: `Plot ${series.name}` });
    button.onclick = () => this.viewer.plots.toggle(series);
    this.#cells.push(button);
    return button;
  }
}
