// What seldom changes in one Universe's run. `src/replay/scene.rs` is the other side.

/** @import { Pose, Vector } from "./vector.js" */

/** @typedef {{from: number, until?: number}} Life The frames in which something exists. */

/**
 * @typedef {object} Track A part whose pose the motion stream follows.
 * @property {string} name
 * @property {(Life & {object: number})[]} owners Places in `objects`. The world's track has none.
 * @property {boolean} fixed
 * @property {Pose} start The exact first pose, from which the stream counts.
 * @property {number[]} quanta What one count is worth: in position, then in rotation.
 * @property {(Life & {on: number, pose: Pose})[]} [rides] While it is rigid with another track.
 */

/**
 * @typedef {object} SkinGeometry Triangles whose vertices move.
 * @property {"skin"} kind
 * @property {number} count Of vertices.
 * @property {number[]} indices
 * @property {Vector} origin
 * @property {number} quantum
 * @property {number} from The first frame of its stream.
 * @property {number} frames
 */

/**
 * @typedef {{kind: "sphere", radius: number}
 *   | {kind: "box", size: Vector}
 *   | {kind: "capsule" | "cylinder", radius: number, length: number}
 *   | {kind: "plane"}
 *   | {kind: "triangles", vertices: number[], indices: number[]}
 *   | SkinGeometry} Geometry
 * All but a skin are centred on the origin. Lengths, and a plane's normal, lie along Y.
 */

/**
 * @typedef {{style: "solid" | "sensor" | "surface", colour?: number[]}} Look The colour is in sRGB bytes.
 * @typedef {Life & Look & {track: number, geometry: number, pose?: Pose}} Shape
 * @typedef {{track?: number, point: Vector}} BoneEnd Without a track, a point of the world.
 * @typedef {Life & {ends: BoneEnd[], radius: number}} Bone
 * @typedef {{track?: number, pose: Pose}} Site Without a track, a frame of the world.
 */

/**
 * @typedef {object} Coordinate One with limits is drawn along an axis, about one, or as a cone.
 * @property {string} name
 * @property {boolean} angular
 * @property {(number | null)[]} [limits] An infinite one is null.
 * @property {number} [along]
 * @property {number} [about]
 * @property {null} [cone]
 */

/**
 * @typedef {object} LinkFacts A joint or a Constraint.
 * @property {number} item In the layer of joints.
 * @property {string} name
 * @property {string} kind
 * @property {boolean} constraint
 * @property {"holds" | "disabled" | "broken"} standing
 * @property {Site[]} ends
 * @property {Coordinate[]} coordinates
 * @typedef {Life & LinkFacts} Link
 */

/**
 * @typedef {object} SystemFacts
 * @property {number} slot
 * @property {string} name
 * @property {boolean} enabled
 * @property {number} timeStep
 * @property {number} substeps
 * @property {string} method
 * @property {(number | null)[][]} [region] Its least and greatest corner. What is infinite is null.
 * @typedef {Life & SystemFacts} System
 */

/**
 * @typedef {{model?: string, dof?: number, system?: number, host?: number}} Standing Systems are slots.
 * @typedef {Life & Standing & {enabled: boolean, motion: string}} State
 * @typedef {{name: string, slot: number, states: State[]}} SceneObject
 * @typedef {"switch" | "transfer" | "break" | "regroup" | "fault"} MarkKind
 * @typedef {{frame: number, kind: MarkKind, object?: number, text: string}} Mark
 * @typedef {{name: string, depth: number, reads: string[], writes: string[]}} Block
 * @typedef {{blocks: Block[], edges: number[][]}} Graph
 */

/**
 * @typedef {object} Scene
 * @property {"y" | "z"} up
 * @property {number} lengthScale
 * @property {number[]} times Of each frame, in seconds.
 * @property {number[]} steps Of each frame.
 * @property {System[]} systems
 * @property {SceneObject[]} objects
 * @property {Track[]} tracks
 * @property {Geometry[]} geometries
 * @property {Shape[]} shapes
 * @property {Bone[]} bones
 * @property {Link[]} links
 * @property {(Life & Site)[]} connectors
 * @property {Mark[]} marks In the order of their frames.
 * @property {[number, Graph][]} graphs Each after the frame from which it holds.
 * @property {[string, number][]} blocks The path of each that was timed, and all its seconds.
 * @property {{name: string, text: boolean}[]} series The values of text are places in `words`.
 * @property {string[]} words
 * @property {string[]} drawings The channels that have drawn.
 * @property {boolean} lacksSeries
 * @property {number} [followed] The track that the camera starts by following.
 */

/** @type {(life: Life, frame: number) => boolean} */
export const existsAt = (life, frame) => life.from <= frame && frame < (life.until ?? Infinity);

/** @type {<T extends Life>(list: T[] | undefined, frame: number) => T | undefined} */
export const current = (list, frame) => list?.findLast((life) => existsAt(life, frame));
