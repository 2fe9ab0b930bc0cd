// What the recorder wrote into the page. `src/replay/scene.rs` is the other side.

/** @import { Pose, Vector } from "./vector.js" */

/** @typedef {{from: number, until?: number}} Life The frames in which something exists. */

/**
 * @typedef {object} Track A part whose pose the motion stream follows.
 * @property {number} [object] An index into `objects`. The world's track has none.
 * @property {boolean} fixed
 * @property {Pose} start The exact first pose, from which the stream counts.
 * @property {number[]} quanta What one count is worth: in position, then in rotation.
 */

/**
 * @typedef {{kind: "sphere", radius: number}
 *   | {kind: "box", size: Vector}
 *   | {kind: "capsule" | "cylinder", radius: number, length: number}
 *   | {kind: "plane"}
 *   | {kind: "triangles", vertices: number[], indices: number[]}} Geometry
 * Centred on the origin. Lengths, and a plane's normal, lie along Y.
 */

/**
 * @typedef {{style: "solid" | "sensor" | "surface", colour?: number[]}} Look The colour is in sRGB bytes.
 * @typedef {Life & Look & {track: number, geometry: number, pose?: Pose}} Shape
 * @typedef {{track?: number, point: Vector}} BoneEnd Without a track, a point of the world.
 * @typedef {Life & {ends: BoneEnd[], radius: number}} Bone
 */

/**
 * @typedef {object} Scene
 * @property {string} title
 * @property {"y" | "z"} up
 * @property {number[]} times Of each frame, in seconds.
 * @property {string[]} objects Their names, which may be empty.
 * @property {Track[]} tracks
 * @property {Geometry[]} geometries
 * @property {Shape[]} shapes
 * @property {Bone[]} bones
 * @property {number} [followed] The track that the camera starts by following.
 */

/** @type {(life: Life, frame: number) => boolean} */
export const existsAt = (life, frame) => life.from <= frame && frame < (life.until ?? Infinity);
