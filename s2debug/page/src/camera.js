// An orbit camera. Everything is drawn relative to its target, which is subtracted in doubles,
// so the picture is as steady far from the origin as near it.

import { add, clamp, cross, dot, magnitude, scale, subtract } from "./vector.js";

/** @import { Vector } from "./vector.js" */
/** @typedef {{min: Vector, max: Vector}} Bounds */
/** @typedef {{right: Vector, up: Vector, back: Vector}} Basis */

/** The tangent of half the field of view, across the shorter side of the window. */
export const HALF_VIEW = 0.34;

export class Camera {
  /** @type {Vector} */
  target = [0, 0, 0];
  distance = 10;
  yaw = 0.6;
  pitch = 0.36;

  /** @param {"y" | "z"} up */
  constructor(up) {
    this.vertical = up === "y" ? [0, 1, 0] : [0, 0, 1];
    this.front = up === "y" ? [0, 0, 1] : [0, -1, 0];
  }

  /**
   * The axes of a view from the given angles.
   * @returns {Basis}
   */
  basis(yaw = this.yaw, pitch = this.pitch) {
    const level = add(scale(this.front, Math.cos(yaw)), [Math.sin(yaw), 0, 0]);
    const back = add(scale(level, Math.cos(pitch)), scale(this.vertical, Math.sin(pitch)));
    const right = cross(this.vertical, level);
    return { right, up: cross(back, right), back };
  }

  eye() {
    return add(this.target, scale(this.basis().back, this.distance));
  }

  /**
   * Drags are measured in lengths of the window's shorter side, rightward and downward.
   * @param {number} x
   * @param {number} y
   */
  orbit(x, y) {
    this.yaw -= 4 * x;
    this.pitch = clamp(this.pitch + 4 * y, -Math.PI / 2, Math.PI / 2);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  pan(x, y) {
    const { right, up } = this.basis();
    const shift = add(scale(right, -x), scale(up, y));
    this.target = add(this.target, scale(shift, 2 * HALF_VIEW * this.distance));
  }

  /** @param {number} factor On the distance. */
  zoom(factor) {
    this.distance = clamp(this.distance * factor, 1e-4, 1e9);
  }

  /**
   * Comes as near as it can with all of a box in view.
   * @param {Bounds} bounds
   * @param {number} aspect Width over height.
   */
  fit({ min, max }, aspect) {
    const half = scale(subtract(max, min), 0.5);
    const { right, up, back } = this.basis();
    const [across, upward] = [aspect, 1 / aspect].map(
      (side) => 0.9 * HALF_VIEW * Math.max(side, 1),
    );
    this.target = add(min, half);
    this.distance = magnitude(half);
    for (let i = 0; i < 8; i++) {
      const corner = half.map((extent, axis) => (i & (1 << axis) ? extent : -extent));
      const room = Math.max(
        Math.abs(dot(corner, right)) / across,
        Math.abs(dot(corner, up)) / upward,
      );
      this.distance = Math.max(this.distance, dot(corner, back) + room);
    }
  }
}
