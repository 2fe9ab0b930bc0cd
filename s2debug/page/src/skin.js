// Decodes the vertices of a deformable, whose format `src/replay/skin.rs` describes, and seeks in them.

import { BitReader, unfold } from "./bits.js";
import { clamp } from "./vector.js";

/** @import { SkinGeometry } from "./scene.js" */

/** A seek decodes at most this many frames in which something moved. */
const MOVES_BETWEEN_CHECKPOINTS = 32;

export class Skin {
  /** Counted from its first. */
  #frame = -1;
  /** How many of the frames so far moved it. So the same number means the same vertices. */
  moves = 0;

  /**
   * @param {SkinGeometry} geometry
   * @param {Uint8Array} bytes
   */
  constructor(geometry, bytes) {
    this.geometry = geometry;
    this.reader = new BitReader(bytes);
    /** Its counts, then their latest changes. */
    this.state = new Float64Array(6 * geometry.count);
    this.checkpoints = [this.#checkpoint()];
  }

  /** @param {number} sceneFrame */
  seek(sceneFrame) {
    const frame = clamp(sceneFrame - this.geometry.from, 0, this.geometry.frames - 1);
    const nearest = this.checkpoints.findLast((checkpoint) => checkpoint.frame <= frame);
    if (nearest && (frame < this.#frame || nearest.frame > this.#frame)) {
      [this.#frame, this.moves, this.reader.position] = [
        nearest.frame,
        nearest.moves,
        nearest.position,
      ];
      this.state.set(nearest.state);
    }
    while (this.#frame < frame) {
      this.#advance();
      const isDue = this.moves >= this.checkpoints.length * MOVES_BETWEEN_CHECKPOINTS;
      if (isDue) this.checkpoints.push(this.#checkpoint());
    }
  }

  /** X, y and z of each vertex, from the geometry's origin. */
  offsets() {
    const { count, quantum } = this.geometry;
    return this.state.slice(0, 3 * count).map((counts) => counts * quantum);
  }

  #checkpoint() {
    const { moves, reader, state } = this;
    return { frame: this.#frame, moves, position: reader.position, state: state.slice() };
  }

  #advance() {
    const { reader, state } = this;
    this.#frame++;
    if (reader.unsigned(1) === 0) return;
    const [isRelative, order, length] = [reader.unsigned(1), reader.unsigned(5), state.length / 2];
    const [before, unit] = [[0, 0, 0], 2 ** order];
    for (let i = 0; i < length; i++) {
      const residual = unfold(reader.count() * unit + reader.unsigned(order)) + before[i % 3];
      if (isRelative) before[i % 3] = residual;
      state[length + i] += residual;
      state[i] += state[length + i];
    }
    // The first frame is no change to go on from.
    if (this.moves++ === 0) state.fill(0, length);
  }
}
