// Chooses what the camera should hold in view.

import { existsAt } from "./scene.js";
import { clamp, magnitude, subtract } from "./vector.js";

/** @import { Bounds } from "./camera.js" */
/** @import { Shape } from "./scene.js" */
/** @import { Stage } from "./stage.js" */
/** @typedef {{centre: number[], radius: number}} Ball */

const SAMPLED_FRAMES = 12;
const MOST_SAMPLED_SHAPES = 2000;
/** The share of the samples, at each side, that may stray out of view. */
const STRAYS = 0.02;
/** How far the view reaches after things that leave, in sizes of the opening scene. */
const FARTHEST_CHASE = 4;

/**
 * @param {Stage} stage
 * @param {Shape[]} shapes
 * @returns {Ball[]}
 */
function ballsAround({ motion, models }, shapes) {
  return shapes
    .filter((shape) => existsAt(shape, motion.frame))
    .map((shape) => ({
      centre: motion.shapePose(shape).position,
      radius: models[shape.geometry].radius,
    }));
}

/**
 * @param {Ball[]} balls At least one.
 * @param {number} strays
 * @returns {Bounds}
 */
function boundsOf(balls, strays) {
  /** @type {(sign: number) => number[]} */
  const side = (sign) =>
    [0, 1, 2].map((axis) => {
      const reaches = Float64Array.from(
        balls,
        ({ centre, radius }) => sign * centre[axis] + radius,
      );
      return sign * reaches.sort()[balls.length - 1 - Math.floor(strays * balls.length)];
    });
  return { min: side(-1), max: side(1) };
}

/**
 * The finite shapes that can move, or all the finite ones if none can.
 * @param {Stage} stage
 * @param {number} [object] Looks at this Object alone.
 */
function subjects({ scene, models }, object) {
  const finite = scene.shapes.filter((shape) => Number.isFinite(models[shape.geometry].radius));
  if (object !== undefined) {
    return finite.filter((shape) => scene.tracks[shape.track].object === object);
  }
  const moving = finite.filter((shape) => !scene.tracks[shape.track].fixed);
  return moving.length > 0 ? moving : finite;
}

/**
 * Around what moves, or around one Object, in the current frame.
 * @param {Stage} stage
 * @param {number} [object]
 */
export function currentBounds(stage, object) {
  const balls = ballsAround(stage, subjects(stage, object));
  return balls.length > 0 ? boundsOf(balls, 0) : null;
}

/**
 * Around most of the run's action. It leaves the motion at some other frame.
 * @param {Stage} stage
 * @returns {Bounds | null}
 */
export function openingBounds(stage) {
  const all = subjects(stage);
  if (all.length === 0) return null;
  const stride = Math.ceil(all.length / MOST_SAMPLED_SHAPES);
  const shapes = all.filter((_, i) => i % stride === 0);
  const [first, last] = [shapes[0].from, stage.scene.times.length - 1];
  const samples = Array.from({ length: SAMPLED_FRAMES + 1 }, (_, i) => {
    stage.motion.seek(first + Math.round(((last - first) * i) / SAMPLED_FRAMES));
    return ballsAround(stage, shapes);
  });
  const [start, whole] = [boundsOf(samples[0], 0), boundsOf(samples.flat(), STRAYS)];
  const reach = FARTHEST_CHASE * magnitude(subtract(start.max, start.min));
  return {
    min: whole.min.map((value, axis) => clamp(value, start.min[axis] - reach, start.min[axis])),
    max: whole.max.map((value, axis) => clamp(value, start.max[axis], start.max[axis] + reach)),
  };
}
