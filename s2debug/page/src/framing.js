// Chooses what the camera should hold in view.

import { existsAt } from "./scene.js";
import { clamp, magnitude, subtract } from "./vector.js";

/** @import { Bounds } from "./camera.js" */
/** @import { Scene, Shape } from "./scene.js" */
/** @import { Stage } from "./stage.js" */

const SAMPLED_FRAMES = 16;
const MOST_SAMPLED_SHAPES = 2500;
/** The share of the samples, at each side, that may stray out of view. */
const STRAYS = 0.02;
/** How far the view reaches after things that leave, in sizes of the opening scene. */
const FARTHEST_CHASE = 4;
/** A shape takes part in the action if it moves by this share of its size. */
const STIR = 0.1;
/** The largest actor is followed if it travels so many times its size, and would be lost in a still view. */
const LONG_WAY = 20;

/** @type {(bounds: Bounds) => number} */
const diagonal = ({ min, max }) => magnitude(subtract(max, min));

/**
 * @param {Bounds[]} boxes At least one.
 * @returns {Bounds}
 */
function boundsOf(boxes, strays = 0) {
  const skipped = Math.floor(strays * boxes.length);
  /** @type {(side: "min" | "max", place: number) => number[]} */
  const corner = (side, place) =>
    [0, 1, 2].map((axis) => Float64Array.from(boxes, (box) => box[side][axis]).sort()[place]);
  return { min: corner("min", skipped), max: corner("max", boxes.length - 1 - skipped) };
}

/**
 * Those of some shapes that can move, or them all if none can.
 * @param {Scene} scene
 * @param {Shape[]} shapes
 */
function movable(scene, shapes) {
  const moving = shapes.filter((shape) => !scene.tracks[shape.track].fixed);
  return moving.length > 0 ? moving : shapes;
}

/**
 * Around what can move, or around some tracks, in the current frame.
 * @param {Stage} stage
 * @param {number[]} [tracks]
 */
export function currentBounds(stage, tracks) {
  const [all, wanted] = [stage.finiteShapes(), new Set(tracks)];
  const shapes = tracks
    ? all.filter((shape) => wanted.has(shape.track))
    : movable(stage.run.scene, all);
  return shapes.length > 0 ? boundsOf(shapes.map((shape) => stage.bounds(shape))) : null;
}

/**
 * For each track that can move, one that stands for all that are ever joined to it.
 * @param {Scene} scene
 */
function joinedGroups({ tracks, links }) {
  const leaders = [...tracks.keys()];
  /** @type {(track: number) => number} */
  const find = (start) => {
    let track = start;
    while (leaders[track] !== track) track = leaders[track] = leaders[leaders[track]];
    return track;
  };
  for (const [first, second] of links.map(({ ends }) => ends.map((end) => end.track))) {
    if (first === undefined || second === undefined || tracks[first].fixed || tracks[second].fixed)
      continue;
    leaders[Math.max(find(first), find(second))] = Math.min(find(first), find(second));
  }
  return leaders.map((_, track) => find(track));
}

/**
 * @typedef {object} Actor Parts that are joined, as some frames show them.
 * @property {number} leader A track.
 * @property {Bounds[][]} boxes For each frame, those of its shapes.
 * @property {boolean} stirs
 */

/**
 * @param {Stage} stage
 * @param {number[]} groups
 */
function sampleActors(stage, groups) {
  const { scene, motion } = stage.run;
  const all = movable(
    scene,
    scene.shapes.filter((shape) => stage.isFinite(shape)),
  );
  /** @type {Map<number, Actor>} */
  const actors = new Map();
  /** @type {Map<Shape, Bounds>} */
  const firsts = new Map();
  const [first, last] = [all[0]?.from ?? 0, scene.times.length - 1];
  for (let sample = 0; sample <= SAMPLED_FRAMES; sample++) {
    motion.seek(first + Math.round(((last - first) * sample) / SAMPLED_FRAMES));
    const present = all.filter((shape) => existsAt(shape, motion.frame));
    const stride = Math.ceil(present.length / MOST_SAMPLED_SHAPES);
    for (const shape of present.filter((_, i) => i % stride === 0)) {
      const [leader, box] = [groups[shape.track], stage.bounds(shape)];
      const actor = actors.get(leader) ?? { leader, boxes: [], stirs: false };
      const before = firsts.get(shape) ?? box;
      const shift =
        magnitude(subtract(box.min, before.min)) + magnitude(subtract(box.max, before.max));
      actor.stirs ||= shift > 2 * STIR * diagonal(box);
      (actor.boxes[sample] ??= []).push(box);
      actors.set(leader, actor);
      firsts.set(shape, before);
    }
  }
  return [...actors.values()];
}

/**
 * The bounds of most of the run's action; or, if that is mainly one thing that goes a long way,
 * the tracks of that. It leaves the motion at some other frame.
 * @param {Stage} stage
 * @returns {{bounds?: Bounds, tracks?: number[]}}
 */
export function openingShot(stage) {
  const { scene } = stage.run;
  const groups = joinedGroups(scene);
  /** @type {(track: number) => {tracks: number[]}} */
  const following = (track) => ({
    tracks: [track, ...[...groups.keys()].filter((other) => groups[other] === groups[track])],
  });
  if (scene.followed !== undefined) return following(scene.followed);

  const everyone = sampleActors(stage, groups);
  if (everyone.length === 0) return {};
  const stirring = everyone.filter((actor) => actor.stirs);
  const actors = stirring.length > 0 ? stirring : everyone;
  const entrances = actors.map((actor) => boundsOf(actor.boxes.find(Boolean) ?? []));
  const sizes = entrances.map(diagonal);
  const largest = sizes.reduce((best, size, i) => (size > sizes[best] ? i : best), 0);
  const way = diagonal(boundsOf(actors[largest].boxes.flat()));
  const start = boundsOf(entrances);
  const isAlone = sizes.filter((size) => size > 0.5 * sizes[largest]).length <= 2;

  if (isAlone && way > LONG_WAY * sizes[largest]) return following(actors[largest].leader);

  const whole = boundsOf(
    actors.flatMap((actor) => actor.boxes.flat()),
    STRAYS,
  );
  const reach = Math.max(FARTHEST_CHASE * diagonal(start), isAlone ? way : 0);
  const min = whole.min.map((value, axis) =>
    clamp(value, start.min[axis] - reach, start.min[axis]),
  );
  const max = whole.max.map((value, axis) =>
    clamp(value, start.max[axis], start.max[axis] + reach),
  );
  return { bounds: { min, max } };
}
