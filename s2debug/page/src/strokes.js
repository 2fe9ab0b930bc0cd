// Lines and triangles to lay over the shapes, as the vertex shaders read them.

import { AXIS_COLOURS } from "./palette.js";
import { add, clamp, cross, magnitude, rotate, scale, normalized } from "./vector.js";

/** @import { Bounds } from "./camera.js" */
/** @import { Pose, Vector } from "./vector.js" */

export const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
/** The floats in each attribute of an instance: its points, then its colour. */
export const LINE_LAYOUT = [3, 3, 4];
export const TRIANGLE_LAYOUT = [3, 3, 3, 4];

class FloatList {
  data = new Float32Array(1024);
  used = 0;

  /**
   * @param {Vector[]} points
   * @param {Vector} origin
   * @param {number[]} colour
   */
  push(points, origin, colour) {
    if (this.used + 16 > this.data.length) {
      const full = this.data;
      this.data = new Float32Array(2 * full.length);
      this.data.set(full);
    }
    for (const point of points)
      for (let i = 0; i < 3; i++) this.data[this.used++] = point[i] - origin[i];
    for (let i = 0; i < 4; i++) this.data[this.used++] = colour[i];
  }

  floats() {
    return this.data.subarray(0, this.used);
  }
}

export class Strokes {
  lines = new FloatList();
  triangles = new FloatList();
  /** @type {Vector} */
  origin = [0, 0, 0];

  /** @param {Vector} origin Points are stored relative to it. */
  clear(origin) {
    this.origin = origin;
    this.lines.used = this.triangles.used = 0;
  }

  /** @type {(from: Vector, to: Vector, colour: number[]) => void} */
  line = (from, to, colour) => this.lines.push([from, to], this.origin, colour);

  /** @type {(corners: Vector[], colour: number[]) => void} */
  triangle = (corners, colour) => this.triangles.push(corners, this.origin, colour);

  /** @type {(at: Vector, size: number, colour: number[]) => void} */
  point = (at, size, colour) => {
    for (const axis of AXES)
      this.line(add(at, scale(axis, -size / 2)), add(at, scale(axis, size / 2)), colour);
  };

  /** @type {(from: Vector, vector: Vector, colour: number[]) => void} */
  arrow = (from, vector, colour) => {
    const length = magnitude(vector);
    if (!(length > 0)) return;
    const first = normalized(cross(vector, AXES[Math.abs(vector[0]) < 0.6 * length ? 0 : 1]));
    const [tip, neck] = [add(from, vector), add(from, scale(vector, 0.8))];
    this.line(from, tip, colour);
    for (const side of [first, normalized(cross(vector, first))]) {
      for (const sign of [-1, 1])
        this.line(tip, add(neck, scale(side, sign * 0.07 * length)), colour);
    }
  };

  /**
   * The points centre + first·cos(a) + second·sin(a), for a between two angles.
   * @type {(centre: Vector, plane: Vector[], angles: number[], colour: number[]) => void}
   */
  arc = (centre, plane, [start, end], colour) => {
    const sweep = clamp(end - start, -2 * Math.PI, 2 * Math.PI);
    const spans = Math.ceil(4 * Math.abs(sweep));
    /** @type {(span: number) => Vector} */
    const point = (span) => onCircle(centre, plane, start + (sweep * span) / spans);
    for (let span = 0; span < spans; span++) this.line(point(span), point(span + 1), colour);
  };

  /** @type {(pose: Pose, length: number) => void} */
  axes = ({ position, rotation }, length) =>
    AXES.forEach((axis, i) =>
      this.line(position, add(position, rotate(rotation, scale(axis, length))), AXIS_COLOURS[i]),
    );

  /**
   * @param {Bounds} bounds
   * @param {number[]} colour
   * @param {number} share Of each edge, from each of its corners. With a half, the edges are whole.
   */
  box({ min, max }, colour, share = 0.5) {
    for (let bits = 0; bits < 8; bits++) {
      const corner = [0, 1, 2].map((axis) => (bits & (1 << axis) ? max : min)[axis]);
      for (let axis = 0; axis < 3; axis++) {
        const reach = (bits & (1 << axis) ? -1 : 1) * (max[axis] - min[axis]);
        if (share < 0.5) this.line(corner, add(corner, scale(AXES[axis], share * reach)), colour);
        else if (reach > 0) this.line(corner, add(corner, scale(AXES[axis], reach)), colour);
      }
    }
  }
}

/** @type {(centre: Vector, plane: Vector[], angle: number) => Vector} */
export const onCircle = (centre, [first, second], angle) =>
  add(centre, add(scale(first, Math.cos(angle)), scale(second, Math.sin(angle))));
