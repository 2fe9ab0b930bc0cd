// Numbers and names, as they are shown.

/**
 * In at most eight characters or so.
 * @param {number} value
 * @param {number} [digits] The most that are significant.
 */
export function brief(value, digits = 4) {
  if (Number.isNaN(value)) return "–";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 1e8)) return value.toExponential(1).replace("e+", "e");
  if (size >= 10 ** digits) return value.toFixed(0);
  return String(Number(size < 1 ? value.toFixed(digits).slice(0, 9) : value.toPrecision(digits)));
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds >= 1) return `${brief(seconds, 3)} s`;
  return seconds >= 1e-3
    ? `${brief(seconds * 1e3, 3)} ms`
    : `${Number((seconds * 1e6).toPrecision(2))} µs`;
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(named: {name: string, slot: number}, noun: string) => string} */
export const nameOf = ({ name, slot }, noun) => name || `${noun} #${slot}`;
