// Moves the camera by mouse, pen and touch.

/** @import { Camera } from "./camera.js" */

/**
 * The middle of the pointers, and their mean distance from it.
 * @param {Map<number, PointerEvent>} pointers
 */
function grip(pointers) {
  const events = [...pointers.values()];
  /** @type {(measure: (event: PointerEvent) => number) => number} */
  const mean = (measure) => events.reduce((sum, event) => sum + measure(event), 0) / events.length;
  const [x, y] = [mean((event) => event.clientX), mean((event) => event.clientY)];
  return { x, y, spread: mean((event) => Math.hypot(event.clientX - x, event.clientY - y)) };
}

/** A press that strays no further than this is a click, in CSS pixels. */
const CLICK_SLOP = 4;

/**
 * Replaces any earlier binding.
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {() => void} changed
 * @param {(x: number, y: number) => void} clicked
 */
export function bindGestures(canvas, camera, changed, clicked) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  /** @type {PointerEvent | null} */
  let press = null;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    press = pointers.size === 1 && event.button === 0 ? event : null;
  };
  canvas.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && press) clicked(press.offsetX, press.offsetY);
  };
  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return;
    if (press && Math.hypot(event.x - press.x, event.y - press.y) < CLICK_SLOP) return;
    press = null;
    const before = grip(pointers);
    const after = grip(pointers.set(event.pointerId, event));
    const side = Math.min(canvas.clientWidth, canvas.clientHeight);
    const [x, y] = [(after.x - before.x) / side, (after.y - before.y) / side];
    if (pointers.size > 1 || event.buttons > 1 || event.shiftKey) camera.pan(x, y);
    else camera.orbit(x, y);
    if (before.spread > 0 && after.spread > 0) camera.zoom(before.spread / after.spread);
    changed();
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    camera.zoom(Math.exp(pixels / 700));
    changed();
  };
}
