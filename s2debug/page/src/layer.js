// Numbers that change from frame to frame, for many items. `src/replay/layer.rs` has the format.

const NO_NUMBERS = new Float32Array(0);

export class Layer {
  /** It speaks only of the frames that are multiples of this. */
  stride = 1;
  /** Where each item's updates start, and each update's numbers; one more marks the end. */
  #firstUpdates = new Uint32Array(1);
  #firstNumbers = new Uint32Array(1);
  #frames = new Uint32Array(0);
  #numbers = NO_NUMBERS;

  /** @param {Uint8Array | null} bytes Null if nothing was recorded, and empty if there was no room. */
  constructor(bytes) {
    this.isLeftOut = bytes?.length === 0;
    this.isEmpty = !bytes?.length;
    if (!bytes?.length) return;
    const count = bytes.length / 4;
    const words = new Uint32Array(count);
    for (let plane = 0; plane < 4; plane++) {
      for (let i = 0; i < count; i++) words[i] |= bytes[plane * count + i] << (8 * plane);
    }
    const items = words[1];
    this.stride = words[0];
    this.#firstUpdates = runningSums(words.subarray(2, 2 + items));
    const [updates, start] = [this.#firstUpdates[items], 2 + items];
    this.#frames = words.subarray(start, start + updates);
    this.#firstNumbers = runningSums(words.subarray(start + updates, start + 2 * updates));
    const values = words.subarray(start + 2 * updates);
    for (let item = 0; item < items; item++) this.#accumulate(item, values);
    this.#numbers = new Float32Array(words.buffer, values.byteOffset);
  }

  /**
   * An item's numbers, which are none where it has no value.
   * @param {number} item
   * @param {number} frame
   */
  at(item, frame) {
    if (item + 1 >= this.#firstUpdates.length) return NO_NUMBERS;
    const first = this.#firstUpdates[item];
    let [low, high] = [first, this.#firstUpdates[item + 1]];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#frames[middle] <= frame) low = middle + 1;
      else high = middle;
    }
    if (low === first) return NO_NUMBERS;
    return this.#numbers.subarray(this.#firstNumbers[low - 1], this.#firstNumbers[low]);
  }

  /** What a reader must know of how complete it is. */
  caveat() {
    if (this.isLeftOut) return "no room in this page";
    return this.stride > 1 ? `kept for 1 frame in ${this.stride}` : "";
  }

  /**
   * @param {number} item
   * @param {Uint32Array} values
   */
  #accumulate(item, values) {
    for (let at = this.#firstUpdates[item] + 1; at < this.#firstUpdates[item + 1]; at++) {
      this.#frames[at] += this.#frames[at - 1];
      const [last, first, end] = this.#firstNumbers.subarray(at - 1, at + 2);
      const shared = Math.min(first - last, end - first);
      for (let i = 0; i < shared; i++) values[first + i] ^= values[last + i];
    }
  }
}

/** @param {Uint32Array} counts */
function runningSums(counts) {
  const sums = new Uint32Array(counts.length + 1);
  counts.forEach((count, i) => (sums[i + 1] = sums[i] + count));
  return sums;
}
