// The playhead. It shows recorded frames alone, and never invents poses between them.

import { clamp } from "./vector.js";

export class Player {
  frame = 0;
  playing = false;
  speed = 1;
  /** Seconds of the run that have passed since the current frame. */
  #owed = 0;

  /** @param {number[]} times Of each frame. They fall back where the application rewound. */
  constructor(times) {
    this.times = times;
    this.last = times.length - 1;
  }

  /**
   * Pauses at a frame.
   * @param {number} frame
   */
  show(frame) {
    this.frame = clamp(frame, 0, this.last);
    this.playing = false;
    this.#owed = 0;
  }

  /**
   * The first frame that reaches a time, or else the last.
   * @param {number} seconds
   */
  frameAt(seconds) {
    const frame = this.times.findIndex((time) => time >= seconds - 1e-9);
    return frame < 0 ? this.last : frame;
  }

  toggle() {
    if (this.frame === this.last) this.show(0);
    this.playing = !this.playing;
  }

  /** @param {number} seconds On the viewer's clock. */
  advance(seconds) {
    if (!this.playing) return;
    this.#owed += seconds * this.speed;
    for (; this.frame < this.last; this.frame++) {
      const gap = Math.max(this.times[this.frame + 1] - this.times[this.frame], 0);
      if (this.#owed < gap) return;
      this.#owed -= gap;
    }
    this.playing = false;
  }
}
