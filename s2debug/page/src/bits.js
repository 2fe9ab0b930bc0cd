// Reads what `src/replay/bits.rs` writes: fields of any width, least significant bit first.

/** Four bytes always hold this many bits, wherever in the first of them a field starts. */
const WIDEST_AT_ONCE = 24;

/**
 * Undoes the zigzag order 0, -1, 1, -2, ...
 * @type {(folded: number) => number}
 */
export const unfold = (folded) => (folded & 1 ? -(folded + 1) / 2 : folded / 2);

export class BitReader {
  /** In bits. */
  position = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    const padded = new Uint8Array(bytes.length + 4);
    padded.set(bytes);
    this.data = new DataView(padded.buffer);
  }

  /**
   * @param {number} width At most 53.
   * @returns {number}
   */
  unsigned(width) {
    if (width > WIDEST_AT_ONCE) {
      const low = this.unsigned(WIDEST_AT_ONCE);
      return low + this.unsigned(width - WIDEST_AT_ONCE) * 2 ** WIDEST_AT_ONCE;
    }
    const word = this.data.getInt32(this.position >>> 3, true) >> (this.position & 7);
    this.position += width;
    return word & ((1 << width) - 1);
  }

  /** A count in the exponential Golomb code. */
  count() {
    let width = 0;
    while (this.unsigned(1) === 0) width++;
    return width === 0 ? 0 : 2 ** width + this.unsigned(width) - 1;
  }
}
