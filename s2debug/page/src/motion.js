// Decodes the motion stream, whose format `src/replay/motion.rs` describes, and seeks in it.

import { BitReader, unfold } from "./bits.js";
import { current } from "./scene.js";
import { compose, unitQuaternion } from "./vector.js";

/** @import { Scene, Shape } from "./scene.js" */
/** @import { Pose } from "./vector.js" */

const COMPONENTS = 7;
/** A track's state is its counts, their latest changes, and the latest two widths. */
const TRACK_STRIDE = 2 * COMPONENTS + 2;
/** A seek decodes about this many updates of each track at most. */
const UPDATES_BETWEEN_CHECKPOINTS = 24;

export class Motion {
  /** The frame that `pose` speaks of. */
  frame = -1;

  /**
   * Goes through the whole stream once, to leave checkpoints.
   * @param {Scene} scene
   * @param {Uint8Array} bytes
   */
  constructor(scene, bytes) {
    this.tracks = scene.tracks;
    this.reader = new BitReader(bytes);
    this.state = new Float64Array(this.tracks.length * TRACK_STRIDE);
    this.checkpoints = [this.#checkpoint()];
    const spacing = UPDATES_BETWEEN_CHECKPOINTS * this.tracks.length;
    for (let updates = 0; this.frame + 1 < scene.times.length;) {
      updates += 1 + this.#advance();
      if (updates <= spacing) continue;
      this.checkpoints.push(this.#checkpoint());
      updates = 0;
    }
  }

  /** @param {number} frame */
  seek(frame) {
    const nearest = this.checkpoints.findLast((checkpoint) => checkpoint.frame <= frame);
    if (nearest && (frame < this.frame || nearest.frame > this.frame)) {
      this.frame = nearest.frame;
      this.reader.position = nearest.position;
      this.state.set(nearest.state);
    }
    while (this.frame < frame) this.#advance();
  }

  /**
   * @param {number} track
   * @returns {Pose}
   */
  pose(track) {
    const ride = current(this.tracks[track].rides, this.frame);
    return ride ? compose(this.#ownPose(ride.on), ride.pose) : this.#ownPose(track);
  }

  /** @param {number} track */
  #ownPose(track) {
    const { start, quanta } = this.tracks[track];
    const [state, at] = [this.state, track * TRACK_STRIDE];
    return {
      position: start.position.map((first, i) => first + state[at + i] * quanta[0]),
      rotation: unitQuaternion(
        start.rotation.map((first, i) => first + state[at + 3 + i] * quanta[1]),
      ),
    };
  }

  /** @param {Shape} shape */
  shapePose(shape) {
    const part = this.pose(shape.track);
    return shape.pose ? compose(part, shape.pose) : part;
  }

  #checkpoint() {
    return { frame: this.frame, position: this.reader.position, state: this.state.slice() };
  }

  /** Decodes the next frame, and returns how many tracks moved in it. */
  #advance() {
    const moved = this.reader.count();
    for (let i = 0, track = -1; i < moved; i++) {
      track += 1 + this.reader.count();
      const first = track * TRACK_STRIDE;
      this.#correct(first, 3, first + 2 * COMPONENTS);
      this.#correct(first + 3, 4, first + 2 * COMPONENTS + 1);
    }
    this.frame++;
    return moved;
  }

  /**
   * @param {number} first
   * @param {number} components
   * @param {number} widthAt
   */
  #correct(first, components, widthAt) {
    const width = (this.state[widthAt] += unfold(this.reader.count()));
    for (let i = first; i < first + components; i++) {
      this.state[i + COMPONENTS] += unfold(this.reader.unsigned(width));
      this.state[i] += this.state[i + COMPONENTS];
    }
  }
}
