// What can be drawn over the shapes. `src/render` draws the same for an application.

import { READING_HEAD, vectorAt } from "./details.js";
import { colourOf, faint, hue } from "./palette.js";
import { existsAt } from "./scene.js";
import { AXES, onCircle } from "./strokes.js";
import { add, cross, magnitude, rotate, scale, subtract, toWorld } from "./vector.js";

/** @import { Layers, Run } from "./data.js" */
/** @import { Coordinate } from "./scene.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Strokes } from "./strokes.js" */
/** @import { Pose } from "./vector.js" */

/**
 * @typedef {object} Easel
 * @property {Run} run
 * @property {Stage} stage
 * @property {Strokes} strokes
 * @property {number} size Of axes and the like, in metres.
 * @property {number} gain What the viewer has multiplied that by.
 * @property {(track: number | undefined) => boolean} wants
 */

/**
 * @typedef {object} Overlay
 * @property {string} label
 * @property {number[]} colour
 * @property {keyof Layers} [layer] What it needs.
 * @property {(easel: Easel, colour: number[]) => void} draw
 */

const JOINT_COLOUR = colourOf(0x1f2a3a);
/** The arrow of a velocity reaches as far as its part would go in this time, in seconds. */
const VELOCITY_SECONDS = 0.25;

/** @type {(easel: Easel) => number[]} */
const wantedTracks = ({ run, wants }) =>
  [...run.scene.tracks.keys()].filter(
    (track) => wants(track) && run.stateOf(run.objectOf(track))?.enabled,
  );

/** @param {Easel} easel */
const wantedPatches = ({ run, wants }) =>
  run
    .contacts()
    .filter(
      ({ track, other }) => (wants(track) || wants(other)) && run.objectOf(track) !== undefined,
    );

/** @param {Easel} easel */
const wantedLinks = ({ run, wants }) =>
  run
    .links()
    .filter((link) => link.standing === "holds" && link.ends.some((end) => wants(end.track)));

/** @type {Overlay["draw"]} */
function drawForces(easel, colour) {
  const { run, strokes, size } = easel;
  const found = wantedPatches(easel);
  const most = found.reduce((sofar, patch) => Math.max(sofar, magnitude(patch.force)), 0);
  for (const { track, force, points } of found) {
    const weights = points.map((point) => Math.max(point.force, 1e-30));
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const centre = points.reduce(
      (sum, { place }, i) => add(sum, scale(place, weights[i] / total)),
      [0, 0, 0],
    );
    // With one Object chosen, the forces are those on it.
    const sign = easel.wants(track) ? 1 : -1;
    strokes.arrow(
      toWorld(run.motion.pose(track), centre),
      scale(force, (sign * 5 * size) / most),
      colour,
    );
  }
}

/**
 * @param {Easel} easel
 * @param {Pose} frame
 * @param {Coordinate} coordinate
 * @param {number} position Not a number if it wasn't recorded.
 * @param {number[]} colour
 */
function drawLimit(
  { strokes, size },
  frame,
  { limits = [], along, about, cone },
  position,
  colour,
) {
  const origin = frame.position;
  /** @type {(index: number, length: number) => number[]} */
  const axis = (index, length) => rotate(frame.rotation, scale(AXES[index % 3], length));
  const stops = limits.filter((limit) => limit !== null);
  /** @type {(reach: number) => number[]} */
  const ends = (reach) =>
    limits.map((limit, side) => limit ?? (position || 0) + (side ? reach : -reach));
  if (along !== undefined) {
    const [from, to] = ends(size).map((offset) => add(origin, axis(along, offset)));
    strokes.line(from, to, colour);
    for (const stop of stops) strokes.point(add(origin, axis(along, stop)), size / 2, colour);
    strokes.point(add(origin, axis(along, position)), size / 2, JOINT_COLOUR);
  } else if (about !== undefined) {
    const plane = [1, 2].map((next) => axis(about + next, 1.5 * size));
    strokes.arc(origin, plane, ends(Math.PI), colour);
    for (const stop of stops) strokes.line(origin, onCircle(origin, plane, stop), colour);
    strokes.line(origin, onCircle(origin, plane, position), JOINT_COLOUR);
  } else if (cone !== undefined) {
    const angle = Math.min(limits[1] ?? Math.PI, Math.PI);
    const centre = add(origin, axis(0, 1.5 * size * Math.cos(angle)));
    const plane = [1, 2].map((index) => axis(index, 1.5 * size * Math.sin(angle)));
    strokes.arc(centre, plane, [0, 2 * Math.PI], colour);
    for (let i = 0; i < 4; i++)
      strokes.line(origin, onCircle(centre, plane, (i * Math.PI) / 2), colour);
  }
}

/**
 * A side that is infinitely far is drawn just beyond the outermost part.
 * @type {Overlay["draw"]}
 */
function drawRegions({ run, strokes }) {
  const places = run.scene.tracks.map((_, track) => run.motion.pose(track).position);
  /** @type {(axis: number, sign: number) => number} */
  const outermost = (axis, sign) =>
    sign *
    (places.reduce((most, place) => Math.max(most, sign * place[axis]), -Infinity) +
      run.scene.lengthScale);
  for (const { region, slot } of run.systems()) {
    if (!region) continue;
    const min = region[0].map(
      (side, axis) => side ?? Math.min(outermost(axis, -1), region[1][axis] ?? Infinity),
    );
    const max = region[1].map((side, axis) => side ?? Math.max(outermost(axis, 1), min[axis]));
    strokes.box({ min, max }, hue(slot));
  }
}

/** @type {Record<string, Overlay>} */
export const OVERLAYS = {
  contacts: {
    label: "Contacts",
    colour: colourOf(0xd6204b),
    layer: "contacts",
    draw(easel, colour) {
      for (const { track, normal, points } of wantedPatches(easel)) {
        const pose = easel.run.motion.pose(track);
        for (const at of points.map((point) => toWorld(pose, point.place))) {
          easel.strokes.point(at, easel.size / 4, colour);
          easel.strokes.line(at, add(at, scale(normal, easel.size / 2)), colour);
        }
      }
    },
  },
  forces: {
    label: "Contact forces",
    colour: colourOf(0xe06a00),
    layer: "contacts",
    draw: drawForces,
  },
  velocities: {
    label: "Velocities",
    colour: colourOf(0x008f7a),
    layer: "velocities",
    draw(easel, colour) {
      const { run, strokes, size, gain } = easel;
      for (const track of wantedTracks(easel)) {
        const [numbers, mass] = [run.layers.velocities, run.layers.masses].map((it) =>
          it.at(track, run.frame),
        );
        const [pose, spin] = [run.motion.pose(track), vectorAt(numbers, 3)];
        const centre = mass.length ? toWorld(pose, vectorAt(mass, 1)) : pose.position;
        const velocity = add(vectorAt(numbers, 0), cross(spin, subtract(centre, pose.position)));
        strokes.arrow(centre, scale(velocity, gain * VELOCITY_SECONDS), colour);
        strokes.arrow(centre, scale(spin, size * VELOCITY_SECONDS), faint(colour, 0.4));
      }
    },
  },
  masses: {
    label: "Centres of mass",
    colour: colourOf(0x111111),
    layer: "masses",
    draw(easel, colour) {
      const { run, strokes, size } = easel;
      for (const track of wantedTracks(easel)) {
        const mass = run.layers.masses.at(track, run.frame);
        if (run.stateOf(run.objectOf(track))?.motion !== "Dynamic" || !(mass[0] > 0)) continue;
        strokes.point(toWorld(run.motion.pose(track), vectorAt(mass, 1)), size, colour);
      }
    },
  },
  joints: {
    label: "Joints",
    colour: JOINT_COLOUR,
    draw(easel, colour) {
      for (const link of wantedLinks(easel)) {
        const frames = link.ends.map((end) => easel.run.sitePose(end));
        for (const frame of frames) easel.strokes.axes(frame, easel.size);
        easel.strokes.line(frames[0].position, frames[1].position, colour);
      }
    },
  },
  limits: {
    label: "Limits",
    colour: colourOf(0xc21f9e),
    draw(easel, colour) {
      const { run } = easel;
      for (const { ends, coordinates, item } of wantedLinks(easel)) {
        const [frame, numbers] = [run.sitePose(ends[0]), run.layers.joints.at(item, run.frame)];
        coordinates.forEach((it, i) =>
          drawLimit(easel, frame, it, numbers[READING_HEAD + 3 * i] ?? NaN, colour),
        );
      }
    },
  },
  connectors: {
    label: "Connectors",
    colour: colourOf(0x8a2be2),
    draw({ run, strokes, size, wants }, colour) {
      for (const connector of run.scene.connectors) {
        if (!existsAt(connector, run.frame) || !wants(connector.track)) continue;
        const pose = run.sitePose(connector);
        strokes.axes(pose, size);
        strokes.point(pose.position, size / 2, colour);
      }
    },
  },
  bounds: {
    label: "Bounds",
    colour: colourOf(0x7a869a),
    draw({ stage, strokes, wants }, colour) {
      for (const shape of stage.finiteShapes())
        if (wants(shape.track)) strokes.box(stage.bounds(shape), colour);
    },
  },
  regions: { label: "Regions of Systems", colour: hue(0), draw: drawRegions },
};

/**
 * Adds what a channel drew. `src/replay/channels.rs` has the format.
 * @param {Float32Array} numbers
 * @param {Strokes} strokes
 */
export function drawChannel(numbers, strokes) {
  const origin = add(scale(vectorAt(numbers, 0), 1e3), vectorAt(numbers, 3));
  for (let at = 7, drawn = 0; at < numbers.length; drawn++) {
    const colour = colourOf(numbers[at], numbers[at + 1] / 255);
    const firsts = drawn < numbers[6] ? [2, 5] : [2, 5, 8];
    const points = firsts.map((first) => add(origin, vectorAt(numbers, at + first)));
    if (points.length === 2) strokes.line(points[0], points[1], colour);
    else strokes.triangle(points, colour);
    at += 2 + 3 * points.length;
  }
}
