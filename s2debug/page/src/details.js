// What the numbers of the layers mean. `src/replay/details.rs` writes them, in SI units.
//
//   masses      by track: its mass, and its centre of mass in its own frame
//   velocities  by track: that of its origin, and its angular velocity
//   activities  by dynamic track: a place in ACTIVITIES, and a number for its island
//   contacts    by track: see `patches`
//   joints      by link: force, torque, gap, angle error; each coordinate's position, rate, effort
//   totals      one item for each of TOTALS
//   series      one item for each of the scene's
//   drawings    one item for each of the scene's; `src/replay/channels.rs` says more
//   blocks      one item: the seconds in each of the scene's blocks, since the frame before

/** @import { Vector } from "./vector.js" */

export const LAYER_NAMES = /** @type {const} */ ([
  "masses",
  "velocities",
  "activities",
  "contacts",
  "joints",
  "totals",
  "series",
  "drawings",
  "blocks",
]);

export const ACTIVITIES = ["", "asleep", "awake", "iterative solver", "direct solver"];
export const ASLEEP = 1;
/** The numbers of a link before those of its coordinates. */
export const READING_HEAD = 8;

export const TOTALS = [
  ["total energy", "J"],
  ["kinetic energy", "J"],
  ["energy of gravity", "J"],
  ["elastic energy", "J"],
  ["widest joint gap", "m"],
  ["worst joint angle error", "rad"],
  ["deepest contact", "m"],
  ["contact points", ""],
  ["awake parts", ""],
];

/** @type {(numbers: Float32Array, first: number) => Vector} */
export const vectorAt = (numbers, first) => [
  numbers[first],
  numbers[first + 1],
  numbers[first + 2],
];

/**
 * @typedef {object} Patch A contact, as one of its two tracks lists it.
 * @property {number} track
 * @property {number} other
 * @property {Vector} normal Into the track.
 * @property {Vector} force On the track.
 * @property {{place: Vector, separation: number, force: number}[]} points Placed in the track's frame.
 */

/**
 * @param {number} track
 * @param {Float32Array} numbers
 */
export function patches(track, numbers) {
  /** @type {Patch[]} */
  const found = [];
  for (let at = 0; at < numbers.length; at += 8 + 5 * numbers[at + 1]) {
    const points = [];
    for (let first = at + 8; points.length < numbers[at + 1]; first += 5) {
      points.push({
        place: vectorAt(numbers, first),
        separation: numbers[first + 3],
        force: numbers[first + 4],
      });
    }
    const [normal, force] = [vectorAt(numbers, at + 2), vectorAt(numbers, at + 5)];
    found.push({ track, other: numbers[at], normal, force, points });
  }
  return found;
}
