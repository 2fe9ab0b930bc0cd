// Numbers that can be read at any frame, and so be plotted.

import { TOTALS } from "./details.js";

/** @import { Run } from "./data.js" */
/** @import { Layer } from "./layer.js" */

/**
 * @typedef {object} Series
 * @property {string} key Tells it from all others of its run.
 * @property {string} name
 * @property {string} unit
 * @property {(frame: number) => number} read Not a number where it has no value. It may seek.
 * @property {number} [stride] It speaks only of the frames that are multiples of this.
 * @property {number} [digits] How many are significant.
 */

/**
 * @param {Run} run
 * @param {keyof Run["layers"]} name
 * @param {number} item
 * @param {number} place Among the item's numbers.
 * @param {string[]} label Its name and its unit.
 * @returns {Series}
 */
export function layerSeries(run, name, item, place, label) {
  /** @type {Layer} */
  const layer = run.layers[name];
  return {
    key: `${name}/${item}/${place}`,
    name: label[0],
    unit: label[1],
    read: (frame) => layer.at(item, frame)[place] ?? NaN,
    stride: layer.stride,
    digits: { totals: 6, series: 6, masses: 5 }[String(name)],
  };
}

/** @type {(run: Run) => Series[]} */
export const totalSeries = (run) =>
  TOTALS.map((label, item) => layerSeries(run, "totals", item, 0, label));

/**
 * @param {Run} run
 * @param {number} track
 * @param {"position" | "rotation"} field
 * @param {number} axis
 * @returns {Series}
 */
export function poseSeries(run, track, field, axis) {
  const [quantum, turn] = run.scene.tracks[track].quanta;
  // The page knows no digits beyond its quanta.
  const steps = 10 ** Math.floor(-Math.log10((field === "position" ? quantum : turn) / 2));
  return {
    key: `${field}/${track}/${axis}`,
    name: `${run.trackName(track)} ${field}.${"xyzw"[axis]}`,
    unit: field === "position" ? "m" : "",
    read(frame) {
      run.motion.seek(frame);
      if (run.objectOf(track) === undefined) return NaN;
      return Math.round(run.motion.pose(track)[field][axis] * steps) / steps;
    },
    digits: 6,
  };
}
