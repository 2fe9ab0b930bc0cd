// The numbers of the whole Universe, and those that the application streamed.

import { element } from "./dom.js";
import { layerSeries, totalSeries } from "./series.js";
import { Sheet } from "./sheet.js";

/** @import { Row } from "./sheet.js" */
/** @import { Viewer } from "./viewer.js" */

const MOST_CHANNELS = 100;

export class Channels {
  #search = element("#channel-search", HTMLInputElement);

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.totals = new Sheet(viewer, element("#totals", HTMLElement));
    this.channels = new Sheet(viewer, element("#channels", HTMLElement));
    this.#search.hidden = viewer.run.scene.series.length < 12;
    this.#search.oninput = () => viewer.changed();
  }

  refresh() {
    const { run } = this.viewer;
    const { series, words, lacksSeries } = run.scene;
    /** @type {Row[]} */
    const totals = totalSeries(run).map((it) => [
      it.unit ? `${it.name}, ${it.unit}` : it.name,
      [it],
    ]);
    this.totals.show([{ title: "The Universe", note: run.layers.totals.caveat(), rows: totals }]);

    const wanted = this.#search.value.trim().toLowerCase();
    const found = [...series.keys()].filter((item) =>
      series[item].name.toLowerCase().includes(wanted),
    );
    /** @type {Row[]} */
    const rows = found.slice(0, MOST_CHANNELS).map((item) => {
      const { name, text } = series[item];
      const values = layerSeries(run, "series", item, 0, [name, ""]);
      return [name, text ? (words[values.read(run.frame)] ?? "–") : [values]];
    });
    const notes = [
      series.length === 0 && "none were streamed",
      found.length > MOST_CHANNELS && `${MOST_CHANNELS} of ${found.length} are listed`,
      lacksSeries && "there were more than a page takes",
      run.layers.series.caveat(),
    ];
    this.channels.show([{ title: "Channels", note: notes.filter(Boolean).join("; "), rows }]);
  }
}
