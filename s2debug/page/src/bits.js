// Reads what `src/replay/bits.rs` writes: fields of any width, least significant bit first.

/** Four bytes always hold this many bits, wherever in the first of them a field starts. */
const WIDEST_AT_ONCE = 24;

export class BitReader {
  /** In bits. */
  position = 0;

  /** @param {string} base64 */
  constructor(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length + 4);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    this.data = new DataView(bytes.buffer);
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

  /**
   * Undoes the zigzag order 0, -1, 1, -2, ...
   * @param {number} width
   */
  signed(width) {
    const folded = this.unsigned(width);
    return folded & 1 ? -(folded + 1) / 2 : folded / 2;
  }

  /** A count in the exponential Golomb code. */
  count() {
    let width = 0;
    while (this.unsigned(1) === 0) width++;
    return width === 0 ? 0 : 2 ** width + this.unsigned(width) - 1;
  }
}
