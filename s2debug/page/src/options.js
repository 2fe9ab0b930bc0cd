// What is drawn and in which colours. The choices outlast a change of Universe.

import { checkbox, element, make, swatch } from "./dom.js";
import { OVERLAYS } from "./overlays.js";

/** @import { Viewer } from "./viewer.js" */

export class Options {
  #colour = element("#colour", HTMLSelectElement);
  #legend = "";
  /** @type {Set<string>} */
  hiddenChannels = new Set();

  /** @param {URLSearchParams} address */
  constructor(address) {
    this.overlays = new Set(
      address
        .get("overlays")
        ?.split(",")
        .filter((key) => Object.hasOwn(OVERLAYS, key)),
    );
    this.#colour.value = address.get("colour") ?? "object";
    if (this.#colour.selectedIndex < 0) this.#colour.value = "object";
  }

  get colourBy() {
    return this.#colour.value;
  }

  /** What the size of axes and arrows is multiplied by. */
  get gain() {
    return 2 ** element("#glyphs", HTMLInputElement).valueAsNumber;
  }

  get isForChosenAlone() {
    return element("#alone", HTMLInputElement).checked;
  }

  get seesThrough() {
    return element("#xray", HTMLInputElement).checked;
  }

  /** @param {Viewer} viewer */
  attach(viewer) {
    const { layers, scene } = viewer.run;
    /** @type {(set: Set<string>, key: string, isIn: boolean) => unknown} */
    const include = (set, key, isIn) => (isIn ? set.add(key) : set.delete(key));
    const overlays = Object.entries(OVERLAYS).map(([key, { label, colour, layer }]) => {
      const note =
        layer && (layers[layer].caveat() || (layers[layer].isEmpty ? "none recorded" : ""));
      const parts = [swatch(colour), label, make("small", note ?? "")];
      return checkbox(this.overlays.has(key), (on) => include(this.overlays, key, on), ...parts);
    });
    element("#overlays", HTMLElement).replaceChildren(...overlays);
    const channels = scene.drawings.map((name) =>
      checkbox(
        !this.hiddenChannels.has(name),
        (on) => include(this.hiddenChannels, name, !on),
        name,
        make("small", layers.drawings.caveat()),
      ),
    );
    element("#drawings", HTMLElement).replaceChildren(...channels);
    element("#drawn", HTMLElement).hidden = channels.length === 0;
    element("#tab-view", HTMLElement).oninput = () => viewer.changed();
  }

  /**
   * Says what the colours mean, and which overlays are of an earlier frame.
   * @param {Viewer} viewer
   */
  refreshLegend({ run, stage }) {
    const entries = stage.painter.legend(this.colourBy);
    for (const { label, colour, layer } of [...this.overlays].map((key) => OVERLAYS[key])) {
      const stride = layer ? run.layers[layer].stride : 1;
      if (stride > 1)
        entries.push([
          `${label} of step ${run.scene.steps[run.frame - (run.frame % stride)]}`,
          colour,
        ]);
    }
    if (this.#legend === (this.#legend = JSON.stringify(entries))) return;
    element("#legend", HTMLElement).replaceChildren(
      ...entries.map(([name, colour]) => make("li", swatch(colour), name)),
    );
  }
}
