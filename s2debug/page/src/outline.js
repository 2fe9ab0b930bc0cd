// The lists of Objects and of Systems.

import { element, make, setText } from "./dom.js";
import { Sheet } from "./sheet.js";
import { brief, counted, nameOf } from "./text.js";

/** @import { Viewer } from "./viewer.js" */

const MOST_LISTED = 200;

export class Outline {
  #search = element("#search", HTMLInputElement);
  /** @type {[object: number, note: HTMLElement][]} */
  #notes = [];

  /** @param {Viewer} viewer */
  constructor(viewer) {
    const { objects } = viewer.run.scene;
    this.viewer = viewer;
    this.sheet = new Sheet(viewer, element("#systems", HTMLElement));
    /** @type {Map<string, number>} */
    this.namesakes = new Map();
    for (const { name } of objects) this.namesakes.set(name, (this.namesakes.get(name) ?? 0) + 1);
    /** @type {(object: number) => number} */
    const crowd = (object) => this.namesakes.get(objects[object].name) ?? 0;
    // What has a name of its own is what someone cares about.
    this.order = [...objects.keys()].sort((a, b) => crowd(a) - crowd(b));
    this.#search.placeholder = `Find among ${counted(objects.length, "Object")}`;
    this.#search.oninput = () => this.#list();
    this.#list();
  }

  refresh() {
    const { run, chosen } = this.viewer;
    element("#outline", HTMLElement).hidden = chosen !== null;
    if (chosen) return;
    for (const [object, note] of this.#notes) {
      const state = run.stateOf(object);
      const kind =
        state?.motion === "Dynamic" ? (state.model ?? "dynamic") : state?.motion.toLowerCase();
      setText(note, state?.enabled === false ? "disabled" : (kind ?? "absent"));
    }
    this.sheet.show(
      run.systems().map((system) => ({
        title: nameOf(system, "System"),
        note: system.enabled ? "" : "disabled",
        rows: [
          ["Rate", `${brief(1 / system.timeStep)} Hz, ${counted(system.substeps, "substep")}`],
          ["Method", system.method],
        ],
      })),
    );
  }

  #list() {
    const { viewer } = this;
    const wanted = this.#search.value.trim().toLowerCase();
    /** @param {number} object */
    const label = (object) => {
      const { name, slot } = viewer.run.scene.objects[object];
      return name && this.namesakes.get(name) !== 1
        ? `${name} #${slot}`
        : viewer.run.objectName(object);
    };
    const found = this.order.filter((object) => label(object).toLowerCase().includes(wanted));
    this.#notes = found.slice(0, MOST_LISTED).map((object) => [object, make("small")]);
    const items = this.#notes.map(([object, note]) => {
      const button = make("button", make("span", label(object)), note);
      button.onclick = () => viewer.choose(object);
      return make("li", button);
    });
    if (found.length > MOST_LISTED)
      items.push(make("li", `and ${found.length - MOST_LISTED} more`));
    element("#objects", HTMLElement).replaceChildren(...items);
    viewer.changed();
  }
}
